import pytest

from platforms.agents.cline import AGENT
from tests.support.agent_logs import text_parts
from tests.support.cline_log import ClineLog
from tests.support.product import observe, outline


@pytest.fixture
def log(home, project):
    return ClineLog(home, project)


def test_each_command_of_a_call_has_its_own_outcome(log, project):
    with log.turn("Go"):
        call = log.ask("run_commands", commands=["rm a.py", "rm b.py", {"command": "rm", "args": ["c d.py"]}])
        observe(project)
        log.content(call, [log.verdict(), log.verdict("rm: cannot remove 'b.py'", 1), log.verdict()])
    assert outline(observe(project)) == [("Go", ["a.py", "c d.py"])]


def test_a_refusal_or_an_answer_without_a_verdict_changes_nothing(log, project):
    with log.turn("Go"):
        log.content(log.ask("run_commands", commands=["rm a.py", "rm b.py"]), '{"error": "Denied by user"}')
        log.content(log.ask_edit("c.py"), '{"result": "Edited c.py, and then the text was cut')
    [event] = observe(project)
    assert (event.files, [command["status"] for command in event.commands]) == ([], ["refused", "refused"])


def test_a_headless_run_ends_with_its_summary_and_a_reminder_is_no_prompt(log, project):
    log.prompt("Go")
    log.reply("Nearly there.")
    log.message("user", text_parts("[SYSTEM] Submit your work."))
    log.content(log.ask("submit_and_exit", summary="All done."), "Submitted.")
    [event] = observe(project)
    assert (event.result_text, event.outcome) == ("All done.", "finished")


def test_a_sub_agents_work_belongs_to_the_leads_turn(home, log, project):
    with log.turn("Go"):
        call, helper = log.ask("spawn_agent", task="Write it"), ClineLog(home, project, lead=log.session)
        helper.message("user", text_parts("Write it"))
        helper.write("a.py")
        log.answer(call)
    assert outline(observe(project)) == [("Go", ["a.py"])]


def test_the_most_specific_variable_names_the_folder(home):
    named = {"CLINE_DIR": str(home / "a"), "CLINE_DATA_DIR": str(home / "b")}
    assert AGENT.roots(named, home) == [home / "b/sessions"]
    assert AGENT.roots(named | {"CLINE_SESSION_DATA_DIR": str(home / "c")}, home) == [home / "c"]
