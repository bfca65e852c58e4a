"""Logs and databases that may hold turns which cannot be read."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from knowledge.store.database import Connection

Cause = Literal["no_turns", "encoding", "tables"]

_OUTLIVED_SECONDS = 3600


class SilentStore(NamedTuple):
    path: str
    agent: str
    cause: Cause
    detail: str = ""
    modified_at: float | None = None  # None for a database


def put(db: Connection, store: SilentStore) -> None:
    db.execute("REPLACE INTO silent_stores (path, agent, cause, detail, modified_at) VALUES (?, ?, ?, ?, ?)", store)


def drop(db: Connection, path: str) -> None:
    db.execute("DELETE FROM silent_stores WHERE path = ?", (path,))


def replace_databases(db: Connection, databases: Iterable[SilentStore]) -> None:
    db.execute("DELETE FROM silent_stores WHERE modified_at IS NULL")
    for database in databases:
        put(db, database)


def current(db: Connection) -> list[SilentStore]:
    """The latest of each agent and cause. A log is only an oddity once its agent has gone on to give turns."""
    rows = db.execute(
        """
        SELECT path, agent, cause, detail, max(modified_at) FROM silent_stores AS silent
        WHERE modified_at IS NULL OR EXISTS (SELECT 1 FROM logs WHERE path = silent.path AND NOT gone)
        GROUP BY agent, cause
        """
    ).fetchall()
    return [store for store in map(SilentStore._make, rows) if not _is_outlived(db, store)]


def _is_outlived(db: Connection, store: SilentStore) -> bool:
    if store.modified_at is None:
        return False
    later = """
        SELECT 1 FROM logs WHERE agent = ? AND modified_at > ? AND EXISTS (SELECT 1 FROM turns WHERE log = logs.id)
    """
    return db.execute(later, (store.agent, store.modified_at + _OUTLIVED_SECONDS)).fetchone() is not None
