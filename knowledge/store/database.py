"""Connections and transactions. Readers never wait; writers take turns, in this process and across processes."""

import json
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from knowledge.store.folder import file_identity, prepare_data_folder
from knowledge.store.migrations import SCHEMA_VERSION, migrate, stored_version
from snapshot.errors import UserError

Connection = sqlite3.Connection

AMONG = "IN (SELECT value FROM json_each(?))"  # its parameter is a JSON array, so a list may be of any length
compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

BUSY_SECONDS = 10.0
_OLDEST_SQLITE = (3, 35)
_SPARE_READERS = 3
_READER_CACHE_KB = 512  # every write empties a reader's cache, so a larger one would mostly just take memory
_PRAGMAS = (
    "page_size = 8192",
    "journal_mode = WAL",
    "synchronous = NORMAL",
    "foreign_keys = ON",
    "temp_store = MEMORY",
)
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_FAULTS = {
    "SQLITE_BUSY": ("database_locked", "is locked by another program", 503),
    "SQLITE_FULL": ("disk_full", "cannot grow because the disk is full", 507),
    "SQLITE_IOERR": ("disk_error", "met a disk error; the disk may be full", 507),
    "SQLITE_READONLY": ("database_read_only", "is not writable", 500),
    "SQLITE_CANTOPEN": ("database_unavailable", "cannot be opened", 500),
    **dict.fromkeys(_DAMAGED, ("database_damaged", "is damaged; restart TopoCode to set it aside and rebuild", 500)),
}


def _require_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise UserError(
            "old_sqlite",
            f"TopoCode needs SQLite 3.35 or newer; this Python has {sqlite3.sqlite_version}. "
            "Use a Python that brings its own, such as the one from `uv python install`.",
            500,
        )


class Database:
    def __init__(self, path: Path) -> None:
        _require_sqlite()
        self.path = path
        self.set_aside: Path | None = None  # where a damaged database went when this one was opened
        self._suspect = path.with_name(path.name + ".suspect")
        self._write_lock = threading.RLock()
        self._readers: list[Connection] = []
        self._writer: Connection
        self._identity: tuple[int, int] | None = None
        try:
            self._open()
        except UserError as error:
            if error.code != "database_damaged":
                raise
            self._set_aside()
            self._open()
        self._suspect.unlink(missing_ok=True)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection that sees one consistent state until the block ends."""
        readers = self._readers  # `reopen` replaces the list, and must not get an old connection back
        with self._explaining_faults():
            try:
                db = readers.pop()
            except IndexError:
                db = self._connect()
                db.execute(f"PRAGMA cache_size = -{_READER_CACHE_KB}")
            try:
                db.execute("BEGIN")
                yield db
            finally:
                db.rollback()
                if readers is self._readers and len(readers) < _SPARE_READERS:
                    readers.append(db)
                else:
                    db.close()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, committed when the block ends well. Keep it short, and do not nest it."""
        with self._write_lock, self._explaining_faults(), self._writer as db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    def close(self) -> None:
        with self._write_lock:
            while self._readers:
                self._readers.pop().close()
            self._writer.close()

    @property
    def is_deleted(self) -> bool:
        """Whether the open database is no longer the file at its path. Writes would still succeed, and be lost."""
        return file_identity(self.path) != self._identity

    @contextmanager
    def reopen(self) -> Iterator[tuple[Connection, Connection]]:
        """Replace a deleted database. Gives the old one, and a transaction on the new one to copy into."""
        with self._write_lock:
            prepare_data_folder(self.path.parent)
            if not self.path.exists():
                for suffix in ("-wal", "-shm"):
                    Path(f"{self.path}{suffix}").unlink(missing_ok=True)
            old, old_identity = self._writer, self._identity
            try:
                self._open()
                with self.write() as new:
                    yield old, new
            except BaseException:
                self._writer, self._identity = old, old_identity  # so that the next try still has the old one
                raise
            stale, self._readers = self._readers, []
            for db in (*stale, old):
                db.close()

    def _connect(self) -> Connection:
        db = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        db.row_factory = sqlite3.Row
        return db

    def _open(self) -> None:
        with self._explaining_faults():
            self._writer = db = self._connect()
            version = stored_version(db)
            # A full check reads every page, so it runs only after a query has met damage.
            if self._suspect.exists() and db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise self._fault("SQLITE_CORRUPT")
            for pragma in _PRAGMAS:
                db.execute(f"PRAGMA {pragma}")
        self._identity = file_identity(self.path)
        if version < SCHEMA_VERSION:
            with self.write() as db:
                migrate(db)

    def _set_aside(self) -> None:
        self._writer.close()
        self.set_aside = self.path.with_name(f"damaged-{time.time_ns()}-{self.path.name}")
        for suffix in ("", "-wal", "-shm"):
            part = Path(f"{self.path}{suffix}")
            if part.exists():
                part.rename(f"{self.set_aside}{suffix}")

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            name = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            if name not in _FAULTS:
                raise
            if name in _DAMAGED:
                self._suspect.touch()
            raise self._fault(name) from error

    def _fault(self, name: str) -> UserError:
        code, cause, status = _FAULTS[name]
        return UserError(code, f"The database {self.path} {cause}.", status)
