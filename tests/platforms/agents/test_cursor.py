import json
import sqlite3
from contextlib import closing

import pytest

from platforms.agents import cursor
from platforms.readers import databases
from tests.support.agent_logs import new_id, text_parts
from tests.support.cursor_logs import CursorCliLog, CursorLog
from tests.support.product import observe, outline


def test_only_a_command_that_is_known_to_have_ended_well_changes_files(home, project):
    with CursorLog(home, project).turn("Clear up") as log:
        log.run("rm done.py")
        log.answer(log.ask(log.SHELL, command="rm background.py"), notInterrupted=True, backgroundShellId=7)
        log.answer(log.ask(log.SHELL, command="rm cut_off.py"))
        log.answer(log.ask(log.SHELL, command="rm refused.py"), rejected=True)
        log.answer(log.ask("delete_file", relativeWorkspacePath="gone.py"))
        log.answer(log.ask("delete_file", relativeWorkspacePath="kept.py"), error=True)
    assert outline(observe(project)) == [("Clear up", ["done.py", "gone.py"])]


def test_a_reply_is_shown_only_when_it_is_whole(home, project):
    log = CursorLog(home, project, name="Shelf work")
    log.prompt("Go")
    reply = log.bubble(2, text="Half")
    assert [(event.result_text, event.outcome) for event in observe(project)] == [("", None)]
    log.save(reply | {"text": "Half and whole."})
    log.save_chat(status="completed")
    assert [(event.result_text, event.outcome) for event in observe(project)] == [("Half and whole.", "finished")]


def test_a_sub_agents_work_belongs_to_the_turn_that_began_it(home, project):
    with CursorLog(home, project).turn("Delegate") as log:
        with CursorLog(home, project, subagentInfo={"parentComposerId": log.session}).turn("A task") as child:
            child.write("by_child.py")
        log.answer(log.ask("task_v2"), agentId=child.session)
    assert outline(observe(project)) == [("Delegate", ["by_child.py"])]


def test_a_sub_agent_may_be_marked_only_in_the_table_of_headers(home, project):
    with CursorLog(home, project).turn("Delegate") as log:
        with CursorLog(home, project).turn("A task") as child:
            child.write("by_child.py")
        log.execute("UPDATE composerHeaders SET isSubagent = 1 WHERE composerId = ?", child.session)
        log.answer(log.ask("task_v2"), agentId=child.session)
    assert outline(observe(project)) == [("Delegate", ["by_child.py"])]


def test_a_row_that_is_updated_in_place_is_noticed(home, project):
    log = CursorLog(home, project)
    log.prompt("Go")
    log.bubble(2, text="Done.")
    assert [event.outcome for event in observe(project)] == [None]
    log.execute("UPDATE cursorDiskKV SET value = replace(value, 'generating', 'completed')")
    assert [(event.result_text, event.outcome) for event in observe(project)] == [("Done.", "finished")]


@pytest.mark.parametrize("key", ["composer.composerHeaders", "composer.composerData"])
def test_older_releases_list_their_chats_elsewhere(home, project, key):
    with CursorLog(home, project).turn("Just asking") as log:
        log.execute("DROP TABLE composerHeaders")
    if key == "composer.composerData":
        log.path = log.path.parent.parent / "workspaceStorage/1/state.vscdb"
        log.create()
        log.path.with_name("workspace.json").write_text(json.dumps({"folder": project.as_uri()}))
    log.execute("INSERT INTO ItemTable VALUES (?, ?)", key, json.dumps({"allComposers": [log.header]}))
    assert outline(observe(project)) == [("Just asking", [])]


@pytest.fixture
def fetched(monkeypatch):
    """Every value that a statement on Cursor's database returns, and an empty one for each 100 of SQLite's steps."""
    values, connect = [], databases._connect

    def watched(*given):
        db = connect(*given)
        db.row_factory = lambda _, row: values.extend(row) or row
        db.set_progress_handler(lambda: values.append(None), 100)
        return db

    monkeypatch.setattr(databases, "_connect", watched)
    return values


