"""Reads the database that Cursor's command line keeps for each chat.

Messages are blobs named by their hash, and a root blob lists them in order. A record is a message, and its place is
its number in that list. After the last comes a record with the chat's name.
"""

from collections.abc import Iterator
from sqlite3 import Connection

from platforms.agents.prompts import derived_id
from platforms.base import Batch, Bookmark, Record
from platforms.readers.beside import text_at
from platforms.readers.database_logs import DatabaseReader, search_rows
from platforms.readers.formats import UnknownFormatError
from platforms.readers.lines import parse_record
from platforms.readers.mentions import Mentions

COLUMNS = {"meta": ("key", "value"), "blobs": ("ROWID", "id", "data")}
_BATCH_MESSAGES = 64
_MESSAGES_FIELD = 1
_MOST_BLOBS_WITHOUT_A_MESSAGE = 8
_VARINT, _SIZED = 0, 2  # Protocol Buffers' types of field
_FIXED_BYTES = {1: 8, 5: 4}


class BlobReader(DatabaseReader):
    holds_many = False
    columns = COLUMNS

    def search_log(self, db: Connection, key: str, start: int, mentions: Mentions) -> int | None:
        rows = db.execute("SELECT rowid, CAST(data AS BLOB) FROM blobs WHERE rowid > ?", (start,))
        return search_rows(rows, start, mentions)

    def read_batch(self, db: Connection, key: str, bookmark: Bookmark) -> tuple[Batch, bool]:
        name, order = _chat(db)
        if not order:
            self._require_new_chat(db)
        start = bookmark.position if bookmark.proof == derived_id(order[: bookmark.position]) else 0
        batch, end = Batch(from_start=start == 0), min(len(order), start + _BATCH_MESSAGES)
        for place in range(start, end):
            if message := parse_record(_blob(db, order[place]) or b""):
                batch.records.append((place, message))
            else:
                batch.skipped += 1
        batch.bookmark = Bookmark(end, derived_id(order[:end]))
        if end == len(order):
            batch.records.append((end, {"role": "chat", "name": name}))
        return batch, end < len(order)

    def read_record(self, db: Connection, key: str, place: int) -> Record | None:
        _, order = _chat(db)
        return parse_record(_blob(db, order[place]) or b"") if place < len(order) else None

    def _require_new_chat(self, db: Connection) -> None:
        """A chat that lists no message must hold none elsewhere."""
        if tables := self.find_unknown_tables(db):
            raise UnknownFormatError("unknown_tables", f"They are: {', '.join(tables)}.")
        if db.execute("SELECT count(*) FROM blobs").fetchone()[0] > _MOST_BLOBS_WITHOUT_A_MESSAGE:
            raise UnknownFormatError("unknown_encoding", "Its list of messages cannot be found.")


def _chat(db: Connection) -> tuple[str, list[str]]:
    """Its name, and the ids of its messages."""
    row = db.execute("SELECT CAST(value AS TEXT) FROM meta WHERE key = '0'").fetchone()
    try:
        meta = parse_record(bytes.fromhex(row[0] or "")) if row else None
        root = _blob(db, text_at(meta, "latestRootBlobId")) or b""
        return text_at(meta, "name"), [data.hex() for number, data in _fields(root) if number == _MESSAGES_FIELD]
    except (ValueError, LookupError) as error:
        raise UnknownFormatError("unknown_encoding", "Its list of messages cannot be decoded.") from error


def _blob(db: Connection, name: str) -> bytes | None:
    row = db.execute("SELECT CAST(data AS BLOB) FROM blobs WHERE id = ?", (name,)).fetchone()
    return row[0] if row else None


def _fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """The number and bytes of each field of a Protocol Buffers message that is not a number."""
    at = 0
    while at < len(message):
        tag, at = _varint(message, at)
        if tag & 7 == _VARINT:
            _, at = _varint(message, at)
        elif tag & 7 == _SIZED:
            size, at = _varint(message, at)
            yield tag >> 3, message[at : at + size]
            at += size
        else:
            at += _FIXED_BYTES[tag & 7]


def _varint(data: bytes, at: int) -> tuple[int, int]:
    number = 0
    for count in range(10):
        number |= (data[at + count] & 0x7F) << 7 * count
        if data[at + count] < 0x80:
            return number, at + count + 1
    raise ValueError("a number has at most ten bytes")
