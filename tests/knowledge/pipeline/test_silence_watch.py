import gzip
import json
import random
from contextlib import closing

import pytest

from knowledge.pipeline.observer import Observer
from knowledge.store import Store
from tests.support.cline_log import ClineLog
from tests.support.cursor_logs import CursorCliLog, CursorLog
from tests.support.goose_log import GooseLog
from tests.support.logs import ClaudeLog
from tests.support.opencode_log import OpenCodeLog
from tests.support.product import age, observe, outline
from tests.support.vscode_log import VsCodeLog


def warnings(project):
    observe(project)
    with closing(Store()) as store:
        return Observer(store).problems()


def append(log, count, cwd, kind="novel"):
    log.path.parent.mkdir(parents=True, exist_ok=True)
    with log.path.open("a") as file:
        file.write((json.dumps({"type": kind, "cwd": str(cwd)}) + "\n") * count)


def test_a_log_that_grows_without_turns_is_named_until_it_gives_one(home, project):
    log = ClaudeLog(home, project)
    append(log, 2, project)
    assert warnings(project) == []
    append(log, 6, project)
    [warning] = warnings(project)
    assert warning.startswith(f"Turns of Claude Code may be missing: {log.path} has grown")
    with log.turn("Go"):
        log.write("a.py")
    assert warnings(project) == []
    append(log, 20, project)
    assert warnings(project) == [warning]


def test_no_prompt_yet_and_other_projects_are_no_cause(home, project):
    append(ClaudeLog(home, project), 30, project, "file-history-snapshot")
    append(ClaudeLog(home, "/srv/other"), 30, "/srv/other")
    OpenCodeLog(home, project).execute("CREATE TABLE session_v3 (id)")
    assert warnings(project) == []


def test_an_old_oddity_is_forgotten_once_the_agent_gives_turns(home, project):
    odd = ClaudeLog(home, project)
    append(odd, 8, project)
    age(odd.path, 7200)
    with ClaudeLog(home, project).turn("Go") as log:
        log.write("a.py")
    assert warnings(project) == []


@pytest.mark.parametrize(
    ("encode", "name"),
    [
        (lambda data: data.decode().encode("utf-16"), "UTF-16"),
        (gzip.compress, "gzip"),
        (lambda _: random.Random(1).randbytes(600), "binary or encrypted"),
    ],
)
def test_an_unknown_encoding_is_named(home, project, encode, name):
    with ClaudeLog(home, project).turn("Go") as log:
        log.write("a.py")
    log.path.write_bytes(encode(log.path.read_bytes()))
    [warning] = warnings(project)
    assert f"unknown encoding or layout. It is {name}," in warning
    log.path.unlink()
    assert warnings(project) == []


def test_unknown_tables_are_named_and_the_known_ones_still_read(home, project, start):
    with OpenCodeLog(home, project).turn("Go") as log:
        log.execute("CREATE TABLE session_v3 AS SELECT * FROM session")
    assert outline(observe(project)) == [("Go", [])]
    assert "They are: session_v3." in warnings(project)[0]
    log.execute("DROP TABLE session")
    product = start(project)
    [warning] = product.get("/api/status")["problems"]
    assert "no such table: session" in warning
    assert product.get("/api/doctor")["problems"] == [warning]


@pytest.mark.parametrize(
    ("writer", "table"), [(GooseLog, "messages_v2"), (CursorLog, "composerBubbles"), (CursorLog, "cursorDiskKV2")]
)
def test_every_database_is_watched_for_tables_that_may_hold_turns(home, project, writer, table):
    with writer(home, project).turn("Go") as log:
        log.execute("CREATE TABLE session_settings AS SELECT 1")
    assert warnings(project) == []
    log.execute(f"CREATE TABLE {table} AS SELECT 1")
    [warning] = warnings(project)
    assert f"They are: {table}." in warning


@pytest.mark.parametrize(
    ("writer", "statements", "told"),
    [
        (CursorLog, ["UPDATE cursorDiskKV SET value = replace(value, 'HeadersOnly', '')"], "cannot be found"),
        (CursorLog, ["UPDATE cursorDiskKV SET value = x'1f8b08'"], "cannot be found"),
        (CursorCliLog, ["UPDATE meta SET value = '{}'"], "cannot be decoded"),
        (CursorCliLog, ["UPDATE meta SET key = 'chat'"], "cannot be found"),
        (CursorCliLog, ["DELETE FROM meta", "ALTER TABLE blobs RENAME TO blobs_v2"], "no such table: blobs"),
        (CursorCliLog, ["DELETE FROM meta", "CREATE TABLE messages AS SELECT 1"], "They are: messages."),
    ],
)
def test_a_chat_whose_messages_cannot_be_listed_is_named(home, project, writer, statements, told):
    with writer(home, project).turn("Go") as log:
        log.write("a.py")
    for statement in statements:
        log.execute(statement)
    [warning] = warnings(project)
    assert told in warning


@pytest.mark.parametrize(("writer", "items"), [(ClineLog, "messages"), (VsCodeLog, "requests")])
def test_a_document_of_another_layout_or_encoding_is_named(home, project, writer, items):
    with writer(home, project).turn("Go") as log:
        pass
    whole = log.path.read_bytes()
    for data, told in (
        (whole.replace(items.encode(), b"turns"), f"It has no list of {items}."),
        (gzip.compress(whole), "It is gzip,"),
    ):
        log.path.write_bytes(data)
        [warning] = warnings(project)
        assert told in warning
