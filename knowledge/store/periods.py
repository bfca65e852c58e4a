"""The turns of a period, and the period that the user has not yet seen."""

import json
from dataclasses import dataclass

from knowledge.store import named_values
from knowledge.store.database import Connection

LAST_ACTIVE = """max(e.occurred_at, coalesce((
    SELECT max(at) FROM steps WHERE turn IN (SELECT e.turn UNION ALL SELECT id FROM turns WHERE owner = e.turn)
), ''))"""
_IN_PERIOD = (
    f"""e.project = :project AND e.news_serial > :serial AND (e.occurred_at > :after OR {LAST_ACTIVE} > :after)"""
)
_NOT_HIDDEN = "session_id NOT IN (SELECT session_id FROM hidden_sessions WHERE project = :project)"


@dataclass(frozen=True)
class Period:
    """The turns that went on after `serial` and were at work after `after`.

    The serial alone would bring back old turns whenever a log is copied in. The time alone would keep a turn from a
    clock that runs ahead unseen for ever.
    """

    after: str = ""
    serial: int = 0


@dataclass(frozen=True, slots=True)
class PeriodTurn:
    event_id: str
    agent_id: str
    occurred_at: str
    title: str  # the start of its prompt
    outcome: str | None
    tests: str
    files: list[str]


@dataclass(frozen=True, slots=True)
class PeriodFile:
    path: str
    component: str | None
    turns: int
    additions: int | None  # None when no log gives a count
    deletions: int | None
    on_disk_only: bool


def unseen(db: Connection, project: str) -> Period:
    return Period(named_values.get(db, "seen_until", "", project), named_values.get(db, "seen_serial", 0, project))


def last_looked(db: Connection, project: str) -> str | None:
    return named_values.get(db, "seen_at", "", project) or None


def latest_serial(db: Connection) -> int:
    return named_values.get(db, "event_serial", 0)


def mark_seen(db: Connection, project: str, serial: int, now: str) -> set[str]:
    """Only up to the serial that the user was shown, so what came in meanwhile stays unseen. Returns the event ids."""
    before = unseen(db, project)
    rows = db.execute(
        f"SELECT event_id, {LAST_ACTIVE} FROM events e WHERE {_IN_PERIOD} AND e.news_serial <= :shown",
        {**vars(before), "project": project, "shown": serial},
    ).fetchall()
    named_values.put(db, "seen_until", max([before.after, *(min(row[1], now) for row in rows)]), project)
    named_values.put(db, "seen_serial", max(before.serial, min(serial, latest_serial(db))), project)
    named_values.put(db, "seen_at", now, project)
    return {row[0] for row in rows}


def event_ids(db: Connection, project: str, period: Period) -> list[str]:
    """The newest first, without those of hidden sessions."""
    rows = db.execute(
        f"SELECT event_id FROM events e WHERE {_IN_PERIOD} AND {_NOT_HIDDEN} ORDER BY sort_key DESC",
        {**vars(period), "project": project},
    )
    return [row[0] for row in rows]


def count_with_open_findings(db: Connection, project: str) -> int:
    query = f"SELECT count(DISTINCT event) FROM shown_findings WHERE project = :project AND is_open AND {_NOT_HIDDEN}"
    return int(db.execute(query, {"project": project}).fetchone()[0])


def turns(db: Connection, project: str, ids: list[str]) -> list[PeriodTurn]:
    """The oldest first."""
    rows = db.execute(
        """
        SELECT event_id, agent, occurred_at, substr(request_text, 1, 300), outcome, tests,
            (SELECT json_group_array(path) FROM event_files WHERE event = e.id)
        FROM events e WHERE project = ? AND event_id IN (SELECT value FROM json_each(?)) ORDER BY sort_key
        """,
        (project, json.dumps(ids)),
    )
    return [PeriodTurn(row[0], row[1], row[2], row[3], row[4], row[5], sorted(json.loads(row[6]))) for row in rows]


def files(db: Connection, project: str, ids: list[str]) -> list[PeriodFile]:
    """What these turns changed, the most changed first."""
    rows = db.execute(
        """
        SELECT f.path, component, count(*), sum(additions), sum(deletions), min(evidence = 'disk')
        FROM events e CROSS JOIN event_files f ON f.event = e.id
        LEFT JOIN placements p ON p.project = e.project AND p.path = f.path
        WHERE e.project = ? AND event_id IN (SELECT value FROM json_each(?))
        GROUP BY f.path ORDER BY total(additions) + total(deletions) DESC, f.path
        """,
        (project, json.dumps(ids)),
    )
    return [PeriodFile(row[0], row[1], row[2], row[3], row[4], bool(row[5])) for row in rows]


def row_ids(db: Connection, project: str, ids: list[str]) -> list[int]:
    query = "SELECT id FROM events WHERE project = ? AND event_id IN (SELECT value FROM json_each(?))"
    return [row[0] for row in db.execute(query, (project, json.dumps(ids)))]
