import pytest

from tests.support.agent_logs import CopilotLog
from tests.support.product import observe, outline


@pytest.fixture
def log(home, project):
    return CopilotLog(home, project)


def diff_of(file):
    path = "/" + file.as_posix().lstrip("/")
    return f"\ndiff --git a{path} b{path}\n--- a{path}\n+++ b{path}\n@@ -1,2 +1,3 @@\n a\n+b\n+c\n-d\n"


def test_only_file_edits_make_a_diff_a_change_whatever_the_tool(log, project):
    with log.turn("Go"):
        log.answer(log.ask("view", path="read.py"), diff=diff_of(project / "read.py"))
        log.write("new.py", fileEdits=[{"path": f"{project}/new.py", "kind": "create"}])
        changed = [{"path": f"{project}/a b.py", "kind": "edit"}]
        log.answer(log.ask("a_future_tool"), diff=diff_of(project / "a b.py"), fileEdits=changed)
    files = [(file.path, file.status, file.additions, file.deletions) for file in observe(project)[0].files]
    assert files == [("a b.py", "modified", 2, 1), ("new.py", "added", 1, 0)]


def test_skills_are_no_prompts(log, project):
    with log.turn("Real"):
        log.prompt("How to review", source="skill-review")
        log.prompt('<skill-context name="review">How to review</skill-context>')
    assert outline(observe(project)) == [("Real", [])]


def test_a_sub_agent_in_the_same_file_gives_only_its_calls(log, project):
    log.prompt("Delegate")
    call, log.agent = log.ask("task", prompt="A task"), "helper"
    with log.turn("A task", "The helper's answer"):
        log.edit("a.py")
    log.agent = None
    log.answer(call)
    [event] = observe(project)
    assert (outline([event]), event.result_text, event.outcome) == ([("Delegate", ["a.py"])], "", None)


def test_a_session_goes_on_after_a_shutdown_perhaps_in_another_folder(log, project):
    log.prompt("Cut off")
    log.answer(log.ask("bash", command="rm a.py"), "Not allowed.", error=True, code="denied")
    log.record("session.shutdown", codeChanges={"filesModified": [f"{project}/a.py"]})
    log.record("session.resume", context={"cwd": f"{project}/library"})
    with log.turn("Resumed"):
        log.run("rm b.py")
    log.record("session.shutdown")
    found = observe(project)
    assert outline(found) == [("Cut off", []), ("Resumed", ["library/b.py"])]
    assert [event.outcome for event in found] == ["interrupted", "finished"]


def test_the_workspace_file_names_the_folder_when_the_log_does_not(home, project):
    log = CopilotLog(home, "")
    log.path.with_name("workspace.yaml").write_text(f"id: 1\ncwd: '{project}'\n")
    with log.turn("Go"):
        log.run("rm a.py")
    assert outline(observe(project)) == [("Go", ["a.py"])]


def test_autopilot_goes_on_with_the_same_turn(log, project):
    with log.turn("Real"):
        log.write("a.py")
    log.prompt("Keep working", isAutopilotContinuation=True)
    log.write("b.py")
    log.reply()
    assert outline(observe(project)) == [("Real", ["a.py", "b.py"])]
