import json

import pytest

from tests.support.product import observe, outline
from tests.support.vscode_log import VsCodeLog


@pytest.fixture
def log(home, project):
    return VsCodeLog(home, project)


def test_a_command_without_an_exit_code_proves_nothing(log, project):
    with log.turn("Go"):
        log.run("rm a.py && pytest", exit_code=None)
    [event] = observe(project)
    assert (event.files, event.outcome) == ([], "finished")


def test_an_edit_goes_to_the_call_that_worked(log, project):
    with log.turn("Go"):
        good, bad = log.ask_edit("a.py", "a", "b"), log.ask_edit("a.py", "c", "d\ne\nf")
        log.answer(good)
        log.answer(bad, error=True)
    assert [(file.path, file.additions) for file in observe(project)[0].files] == [("a.py", 1)]


def test_the_continue_button_is_no_prompt(log, project):
    with log.turn("Go"):
        log.write("a.py")
    log.prompt("@agent Continue", confirmation="Continue")
    log.write("b.py")
    log.reply("Stopped.", state=2)
    found = observe(project)
    assert (outline(found), found[0].outcome) == ([("Go", ["a.py", "b.py"])], "interrupted")


def test_a_chat_that_is_one_document(log, project):
    edit = {"kind": "textEditGroup", "uri": {"path": f"{project}/a.py"}, "edits": [[{"text": "x"}]], "done": True}
    response = [{"value": "Changing it.\n```python\n"}, edit, {"value": "\n```\nChanged."}]
    request = {"requestId": "r1", "message": {"text": "Go"}, "response": response, "result": {}}
    log.path.with_suffix(".json").write_text(json.dumps({"sessionId": "s1", "requests": [request]}))
    found = observe(project)
    assert (outline(found), found[0].result_text) == ([("Go", ["a.py"])], "Changed.")


def test_the_agent_host_adds_removes_and_renames_files(log, project):
    def made(kind, name, **fields):
        return {"kind": "externalEdit", "editKind": kind, "uri": {"path": f"{project}/{name}"}, **fields}

    tool = {"kind": "toolInvocationSerialized", "toolId": "apply_patch"}
    with log.turn("Go"):
        log.push(tool | {"toolId": "create"}, made("create", "new.py"))
        log.push(tool, made("delete", "gone.py"), made("rename", "to.py", originalUri={"path": f"{project}/from.py"}))
        log.push(tool, {"kind": "workspaceEdit", "edits": [{"oldResource": {"path": f"{project}/old.py"}}]})
    assert {file.path: file.status for file in observe(project)[0].files} == {
        "new.py": "added",
        "gone.py": "deleted",
        "from.py": "deleted",
        "to.py": "added",
        "old.py": "deleted",
    }


def test_a_wait_names_its_question_and_ends_when_the_request_runs_again(log, project):
    log.prompt("Go")
    log.push({"kind": "questionCarousel", "questions": [{"title": "Shelf", "message": "Which shelf?"}]})
    log.set("modelState", value={"value": 4})
    waiting = observe(project)[0].waiting
    assert (waiting.kind, waiting.text) == ("question", "Which shelf?")
    log.set("modelState", value={"value": 0})
    assert observe(project)[0].waiting is None
