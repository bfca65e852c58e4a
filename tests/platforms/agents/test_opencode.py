import pytest

from platforms.agents.opencode import OpenCode
from platforms.turns.signals import Result
from tests.support.opencode_log import OpenCodeLog
from tests.support.product import observe, outline, wait_for


@pytest.fixture
def log(home, project):
    return OpenCodeLog(home, project)


@pytest.mark.parametrize(
    ("stored", "typed"), [('"two words"', "two words"), ('"say \\"hi\\""', 'say "hi"'), ('"a" or "b"', '"a" or "b"')]
)
def test_the_quotes_that_run_adds_are_removed(log, project, stored, typed):
    log.prompt(stored)
    assert outline(observe(project)) == [(typed, [])]


def test_completed_is_not_success(log, project):
    with log.turn("Go"):
        log.answer(log.ask("invalid", filePath="a.py"))
        log.run("rm b.py", exit_code=1)
        log.run("rm c.py", exit_code=None)
        log.write("new.py", exists=False)
        log.write("old.py", exists=True)
    files = [(file.path, file.status) for file in observe(project)[0].files]
    assert files == [("new.py", "added"), ("old.py", "modified")]


def test_a_refusal_ends_the_turn_without_a_reply(log, project):
    log.prompt("Go")
    log.answer(log.ask("bash", command="rm a.py"), "The user rejected permission to use this tool.", error=True)
    [event] = observe(project)
    assert (event.outcome, event.files, event.commands[0]["status"]) == ("interrupted", [], "refused")


def test_errors_end_a_turn(log, project):
    for name in ("MessageAbortedError", "APIError"):
        log.prompt(name)
        log.complete(log.message("assistant", parentID="a prompt"), error={"name": name})
    assert [event.outcome for event in observe(project)] == ["interrupted", "failed"]


def test_a_message_left_unfinished_by_a_crash_holds_nothing_up(log, project):
    log.prompt("Crashed")
    log.ask_edit("a.py")
    observe(project)
    with log.turn("Again"):
        log.edit("b.py")
    assert outline(observe(project)) == [("Crashed", []), ("Again", ["b.py"])]


def test_a_compaction_is_no_turn_and_its_summary_no_reply(log, project):
    with log.turn("Go"):
        pass
    log.part(log.message("user"), "compaction")
    log.reply("Summary", summary=True)
    log.prompt("Continue if you have next steps", synthetic=True)
    assert [(event.request_text, event.result_text) for event in observe(project)] == [("Go", "Done.")]


def test_a_child_sessions_edit_counts_once(home, log, project):
    with log.turn("Delegate"):
        call = log.ask("task", prompt="A task")
        with OpenCodeLog(home, project, log.session).turn("A task") as child:
            child.edit("a.py")
        log.answer(call, sessionId=child.session)
        log.part(log.message("assistant", parentID="a prompt"), "patch", files=[f"{project}/a.py"])
    [event] = observe(project)
    assert [(file.path, file.additions) for file in event.files] == [("a.py", 1)]


def test_deleted_messages_are_a_rewind_and_a_deleted_session_keeps_its_turns(log, project):
    with log.turn("Kept"):
        pass
    since = log.prompt("Undone")["time"]["created"]
    log.reply()
    observe(project)
    log.execute("DELETE FROM message WHERE time_created >= ?", since)
    log.prompt("Instead")
    assert [event.rewound for event in observe(project)] == [False, True, False]
    log.execute("DELETE FROM session")
    assert [event.log_gone for event in observe(project)] == [True] * 3


def test_a_diff_gets_its_indent_back():
    given = {"filePath": "a.py", "oldString": "a()", "newString": "if b:\n        c()"}
    state = {"status": "completed", "input": given, "metadata": {"diff": "@@ -5,2 +5,3 @@\n x\n-a()\n+if b:\n+    c()"}}
    part = {"id": "p", "type": "tool", "tool": "edit", "callID": "c", "state": state}
    record = {"id": "m", "role": "assistant", "parentID": "u", "created": 1, "cwd": "/p", "time": {}, "parts": [part]}
    [result] = [signal for signal in OpenCode().read(record) if isinstance(signal, Result)]
    assert result.hunks[0].lines == ["     x", "-    a()", "+    if b:", "+        c()"]


def test_a_running_server_notices_a_new_database_and_rows_that_change_in_place(home, project, start):
    product = start(project)
    log = OpenCodeLog(home, project)
    log.prompt("Live")
    call = log.ask_edit("a.py")
    wait_for(product.events)
    log.answer(call)
    wait_for(lambda: product.events()[0]["files"])


def test_a_command_that_runs_as_a_sub_task_is_titled_by_its_name(log, project):
    fields = {"command": "audit", "description": "look for slow queries", "prompt": "You are an auditor.\nInput: loans"}
    log.part(log.message("user"), "subtask", **fields)
    [event] = observe(project)
    assert event.request_text == "/audit: look for slow queries\nYou are an auditor.\nInput: loans"
