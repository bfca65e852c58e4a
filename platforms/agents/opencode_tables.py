"""The queries for OpenCode's tables: `session`, `message` and `part` in 1.x, `session_v2` and `session_message` in 2.

An upgrade copies each session into the new tables, with its ids and times, and leaves the old ones. A session is
therefore one log in either, and a message keeps its place.
"""

from collections.abc import Iterator
from sqlite3 import Connection

from platforms.agents.opencode_v2 import as_message
from platforms.base import Record, Stamp
from platforms.readers.databases import rows_if_known, table_names
from platforms.readers.lines import parse_record

_OF_SESSION = ("id", "parent_id", "directory", "time_updated", "title")
COLUMNS = {
    "session": _OF_SESSION,
    "message": ("id", "session_id", "time_created", "time_updated", "data"),
    "part": ("id", "message_id", "session_id", "time_updated", "data"),
    "session_v2": _OF_SESSION,
    "session_message": ("id", "session_id", "type", "seq", "time_created", "time_updated", "data"),
}
# A place is a message's time and its rank within that millisecond. Unlike a rowid, it outlasts a VACUUM.
_RANKS = 1000

# A running tool changes its part but not its session. No index covers that, so only the last messages of the
# sessions of the last day are looked at. A prompt to an older session makes it one of those.
_WARM_MS = 24 * 3600 * 1000
_SESSIONS = {
    "session": "SELECT id, time_updated FROM session",
    "session_v2": """
        SELECT id, max(time_updated, (
            SELECT coalesce(max(time_created), 0) FROM session_message WHERE session_id = session_v2.id
        )) FROM session_v2
    """,
}
_LATEST_CHANGES = {
    "session": """
        SELECT message.time_updated, length(message.data), max(part.time_updated), count(part.id)
        FROM message LEFT JOIN part ON part.message_id = message.id
        WHERE message.id IN (SELECT id FROM message WHERE session_id = ? ORDER BY time_created DESC LIMIT 8)
        GROUP BY message.id
    """,
    "session_v2": """
        SELECT time_updated, length(CAST(data AS BLOB)) FROM session_message
        WHERE session_id = ? ORDER BY seq DESC LIMIT 4
    """,
}
_MESSAGES = {
    "message": """
        SELECT id, time_created, NULL, CAST(data AS BLOB) FROM message
        WHERE session_id = ? AND time_created >= ? ORDER BY time_created, id
    """,
    "session_message": """
        SELECT id, time_created, type, CAST(data AS BLOB) FROM session_message
        WHERE session_id = ? AND time_created >= ? ORDER BY time_created, seq
    """,
}
_PARTS = "SELECT id, CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id"


def session_stamps(db: Connection) -> dict[str, Stamp]:
    """The latest time also serves as the size, so that a session that goes on looks like a growing file."""
    names = table_names(db)
    # With tables but neither of these, the query fails, and SQLite says what is missing.
    tables = [table for table in _SESSIONS if table in names] or (["session"] if names else [])
    sessions = [(table, key, at) for table in tables for key, at in db.execute(_SESSIONS[table]) if isinstance(at, int)]
    warm_since = max((at for *_, at in sessions), default=0) - _WARM_MS
    numbers: dict[str, list[int]] = {}
    for table, key, at in sessions:
        rows = db.execute(_LATEST_CHANGES[table], (key,)) if at > warm_since else ()
        numbers.setdefault(key, []).extend([at, *(number for row in rows for number in row if isinstance(number, int))])
    return {key: Stamp(0, max(found), max(found) * 10**6, sum(found)) for key, found in numbers.items()}


class Session:
    """One session, in the tables that hold its latest message: 1.x can still be run after an upgrade."""

    def __init__(self, db: Connection, key: str) -> None:
        self._db, self._key, names = db, key, table_names(db)
        self._old_facts = self._facts_in("session") if "session" in names else None
        new_facts = self._facts_in("session_v2") if "session_v2" in names else None
        is_v2 = "session" not in names or (
            new_facts and (not self._old_facts or self._latest("session_message") >= self._latest("message"))
        )
        self._table = "session_message" if is_v2 else "message"
        self.facts = (new_facts if is_v2 else self._old_facts) or {"session": key, "parent": None, "cwd": ""}

    def contents(self, since: int) -> Iterator[tuple[int, bytes]]:
        """The time and the raw text of whatever was said or done since then."""
        table = "part" if self._table == "message" else self._table
        changed = f"SELECT time_updated, CAST(data AS BLOB) FROM {table} WHERE session_id = ? AND time_updated >= ?"
        return self._db.execute(changed, (self._key, since))

    def messages(self, start: int) -> Iterator[tuple[int, Record | None, int]]:
        """Each message with its place and its size. `follows` is the time of the one before it that is still there."""
        place, follows = -1, self._latest(self._table, before=start // _RANKS)
        for key, created, kind, data in self._db.execute(_MESSAGES[self._table], (self._key, start // _RANKS)):
            place = max(place + 1, created * _RANKS)
            if place >= start:
                message, size = self._old_message(key, data) if kind is None else self._new_message(key, kind, data)
                known = {"id": key, "created": created, "follows": follows}
                yield place, message | known if message else None, size
            follows = created

    def is_settled(self, message: Record) -> bool:
        """A reply is final once it is complete or the model has gone on, and a 1.x prompt once it has a successor."""
        times, role = message.get("time"), message.get("role")
        if (isinstance(times, dict) and times.get("completed")) or (message.get("is_v2") and role != "assistant"):
            return True
        rows = self._db.execute(_MESSAGES[self._table], (self._key, message["created"]))
        for key, *_ in rows:
            if key == message["id"]:
                break
        later = (kind or (parse_record(data) or {}).get("role") for *_, kind, data in rows)
        return any(role == "user" or other in ("assistant", "idle") for other in later)

    def _old_message(self, key: str, data: bytes) -> tuple[Record | None, int]:
        rows = self._db.execute(_PARTS, (key,)).fetchall()
        parts = [part | {"id": part_id} for part_id, text in rows if "type" in (part := parse_record(text) or {})]
        known = (self._old_facts or self.facts) | {"title": self.facts.get("title")}
        known |= {"parts": parts, "damaged_parts": len(rows) - len(parts)}
        message = parse_record(data)
        return message | known if message else None, len(data) + sum(len(text) for _, text in rows)

    def _new_message(self, key: str, kind: str, data: bytes) -> tuple[Record | None, int]:
        """A copied message is read from its original, whose text and folder gave the turn its id."""
        original = "SELECT CAST(data AS BLOB) FROM message WHERE id = ?"
        if self._old_facts and (found := self._db.execute(original, (key,)).fetchone()):
            return self._old_message(key, found[0])
        row = parse_record(data)
        message = as_message(kind, row) if row else None
        return message | self.facts | {"damaged_parts": 0} if message else None, len(data)

    def _latest(self, table: str, before: int = 2**62) -> int:
        latest = f"SELECT max(time_created) FROM {table} WHERE session_id = ? AND time_created < ?"
        return self._db.execute(latest, (self._key, before)).fetchone()[0] or 0

    def _facts_in(self, table: str) -> Record | None:
        row = self._db.execute(f"SELECT parent_id, directory FROM {table} WHERE id = ?", (self._key,)).fetchone()
        return {"session": self._key, "parent": row[0], "cwd": row[1], "title": self._title(table)} if row else None

    def _title(self, table: str) -> str:
        rows = rows_if_known(self._db, f"SELECT title FROM {table} WHERE id = ?", self._key)
        return next((title for (title,) in rows if isinstance(title, str)), "")
