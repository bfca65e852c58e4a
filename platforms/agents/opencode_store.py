"""Reads OpenCode's one database as many logs, one for each session.

A record is a message with its parts. Rows change in place, so the bookmark waits at a message until it is settled,
and that message is given again after each change.
"""

from sqlite3 import Connection

from platforms.agents.opencode_tables import COLUMNS, Session, session_stamps
from platforms.base import Batch, Bookmark, Record, Stamp
from platforms.readers.database_logs import DatabaseReader, search_rows
from platforms.readers.mentions import Mentions

_BATCH_BYTES = 2**19


class SessionReader(DatabaseReader):
    columns = COLUMNS
    side_tables = ("kilo_board_message",)

    def list_logs(self, db: Connection, file: str) -> dict[str, Stamp]:
        return {f"{file}#{key}": stamp for key, stamp in session_stamps(db).items()}

    def search_log(self, db: Connection, key: str, start: int, mentions: Mentions) -> int | None:
        session = Session(db, key)
        if mentions.found_in(session.facts["cwd"].encode()):
            return None
        return search_rows(session.contents(start), start, mentions)

    def read_batch(self, db: Connection, key: str, bookmark: Bookmark) -> tuple[Batch, bool]:
        session, start = Session(db, key), bookmark.position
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

    def read_record(self, db: Connection, key: str, place: int) -> Record | None:
        found = next(Session(db, key).messages(place), None)
        return found[1] if found and found[0] == place else None
