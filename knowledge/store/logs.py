"""Each log's reading position, and what went wrong in it."""

import json
from dataclasses import dataclass
from typing import Literal

from knowledge import __version__
from knowledge.store.database import AMONG, Connection
from platforms.base import Bookmark, Stamp
from platforms.turns.tailer import Cursor

Table = Literal["logs", "other_logs"]  # the timeline's, or the cache for discovery and the doctor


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
    bug: str | None = None  # a bug of ours that was met before the cursor
    bug_release: str | None = None  # the release that had it


@dataclass(frozen=True, slots=True)
class LogSummary:
    """Enough to tell whether a log needs another look."""

    adapter_version: int
    stamp: Stamp | None
    skipped_for: str | None
    gone: bool

    def holds_for(self, stamp: Stamp | None, version: int, searched_for: str) -> bool:
        """Whether the log is as this version left it, and was either read or searched for the same projects."""
        return (self.stamp, self.adapter_version) == (stamp, version) and self.skipped_for in (None, searched_for)


def summaries(db: Connection, table: Table = "logs") -> dict[str, LogSummary]:
    """A log in which another release met a bug has no stamp here, so that it is visited again."""
    rows = db.execute(
        f"SELECT path, adapter_version, iif(bug_release != ?, '', stamp), skipped_for, gone FROM {table}",
        (__version__,),
    )
    return {row[0]: LogSummary(row[1], _stamp(row[2]), row[3], bool(row[4])) for row in rows}


def load(db: Connection, key: str | int, table: Table = "logs") -> LogState | None:
    """Find a log by its path or its id."""
    row = db.execute(f"SELECT * FROM {table} WHERE {'id' if isinstance(key, int) else 'path'} = ?", (key,)).fetchone()
    if row is None:
        return None
    cursor = Cursor(Bookmark(row["position"], row["proof"]), row["state"], row["skipped_lines"])
    return LogState(
        *(row["id"], row["path"], row["agent"], row["adapter_version"], _stamp(row["stamp"]), row["modified_at"]),
        *(cursor, row["skipped_for"], row["problem"], bool(row["gone"]), row["bug"], row["bug_release"]),
    )


def save(db: Connection, log: LogState, unknown_types: dict[str, int] | None = None, table: Table = "logs") -> int:
    """Returns the log's id. Without `unknown_types`, the stored ones stay."""
    if log.id is None:
        log.id = db.execute(f"INSERT INTO {table} (path, agent) VALUES (?, ?)", (log.path, log.agent)).lastrowid or 0
    db.execute(
        f"""
        UPDATE {table} SET adapter_version = ?, stamp = ?, modified_at = ?, position = ?, proof = ?, state = ?,
            skipped_lines = ?, skipped_for = ?, problem = ?, gone = ?, bug = ?, bug_release = ?,
            unknown_types = coalesce(?, unknown_types)
        WHERE id = ?
        """,
        (
            *(log.adapter_version, " ".join(map(str, log.stamp or ())), log.modified_at, *log.cursor.bookmark),
            *(log.cursor.state, log.cursor.skipped_lines, log.skipped_for, log.problem, log.gone),
            *(log.bug, log.bug_release, None if unknown_types is None else json.dumps(unknown_types), log.id),
        ),
    )
    return log.id


def mark_gone(db: Connection, paths: list[str]) -> None:
    """Note that these logs vanished. Their turns stay, and a log that was never read is forgotten."""
    listed = f"path {AMONG}"
    db.execute(f"UPDATE logs SET gone = 1, stamp = '' WHERE {listed}", (json.dumps(paths),))
    db.execute(f"DELETE FROM logs WHERE {listed} AND skipped_for IS NOT NULL", (json.dumps(paths),))


def skipped_lines(db: Connection) -> int:
    return int(db.execute("SELECT total(skipped_lines) FROM logs WHERE skipped_lines > 0").fetchone()[0])


def bugs(db: Connection) -> list[tuple[str, int, str]]:
    """Each bug of ours that logs have met, with the number of those logs and the path of one."""
    rows = db.execute(
        """
        SELECT bug, count(*), min(path) FROM (
            SELECT bug, path FROM logs WHERE bug IS NOT NULL AND NOT gone
            UNION SELECT bug, path FROM other_logs WHERE bug IS NOT NULL
        ) GROUP BY bug
        """
    )
    return [(bug, count, path) for bug, count, path in rows]


def _stamp(text: str) -> Stamp | None:
    return Stamp(*map(int, text.split())) if text else None
