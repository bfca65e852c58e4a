"""Reads Goose's one database as many logs: `<database>#<session>`. A record is a message, and its place its row's id.

Rows are only added, except that a compaction or an edit writes a whole conversation anew, under new ids.
A session's row also holds its extensions' settings, so only `COLUMNS` can be read.
"""

import math
from collections import deque
from collections.abc import Iterator
from functools import partial
from sqlite3 import Connection, OperationalError
from typing import Any

from platforms.base import Batch, Bookmark, Reader, Record, Stamp
from platforms.readers import beside, databases
from platforms.readers.lines import parse_record
from platforms.readers.mentions import Mentions

_LEDGER = (
    *("id", "created_timestamp", "model", "cost"),
    *("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"),
)
_LATER_COLUMNS = ("name", "user_set_name", "session_type", "model_config_json", "parent_session_id")
COLUMNS = {
    "sessions": ("id", "working_dir", "updated_at", *_LATER_COLUMNS),
    "messages": ("id", "message_id", "session_id", "role", "content_json", "created_timestamp", "metadata_json"),
    "usage_ledger": ("session_id", "cost_source", *_LEDGER),
}
_BATCH_BYTES = 2**19

_STAMPS = """
    SELECT id, CAST(strftime('%s', updated_at) AS INTEGER),
        (SELECT max(id) FROM messages WHERE session_id = sessions.id)
    FROM sessions
"""
_MESSAGES = """
    SELECT id, message_id, role, created_timestamp, CAST(content_json AS BLOB), CAST(metadata_json AS BLOB)
    FROM messages WHERE session_id = ? AND id >= ? ORDER BY id
"""
_REQUESTS = f"""
    SELECT {", ".join(_LEDGER)} FROM usage_ledger
    WHERE session_id = ? AND id > ? AND typeof(created_timestamp) = 'integer' AND cost_source IS NOT 'carried_forward'
    ORDER BY id
"""
_LAST_TO_WRITE = """
    SELECT session_id FROM messages CROSS JOIN sessions ON sessions.id = session_id
    WHERE messages.id < ? AND working_dir = ? AND session_type != 'sub_agent' ORDER BY messages.id DESC LIMIT 1
"""


class MessageReader(Reader):
    holds_many = True

    def stamp(self, path: str) -> Stamp:
        return databases.stamp(path)

    def logs_in(self, path: str) -> dict[str, Stamp]:
        rows = databases.query(path, COLUMNS, lambda db: db.execute(_STAMPS).fetchall())
        return {f"{path}#{session}": Stamp(0, last, (at or 0) * 10**9, last) for session, at, last in rows if last}

    def search(self, path: str, start: int, mentions: Mentions) -> int | None:
        file, _, session = path.rpartition("#")
        return databases.query(file, COLUMNS, lambda db: _search(db, session, start, mentions))

    def batches(self, path: str, bookmark: Bookmark) -> Iterator[Batch]:
        file, _, session = path.rpartition("#")
        is_full = True
        while is_full:
            batch, is_full = databases.query(file, COLUMNS, partial(_batch, session=session, bookmark=bookmark))
            bookmark = batch.bookmark
            yield batch

    def record_at(self, path: str, place: int) -> Record | None:
        file, _, session = path.rpartition("#")
        row = databases.query(file, COLUMNS, lambda db: db.execute(_MESSAGES, (session, place)).fetchone())
        return _message(*row[1:]) if row and row[0] == place else None


def _search(db: Connection, session: str, start: int, mentions: Mentions) -> int | None:
    if mentions.found_in(str(_column(db, session, "working_dir")).encode()):
        return None
    for place, *_, content, _ in db.execute(_MESSAGES, (session, start)):
        if mentions.found_in(content or b""):
            return None
        start = place + 1
    return start


def _batch(db: Connection, session: str, bookmark: Bookmark) -> tuple[Batch, bool]:
    """The session as it now is, then the messages and requests after the bookmark; and whether more are left.

    The bookmark's proof is the id of the first message and that of the last request that was given.
    """
    first = db.execute("SELECT min(id) FROM messages WHERE session_id = ?", (session,)).fetchone()[0] or 0
    known_first, _, given = bookmark.proof.partition(" ")
    start, last_request = (bookmark.position, int(given)) if known_first == str(first) else (0, 0)
    batch, size = Batch([(0, _session(db, session, first))], from_start=start == 0), 0
    requests = deque(_rows_if_known(db, _REQUESTS, session, last_request))

    def add_requests(until: float) -> None:
        nonlocal last_request
        while requests and requests[0][1] <= until:
            last_request = requests[0][0]
            batch.records.append((0, dict(zip(_LEDGER, requests.popleft(), strict=True)) | {"ledger_of": session}))

    for place, message_id, role, at, content, metadata in db.execute(_MESSAGES, (session, start)):
        if role == "user" and place != first and isinstance(at, int):
            add_requests(at)
        if message := _message(message_id, role, at, content, metadata):
            batch.records.append((place, message))
        else:
            batch.skipped += 1
        start, size = place + 1, size + len(content or b"")
        if size >= _BATCH_BYTES:
            break
    else:
        add_requests(math.inf)
    batch.bookmark = Bookmark(start, f"{first} {last_request}")
    return batch, size >= _BATCH_BYTES


def _message(
    message_id: object, role: object, at: object, content: bytes | None, metadata: bytes | None
) -> Record | None:
    message = parse_record(b'{"content":%b}' % (content or b""))
    known = {"id": message_id, "role": role, "at": at, "metadata": parse_record(metadata or b"") or {}}
    return message | known if message else None


def _session(db: Connection, session: str, first_message: int) -> Record:
    cwd, parent = _column(db, session, "working_dir"), None
    if _column(db, session, "session_type") == "sub_agent":
        parent = _column(db, session, "parent_session_id")  # which older releases lack
        parent = parent or next((row[0] for row in db.execute(_LAST_TO_WRITE, (first_message, cwd))), None)
    model = beside.text_at(parse_record(str(_column(db, session, "model_config_json")).encode()), "model_name")
    title, by_user = _column(db, session, "name"), _column(db, session, "user_set_name")
    return {"session": session, "parent": parent, "cwd": cwd, "title": title, "by_user": by_user, "model": model}


def _column(db: Connection, session: str, column: str) -> Any:
    rows = _rows_if_known(db, f"SELECT {column} FROM sessions WHERE id = ?", session)
    return rows[0][0] if rows else None


def _rows_if_known(db: Connection, statement: str, *values: object) -> list[Any]:
    """No rows if this release lacks the table or the column."""
    try:
        return db.execute(statement, values).fetchall()
    except OperationalError as error:
        if not str(error).startswith(("no such column", "no such table")):
            raise
        return []
