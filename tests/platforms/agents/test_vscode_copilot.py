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
