"""The turns and findings that notes are written from, read in bulk and with only what a note tells."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from knowledge.store import analyses, checks, progress
from knowledge.store.checks import ShownCheck
from knowledge.store.database import AMONG, Connection
from knowledge.store.seen import NOT_HIDDEN

_TURNS = """
    SELECT id, event_id, sort_key, occurred_at, agent, outcome, rewound, request_text, result_text,
        (SELECT json_group_array(json_array(path, status, evidence)) FROM event_files WHERE event = e.id)
    FROM events e
"""
_ENDED = "project = ? AND outcome IS NOT NULL"


class ChangedFile(NamedTuple):
    path: str
    status: str
    evidence: str


@dataclass(frozen=True, slots=True)
class NoteTurn:
    id: int
    event_id: str
    sort_key: str
    occurred_at: str
    agent: str
    outcome: str | None
    rewound: bool
    request: str
    reply: str
    files: list[ChangedFile]
    checks: list[ShownCheck]  # as the turn left them


class SerialRange(NamedTuple):
    """The ended turns whose serial is above `after` and at most `until`, and which sort below `before`."""

    after: int
    until: int
    before: str = "\U0010ffff"


class OpenFinding(NamedTuple):
    kind: str
    path: str | None
    event_id: str
    occurred_at: str


class TurnRequest(NamedTuple):
    text: str
    event_id: str
    session_id: str
    agent: str
    occurred_at: str


def last_serial(db: Connection, project: str) -> int:
    return int(db.execute("SELECT coalesce(max(serial), 0) FROM events WHERE project = ?", (project,)).fetchone()[0])


def ended_since(db: Connection, project: str, serial: int, most: int) -> int:
    """A turn that was only derived again, as after an upgrade, is not new. `outdated_notes` has it wait for a map."""
    query = f"SELECT count(*) FROM (SELECT 1 FROM events WHERE {_ENDED} AND serial > ?2 AND news_serial > ?2 LIMIT ?3)"
    return int(db.execute(query, (project, serial, most)).fetchone()[0])


def latest_in(db: Connection, project: str, span: SerialRange, limit: int) -> list[NoteTurn]:
    """The newest first."""
    # A few new turns are found by their serials, and a long history by walking back through it.
    index = "events_by_serial" if span.until - span.after <= 10 * limit else "events_in_order"
    ids = f"""SELECT id FROM events INDEXED BY {index}
              WHERE {_ENDED} AND serial > ? AND serial <= ? AND sort_key < ? ORDER BY sort_key DESC LIMIT ?"""
    return _turns(db, f"WHERE id IN ({ids}) ORDER BY sort_key DESC", project, *span, limit)


def count_in(db: Connection, project: str, span: SerialRange, most: int) -> int:
    """Counted up to `most`."""
    query = f"""SELECT count(*) FROM (SELECT 1 FROM events INDEXED BY events_by_serial
                WHERE {_ENDED} AND serial > ? AND serial <= ? AND sort_key < ? LIMIT ?)"""
    return int(db.execute(query, (project, *span, most)).fetchone()[0])


def latest_requests(db: Connection, project: str, limit: int) -> Iterator[TurnRequest]:
    """The newest first, without those of hidden sessions and rewound turns."""
    query = f"""SELECT request_text, event_id, session_id, agent, occurred_at FROM events e
                WHERE project = :project AND NOT rewound AND {NOT_HIDDEN} ORDER BY sort_key DESC LIMIT :limit"""
    return (TurnRequest(*row) for row in db.execute(query, {"project": project, "limit": limit}).fetchall())


def open_todos(db: Connection, project: str) -> list[str]:
    """Of the latest session."""
    latest = next(latest_requests(db, project, 1), None)
    return [todo.text for todo in progress.session_todos(db, latest.session_id) if not todo.done] if latest else []


def open_findings(db: Connection, project: str, limit: int) -> list[OpenFinding]:
    rows = db.execute(
        """SELECT kind, path, f.event_id, occurred_at FROM shown_findings f JOIN events e ON e.id = f.event
           WHERE f.project = ? AND is_open ORDER BY f.sort_key DESC, severity != 'high', kind, path LIMIT ?""",
        (project, limit),
    )
    return [OpenFinding(*row) for row in rows]


def awaiting_decisions(db: Connection, project: str, serial: int, limit: int) -> list[tuple[str, str]]:
    """The session and event id of the latest archived turns in the scope of analysis that no model has read yet."""
    rows = db.execute(
        """SELECT session_id, event_id FROM analysis_scopes s JOIN events e USING (project)
           WHERE project = ?1 AND serial <= ?2 AND (sort_key >= from_key OR serial > began_serial)
             AND event_id NOT IN (SELECT event_id FROM mined_turns WHERE project = ?1) ORDER BY sort_key DESC""",
        (project, serial),
    ).fetchall()
    allowed = analyses.in_scope(db, project, (event_id for _, event_id in rows))
    return [(session, event_id) for session, event_id in rows if event_id in allowed][:limit]


def following(db: Connection, project: str, event_id: str) -> str | None:
    """The next turn of the same session."""
    row = db.execute(
        """SELECT b.event_id FROM events a JOIN events b USING (project, session_id)
           WHERE project = ? AND a.event_id = ? AND b.sort_key > a.sort_key ORDER BY b.sort_key""",
        (project, event_id),
    ).fetchone()
    return row[0] if row else None


def named(db: Connection, project: str, event_ids: Collection[str]) -> list[NoteTurn]:
    where = f"WHERE project = ? AND event_id {AMONG} ORDER BY sort_key DESC"
    return _turns(db, where, project, json.dumps(list(event_ids)))


def mark_decisions_sought(db: Connection, project: str, event_ids: Collection[str]) -> None:
    # The project may have been forgotten while the model was answering.
    insert = "INSERT OR IGNORE INTO mined_turns (project, event_id) SELECT path, ? FROM projects WHERE path = ?"
    db.executemany(insert, [(event_id, project) for event_id in event_ids])


def _turns(db: Connection, clauses: str, *values: object) -> list[NoteTurn]:
    turns = {}
    for *fields, files in db.execute(f"{_TURNS} {clauses}", values):
        fields += [[ChangedFile(*file) for file in json.loads(files)], []]
        turns[fields[0]] = NoteTurn(*fields)
    for stored in checks.results_of(db, turns):
        turns[stored.event].checks.append(ShownCheck.of(stored.result))
    return list(turns.values())
