import json

import pytest

from tests.support.logs import CodexLog, append, next_time, patch_adding
from tests.support.product import age, observe, outline

APPLIED = "Success. Updated the following files:\nA a.py\n"


@pytest.fixture
def log(home, project):
    return CodexLog(home, project)


def by_tool(log):
    log.add("a.py")


def by_tool_and_event(log):
    call = log.ask("apply_patch", patch_adding("a.py"))
    log.event("patch_apply_end", call_id=call, success=True, changes={"a.py": {"type": "add", "content": "x = 1\n"}})
    log.answer(call, APPLIED)


def by_heredoc(log):
    call = log.ask("shell", {"command": ["bash", "-lc", f"apply_patch <<'PATCH'\n{patch_adding('a.py')}PATCH"]})
    log.answer(call, json.dumps({"output": APPLIED, "metadata": {"exit_code": 0}}))


def by_script(log, with_item=False):
    call = log.ask("exec", f"await tools.apply_patch({json.dumps(patch_adding('a.py'))});")
    if with_item:
        log.item("FileChange", status="completed", changes={"a.py": {"type": "add", "content": "x = 1\n"}})
    log.answer(call, [{"type": "input_text", "text": "Script completed"}])


@pytest.mark.parametrize("patch", [by_tool, by_tool_and_event, by_heredoc, by_script, lambda log: by_script(log, True)])
def test_every_shape_of_patch_counts_once(log, project, patch):
    with log.turn("Add"):
        patch(log)
    [file] = observe(project)[0].files
    assert (file.path, file.status, file.evidence, file.additions) == ("a.py", "added", "tool", 1)


@pytest.mark.parametrize("output", ["apply_patch verification failed: no match", "aborted by user"])
def test_an_unproven_patch_is_no_change(log, project, output):
    with log.turn("Add"):
        log.answer(log.ask("apply_patch", patch_adding("a.py")), output)
        log.answer(log.ask("exec", f"tools.apply_patch({json.dumps(patch_adding('b.py'))})"), output)
    assert outline(observe(project)) == [("Add", [])]


def test_a_move_is_a_deleted_and_an_added_file(log, project):
    with log.turn("Move"):
        change = {"type": "update", "unified_diff": "@@ -1 +1 @@\n-a\n+b\n", "move_path": "b.py"}
        log.item("FileChange", status="completed", changes={"a.py": change})
    assert [(f.path, f.status) for f in observe(project)[0].files] == [("a.py", "deleted"), ("b.py", "added")]


def test_a_slow_command_gets_its_exit_code_from_a_later_poll(log, project):
    with log.turn("Test"):
        log.answer(log.ask("exec_command", {"cmd": "pytest"}), "Process running with session ID 7\nOutput:\n")
        log.answer(log.ask("write_stdin", {"session_id": 7}), "Process exited with code 1\nOutput:\n1 failed in 9s")
    [event] = observe(project)
    assert (event.tests, event.commands[0]["exit_code"]) == ("failed", 1)


@pytest.mark.parametrize(
    ("output", "tests"),
    [
        ("exec_command failed: CreateProcess { message: no such folder }", "none"),
        ("approval policy is Never; reject command", "none"),
        ("`bash -lc 'rm a.py'` rejected: blocked by policy", "none"),
        (
            "failed in sandbox MacosSeatbelt with execution error: sandbox denied exec error, exit code: 1, "
            "stdout: 1 failed in 0.1s, stderr: rm: a.py: Operation not permitted",
            "failed",
        ),
    ],
)
def test_a_command_that_codex_itself_stopped_changed_nothing(log, project, output, tests):
    with log.turn("Remove"):
        log.answer(log.ask("exec_command", {"cmd": "rm a.py; pytest"}), output)
    [event] = observe(project)
    assert (event.files, event.tests) == ([], tests)


def test_a_command_logged_after_its_task_does_not_reopen_the_turn(log, project):
    with log.turn("Serve"):
        pass
    log.item("CommandExecution", command=["npm", "start"], status="failed", exit_code=-1)
    assert observe(project)[0].outcome == "finished"


@pytest.mark.parametrize("task", ["1", "external-import-turn-1"])
def test_threads_that_count_their_tasks_from_one_keep_their_own_turns(home, project, task):
    for prompt in ("One", "Two"):
        log = CodexLog(home, project)
        log.event("task_started", turn_id=task)
        log.event("user_message", message=prompt)
    assert outline(observe(project)) == [("One", []), ("Two", [])]


