"""The turns that pass a filter, in the few columns that a summary needs."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from knowledge.store.database import AMONG, Connection
from knowledge.store.seen import NOT_HIDDEN
from knowledge.store.timeline import Filter, where
from platforms.turns.titles import title_of


class Match(NamedTuple):
    row: int
    event_id: str
    has_files: bool


@dataclass(frozen=True, slots=True)
class PeriodTurn:
    event_id: str
    agent_id: str
    occurred_at: str
    title: str
    outcome: str | None
    tests: str
    files: list[str]


class FileChange(NamedTuple):
    path: str
    component: str | None
    status: str
    evidence: str
    additions: int | None
    deletions: int | None


def matching(db: Connection, project: str, wanted: Filter) -> list[Match]:
    """The newest first."""
    condition, values = where(project, wanted)
    columns = "e.id, e.event_id, EXISTS (SELECT 1 FROM event_files WHERE event = e.id)"
    rows = db.execute(f"SELECT {columns} FROM events e WHERE {condition} ORDER BY e.sort_key DESC", values)
    return [Match(*row) for row in rows]


def count(db: Connection, project: str, wanted: Filter) -> int:
    condition, values = where(project, wanted)
    return int(db.execute(f"SELECT count(*) FROM events e WHERE {condition}", values).fetchone()[0])


def places_of_work(db: Connection, project: str, wanted: Filter) -> list[tuple[str, str | None]]:
    """The session and branch of the turns that changed a file or have an open finding: the gravest, then the newest."""
    condition, values = where(project, wanted)
    query = f"""
        WITH flagged AS (
            SELECT event, 1 + max(severity = 'high') AS gravity FROM shown_findings
            WHERE project = :project AND is_open GROUP BY event
        )
        SELECT e.session_id, e.branch FROM events e LEFT JOIN flagged ON flagged.event = e.id
        WHERE {condition} AND (gravity OR EXISTS (SELECT 1 FROM event_files WHERE event = e.id))
        GROUP BY e.session_id, e.branch ORDER BY max(coalesce(gravity, 0) || e.sort_key) DESC
    """
    return [(session, branch) for session, branch in db.execute(query, values)]


def count_with_open_findings(db: Connection, project: str) -> int:
    query = f"SELECT count(DISTINCT event) FROM shown_findings WHERE project = :project AND is_open AND {NOT_HIDDEN}"
    return int(db.execute(query, {"project": project}).fetchone()[0])


def turns(db: Connection, project: str, ids: list[str]) -> list[PeriodTurn]:
    """The oldest first."""
    rows = db.execute(
        f"""
        SELECT event_id, agent, occurred_at, substr(request_text, 1, 600), outcome, tests,
            (SELECT json_group_array(path) FROM event_files WHERE event = e.id)
        FROM events e WHERE project = ? AND event_id {AMONG} ORDER BY sort_key
        """,
        (project, json.dumps(ids)),
    )
    return [
        PeriodTurn(row[0], row[1], row[2], title_of(row[3]), row[4], row[5], sorted(json.loads(row[6]))) for row in rows
    ]


def file_changes(db: Connection, rows: list[int]) -> list[FileChange]:
    """What these turns changed, from the oldest. In each turn, a folder comes before the files in it."""
    found = db.execute(
        f"""
        SELECT f.path, component, status, evidence, additions, deletions
        FROM events e CROSS JOIN event_files f ON f.event = e.id
        LEFT JOIN placements p ON p.project = e.project AND p.path = f.path
        WHERE e.id {AMONG} ORDER BY e.sort_key, f.path
        """,
        (json.dumps(rows),),
    )
    return [FileChange(*row) for row in found]


def holds_files(db: Connection, project: str, path: str) -> bool:
    """Whether the map, or a turn, knows a file under this path."""
    under = "project = ?1 AND path > ?2 || '/' AND path < ?2 || '0'"  # "0" follows "/"
    query = f"""SELECT EXISTS (SELECT 1 FROM placements WHERE {under})
                OR EXISTS (SELECT 1 FROM event_files CROSS JOIN events e ON e.id = event WHERE {under})"""
    return bool(db.execute(query, (project, path)).fetchone()[0])
