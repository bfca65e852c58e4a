"""What holds whichever agent wrote the log."""

import json
import random
import shutil
from contextlib import closing
from functools import partial
from itertools import pairwise

import pytest

from knowledge.store import Store, logs, turns
from platforms.agents.registry import AGENTS, agent_named
from platforms.turns import tailer
from tests.support.agent_logs import CodexVerbs, CopilotLog, GeminiLog, KimiCliLog, KimiLog, PiLog, QwenLog
from tests.support.antigravity_log import AntigravityLog
from tests.support.cline_log import ClineLog
from tests.support.cursor_logs import CursorCliLog, CursorLog
from tests.support.droid_log import DroidLog
from tests.support.goose_log import GooseLog
from tests.support.logs import ClaudeLog
from tests.support.opencode_log import OpenCodeLog
from tests.support.product import age, observe, outline
from tests.support.vscode_log import VsCodeLog

FORMATS = {
    "claude-code": ClaudeLog,
    "codex": CodexVerbs,
    "kimi-code": KimiLog,
    "kimi-code:old": partial(KimiLog, old=True),
    "kimi-code:legacy": KimiCliLog,
    "gemini-cli": GeminiLog,
    "opencode": OpenCodeLog,
    "kilo-code": partial(OpenCodeLog, program="kilo"),
    "qwen-code": QwenLog,
    "copilot-cli": CopilotLog,
    "pi": PiLog,
    "vscode-copilot": VsCodeLog,
    "antigravity": AntigravityLog,
    "cursor": CursorLog,
    "cursor-cli": CursorCliLog,
    "cline": ClineLog,
    "goose": GooseLog,
    "droid": DroidLog,
}
IN_LINES = [name for name in FORMATS if name not in ("cursor", "cursor-cli", "cline", "goose", "opencode", "kilo-code")]
WRONG_VALUES = [None, 7, -1.5e300, True, "", "\ud83d\0", [], [None], [[]], {}, {"type": {}}]

every_format = pytest.mark.parametrize("name", FORMATS)


def busy(log):
    with log.turn("Add 说明", "Added."):
        log.write("docs/说明 notes.md", "MARKER\n")
        log.edit("library/shelf.py", "return book", "return MARKER")
        log.edit("library/app.py", ok=False)
        log.run("pytest", "1 failed in 0.1s MARKER", 1)
    with log.turn("Tidy up", "Tidied."):
        log.run("rm old.py")
        log.run("rm kept.py", "rm: cannot remove 'kept.py': Permission denied", 1)
        log.run("pytest", "2 passed in 0.1s")
    return log


def settled(log, project):
    age(log.path, 60)  # some logs have no end records
    return observe(project)


def test_every_agent_is_tried_here():
    without_results = {"cursor-transcripts"}  # which has tests of its own
    assert {name.partition(":")[0] for name in FORMATS} | without_results == {agent.id for agent in AGENTS}


@every_format
def test_turns_have_their_words_files_and_tests_and_keep_no_source(home, project, name):
    found = settled(busy(FORMATS[name](home, project)), project)
    assert outline(found) == [("Add 说明", ["docs/说明 notes.md", "library/shelf.py"]), ("Tidy up", ["old.py"])]
    assert [(event.result_text, event.tests, event.outcome) for event in found] == [
        ("Added.", "failed", "finished"),
        ("Tidied.", "passed", "finished"),
    ]
    files = [(file.evidence, file.additions) for event in found for file in event.files]
    assert files == [("tool", 1), ("tool", 1), ("shell", None)]
    assert {event.agent_id for event in found} == {name.partition(":")[0]}
    assert b"MARKER" not in b"".join(path.read_bytes() for path in (home / ".TopoCode").rglob("*") if path.is_file())
    with closing(Store()) as store, store.read() as db:
        assert [tuple(row) for row in db.execute("SELECT skipped_lines, unknown_types FROM logs")] == [(0, "{}")]


@every_format
def test_a_lone_surrogate_is_replaced_wherever_it_stands(home, project, name):
    with FORMATS[name](home, project).turn("a\ud83d", "b\ud83d") as log:
        log.write("c\udcb2.py", "import d\ud83d\n")
        log.run("echo e\ud83d")
    [event] = observe(project)
    told = event.request_text, event.result_text, event.files[0].path, event.commands[0]["text"]
    assert told == ("a\ufffd", "b\ufffd", "c\ufffd.py", "echo e\ufffd")


@every_format
def test_a_patch_is_fetched_from_the_log_again(home, project, name):
    settled(busy(FORMATS[name](home, project)), project)
    with closing(Store()) as store, store.read() as db:
        step = [step for step in turns.steps_of(db, 1) if step.kind == "write"][1]
        log = logs.load(db, step.log)
    [edit] = tailer.fetch_edits(agent_named(log.agent), log.path, log.cursor.state, step, str(project))
    assert edit.path == (project / "library/shelf.py").as_posix()
    assert list(edit.hunks[0].lines) == ["-return book", "+return MARKER"]


@every_format
def test_a_session_in_the_parent_folder_counts_and_one_elsewhere_is_not_parsed(home, project, name, monkeypatch):
    with FORMATS[name](home, "/srv/other").turn("Elsewhere") as other:
        other.write("a.py")
    with monkeypatch.context() as patched:
        patched.setattr(agent_named(name.partition(":")[0]).adapter, "read", lambda *_: pytest.fail("parsed"))
        assert observe(project) == []
    with FORMATS[name](home, home).turn("From above") as visitor:
        visitor.write("library/b.py")
    with other.turn("Visiting"):
        other.write(project / "c.py")
    assert outline(observe(project)) == [("From above", ["b.py"]), ("Visiting", ["c.py"])]


