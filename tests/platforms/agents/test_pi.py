import pytest

from tests.support.agent_logs import PiLog
from tests.support.product import age, observe, outline


@pytest.fixture
def log(home, project):
    return PiLog(home, project)


def test_every_way_to_spell_a_path(home, project):
    with PiLog(home, project / "library").turn("Go") as log:
        for path in ("a.py", "../b.py", "~/library/c.py", "@d.py"):
            log.write(path)
    files = observe(project)[0].files
    assert [file.path for file in files] == ["b.py", "c.py", "library/a.py", "library/d.py"]
    assert {file.status for file in files} == {"written"}


def test_a_cd_does_not_carry_over(log, project):
    with log.turn("Go"):
        log.run("cd library && rm a.py")
        log.run("rm b.py")
    assert outline(observe(project)) == [("Go", ["b.py", "library/a.py"])]


def test_an_error_ends_a_turn_unless_it_is_retried(log, project):
    log.prompt("Go")
    log.reply("", stop="error")
    assert observe(project)[0].outcome == "failed"
    log.record("context_edit", targetId=log.leaf)
    log.edit("a.py", patch="--- a.py\n+++ a.py\n@@ -1 +1,2 @@\n a\n+b\n")
    log.reply()
    [event] = observe(project)
    assert (event.outcome, event.files[0].additions, event.files[0].deletions) == ("finished", 1, 0)


def test_escape_stops_a_command_and_the_turn(log, project):
    log.prompt("Go")
    log.answer(log.ask("bash", command="pytest"), "collecting\n\nCommand aborted", error=True)
    log.reply("", stop="aborted")
    [event] = observe(project)
    assert (event.outcome, event.tests, event.commands[0]["status"]) == ("interrupted", "none", "stopped")


def test_a_command_that_was_stopped_or_never_ran_proves_only_what_came_before_its_end(log, project):
    with log.turn("Go"):
        log.answer(log.ask("bash", command="rm a.py && sleep 50 && rm b.py"), "Command aborted", error=True)
        log.answer(log.ask("bash", command="rm c.py"), "Command aborted", error=True)
        log.answer(log.ask("bash", command="rm d.py; pytest"), "Working directory does not exist", error=True)
    assert outline(observe(project)) == [("Go", ["a.py"])]


def test_the_users_own_command_and_a_compaction_change_nothing(log, project):
    with log.turn("Go"):
        pass
    log.message("bashExecution", command="rm a.py", exitCode=0)
    log.record("compaction", summary="Summary", details={"modifiedFiles": ["b.py"]})
    assert outline(observe(project)) == [("Go", [])]


def test_a_pasted_file_is_named_and_left_out(log, project):
    log.prompt('<file name="a.py">\nMARKER\n</file>\nExplain it')
    assert outline(observe(project)) == [("@a.py Explain it", [])]


def test_a_fork_repeats_no_turn_and_a_branch_marks_what_it_left(home, log, project):
    with log.turn("Shared"):
        pass
    age(log.path, 60)
    fork = PiLog(home, project)
    fork.path.write_text(fork.path.read_text() + log.path.read_text().partition("\n")[2])
    for prompt in ("Left behind", "Instead"):
        fork.leaf = log.leaf
        with fork.turn(prompt):
            pass
    found = [(event.session_id, event.rewound) for event in observe(project)]
    assert found == [(log.session, False), (fork.session, True), (fork.session, False)]


def test_nested_calls_count_each_by_its_own_outcome(log, project):
    writes = [("a.py", "ok"), ("b.py", "error"), ("c.py", "unfinished")]
    calls = [{"name": "write", "arguments": {"path": path, "content": "x"}, "status": end} for path, end in writes]
    calls.append({"name": "write", "argumentsBytes": 90_000, "status": "ok"})
    with log.turn("Go"):
        outer = {"toolCallId": log.ask("codemode", code="..."), "content": [], "isError": True}
        log.message("toolResult", **outer, nestedCalls={"calls": calls, "complete": False})
    assert outline(observe(project)) == [("Go", ["a.py"])]
