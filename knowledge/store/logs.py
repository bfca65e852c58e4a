"""Each log's reading position, and what went wrong in it."""

import json
from dataclasses import dataclass

from knowledge.store.database import Connection
from platforms.base import Bookmark, Stamp
from platforms.turns.tailer import Cursor


@dataclass(slots=True)
class LogState:
    id: int | None  # None until it is first saved
    path: str
    agent: str
    adapter_version: int = 0
    stamp: Stamp | None = None  # the file as it was when last read to its end
    modified_at: float = 0
    cursor: Cursor = Cursor()  # noqa: RUF009 - frozen
    skipped_for: str | None = None
    problem: str | None = None
    gone: bool = False


@dataclass(frozen=True, slots=True)
class LogSummary:
    """Enough to tell whether a log needs another look."""

    adapter_version: int
    stamp: Stamp | None
    skipped_for: str | None
    gone: bool


def summaries(db: Connection) -> dict[str, LogSummary]:
    rows = db.execute("SELECT path, adapter_version, stamp, skipped_for, gone FROM logs")
    return {row[0]: LogSummary(row[1], _stamp(row[2]), row[3], bool(row[4])) for row in rows}


def load(db: Connection, key: str | int) -> LogState | None:
    """By path or by id."""
    row = db.execute(f"SELECT * FROM logs WHERE {'id' if isinstance(key, int) else 'path'} = ?", (key,)).fetchone()
    if row is None:
        return None
    cursor = Cursor(Bookmark(row["position"], row["proof"]), row["state"], row["skipped_lines"])
    return LogState(
        *(row["id"], row["path"], row["agent"], row["adapter_version"], _stamp(row["stamp"]), row["modified_at"]),
        *(cursor, row["skipped_for"], row["problem"], bool(row["gone"])),
    )


def save(db: Connection, log: LogState, unknown_types: dict[str, int] | None = None) -> int:
    """Returns the log's id. Without `unknown_types`, the stored ones stay."""
    if log.id is None:
        log.id = db.execute("INSERT INTO logs (path, agent) VALUES (?, ?)", (log.path, log.agent)).lastrowid or 0
    db.execute(
        """
        UPDATE logs SET adapter_version = ?, stamp = ?, modified_at = ?, position = ?, proof = ?, state = ?,
            skipped_lines = ?, skipped_for = ?, problem = ?, gone = ?, unknown_types = coalesce(?, unknown_types)
        WHERE id = ?
        """,
        (
            *(log.adapter_version, " ".join(map(str, log.stamp or ())), log.modified_at, *log.cursor.bookmark),
            *(log.cursor.state, log.cursor.skipped_lines, log.skipped_for, log.problem, log.gone),
            *(None if unknown_types is None else json.dumps(unknown_types), log.id),
        ),
    )
    return log.id


def mark_gone(db: Connection, paths: list[str]) -> None:
    """Their turns stay. A log that gave none is forgotten."""
    listed = "path IN (SELECT value FROM json_each(?))"
    db.execute(f"UPDATE logs SET gone = 1, stamp = '' WHERE {listed}", (json.dumps(paths),))
    db.execute(f"DELETE FROM logs WHERE {listed} AND skipped_for IS NOT NULL", (json.dumps(paths),))


def skipped_lines(db: Connection) -> int:
    return int(db.execute("SELECT total(skipped_lines) FROM logs WHERE skipped_lines > 0").fetchone()[0])


def _stamp(text: str) -> Stamp | None:
    return Stamp(*map(int, text.split())) if text else None
