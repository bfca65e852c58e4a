import uuid
from dataclasses import astuple

import pytest

from platforms.agents.claude_code_lines import ClaudeLineReader
from tests.support.logs import ClaudeLog, append
from tests.support.product import age, observe, outline


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


def test_a_turn_has_its_prompt_reply_files_and_commands(log, project):
    with log.turn("Add fines", "Fines are in."):
        log.reply("Looking.", stop="tool_use")
        log.write("library/fines.py", "RATE = 2\nDAYS = 14\n")
        log.edit("library/loans.py", "a\nb", "a\nc\nd")
        log.run("rm library/shelf.py && pytest -q", "3 passed in 0.1s")
    [event] = observe(project)
    assert (event.agent_id, event.outcome, event.result_text) == ("claude-code", "finished", "Fines are in.")
    assert [astuple(file) for file in event.files] == [
        ("library/fines.py", "added", "tool", 2, 0),
        ("library/loans.py", "modified", "tool", 2, 1),
        ("library/shelf.py", "deleted", "shell", None, None),
    ]
    assert [command["text"] for command in event.commands] == ["rm library/shelf.py && pytest -q"]
    assert event.tests == "passed"


def test_failed_refused_and_waiting_writes_are_no_changes(log, project):
    log.prompt("Try")
    log.edit("failed.py", ok=False)
    log.answer(log.ask("Write", file_path="no.py", content=""), "The user doesn't want to proceed", error=True)
    log.ask("Write", file_path="waiting.py", content="")
    [event] = observe(project)
    assert (event.files, event.outcome, event.analysis_status) == ([], None, "collecting")


def test_results_pair_with_calls_by_id_and_every_write_tool_counts(log, project):
    with log.turn("Several at once"):
        many = log.ask("MultiEdit", file_path="a.py", edits=[{"old_string": "a", "new_string": "b"}] * 2)
        bad = log.ask("Edit", file_path="b.py", old_string="a", new_string="b")
        cell = log.ask("NotebookEdit", notebook_path="c.ipynb", new_source="1")
        log.answer(bad, error=True)
        log.answer(cell)
        log.answer(many)
    assert [(f.path, f.additions) for f in observe(project)[0].files] == [("a.py", 2), ("c.ipynb", None)]


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("Caveat", {"isMeta": True}),
        ("Summary of before", {"isCompactSummary": True}),
        ("Done in the background", {"origin": {"kind": "task-notification"}}),
        ("<local-command-stdout>ok</local-command-stdout>", {}),
        ("<bash-input>ls</bash-input>", {}),
        ("<task-notification>done</task-notification>", {}),
        ("<system-reminder>Mind the list</system-reminder>", {}),
        ('<teammate-message teammate_id="a">hi</teammate-message>', {}),
        ("Stop hook feedback:\nlint failed", {}),
    ],
)
def test_what_programs_say_in_the_users_name_is_no_prompt(log, project, content, flags):
    with log.turn("Real"):
        log.prompt(content, **flags)
    assert outline(observe(project)) == [("Real", [])]


@pytest.mark.parametrize(
    ("content", "typed"),
    [
        ("Why does <system-reminder> show up?", "Why does <system-reminder> show up?"),
        ("<ide_opened_file>a.py</ide_opened_file>\nFix it", "Fix it"),
        ([{"type": "text", "text": "<ide_selection>x</ide_selection>"}, {"type": "text", "text": "Fix it"}], "Fix it"),
        ([{"type": "image", "source": {}}, {"type": "text", "text": "Like this"}], "Like this"),
        ("Fix it\n<ide_selection>x</ide_selection>\n<system-reminder>\ny\n</system-reminder>", "Fix it"),
        ("Explain <ide_selection>x</ide_selection>", "Explain [code omitted]"),
        ("What is an <ide_selection> tag?", "What is an <ide_selection> tag?"),
        ([{"type": "image", "source": {}}], "[attachment]"),
    ],
)
def test_wrappers_go_and_typed_text_stays(log, project, content, typed):
    with log.turn(content):
        pass
    assert outline(observe(project)) == [(typed, [])]


def test_a_slash_command_is_a_turn_only_when_the_model_responds(log, project):
    log.prompt("<command-name>/clear</command-name>")
    log.prompt("<local-command-stdout></local-command-stdout>")
    with log.turn(
        "<command-message>init</command-message><command-name>/init</command-name><command-args>x</command-args>"
    ):
        log.write("NOTES.md")
    assert outline(observe(project)) == [("/init x", ["NOTES.md"])]


