"""Questions, approvals, to-do lists and titles, from a log to its events."""

import json
import time

import pytest

from knowledge.store.progress import Waiting
from tests.support.agent_logs import CopilotLog, GeminiLog, KimiCliLog, KimiLog, QwenLog
from tests.support.logs import ClaudeLog, CodexLog, append
from tests.support.opencode_log import OpenCodeLog
from tests.support.product import age, observe, wait_for

QUESTIONS = {"questions": [{"question": "Drop the column?"}]}


def todos(event):
    return [(todo.text, todo.done) for todo in event.todos]


@pytest.mark.parametrize(
    ("make", "tool", "given"),
    [
        (ClaudeLog, "AskUserQuestion", QUESTIONS),
        (KimiLog, "AskUserQuestion", QUESTIONS),
        (GeminiLog, "ask_user", QUESTIONS),
        (QwenLog, "ask_user_question", QUESTIONS),
        (OpenCodeLog, "question", QUESTIONS),
        (CopilotLog, "ask_user", {"question": "Drop the column?"}),
    ],
)
def test_a_question_waits_until_it_is_answered(home, project, make, tool, given):
    log = make(home, project)
    log.prompt("Tidy up")
    call = log.ask(tool, **given)
    assert observe(project)[0].waiting == Waiting("question", "Drop the column?")
    log.answer(call)
    assert observe(project)[0].waiting is None


def test_a_question_outlasts_stillness_but_not_the_next_prompt(home, project):
    log = ClaudeLog(home, project)
    log.prompt("Tidy up")
    log.ask("AskUserQuestion", **QUESTIONS)
    age(log.path, 3600)
    assert observe(project)[0].waiting.kind == "question"
    log.prompt("Never mind")
    assert [event.waiting for event in observe(project)] == [None, None]


def test_a_logged_approval_ends_before_the_command_does(home, project):
    log = CopilotLog(home, project)
    log.prompt("Build it")
    call = log.ask("bash", command="make")
    log.record("permission.requested", requestId="r", permissionRequest={"toolCallId": call, "fullCommandText": "make"})
    assert observe(project)[0].waiting == Waiting("approval", "make")
    log.record("permission.completed", requestId="r", toolCallId=call)
    assert observe(project)[0].waiting is None


def test_an_open_command_awaits_approval_only_while_the_status_file_says_so(home, project, start):
    log = ClaudeLog(home, project)
    log.prompt("Build it")
    log.ask("Bash", command="make")
    product = start(project)
    [event] = product.events()
    assert (event["waiting"], event["activity"]["text"]) == (None, "make")
    file = home / ".claude/sessions/7.json"
    status = {"sessionId": log.session, "statusUpdatedAt": int(time.time() * 1000)}
    append(file, status | {"status": "waiting", "waitingFor": "permission prompt"})
    wait_for(lambda: product.events()[0]["waiting"] == {"kind": "approval", "text": "make"})
    file.write_text(json.dumps(status | {"status": "busy"}))
    wait_for(lambda: product.events()[0]["waiting"] is None)


@pytest.mark.parametrize(
    ("make", "tool", "name", "done"),
    [
        (ClaudeLog, "TodoWrite", "content", "completed"),
        (KimiCliLog, "SetTodoList", "title", "done"),
        (GeminiLog, "write_todos", "description", "completed"),
        (OpenCodeLog, "todowrite", "content", "completed"),
    ],
)
def test_a_list_is_carried_on_and_a_failed_call_leaves_it(home, project, make, tool, name, done):
    with make(home, project).turn("Plan") as log:
        log.answer(log.ask(tool, todos=[{name: "Add", "status": done}, {name: "Test", "status": "pending"}]))
    observe(project)
    with log.turn("Go on"):
        log.answer(log.ask(tool, todos=[]), "Bad list", error=True)
    assert list(map(todos, observe(project))) == [[("Add", True), ("Test", False)]] * 2


def test_tasks_are_changed_one_by_one(home, project):
    with ClaudeLog(home, project).turn("Plan") as log:
        for number, subject in enumerate(("Add", "Test"), 1):
            log.answer(log.ask("TaskCreate", subject=subject), f"Task #{number} created successfully: {subject}")
    with log.turn("Go on"):
        log.answer(log.ask("TaskUpdate", taskId="1", status="completed"))
        log.answer(log.ask("TaskUpdate", taskId="2", status="deleted"))
    assert list(map(todos, observe(project))) == [[("Add", False), ("Test", False)], [("Add", True)]]


def test_a_listing_of_tasks_tells_what_a_sub_agent_finished(home, project):
    with ClaudeLog(home, project).turn("Plan") as log:
        log.answer(log.ask("TaskCreate", subject="Add"), "Task #1 created successfully: Add")
        listed = {"tasks": [{"id": "1", "subject": "Add", "status": "completed"}]}
        log.answer(log.ask("TaskList"), "#1 [completed] Add", listed)
    assert todos(observe(project)[0]) == [("Add", True)]


def test_a_plan_is_read_from_a_script(home, project):
    log = CodexLog(home, project)
    log.event("user_message", message="Plan")
    script = 'await tools.update_plan({plan: [{step: "Add {it}", status: "completed"}]})'
    log.answer(log.ask("exec", script), "Script completed")
    assert todos(observe(project)[0]) == [("Add {it}", True)]


def test_sessions_take_their_own_titles_and_the_users_comes_first(home, project, start):
    with ClaudeLog(home, project).turn("hello") as log:
        append(log.path, {"type": "custom-title", "customTitle": "Fines"}, {"type": "ai-title", "aiTitle": "Greeting"})
    codex = CodexLog(home, project)
    codex.event("user_message", message="hello")
    append(home / ".codex/session_index.jsonl", {"id": codex.thread, "thread_name": "Loans"})
    assert [session["title"] for session in start(project).get("/api/sessions")["sessions"]] == ["Loans", "Fines"]
