import pytest

from tests.support.logs import ClaudeLog, append
from tests.support.product import observe, outline


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


def queue(log, operation, **fields):
    append(log.path, {"type": "queue-operation", "operation": operation, **fields})


def test_a_prompt_that_only_the_queue_holds_joins_the_running_turn(log, project):
    with log.turn("Add fines"):
        queue(log, "enqueue", content="Never mind")
        queue(log, "popAll", content="Never mind")
        queue(log, "enqueue", content='{"task_id":"b1"}')
        queue(log, "enqueue", content="Cap them")
        assert observe(project)[0].request_text == "Add fines"
        queue(log, "remove")
    assert outline(observe(project)) == [("Add fines\n\nCap them", [])]


def test_a_turn_that_went_on_in_the_next_has_no_result(log, project):
    with log.turn("Add fines", "Both done."):
        log.reply("Looking.", stop="tool_use")
        queue(log, "enqueue", content="Cap them")
        queue(log, "remove", timestamp="2999-01-01T00:00:00.000Z")  # it is logged ahead of earlier work
        log.write("fines.py")
        log.record("attachment", attachment={"type": "queued_command", "prompt": "Cap them"})
    shown = [(event.request_text, event.continued, event.result_text) for event in observe(project)]
    assert shown == [("Add fines", True, ""), ("Cap them", False, "Both done.")]


def test_the_answer_to_a_notice_follows_the_summary(log, project):
    with log.turn("Add fines", "Fines are in."):
        log.write("fines.py")
    for answer in ("The build ended.", "The server stopped."):
        log.prompt("<task-notification>done</task-notification>")
        log.reply(answer)
    assert observe(project)[0].result_text == "Fines are in.\n\nThe server stopped."


def test_messages_of_a_lead_and_of_a_channel_start_turns(log, project):
    with log.turn('<teammate-message teammate_id="lead">\nAdd fines\n</teammate-message>'):
        log.write("fines.py")
    log.prompt('<channel source="chat" user="a">Add loans</channel>', isMeta=True, origin={"kind": "channel"})
    log.write("loans.py")
    assert outline(observe(project)) == [("[lead] Add fines", ["fines.py"]), ("[chat] Add loans", ["loans.py"])]


def test_a_late_workflow_helper_serves_the_turn_that_started_it(log, home, project):
    with log.turn("Audit"):
        log.answer(log.ask("Workflow"), details={"runId": "wf_1"})
    log.prompt("Something else")
    name = f"{log.session}/subagents/workflows/wf_1/agent-a"
    helper = ClaudeLog(home, project, log.session, name, isSidechain=True, agentId="a")
    with helper.turn("One module"):
        helper.write("audit.py")
    assert outline(observe(project)) == [("Audit", ["audit.py"]), ("Something else", [])]


def test_files_seen_to_change_during_a_command_are_labelled_and_staged_ones_are_not_changed(log, project):
    a, b, c = (str(project / name) for name in ("a.py", "b.py", "c.py"))
    files = [{"filePath": path, "hunks": [{"lines": ["-x", "+y"]}]} for path in (a, b)]
    with log.turn("Reword"):
        details = {"bashEditDiff": {"files": files, "changedFiles": [a, b, c]}}
        log.answer(log.ask("Bash", command="sed -i s/x/y/ a.py && make"), details=details)
        log.answer(log.ask("Write", file_path="staged.py", content="x"), details={"staged": True})
        log.answer(log.ask("mcp__acp__Write", file_path="zed.py", content="x"))
    assert [(file.path, file.evidence, file.additions) for file in observe(project)[0].files] == [
        ("a.py", "shell", 1),
        ("b.py", "during_command", 1),
        ("c.py", "during_command", None),
        ("zed.py", "tool", 1),
    ]


def test_calls_with_one_id_all_count(log, project):
    with log.turn("Twice"):
        for name in ("a.py", "b.py"):
            block = {"type": "tool_use", "id": "Write:0", "name": "Write", "input": {"file_path": name, "content": "x"}}
            log.record("assistant", message={"content": [block], "stop_reason": "tool_use"})
            observe(project)
            log.answer("Write:0")
    assert outline(observe(project)) == [("Twice", ["a.py", "b.py"])]


def test_the_reason_for_turning_a_call_down_joins_the_prompt(log, project):
    refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
    with log.turn("Add fines"):
        log.answer(log.ask("Bash", command="git commit"), refusal + "Never commit for me", error=True)
        log.answer(log.ask("AskUserQuestion"), refusal + "The user wants to clarify these questions.", error=True)
        log.run("cat old.jsonl", refusal + "Not typed here", exit_code=1)
    assert outline(observe(project)) == [("Add fines\n\nNever commit for me", [])]


def test_the_instructions_of_a_host_application_are_not_the_prompt(log, project):
    rules, files = (
        "<system_instruction>\nBe brief.\n</system_instruction>",
        "<system-instruction>a.png</system-instruction>",
    )
    for prompt in (f"{rules}\n\n{files}\nAdd fines", files):
        with log.turn(prompt):
            pass
    assert outline(observe(project)) == [("Add fines", []), ("[attachment]", [])]


def test_a_command_that_a_system_record_answers_is_no_turn(log, project):
    with log.turn("Add fines"):
        pass
    log.prompt("<command-name>/context</command-name>")
    log.record("system", subtype="local_command", content="<local-command-stdout>9k tokens</local-command-stdout>")
    log.reply("")
    assert outline(observe(project)) == [("Add fines", [])]


def test_a_structured_answer_ends_the_turn(log, project):
    log.prompt("List the risks")
    log.answer(log.ask("StructuredOutput", risks=[]), "Structured output provided successfully")
    assert observe(project)[0].outcome == "finished"


def test_a_task_in_json_is_shown_in_words_and_a_peers_report_starts_no_turn(log, home, project):
    task = '{"type":"task_assignment","subject":"Add fines","description":"By the day."}'
    with log.turn(f'<teammate-message teammate_id="lead">{task}</teammate-message>'):
        pass
    lead = ClaudeLog(home, project)
    with lead.turn("Share out the work"):
        lead.prompt('Another Claude session sent a message:\n<teammate-message teammate_id="a">Idle</teammate-message>')
    assert outline(observe(project)) == [("[lead] Add fines\nBy the day.", []), ("Share out the work", [])]