def test_a_large_database_is_read_by_key_and_only_where_it_changed(home, project, fetched):
    with CursorLog(home, project).turn("First") as log:
        log.write("a.py", "FIRST_TEXT\n")
        log.answer(log.ask("edit_file_v2", path="b.py"), afterContentId="cursorAuth/accessToken")
    log.put("cursorAuth/accessToken", "SIGN-IN-TOKEN")
    with closing(sqlite3.connect(log.path)) as db, db:
        for table in ("cursorDiskKV", "ItemTable"):
            db.executemany(f"INSERT INTO {table} VALUES (?, 'NO_CHAT')", [(f"other:{n}",) for n in range(50_000)])
    assert outline(observe(project)) == [("First", ["a.py", "b.py"])]
    assert fetched.count(None) < 30  # a scan of either table would take over 1,000
    assert "SIGN-IN-TOKEN" not in str(fetched) and "NO_CHAT" not in str(fetched)

    fetched.clear()
    log.put("other:1", "NO_CHAT")
    cursor.AGENT.reader.logs_in(str(log.path))
    assert [value for value in fetched if isinstance(value, bytes)] == []

    with log.turn("Second"):
        log.write("c.py")
    assert outline(observe(project))[1] == ("Second", ["c.py"])
    assert "FIRST_TEXT" not in str(fetched) and '"First"' not in str(fetched)
    assert [path.name for path in log.path.parent.iterdir()] == ["state.vscdb"]


def test_the_command_line_gives_times_diffs_and_wrapped_tools(home, project):
    log = CursorCliLog(home, project)
    log.prompt("Go", "Monday, Oct 5, 2026, 12:31 AM (UTC+5:30)")
    diff = {"path": "a.py", "diffString": "--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n same\n-old\n+new"}
    log.answer(log.ask("Write", path="a.py", contents="same\nnew\n"), success=diff)
    log.answer(log.ask("CallDynamicTool", namespace="cursor", toolName="Delete", arguments={"path": "b.py"}))
    log.answer(log.ask("Shell", command="rm refused.py"), rejected={})
    log.answer(log.ask("Shell", command="rm background.py"), "Sent to the background.")
    todos = [{"content": "Shelve", "status": "TODO_STATUS_COMPLETED"}, {"content": "Dust"}]
    log.answer(log.ask("CallDynamicTool", toolName="TodoWrite"), success={"todos": todos})
    [event] = observe(project)
    assert event.occurred_at == "2026-10-04T19:01:00.000Z"
    files = [(file.path, file.status, file.additions, file.deletions) for file in event.files]
    assert [files[0], files[1][:2], *files[2:]] == [("a.py", "modified", 1, 1), ("b.py", "deleted")]
    assert [(todo.text, todo.done) for todo in event.todos] == [("Shelve", True), ("Dust", False)]


def write_transcript(home, project, chat):
    folder = home / ".cursor/projects" / "-".join(project.parts[1:]) / "agent-transcripts" / chat
    edit = {"type": "tool_use", "name": "Write", "input": {"path": str(project / "a.py"), "contents": "x"}}
    run = {"type": "tool_use", "name": "Shell", "input": {"command": "rm b.py && pytest"}}
    records = [
        {"role": "user", "message": {"content": text_parts("<user_query>\nGo\n</user_query>")}},
        {"role": "assistant", "message": {"content": [*text_parts("[REDACTED]"), edit, run]}},
        {"role": "assistant", "message": {"content": text_parts("All tests pass.\n\n[REDACTED]")}},
        {"type": "turn_ended", "status": "success"},
    ]
    folder.mkdir(parents=True)
    (folder / f"{chat}.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))


def test_a_transcript_alone_shows_edits_as_attempted_and_blames_no_claim(home, project, start):
    write_transcript(home, project, new_id())
    [event] = start(project).events()
    assert (event["result_text"], event["files"], event["findings"]) == ("All tests pass.", [], [])
    assert [mark["kind"] for mark in event["marks"]] == ["edit_attempted"]


@pytest.mark.parametrize(("writer", "agent"), [(CursorLog, "cursor"), (CursorCliLog, "cursor-cli")])
def test_a_chat_with_a_database_and_a_transcript_shows_once(home, project, writer, agent):
    with writer(home, project).turn("Go") as log:
        write_transcript(home, project, log.session)
    assert [event.agent_id for event in observe(project)] == [agent]
