import pytest

from tests.support.antigravity_log import AntigravityLog
from tests.support.product import age, observe, outline


@pytest.fixture
def log(home, project):
    return AntigravityLog(home, project)


def run_in_background(log, command, task):
    log.ask("run_command", CommandLine=command)
    log.step("RUN_COMMAND", f"Tool is running as a background task with task id: {task}\n", status="RUNNING")


def test_a_slow_command_is_settled_by_its_notice_and_a_server_does_not_hold_the_turn(log, project):
    with log.turn("Test it", "Waiting."):
        run_in_background(log, "npm run dev", "c/task-1")
        run_in_background(log, "pytest", "c/task-2")
    observe(project)
    report = "\n\t\tThe command failed with exit code: 1\n\t\tOutput:\n\t\t1 failed in 0.1s\n"
    log.step(
        "SYSTEM_MESSAGE", f'\n[Message] content=Task id "c/task-2" finished with result:\n{report}', source="SYSTEM"
    )
    log.reply("One fails.")
    [event] = observe(project)
    assert (event.tests, event.outcome) == ("failed", "finished")


def test_a_missing_step_does_not_give_its_call_the_next_result(log, project):
    calls = [
        {"name": "run_command", "args": {"CommandLine": "rm a.py"}},
        {"name": "write_to_file", "args": {"TargetFile": "b.py", "CodeContent": "x"}},
        {"name": "write_to_file", "args": {"TargetFile": "c.py", "CodeContent": "x"}},
    ]
    with log.turn("Go"):
        log.step("PLANNER_RESPONSE", tool_calls=calls)
        log.step("CODE_ACTION", "Created file b.py")
        log.step("CODE_ACTION", "Something else happened.")
    age(log.path, 60)
    assert outline(observe(project)) == [("Go", ["b.py"])]


def test_the_logged_diff_outranks_the_arguments(log, project):
    with log.turn("Go"):
        log.ask_edit("a.py")
        diff = "[diff_block_start]\n@@ -1,2 +1,1 @@\n-a\n-c\n+b\n[diff_block_end]"
        log.step("GENERIC", f"The following changes were made by the tool.\n{diff}")
    assert [(file.additions, file.deletions) for file in observe(project)[0].files] == [(1, 2)]


def test_a_refusal_ends_the_turn(log, project):
    log.prompt("Go")
    log.ask_edit("a.py")
    log.step("GENERIC", status="ERROR", error="permission check failed: user denied permission")
    age(log.path, 60)
    assert [(event.outcome, event.files) for event in observe(project)] == [("finished", [])]