def test_a_command_that_prints_and_then_sets_the_model_to_work_is_a_turn(log, project):
    with log.turn("<command-name>/goal</command-name><command-args>green tests</command-args>"):
        log.prompt("<local-command-stdout>Goal set: green tests</local-command-stdout>")
        log.write("a.py")
    assert outline(observe(project)) == [("/goal green tests", ["a.py"])]


@pytest.mark.parametrize(
    ("given", "output", "error", "files"),
    [
        ({}, "PreToolUse:Bash hook error: [guard.sh]: not here", True, []),
        ({}, "This Bash command contains multiple operations. The following part requires approval", True, []),
        ({}, "rm in '/x' was blocked. For security, Claude Code may only remove files from", True, []),
        ({}, "Command timed out after 2m 0.0s", True, ["a.py"]),
        ({}, "Exit code 137\n[Request interrupted by user for tool use]", True, ["a.py"]),
        ({}, "Command running in background with ID: b1", False, ["a.py"]),
        ({"run_in_background": True}, "Started", False, ["a.py"]),
    ],
)
def test_tests_that_were_blocked_or_never_finished_have_no_outcome(log, project, given, output, error, files):
    with log.turn("Try"):
        log.answer(log.ask("Bash", command="rm a.py && pytest", **given), output, error=error)
    [event] = observe(project)
    assert (outline([event]), event.tests) == ([("Try", files)], "none")


def test_the_answer_to_the_users_own_shell_command_is_not_the_turns_reply(log, project):
    with log.turn("Work", "Worked."):
        pass
    with log.turn("<bash-stdout>a.py</bash-stdout>", "That lists one file."):
        pass
    assert [(event.result_text, event.outcome) for event in observe(project)] == [("Worked.", "finished")]


def test_a_queued_prompt_is_one_turn_of_its_own(log, project):
    with log.turn("First"):
        log.write("a.py")
        append(log.path, {"type": "queue-operation", "content": "Second"})
        log.record("attachment", attachment={"type": "queued_command", "prompt": "<task-notification>x"})
        log.record("attachment", attachment={"type": "queued_command", "prompt": "Second"})
        log.write("b.py")
    events = observe(project)
    assert outline(events) == [("First", ["a.py"]), ("Second", ["b.py"])]
    assert [event.outcome for event in events] == ["finished", "finished"]


def test_an_interrupted_write_is_no_change(log, project):
    with log.turn("Write"):
        log.answer(log.ask("Write", file_path=f"{project}/a.py", content="x = 1"), details={"interrupted": True})
        log.answer(log.ask("Write", file_path=f"{project}/b.py", content="x = 1"), toolCallEnded="stopped_during_run")
        log.answer(log.ask("Bash", command="sleep 60 && touch c.py"), details={"interrupted": True})
        log.write("d.py")
    assert outline(observe(project)) == [("Write", ["d.py"])]


def test_only_a_progress_record_itself_is_passed_over_undecoded():
    parse = ClaudeLineReader().parse
    assert parse(b'{"uuid":"u","type":"progress","data":{"type":"user"}}\n') == {"type": "progress"}
    assert parse(b'{"data":{"type":"progress"},"type":"user"}\n') == {"data": {"type": "progress"}, "type": "user"}
    assert parse(b'{"uuid":"u","type":"progress","data":"to\n') is None


def test_interruptions_and_api_errors_end_a_turn(log, project):
    log.prompt("One")
    log.prompt([{"type": "text", "text": "[Request interrupted by user]"}])
    log.record("system", subtype="turn_duration")
    log.prompt("Two")
    log.reply("API Error: 500", stop="stop_sequence", isApiErrorMessage=True)
    assert [event.outcome for event in observe(project)] == ["interrupted", "failed"]


@pytest.mark.parametrize("keeps_session_id", [True, False])
def test_history_replayed_by_a_fork_is_the_same_turn(home, log, project, keeps_session_id):
    with log.turn("Before"):
        log.write("a.py")
    age(log.path, 60)
    fork = ClaudeLog(home, project)
    append(fork.path, *(r if keeps_session_id else {**r, "sessionId": fork.session} for r in log.records))
    fork.parent = log.parent
    with fork.turn("After"):
        fork.write("b.py")
    events = observe(project)
    assert outline(events) == [("Before", ["a.py"]), ("After", ["b.py"])]
    assert [event.session_id for event in events] == [log.session, fork.session]


def test_compaction_keeps_the_turn_open_and_its_replays_count_once(log, project):
    with log.turn("One"):
        log.write("a.py")
    with log.turn("Two"):
        log.edit("b.py")
        replayed = [{**record, "uuid": str(uuid.uuid4())} for record in log.records]
        log.record("system", subtype="compact_boundary", parentUuid=None)
        log.prompt("Summary", isCompactSummary=True)
        append(log.path, *replayed)
        log.write("c.py")
    events = observe(project)
    assert outline(events) == [("One", ["a.py"]), ("Two", ["b.py", "c.py"])]
    assert (events[1].files[0].additions, events[0].rewound) == (1, False)


