"""Which turns changed which files."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from sqlite3 import Row

from knowledge.store.database import Connection
from platforms.turns.titles import title_of

_MOST_TURNS = 100
_JOINED = "FROM event_files f JOIN events e ON e.id = f.event WHERE e.project = :project"
_TURN = "e.event_id, e.agent, e.occurred_at, e.request_text"


@dataclass(frozen=True, slots=True)
class FileTurn:
    event_id: str
    agent_id: str
    occurred_at: str
    request_text: str
    title: str
    status: str
    evidence: str


@dataclass(frozen=True, slots=True)
class ResponsibleTurn:
    event_id: str
    agent_id: str
    occurred_at: str
    request_text: str
    title: str
    files: list[str]


def of_file(db: Connection, project: str, path: str) -> list[FileTurn]:
    """The newest first."""
    rows = db.execute(
        f"SELECT {_TURN}, f.status, f.evidence {_JOINED} AND f.path = :path ORDER BY e.sort_key DESC LIMIT :limit",
        {"project": project, "path": path, "limit": _MOST_TURNS},
    )
    return [FileTurn(*_turn(row), row[4], row[5]) for row in rows]


def last_changed(db: Connection, project: str) -> dict[str, str]:
    """For each file that a turn changed, the time of the last such turn."""
    rows = db.execute(f"SELECT f.path, max(e.occurred_at) {_JOINED} GROUP BY f.path", {"project": project})
    return dict(rows.fetchall())


def responsible(db: Connection, project: str, paths: Collection[str], since: str, until: str) -> list[ResponsibleTurn]:
    """The turns that ran between two times and, by their logs, changed any of these files. The newest first."""
    rows = db.execute(
        f"""SELECT {_TURN}, json_group_array(f.path) {_JOINED}
            AND f.path IN (SELECT value FROM json_each(:paths)) AND f.evidence != 'disk' AND e.occurred_at <= :until
            AND (e.occurred_at > :since OR EXISTS (SELECT 1 FROM steps WHERE turn = e.turn AND at > :since))
            GROUP BY e.id ORDER BY e.sort_key DESC LIMIT :limit""",
        {"project": project, "paths": json.dumps(list(paths)), "since": since, "until": until, "limit": _MOST_TURNS},
    )
    return [ResponsibleTurn(*_turn(row), sorted(json.loads(row[4]))) for row in rows]


def _turn(row: Row) -> tuple[str, str, str, str, str]:
    return row[0], row[1], row[2], row[3], title_of(row[3])
