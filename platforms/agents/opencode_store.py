"""Reads OpenCode's one database as many logs: `<database>#<session>`, each with a stamp and a bookmark of its own.

A record is a message with its parts. Rows change in place, so the bookmark waits at a message until it is settled,
and that message is given again after each change. The same file holds credentials: only `COLUMNS` can be read.
"""

from collections.abc import Iterator
from sqlite3 import Connection, OperationalError

from platforms.base import Batch, Bookmark, Reader, Record, Stamp
from platforms.readers import databases
from platforms.readers.lines import parse_record
from platforms.readers.mentions import Mentions

COLUMNS = {
    "session": ("id", "parent_id", "directory", "time_updated", "title"),
    "message": ("id", "session_id", "time_created", "time_updated", "data"),
    "part": ("id", "message_id", "session_id", "time_updated", "data"),
}
_BATCH_BYTES = 2**19
# A place is a message's time and its rank within that millisecond. Unlike a rowid, it outlasts a VACUUM.
_RANKS = 1000

# A running tool changes its part but not its session. No index covers that, so only the last messages of the
# sessions of the last day are looked at. A prompt to an older session does change the session's row.
_SESSIONS = "SELECT id, time_updated FROM session"
_WARM_MS = 24 * 3600 * 1000
_LATEST_CHANGES = """
    SELECT message.time_updated, length(message.data), max(part.time_updated), count(part.id)
    FROM message LEFT JOIN part ON part.message_id = message.id
    WHERE message.id IN (SELECT id FROM message WHERE session_id = ? ORDER BY time_created DESC LIMIT 8)
    GROUP BY message.id
"""
_MESSAGES = """
    SELECT id, time_created, CAST(data AS BLOB) FROM message
    WHERE session_id = ? AND time_created >= ? ORDER BY time_created, id
"""
_PARTS = "SELECT id, CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id"


class SessionReader(Reader):
    holds_many = True

    def stamp(self, path: str) -> Stamp:
        return databases.stamp(path)

    def logs_in(self, path: str) -> dict[str, Stamp]:
        return {f"{path}#{session}": stamp for session, stamp in databases.query(path, COLUMNS, _stamps).items()}

    def search(self, path: str, start: int, mentions: Mentions) -> int | None:
        file, _, session = path.rpartition("#")
        return databases.query(file, COLUMNS, lambda db: _search(db, session, start, mentions))

    def batches(self, path: str, bookmark: Bookmark) -> Iterator[Batch]:
        file, _, session = path.rpartition("#")
        start, is_full = bookmark.position, True

        def read(db: Connection) -> tuple[Batch, bool]:
            return _batch(db, session, start)

        while is_full:
            batch, is_full = databases.query(file, COLUMNS, read)
            start = batch.bookmark.position
            yield batch

    def record_at(self, path: str, place: int) -> Record | None:
        file, _, session = path.rpartition("#")
        found = databases.query(file, COLUMNS, lambda db: next(_messages(db, session, place), None))
        return found[1] if found and found[0] == place else None


def _stamps(db: Connection) -> dict[str, Stamp]:
    """The latest time also serves as the size, so that a session that goes on looks like a growing file."""
    sessions = [(session, at) for session, at in db.execute(_SESSIONS) if isinstance(at, int)]
    warm_since = max((at for _, at in sessions), default=0) - _WARM_MS
    stamps = {}
    for session, at in sessions:
        rows = db.execute(_LATEST_CHANGES, (session,)) if at > warm_since else ()
        numbers = [at, *(number for row in rows for number in row if isinstance(number, int))]
        stamps[session] = Stamp(0, max(numbers), max(numbers) * 10**6, sum(numbers))
    return stamps


def _search(db: Connection, session: str, since: int, mentions: Mentions) -> int | None:
    if mentions.found_in(_session(db, session)["cwd"].encode()):
        return None
    parts = "SELECT time_updated, CAST(data AS BLOB) FROM part WHERE session_id = ? AND time_updated >= ?"
    for at, data in db.execute(parts, (session, since)):
        if mentions.found_in(data):
            return None
        since = max(since, at)
    return since


def _batch(db: Connection, session: str, start: int) -> tuple[Batch, bool]:
    """The messages from `start` on, and whether the batch filled up before they ran out."""
    batch, size = Batch(bookmark=Bookmark(start), from_start=start == 0), 0
    for place, message, length in _messages(db, session, start):
        if message is None:
            batch.skipped += 1
        else:
            batch.records.append((place, message))
            if not _is_settled(db, session, place, message):
                break  # a prompt that was queued behind it waits, so that records stay in order
            batch.skipped += message["damaged_parts"]
        batch.bookmark, size = Bookmark(place + 1), size + length
        if size >= _BATCH_BYTES:
            return batch, True
    return batch, False


def _messages(db: Connection, session: str, start: int) -> Iterator[tuple[int, Record | None, int]]:
    """Each message with its place and its size. `follows` is the time of the one before it that is still there."""
    facts, place = _session(db, session) | {"title": _title(db, session)}, -1
    earlier = "SELECT max(time_created) FROM message WHERE session_id = ? AND time_created < ?"
    follows = db.execute(earlier, (session, start // _RANKS)).fetchone()[0] or 0
    for message_id, created, data in db.execute(_MESSAGES, (session, start // _RANKS)):
        place = max(place + 1, created * _RANKS)
        if place >= start:
            rows = db.execute(_PARTS, (message_id,)).fetchall()
            parts = [part | {"id": key} for key, text in rows if "type" in (part := parse_record(text) or {})]
            known = {"id": message_id, "created": created, "follows": follows, **facts}
            known |= {"parts": parts, "damaged_parts": len(rows) - len(parts)}
            message = parse_record(data)
            yield place, message | known if message else None, len(data) + sum(len(text) for _, text in rows)
        follows = created


def _is_settled(db: Connection, session: str, place: int, message: Record) -> bool:
    """A message is final once it is complete, is a prompt with a successor, or the model has begun another."""
    times = message.get("time")
    if isinstance(times, dict) and times.get("completed"):
        return True
    later = db.execute(_MESSAGES, (session, place // _RANKS))
    others = (data for other, created, data in later if (created, other) > (message["created"], message["id"]))
    is_prompt = message.get("role") == "user"
    return any(is_prompt or (parse_record(data) or {}).get("role") == "assistant" for data in others)


def _title(db: Connection, session: str) -> str:
    try:
        row = db.execute("SELECT title FROM session WHERE id = ?", (session,)).fetchone()
    except OperationalError as error:
        if "no such column" not in str(error):
            raise
        return ""
    return row[0] if row and isinstance(row[0], str) else ""


def _session(db: Connection, session: str) -> Record:
    row = db.execute("SELECT parent_id, directory FROM session WHERE id = ?", (session,)).fetchone() or (None, "")
    return {"session": session, "parent": row[0], "cwd": row[1]}
