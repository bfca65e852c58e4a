"""Reads Goose's one database as many logs, one for each session. A record is a message, and its place its row's id.

Rows are only added, except that a compaction or an edit writes a whole conversation anew, under new ids.
"""

import math
from collections import deque
from sqlite3 import Connection
from typing import Any

from platforms.base import Batch, Bookmark, Record, Stamp
from platforms.readers import beside
from platforms.readers.database_logs import DatabaseReader, search_rows
from platforms.readers.databases import rows_if_known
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
_CONTENTS = "SELECT id, CAST(content_json AS BLOB) FROM messages WHERE session_id = ? AND id > ?"
_REQUESTS = f"""
    SELECT {", ".join(_LEDGER)} FROM usage_ledger
    WHERE session_id = ? AND id > ? AND typeof(created_timestamp) = 'integer' AND cost_source IS NOT 'carried_forward'
    ORDER BY id
"""
_LAST_TO_WRITE = """
    SELECT session_id FROM messages CROSS JOIN sessions ON sessions.id = session_id
    WHERE messages.id < ? AND working_dir = ? AND session_type != 'sub_agent' ORDER BY messages.id DESC LIMIT 1
"""


class MessageReader(DatabaseReader):
    columns = COLUMNS
    side_tables = ("threads", "thread_messages")

    def list_logs(self, db: Connection, file: str) -> dict[str, Stamp]:
        rows = db.execute(_STAMPS)
        return {f"{file}#{session}": Stamp(0, last, (at or 0) * 10**9, last) for session, at, last in rows if last}

    def search_log(self, db: Connection, key: str, start: int, mentions: Mentions) -> int | None:
        if mentions.found_in(str(_column(db, key, "working_dir")).encode()):
            return None
        return search_rows(db.execute(_CONTENTS, (key, start)), start, mentions)

    def read_batch(self, db: Connection, key: str, bookmark: Bookmark) -> tuple[Batch, bool]:
        """The session as it now is comes first, and the ledger's requests go among the messages by their times.

        The bookmark's proof is the id of the first message and that of the last request that was given.
        """
        first = db.execute("SELECT min(id) FROM messages WHERE session_id = ?", (key,)).fetchone()[0] or 0
        known_first, _, given = bookmark.proof.partition(" ")
        start, last_request = (bookmark.position, int(given)) if known_first == str(first) else (0, 0)
        batch, size = Batch([(0, _session(db, key, first))], from_start=start == 0), 0
        requests = deque(rows_if_known(db, _REQUESTS, key, last_request))

        def add_requests(until: float) -> None:
            nonlocal last_request
            while requests and requests[0][1] <= until:
                last_request = requests[0][0]
                batch.records.append((0, dict(zip(_LEDGER, requests.popleft(), strict=True)) | {"ledger_of": key}))

        for place, message_id, role, at, content, metadata in db.execute(_MESSAGES, (key, start)):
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

    def read_record(self, db: Connection, key: str, place: int) -> Record | None:
        row = db.execute(_MESSAGES, (key, place)).fetchone()
        return _message(*row[1:]) if row and row[0] == place else None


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
    rows = rows_if_known(db, f"SELECT {column} FROM sessions WHERE id = ?", session)
    return rows[0][0] if rows else None
