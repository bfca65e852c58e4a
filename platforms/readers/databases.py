"""Read another program's SQLite database while it may be running, without making or changing any file.

An ordinary read-only connection creates `-wal` and `-shm` files, and writes to `-shm`. So the way in depends on what
lies beside the database:

    -wal and -shm   `readonly_shm`: the owner's index of its WAL is used and never written
    -wal alone      no locks, and an index of the WAL in our own memory
    no -wal         `immutable`

In the last two no owner is running. One that starts meanwhile changes the stamp, and the read is made again.
"""

import os
import sqlite3
import stat
import struct
import sys
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from platforms.base import Stamp
from platforms.readers.files import open_regular, require_regular
from platforms.readers.formats import UnknownFormatError
from snapshot.errors import UserError

T = TypeVar("T")
Columns = Mapping[str, Collection[str]]  # by table

_SHARED = "readonly_shm=1"
_PRIVATE = "vfs=win32-none" if sys.platform == "win32" else "vfs=unix-none"
_IMMUTABLE = "immutable=1"
_HARMLESS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_TRANSACTION)
_READERS_BYTES = (510, 0x40000002)  # length and start of the range that SQLite's readers lock
_PAUSES = (0, 0.01, 0.05, 0.2)
_MISSING = ("no such table", "no such column")
_UNKNOWN = (*_MISSING, "file is not a database")
_SCHEMA = {"sqlite_master": ("type", "name")}


def stamp(path: str) -> Stamp:
    """One stamp for the database and its WAL. It leaves out `-shm`, which any reader touches."""
    found = [os.lstat(path)]
    if stat.S_ISLNK(found[0].st_mode):  # the WAL lies beside the real file
        return stamp(os.path.realpath(path, strict=True))
    try:
        found.append(os.stat(f"{path}-wal"))
    except FileNotFoundError:
        found.append(found[0])
    size, modified = sum(file.st_size for file in found), max(file.st_mtime_ns for file in found)
    return Stamp(found[0].st_ino, size, modified, found[0].st_mtime_ns)


def query(path: str, allowed: Columns, ask: Callable[[sqlite3.Connection], T]) -> T:
    """Run `ask` on one consistent state of the database. SQLite itself refuses every column that is not allowed."""
    path = os.path.realpath(path) if os.path.islink(path) else os.path.abspath(path)
    cause = "it kept changing"
    for pause in _PAUSES:
        if pause:
            time.sleep(pause)
        before = stamp(path)
        try:
            with _wal_kept(path):
                way = _way_in(path)
                with closing(_connect(path, way, allowed)) as db:
                    answer = ask(db)
            if way == _SHARED or stamp(path) == before:
                return answer
        except (sqlite3.Error, BlockingIOError) as error:
            cause = str(error)
            if cause.startswith(_UNKNOWN) and stamp(path) == before:
                break  # it was no passing state
    error_type = UnknownFormatError if cause.startswith(_UNKNOWN) else UserError
    raise error_type("unreadable", f"The database cannot be read: {cause}.")


def rows_if_known(db: sqlite3.Connection, statement: str, *values: object) -> list[Any]:
    """No rows if this release of the agent lacks the table or the column."""
    try:
        return db.execute(statement, values).fetchall()
    except sqlite3.OperationalError as error:
        if not str(error).startswith(_MISSING):
            raise
        return []


def table_names(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def has_rows(db: sqlite3.Connection, table: str) -> bool:
    quoted = table.replace('"', '""')
    return db.execute(f'SELECT 1 FROM "{quoted}" LIMIT 1').fetchone() is not None


def _connect(path: str, way: str, allowed: Columns) -> sqlite3.Connection:
    columns = {**_SCHEMA, **allowed}

    def authorize(action: int, table: str | None, column: str | None, *_: str | None) -> int:
        # SQLite asks about the column "" for a statement that reads none.
        readable = action == sqlite3.SQLITE_READ and column in ("", *columns.get(table or "", ()))
        return sqlite3.SQLITE_OK if readable or action in _HARMLESS else sqlite3.SQLITE_DENY

    address = quote(os.fsencode(Path(path).as_posix()))
    db = sqlite3.connect(f"file://{'/' * (address[0] != '/')}{address}?mode=ro&{way}", uri=True, timeout=0)
    db.text_factory = lambda data: data.decode(errors="replace")
    if way == _PRIVATE:
        db.execute("PRAGMA locking_mode = EXCLUSIVE")  # which is what keeps the index out of a file
    db.set_authorizer(authorize)
    db.execute("BEGIN")
    return db


def _way_in(path: str) -> str:
    for ending in ("-wal", "-shm", "-journal"):  # SQLite would wait for ever on a pipe
        with suppress(FileNotFoundError):
            require_regular(os.stat(path + ending))
    if not os.path.exists(f"{path}-wal"):
        return _IMMUTABLE
    if os.path.exists(f"{path}-shm"):
        return _SHARED
    # Without locks, SQLite deletes on closing a WAL that has nothing to add. Such a WAL need not be read either.
    return _PRIVATE if _holds_a_commit(f"{path}-wal") else _IMMUTABLE


@contextmanager
def _wal_kept(path: str) -> Iterator[None]:
    """Keep an owner that is closing from deleting the WAL after we saw it: SQLite would make a new one for us."""
    if sys.platform == "win32":
        with open(f"{path}-wal" if os.path.exists(f"{path}-wal") else path, "rb"):  # a plain `open` forbids deleting
            yield
    else:
        import fcntl

        with open_regular(path) as file:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB, *_READERS_BYTES)
            yield


def _holds_a_commit(wal: str) -> bool:
    """Whether the WAL's first transaction is whole, by the salts and running checksum of SQLite's file format."""
    with open_regular(wal) as file:
        header = file.read(32)
        if len(header) < 32 or header[:4] not in (b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83"):
            return False
        order, page_size = "<>"[header[3] & 1], int.from_bytes(header[8:12])
        sums = _checksum(order, header[:24], (0, 0))
        if sums != struct.unpack(">II", header[24:]):
            return False
        while len(frame := file.read(24 + page_size)) == 24 + page_size and frame[8:16] == header[16:24]:
            sums = _checksum(order, frame[:8] + frame[24:], sums)
            if sums != struct.unpack(">II", frame[16:24]):
                return False
            if any(frame[4:8]):
                return True
    return False


def _checksum(order: str, data: bytes, sums: tuple[int, int]) -> tuple[int, int]:
    low, high = sums
    for first, second in struct.iter_unpack(f"{order}II", data):
        low = (low + first + high) & 0xFFFFFFFF
        high = (high + second + low) & 0xFFFFFFFF
    return low, high
