"""Files that changed on disk while a turn ran, which no log shows."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from knowledge.store import events
from knowledge.store.database import AMONG, Connection

_LATEST_TURNS = 50
_SECONDS = "(julianday({}) - 2440587.5) * 86400"  # since 1970
_LAST_STEP = "(SELECT max(at) FROM steps WHERE turn = t.id)"


class TurnTime(NamedTuple):
    """When a turn ran, in seconds since 1970."""

    event: int
    event_id: str
    start: float
    end: float | None  # None while it runs
    in_worktree: bool = False


def spans(db: Connection, project: str) -> list[TurnTime]:
    """Of the turns that are running, and of the latest that are not.

    A turn ended when its log was last written. A log that came whole may be a copy, so there its own times count too.
    """
    rows = db.execute(
        f"""SELECT e.id, e.event_id, {_SECONDS.format("e.occurred_at")},
                CASE WHEN e.outcome IS NULL AND NOT may_be_over THEN NULL WHEN seen_running THEN active_at
                     ELSE min(active_at, {_SECONDS.format(_LAST_STEP)} + 1) END, e.checkout != ''
            FROM events e CROSS JOIN turns t ON t.id = e.turn CROSS JOIN reviews ON event = e.id
            WHERE e.project = ?1 AND e.turn IN (
                SELECT id FROM turns WHERE outcome IS NULL AND presumed_outcome IS NULL
                UNION SELECT * FROM (SELECT turn FROM events WHERE project = ?1 ORDER BY serial DESC LIMIT ?2))""",
        (project, _LATEST_TURNS),
    )
    return list(map(TurnTime._make, rows))


def add(db: Connection, project: str, event: int, statuses: Mapping[str, str]) -> bool:
    """Join these files to a turn, except those that a log accounts for. True if that changed the turn."""
    rows = db.execute("SELECT path, status, evidence FROM event_files WHERE event = ?", (event,))
    known = {path: (status, evidence) for path, status, evidence in rows}
    [trace] = db.execute("SELECT trace FROM reviews WHERE event = ?", (event,)).fetchone()
    discarded = set(json.loads(trace).get("discarded", ()))
    before = db.total_changes
    for path, status in statuses.items():
        earlier, evidence = known.get(path, (None, "disk"))
        if evidence != "disk" or path in discarded or (status == "deleted" and _deleted_in_a_log(db, project, path)):
            continue
        if (earlier, status) == ("added", "deleted"):
            db.execute("DELETE FROM event_files WHERE event = ? AND path = ?", (event, path))
        elif earlier is None or "deleted" in (earlier, status):
            net = "modified" if earlier == "deleted" else status
            db.execute(
                """REPLACE INTO event_files (event, path, status, evidence, additions, deletions)
                VALUES (?, ?, ?, 'disk', NULL, NULL)""",
                (event, path, net),
            )
    if db.total_changes == before:
        return False
    db.execute("UPDATE events SET serial = ?1, news_serial = ?1 WHERE id = ?2", (events.next_serial(db), event))
    db.execute("UPDATE reviews SET due = due + 1 WHERE event = ?", (event,))
    return True


def _deleted_in_a_log(db: Connection, project: str, path: str) -> bool:
    """Whether the last that any turn did to the file, or to a folder above it, was to delete it."""
    names = path.split("/")
    row = db.execute(
        f"""SELECT status = 'deleted' FROM event_files f CROSS JOIN events e ON e.id = f.event
           WHERE path {AMONG} AND project = ? ORDER BY sort_key DESC LIMIT 1""",
        (json.dumps(["/".join(names[: depth + 1]) for depth in range(len(names))]), project),
    ).fetchone()
    return bool(row and row[0])