@pytest.mark.parametrize("context", ["<cwd>{}</cwd>", "Current working directory: {}"])
def test_the_first_releases_logs_have_no_envelope(log, project, context):
    def said(role, text):
        return {"type": "message", "role": role, "content": [{"text": text}]}

    arguments = json.dumps({"command": ["apply_patch", patch_adding("a.py")]})
    log.path.unlink()
    append(
        log.path,
        {"id": "early", "timestamp": "2025-08-20T13:20:47.060Z", "instructions": None},
        {"record_type": "state"},
        said("user", f"<environment_context>\n{context.format(project)}\n</environment_context>"),
        said("user", "Add"),
        {"type": "function_call", "name": "shell", "call_id": "c", "arguments": arguments},
        {"type": "function_call_output", "call_id": "c", "output": json.dumps({"output": APPLIED})},
        said("assistant", "Added."),
        said("user", "Thanks"),
    )
    first, _ = events = observe(project)
    assert outline(events) == [("Add", ["a.py"]), ("Thanks", [])]
    assert (first.session_id, first.occurred_at, first.result_text) == ("early", "2025-08-20T13:20:47.060Z", "Added.")


def test_any_preamble_before_the_request_is_dropped(log, project):
    with log.turn("# Selected text:\nrate = 2\n\n## My request for Codex:\nExplain"):
        pass
    assert outline(observe(project)) == [("Explain", [])]


def test_a_script_that_completed_does_not_hide_its_failing_tests(log, project):
    with log.turn("Test"):
        call = log.ask("exec", 'await tools.exec_command({"cmd": "pytest"})')
        log.item("CommandExecution", command=["sh", "-c", "pytest"], cwd=project.as_uri(), status="failed", exit_code=1)
        log.answer(call, [{"type": "input_text", "text": "Script completed"}])
    [event] = observe(project)
    assert (event.tests, [command["text"] for command in event.commands]) == ("failed", ["pytest"])


def test_prompts_come_from_events_and_lose_their_wrapper(log, project):
    log.record("response_item", {"type": "message", "role": "user", "content": [{"text": "# AGENTS.md rules"}]})
    with log.turn("# Context from my IDE setup:\n## Open tabs\n## My request for Codex:\nFix it"):
        log.item("UserMessage", content=[{"type": "text", "text": "Fix it"}])
        log.record("turn_context", {"cwd": str(project)})
        log.event("user_message", message="<subagent_notification>done</subagent_notification>")
    assert outline(observe(project)) == [("Fix it", [])]


def test_a_prompt_typed_mid_task_is_its_own_turn(log, project):
    with log.turn("First"):
        log.event("user_message", message="Second")
        log.add("a.py")
    assert outline(observe(project)) == [("First", []), ("Second", ["a.py"])]


def test_compaction_is_no_turn_and_rollback_marks_turns(log, project):
    for prompt in ("One", "Two"):
        with log.turn(prompt):
            pass
    log.event("task_started", turn_id="compaction")
    log.record("compacted", {})
    log.event("agent_message", message="Summary")
    log.event("task_complete")
    log.event("thread_rolled_back", num_turns=1)
    assert [(e.result_text, e.rewound) for e in observe(project)] == [("Done.", False), ("Done.", True)]


def test_aborted_and_failed_tasks(log, project):
    for name, fields in (("turn_aborted", {}), ("task_complete", {"error": {"message": "500"}})):
        log.event("task_started", turn_id=name)
        log.event("user_message", message="Go")
        log.event(name, **fields)
    assert [event.outcome for event in observe(project)] == ["interrupted", "failed"]


def copy_history(source, target):
    append(target.path, *({**record, "timestamp": next_time()} for record in source.records))


def test_a_forks_history_shows_without_its_parent_and_is_reconciled_later(home, log, project):
    with log.turn("Before"):
        log.add("a.py")
    fork = CodexLog(home, project, forked_from_id=log.thread)
    copy_history(log, fork)
    with fork.turn("After"):
        pass
    parent = log.path.rename(home / "away")
    assert [event.session_id for event in observe(project)] == [fork.thread, fork.thread]
    parent.rename(log.path)
    events = observe(project)
    assert outline(events) == [("Before", ["a.py"]), ("After", [])]
    assert [event.session_id for event in events] == [log.thread, fork.thread]


def test_a_fork_of_a_log_without_task_ids_doubles_nothing(home, log, project):
    log.event("user_message", message="Before")
    fork = CodexLog(home, project)
    copy_history(log, fork)
    fork.event("user_message", message="After")
    assert outline(observe(project)) == [("Before", []), ("After", [])]


