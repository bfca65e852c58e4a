"""Reads the database that Cursor's command line keeps for each chat.

Messages are blobs named by their hash, and a root blob lists them in order. A record is a message, and its place is
its number in that list. After the last comes a record with the chat's name.
"""

from collections.abc import Iterator
from functools import partial
from sqlite3 import Connection

from platforms.agents.prompts import derived_id
from platforms.base import Batch, Bookmark, Reader, Record, Stamp
from platforms.readers import databases
from platforms.readers.beside import text_at
from platforms.readers.lines import parse_record
from platforms.readers.mentions import Mentions
from snapshot.errors import UserError

COLUMNS = {"meta": ("key", "value"), "blobs": ("ROWID", "id", "data")}
_BATCH_MESSAGES = 64
_MESSAGES_FIELD = 1
_VARINT, _SIZED = 0, 2  # Protocol Buffers' types of field
_FIXED_BYTES = {1: 8, 5: 4}


class BlobReader(Reader):
    def stamp(self, path: str) -> Stamp:
        return databases.stamp(path)

    def search(self, path: str, start: int, mentions: Mentions) -> int | None:
        return databases.query(path, COLUMNS, lambda db: _search(db, start, mentions))

    def batches(self, path: str, bookmark: Bookmark) -> Iterator[Batch]:
        is_full = True
        while is_full:
            batch, is_full = databases.query(path, COLUMNS, partial(_batch, bookmark=bookmark))
            bookmark = batch.bookmark
            yield batch

    def record_at(self, path: str, place: int) -> Record | None:
        def read(db: Connection) -> Record | None:
            order = _chat(db)[1]
            return parse_record(_blob(db, order[place]) or b"") if place < len(order) else None

        return databases.query(path, COLUMNS, read)


def _search(db: Connection, since: int, mentions: Mentions) -> int | None:
    for row, data in db.execute("SELECT rowid, CAST(data AS BLOB) FROM blobs WHERE rowid > ?", (since,)):
        if data and mentions.found_in(data):
            return None
        since = max(since, row)
    return since


def _batch(db: Connection, bookmark: Bookmark) -> tuple[Batch, bool]:
    """The messages after the bookmark, and whether the batch filled up before they ran out."""
    name, order = _chat(db)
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


def _chat(db: Connection) -> tuple[str, list[str]]:
    """Its name, and the ids of its messages."""
    row = db.execute("SELECT CAST(value AS TEXT) FROM meta WHERE key = '0'").fetchone()
    try:
        meta = parse_record(bytes.fromhex(row[0] or "")) if row else None
        root = _blob(db, text_at(meta, "latestRootBlobId")) or b""
        return text_at(meta, "name"), [data.hex() for number, data in _fields(root) if number == _MESSAGES_FIELD]
    except (ValueError, LookupError) as error:
        raise UserError("damaged", "Its list of messages is in an unknown encoding.") from error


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
