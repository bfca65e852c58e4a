import json
import shutil

import pytest

from tests.support.agent_logs import next_ms
from tests.support.opencode_log import OpenCodeLog
from tests.support.product import observe, outline


@pytest.fixture
def log(home, project):
    return OpenCodeLog(home, project)


def upgrade(log):
    """Copies the session as OpenCode 2 does at its first start, though with other words."""
    log.execute("CREATE TABLE session_v2 AS SELECT *, 'Shelves' AS title FROM session")
    log.execute("""
        CREATE TABLE session_message AS SELECT id, session_id, json_extract(data, '$.role') AS type, rowid AS seq,
            time_created, time_updated, json_set(data, '$.text', 'Joined', '$.content', json('[]')) AS data FROM message
    """)


def add(log, kind, at=None, **data):
    at = at or next_ms()
    data["time"] = {"created": at} | ({"completed": at} if "finish" in data else {})
    log.execute("DELETE FROM session_message WHERE time_created = ?", at)
    row = f"msg_{at}", log.session, kind, at, at, next_ms(), json.dumps(data)
    log.execute("INSERT INTO session_message VALUES (?, ?, ?, ?, ?, ?, ?)", *row)
    return at


def tool(name, output="", status="completed", **given):
    state = {"status": status, "input": given, "content": [{"type": "text", "text": output}], "metadata": {"exit": 0}}
    return {"type": "tool", "id": f"call_{next_ms()}", "name": name, "state": state}


def test_a_fresh_database_follows_a_running_turn_to_its_end(log, project):
    upgrade(log)
    for table in ("session", "message", "part"):
        log.execute(f"DROP TABLE {table}")
    add(log, "user", text="Go")
    write = tool("write", "Created file successfully: a.py", path="a.py", content="x\n")
    at = add(log, "assistant", content=[write | {"state": write["state"] | {"status": "running"}}])
    assert [(event.outcome, event.files) for event in observe(project)] == [(None, [])]
    failed = tool("edit", status="error", path="b.py", oldString="a", newString="b")
    add(log, "assistant", at, content=[write, failed, tool("shell", command="rm c.py")], finish="tool-calls")
    add(log, "idle", outcome="interrupted")
    [event] = observe(project)
    assert [(file.path, file.status) for file in event.files] == [("a.py", "added"), ("c.py", "deleted")]
    assert event.outcome == "interrupted"


def test_an_upgrade_shows_each_turn_once_under_its_id(home, log, project):
    with log.turn("Before"):
        log.write("a.py")
    [before] = observe(project)
    upgrade(log)
    add(log, "user", text="After")
    add(log, "assistant", content=[{"type": "text", "text": "Done."}], finish="stop")
    found = observe(project)
    assert (outline(found), found[0].event_id) == ([("Before", ["a.py"]), ("After", [])], before.event_id)
    shutil.rmtree(home / ".TopoCode")
    assert [event.event_id for event in observe(project)] == [event.event_id for event in found]


def test_the_old_release_may_go_on_after_an_upgrade(log, project):
    with log.turn("Before"):
        upgrade(log)
    with log.turn("Old again"):
        log.write("a.py")
    assert outline(observe(project)) == [("Before", []), ("Old again", ["a.py"])]
