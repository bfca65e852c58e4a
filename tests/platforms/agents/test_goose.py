import pytest

from platforms.agents.goose import AGENT
from platforms.agents.goose_store import COLUMNS
from platforms.turns.tailer import Cursor, read_on
from tests.support.agent_logs import text_parts
from tests.support.goose_log import GooseLog
from tests.support.product import observe, outline


@pytest.fixture
def log(home, project):
    return GooseLog(home, project)


def test_a_declined_call_and_another_extensions_tool_change_nothing(log, project):
    with log.turn("Go"):
        log.answer(log.ask_edit("a.py"), "The user has declined to run this tool. Stop here.")
        log.answer(log.ask("notes__write", path="b.py", content="x"))
        log.answer(log.ask("developer__text_editor", command="write", path="c.py", file_text="x"))
    assert outline(observe(project)) == [("Go", ["c.py"])]


def test_a_compaction_that_writes_all_rows_anew_doubles_nothing(log, project):
    with log.turn("One"):
        log.write("a.py")
    observe(project)
    log.execute("UPDATE messages SET id = id + 100")
    log.message("user", text_parts("A summary"), visible=False)
    with log.turn("Two"):
        log.write("b.py")
    found = observe(project)
    assert outline(found) == [("One", ["a.py"]), ("Two", ["b.py"])]
    assert found[0].files[0].additions == 1


def test_a_sub_agent_belongs_to_the_session_that_last_wrote_in_its_folder(home, log, project):
    with log.turn("Go"):
        GooseLog(home, "/srv/other").prompt("Elsewhere")
        with GooseLog(home, project, "sub_agent").turn("Write it") as helper:
            helper.write("a.py")
    assert outline(observe(project)) == [("Go", ["a.py"])]


def test_a_damaged_row_costs_only_itself(log, project):
    with log.turn("Go"):
        log.reply("Torn")
        log.write("a.py")
    log.execute("UPDATE messages SET content_json = '[{' WHERE id = 2")
    assert outline(observe(project)) == [("Go", ["a.py"])]


def test_each_request_of_the_ledger_goes_to_the_turn_of_its_time(log):
    for prompt in ("One", "Two"):
        with log.turn(prompt):
            pass
    log.execute("UPDATE messages SET created_timestamp = 1700000000 + id * 10")
    log.execute(f"CREATE TABLE usage_ledger ({', '.join(COLUMNS['usage_ledger'])})")
    for key, second, tokens in ((1, 25, 100), (2, 45, 300)):
        row = log.session, key, 1700000000 + second, tokens
        log.execute("INSERT INTO usage_ledger VALUES (?, NULL, ?, ?, 'm', NULL, ?, 5, 40, NULL)", *row)
    turns = read_on(AGENT, f"{log.path}#{log.session}", Cursor(), 0).turns
    assert [sum(used.input for used in turn.responses.values()) for turn in turns] == [60, 260]