def test_rewound_turns_are_marked_and_keep_their_evidence(log, project):
    with log.turn("Kept"):
        pass
    branch = log.parent
    for name in ("a.py", "b.py"):
        with log.turn("Undone"):
            log.write(name)
    log.parent = branch
    with log.turn("Instead"):
        pass
    assert [(e.rewound, len(e.files)) for e in observe(project)] == [(False, 0), (True, 1), (True, 1), (False, 0)]


@pytest.mark.parametrize("folder", ["", "{session}/subagents/"])
def test_a_sub_agents_writes_go_to_the_turn_that_spawned_it(home, log, project, folder):
    with log.turn("Delegate"):
        log.answer(log.ask("Agent", prompt="Help"), details={"agentId": "a1"})
    with log.turn("Meanwhile"):
        pass
    name = folder.format(session=log.session) + "agent-a1"
    child = ClaudeLog(home, project, log.session, name, isSidechain=True, agentId="a1")
    with child.turn("Help", "Helped."):
        child.write("a.py")
    events = observe(project)
    assert outline(events) == [("Delegate", ["a.py"]), ("Meanwhile", [])]
    assert events[0].result_text == "Done."


def test_what_a_sub_agent_does_after_its_turn_was_stored_is_added(home, log, project):
    with log.turn("Delegate"):
        child = ClaudeLog(home, project, log.session, "agent-a1", isSidechain=True, agentId="a1")
        child.prompt("Help")
        child.write("a.py")
    assert outline(observe(project)) == [("Delegate", ["a.py"])]
    child.write("b.py")
    assert outline(observe(project)) == [("Delegate", ["a.py", "b.py"])]


def test_a_sub_agent_whose_task_is_no_prompt_is_credited_too(home, log, project):
    with log.turn("Delegate"):
        child = ClaudeLog(home, project, log.session, "agent-a1", isSidechain=True, agentId="a1")
        with child.turn('<teammate-message teammate_id="lead">Help</teammate-message>'):
            child.write("a.py")
    assert outline(observe(project)) == [("Delegate", ["a.py"])]


def test_a_warm_up_at_the_head_of_a_session_does_not_hide_it(log, project):
    log.prompt("Warmup", isSidechain=True)
    log.reply("Ready.", isSidechain=True)
    log.parent = None
    with log.turn("Work"):
        log.write("a.py")
    [event] = observe(project)
    assert (outline([event]), event.session_id, event.rewound) == ([("Work", ["a.py"])], log.session, False)


def test_a_parent_that_never_names_the_project_is_read_for_its_sub_agent(home, project):
    log = ClaudeLog(home, "/srv/elsewhere")
    with log.turn("Delegate"):
        child = ClaudeLog(home, log.cwd, log.session, "agent-a1", isSidechain=True, agentId="a1")
        with child.turn("Help"):
            child.write(project / "a.py")
    assert outline(observe(project)) == [("Delegate", ["a.py"])]


def test_a_sub_agent_inlined_in_its_parents_file_gives_only_its_calls(log, project):
    log.prompt("Delegate")
    log.fields = {"isSidechain": True}
    with log.turn("Help"):
        log.write("a.py")
    [event] = observe(project)
    assert (outline([event]), event.outcome) == ([("Delegate", ["a.py"])], None)


def test_the_config_folder_can_be_moved(home, log, project, monkeypatch):
    with log.turn("Moved"):
        pass
    (home / ".claude").rename(home / "elsewhere")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "elsewhere"))
    assert outline(observe(project)) == [("Moved", [])]


@pytest.mark.parametrize("is_read_between", [False, True])
def test_a_command_that_is_run_again_by_its_alias_counts_with_its_new_result(log, project, is_read_between):
    with log.turn("Fix the tests"):
        log.run("pytest -q", "1 failed in 0.1s\n[rerun: b1]", exit_code=1)
        log.run("ls", "a.py\n[rerun: b2]")
        for alias, output, is_error in (
            ("b1", "1 failed in 0.1s\n[rerun: b3]", True),
            ("b3", "1 passed in 0.1s", False),
        ):
            call = log.ask("Bash", rerun=alias)
            if is_read_between:
                observe(project)
            log.answer(call, output, error=is_error)
    [event] = observe(project)
    assert [command["text"] for command in event.commands] == ["pytest -q", "ls", "pytest -q", "pytest -q"]
    assert event.tests == "passed"