@pytest.mark.parametrize("name", [name for name in FORMATS if name not in ("claude-code", "codex")])
def test_a_call_without_its_result_is_no_change_and_keeps_the_turn_open(home, project, name):
    log = FORMATS[name](home, project)
    log.prompt("Go")
    call = log.ask_edit("a.py")
    assert [(event.outcome, event.files) for event in settled(log, project)] == [(None, [])]
    log.answer(call)
    assert outline(observe(project)) == [("Go", ["a.py"])]


NOTICES = {
    "antigravity": lambda log: log.step("SYSTEM_MESSAGE", "A task ended.", source="SYSTEM"),
    "copilot-cli": lambda log: log.prompt("<system_notification>A task ended.</system_notification>"),
    "kimi-code": lambda log: log.prompt("A task ended.", origin="background_task"),
    "pi": lambda log: log.record("custom_message", content="A task ended."),
    "qwen-code": lambda log: log.prompt("A task ended.", provenance="system"),
    "vscode-copilot": lambda log: log.prompt("A task ended.", isSystemInitiated=True),
}


@pytest.mark.parametrize("name", NOTICES)
def test_the_answer_to_a_notice_does_not_replace_the_summary(home, project, name):
    with FORMATS[name](home, project).turn("Go", "Added a.py.") as log:
        log.write("a.py")
    NOTICES[name](log)
    log.reply("That was the old server.")
    assert [event.result_text for event in settled(log, project)] == ["Added a.py.\n\nThat was the old server."]


@pytest.mark.parametrize("name", IN_LINES)
@pytest.mark.parametrize("seed", range(2))
def test_any_split_into_appends_gives_the_same_events(home, project, name, seed):
    log = busy(FORMATS[name](home, project))
    whole, expected = log.path.read_bytes(), settled(log, project)
    shutil.rmtree(home / ".TopoCode")
    log.path.write_bytes(b"")
    for start, end in pairwise([0, *sorted(random.Random(seed).sample(range(len(whole) - 500), 12)), len(whole)]):
        with log.path.open("ab") as file:
            file.write(whole[start:end])
        found = settled(log, project)
    assert (found, len(found)) == (expected, 2)


@pytest.mark.parametrize("seed", range(3))
def test_any_split_into_transactions_gives_the_same_events(home, project, seed):
    log, dice = busy(OpenCodeLog(home, project)), random.Random(seed)
    expected, statements = observe(project), list(log.statements)
    shutil.rmtree(home / ".TopoCode")
    log.path.unlink()
    log.create()
    for statement in statements:
        log.execute(*statement)
        if dice.random() < 0.4:
            observe(project)
    assert (observe(project), len(expected)) == (expected, 2)


def spoiled(value, dice):
    """The value with one part of it, at any depth, missing or of a wrong type."""
    if not (value and isinstance(value, dict | list)) or dice.random() < 0.1:
        return dice.choice(WRONG_VALUES)
    key, copy = dice.choice(list(value) if isinstance(value, dict) else range(len(value))), value.copy()
    if dice.random() < 0.15:
        del copy[key]
    else:
        copy[key] = spoiled(value[key], dice)
    return copy


def damaged(text, dice):
    if dice.random() < 0.1:
        return text[: int(dice.random() * len(text))]  # `randrange` would draw by the length of the scratch path
    return json.dumps(spoiled(json.loads(text), dice))


def assert_reading_goes_on(log, project):
    with log.turn("After the damage"):
        log.write(project / "last.py")
    assert ("After the damage", ["last.py"]) in outline(observe(project))
    with closing(Store()) as store, store.read() as db:
        assert db.execute("SELECT problem FROM logs WHERE problem IS NOT NULL").fetchall() == []
        assert logs.skipped_lines(db) > 0


@pytest.mark.parametrize("name", IN_LINES)
@pytest.mark.parametrize("seed", range(3))
def test_damaged_records_never_stop_an_adapter(home, project, name, seed):
    log, dice = FORMATS[name](home, project), random.Random(seed)
    for _ in range(20):
        busy(log)
    first, *lines = log.path.read_text().splitlines()
    mixed = [damaged(line, dice) if dice.random() < 0.5 else line for line in lines]
    log.path.write_text("\n".join([first, *mixed, ""]))
    assert_reading_goes_on(log, project)


@pytest.mark.parametrize("seed", range(3))
def test_damaged_rows_never_stop_the_database_adapter(home, project, seed):
    log, dice = OpenCodeLog(home, project), random.Random(seed)
    for _ in range(3):
        busy(log)
    for statement, *values, data in [row for row in log.statements if row[0].startswith("REPLACE")]:
        log.execute(statement, *values, damaged(data, dice) if dice.random() < 0.5 else data)
    assert_reading_goes_on(log, project)


@every_format
def test_the_transcript_is_read_back_from_the_log(name, home, project, start):
    age(busy(FORMATS[name](home, project)).path, 60)
    product = start(project)
    transcript = product.get("/api/transcript", event_id=product.events()[0]["event_id"])
    steps = transcript["steps"]
    assert [step["gap"] for step in steps if step["gap"]] == []
    assert (steps[0]["text"], steps[-2]["text"], steps[-1]["text"]) == ("Add 说明", "pytest", "Added.")
    assert "1 failed in 0.1s MARKER" in steps[-2]["output"]
    assert agent_named(name.partition(":")[0]).resume in (transcript["resume"] or "")
