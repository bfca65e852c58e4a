"""Reads OpenCode's one database as many logs: `<database>#<session>`, each with a stamp and a bookmark of its own.

A record is a message with its parts. Rows change in place, so the bookmark waits at a message until it is settled,
and that message is given again after each change. The same file holds credentials: only `COLUMNS` can be read.
"""

import re
from collections.abc import Iterator
from sqlite3 import Connection

from platforms.agents.opencode_tables import COLUMNS, Session, session_stamps, table_names
from platforms.base import Batch, Bookmark, Reader, Record, Stamp
from platforms.readers import databases
from platforms.readers.mentions import Mentions

_BATCH_BYTES = 2**19
# Side tables come with most releases. Only one that is named as a home of conversations may hide turns.
_CONVERSATIONS = re.compile(r"(\w+_)?(session|message|thread|conversation|chat|turn)s?(_?v?\d+)?")
_KNOWN_TABLES = (*COLUMNS, "kilo_board_message")


class SessionReader(Reader):
    holds_many = True

    def stamp(self, path: str) -> Stamp:
        return databases.stamp(path)

    def logs_in(self, path: str) -> dict[str, Stamp]:
        return {f"{path}#{key}": stamp for key, stamp in databases.query(path, COLUMNS, session_stamps).items()}

    def unknown_tables(self, path: str) -> list[str]:
        names = databases.query(path, COLUMNS, table_names)
        unknown = sorted(name for name in names if name not in _KNOWN_TABLES and _CONVERSATIONS.fullmatch(name))

        def filled(db: Connection) -> list[str]:
            return [name for name in unknown if db.execute(f'SELECT 1 FROM "{name}" LIMIT 1').fetchone()]

        # The empty name lets SQLite tell whether there are rows, and read none of their columns.
        return databases.query(path, dict.fromkeys(unknown, ("",)), filled) if unknown else []

    def search(self, path: str, start: int, mentions: Mentions) -> int | None:
        file, _, session = path.rpartition("#")
        return databases.query(file, COLUMNS, lambda db: _search(Session(db, session), start, mentions))

    def batches(self, path: str, bookmark: Bookmark) -> Iterator[Batch]:
        file, _, session = path.rpartition("#")
        start, is_full = bookmark.position, True

        def read(db: Connection) -> tuple[Batch, bool]:
            return _batch(Session(db, session), start)

        while is_full:
            batch, is_full = databases.query(file, COLUMNS, read)
            start = batch.bookmark.position
            yield batch

    def record_at(self, path: str, place: int) -> Record | None:
        file, _, session = path.rpartition("#")
        found = databases.query(file, COLUMNS, lambda db: next(Session(db, session).messages(place), None))
        return found[1] if found and found[0] == place else None


def _search(session: Session, since: int, mentions: Mentions) -> int | None:
    if mentions.found_in(session.facts["cwd"].encode()):
        return None
    for at, data in session.contents(since):
        if mentions.found_in(data):
            return None
        since = max(since, at)
    return since


def _batch(session: Session, start: int) -> tuple[Batch, bool]:
    """The messages from `start` on, and whether the batch filled up before they ran out."""
    batch, size = Batch(bookmark=Bookmark(start), from_start=start == 0), 0
    for place, message, length in session.messages(start):
        if message is None:
            batch.skipped += 1
        else:
            batch.records.append((place, message))
            if not session.is_settled(message):
                break  # a prompt that was queued behind it waits, so that records stay in order
            batch.skipped += message["damaged_parts"]
        batch.bookmark, size = Bookmark(place + 1), size + length
        if size >= _BATCH_BYTES:
            return batch, True
    return batch, False