def test_a_continuation_file_is_the_same_session(home, log, project):
    for part in (log, CodexLog(home, project, log.thread, name=f"{log.thread}_page", session_id="shared")):
        with part.turn("Go on"):
            pass
    assert [event.session_id for event in observe(project)] == [log.thread, log.thread]


def test_sub_agents_at_any_depth_serve_the_humans_turn_and_their_copy_of_it_is_ignored(home, log, project):
    def spawn(parent):
        return CodexLog(home, project, source={"subagent": {"thread_spawn": {"parent_thread_id": parent.thread}}})

    log.event("task_started", turn_id="t1")
    log.event("user_message", message="Delegate")
    child = spawn(log)
    copy_history(log, child)
    child.event("turn_aborted")
    with child.turn("Help"):
        grandchild = spawn(child)
        with grandchild.turn("Help more"):
            grandchild.add("deep.py")
    [event] = observe(project)
    assert (outline([event]), event.outcome) == ([("Delegate", ["deep.py"])], None)


def test_an_archived_log_is_the_same_session(home, log, project):
    with log.turn("Once"):
        pass
    age(log.path, 100)
    [before] = observe(project)
    (home / ".codex/archived_sessions").mkdir()
    log.path.rename(home / ".codex/archived_sessions" / log.path.name)
    [after] = observe(project)
    assert (after.event_id, after.log_gone) == (before.event_id, False)


def test_the_home_folder_can_be_moved(home, log, project, monkeypatch):
    with log.turn("Moved"):
        pass
    (home / ".codex").rename(home / "elsewhere")
    monkeypatch.setenv("CODEX_HOME", str(home / "elsewhere"))
    assert outline(observe(project)) == [("Moved", [])]


def pursue_goal(log, task, reminder, name):
    log.event("task_started", turn_id=task)
    log.record("response_item", {"type": "message", "role": "user", "content": [{"text": reminder}]})
    log.add(name)
    log.event("task_complete")


@pytest.mark.parametrize(("told", "shown"), [("<objective>Add tax</objective>", "Add tax"), ("", "[goal continued]")])
def test_a_goal_is_one_turn_until_a_typed_prompt_comes_between(log, project, told, shown):
    reminder = f'<codex_internal_context source="goal">Go on.{told}</codex_internal_context>'
    log.event("thread_goal_updated", goal={"objective": "Add tax", "status": "active"})
    pursue_goal(log, "t1", reminder, "a.py")
    pursue_goal(log, "t2", reminder, "b.py")
    with log.turn("What time is it?"):
        pass
    pursue_goal(log, "t3", reminder, "c.py")
    pursue_goal(log, "t4", reminder, "d.py")
    expected = [("Add tax", ["a.py", "b.py"]), ("What time is it?", []), (shown, ["c.py", "d.py"])]
    assert outline(observe(project)) == expected


def test_a_slow_script_is_settled_by_the_wait_for_it(log, project):
    with log.turn("Test"):
        call = log.ask("exec", 'text(JSON.stringify(await tools.exec_command({cmd: "pytest", workdir: "api"})))')
        log.answer(call, "Script running with cell ID 7")
        log.answer(log.ask("wait", {"cell_id": "7"}), "Script running with cell ID 7")
        result = json.dumps({"exit_code": 1, "output": "F.\n1 failed, 1 passed in 30.0s"})
        log.answer(log.ask("wait", {"cell_id": "7"}), f"Script completed\nOutput:\n{result}")
    [event] = observe(project)
    assert [(command["text"], command["exit_code"]) for command in event.commands] == [("pytest", 1)]
    assert [(check.outcome, check.folder, check.failed) for check in event.checks] == [("failed", "api", 1)]


def test_tests_that_a_script_left_running_may_bear_out_a_claim(log, project):
    with log.turn("Add", "All tests pass."):
        log.add("a.py")
        call = log.ask("exec", 'show(tools.exec_command({cmd: "mypy"}), tools.exec_command({cmd: "pytest"}))')
        log.answer(call, 'Script completed\n{"output":"","exit_code":0}\n{"output":"","session_id":4}')
    assert observe(project)[0].findings == []


def test_a_review_is_one_turn_though_its_prompt_is_logged_twice(log, project):
    log.event("entered_review_mode")
    log.event("task_started", turn_id="review")
    for _ in range(2):
        log.event("user_message", message="Look over the changes.")
    log.event("exited_review_mode")
    log.event("agent_message", message="One fault.")
    log.event("task_complete")
    assert [(one.request_text, one.result_text) for one in observe(project)] == [
        ("Look over the changes.", "One fault.")
    ]
