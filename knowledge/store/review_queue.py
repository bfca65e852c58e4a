"""The review's side of the store: the turns that are due, what they are judged against, and the verdicts."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from knowledge.store.database import Connection
from platforms.turns.trace import Trace

_AMONG = "IN (SELECT value FROM json_each(?))"
_TURNS = """
    SELECT e.id, e.event_id, e.session_id, e.sort_key, e.occurred_at, t.active_at, e.outcome IS NOT NULL,
        e.result_text, r.due, r.provisional, r.baseline, r.structure, r.trace,
        (SELECT json_group_object(path, status) FROM event_files WHERE event = e.id AND evidence != 'disk')
    FROM events e CROSS JOIN reviews r ON r.event = e.id CROSS JOIN turns t ON t.id = e.turn"""
_NEAR = 40  # turns
_LATER = "project = :project AND sort_key > :key AND outcome NOT NULL ORDER BY sort_key"
_LOOK_BACK = 20  # turns

_encode = json.JSONEncoder(separators=(",", ":")).encode


@dataclass(slots=True)
class ReviewedTurn:
    """A turn under review."""

    row: int
    event_id: str
    session_id: str
    sort_key: str
    occurred_at: str
    active_at: float
    is_completed: bool
    reply: str
    due: int
    provisional: bool
    baseline: str  # JSON
    structure: str  # JSON
    trace: Trace
    files: dict[str, str]  # the status of each file that the log shows changed


class ImportChange(NamedTuple):
    sort_key: str
    source: str
    target: str
    before: int
    after: int


class FileHistory(NamedTuple):
    """The sort keys of turns that mark a file's history; "" where there is none."""

    last_written: str
    last_deleted: str
    last_without_patch: str
    first_written_whole: str  # the logs know its imports from then on


class StoredFinding(NamedTuple):
    id: str
    kind: str
    severity: str
    evidence: dict[str, Any]
    path: str | None
    watched: list[str]


class ResolvableFinding(NamedTuple):
    """A finding that a later turn may have resolved."""

    number: int
    event_id: str
    sort_key: str
    finding: StoredFinding
    resolved_by: str | None


def enqueue(db: Connection, event: int, trace: Trace, is_running: bool) -> None:
    db.execute(
        """INSERT INTO reviews (event, trace, seen_running) VALUES (?1, ?2, ?3)
           ON CONFLICT DO UPDATE SET trace = ?2, due = due + 1""",
        (event, _encode(trace.to_json()), is_running),
    )


def projects_due(db: Connection) -> list[str]:
    rows = db.execute(
        """SELECT path FROM projects WHERE tracked AND EXISTS (
               SELECT 1 FROM reviews r CROSS JOIN events e ON e.id = r.event WHERE due > 0 AND project = path)"""
    )
    return [row[0] for row in rows]


def due(db: Connection, project: str, limit: int) -> list[ReviewedTurn]:
    """The newest first."""
    rows = db.execute(
        f"""{_TURNS} WHERE e.id IN (
                SELECT id FROM reviews CROSS JOIN events ON id = event WHERE due > 0 AND project = ?
                ORDER BY sort_key DESC LIMIT ?) ORDER BY e.sort_key DESC""",
        (project, limit),
    )
    return list(map(_turn, rows))


def repeat(db: Connection, project: str, *, regrouped: bool) -> list[str]:
    """The map changed. Make due the reviews that it may alter, and return their event ids."""
    which = "provisional OR structure != '{}'" if regrouped else "provisional"
    rows = db.execute(
        f"SELECT id, event_id FROM reviews CROSS JOIN events ON id = event WHERE ({which}) AND project = ?", (project,)
    ).fetchall()
    db.executemany("UPDATE reviews SET due = due + 1 WHERE event = ?", [(row[0],) for row in rows])
    return [row[1] for row in rows]


def confirm(db: Connection, project: str, scanned_at: float) -> None:
    """A scan at that time found the map unchanged, so the reviews of the turns before it stand."""
    db.execute(
        """UPDATE reviews SET provisional = 0 WHERE provisional AND EXISTS (
               SELECT 1 FROM events e JOIN turns t ON t.id = e.turn
               WHERE e.id = event AND project = ? AND active_at < ?)""",
        (project, scanned_at),
    )


def earlier_in_session(db: Connection, project: str, turn: ReviewedTurn) -> Iterator[ReviewedTurn]:
    """The nearest first."""
    query = f"{_TURNS} WHERE e.project = ? AND e.session_id = ? AND e.sort_key < ? ORDER BY e.sort_key DESC LIMIT ?"
    return map(_turn, db.execute(query, (project, turn.session_id, turn.sort_key, _LOOK_BACK)))


def later_turns(db: Connection, project: str, sort_key: str, paths: Sequence[str]) -> Iterator[ReviewedTurn]:
    """Completed turns that changed one of the paths or, given none, whose tests passed. The nearest first."""
    given = {"project": project, "key": sort_key, "paths": _encode(paths)}
    for event in _later_changing(db, given) if paths else _later(db, "events e WHERE tests = 'passed'", given):
        yield _turn(db.execute(f"{_TURNS} WHERE e.id = ?", (event,)).fetchone())


def _later_changing(db: Connection, given: dict[str, str]) -> Iterator[int]:
    """The next few turns are tried in order, so that all the changes of a busy file are not sorted for each finding."""
    changes = "f.path IN (SELECT value FROM json_each(:paths)) AND evidence != 'disk'"
    near = db.execute(
        f"""SELECT id, sort_key, EXISTS (SELECT 1 FROM event_files f WHERE f.event = e.id AND +{changes})
            FROM events e WHERE {_LATER} LIMIT {_NEAR}""",
        given,
    )
    reached = given["key"]
    for event, sort_key, changed_one in near:
        reached = sort_key
        if changed_one:
            yield event
    source = f"event_files f CROSS JOIN events e ON e.id = f.event WHERE {changes}"
    yield from _later(db, source, given | {"key": reached})


def _later(db: Connection, source: str, given: dict[str, str]) -> Iterator[int]:
    return (row[0] for row in db.execute(f"SELECT id FROM {source} AND {_LATER}", given))


def changed_on_disk(db: Connection, event: int) -> set[str]:
    return {
        row[0] for row in db.execute("SELECT path FROM event_files WHERE event = ? AND evidence = 'disk'", (event,))
    }


def file_histories(db: Connection, project: str) -> dict[str, FileHistory]:
    rows = db.execute(
        """SELECT path, max(iif(status != 'deleted', sort_key, '')), max(iif(status = 'deleted', sort_key, '')),
               max(iif(status != 'deleted' AND additions IS NULL, sort_key, '')),
               coalesce(min(iif(status IN ('added', 'written') AND additions NOT NULL, sort_key, NULL)), '')
           FROM events e CROSS JOIN event_files f ON f.event = e.id WHERE project = ? GROUP BY path""",
        (project,),
    )
    return {path: FileHistory(*keys) for path, *keys in rows}


def import_changes(db: Connection, project: str, without: Collection[int]) -> list[ImportChange]:
    rows = db.execute(
        f"""SELECT sort_key, source, target, tie_before, tie_after FROM import_changes CROSS JOIN events ON id = event
            WHERE project = ? AND event NOT {_AMONG}""",
        (project, _encode(list(without))),
    )
    return list(map(ImportChange._make, rows))


def findings_of(db: Connection, events: Collection[int]) -> dict[int, list[StoredFinding]]:
    found: dict[int, list[StoredFinding]] = {}
    for row in db.execute(f"SELECT * FROM findings WHERE event {_AMONG} ORDER BY rowid", (_encode(list(events)),)):
        found.setdefault(row["event"], []).append(_finding(row))
    return found


def close(db: Connection, turns: Sequence[ReviewedTurn]) -> None:
    """A turn that changed while it was under review stays due."""
    rows = [(turn.due, turn.provisional, turn.row) for turn in turns]
    db.executemany("UPDATE reviews SET due = max(due - ?, 0), provisional = ? WHERE event = ?", rows)


def save(
    db: Connection, turn: ReviewedTurn, imports: Sequence[ImportChange], findings: Sequence[StoredFinding]
) -> None:
    """Does nothing if the turn has meanwhile gone to another project."""
    event = turn.row
    update = "UPDATE reviews SET baseline = ?, structure = ? WHERE event = ?"
    if not db.execute(update, (turn.baseline, turn.structure, event)).rowcount:
        return
    db.execute("DELETE FROM import_changes WHERE event = ?", (event,))
    db.executemany(
        "INSERT INTO import_changes (event, source, target, tie_before, tie_after) VALUES (?, ?, ?, ?, ?)",
        [(event, *change[1:]) for change in imports],
    )
    db.execute("DELETE FROM findings WHERE event = ?", (event,))
    db.executemany(
        """INSERT INTO findings (event, id, kind, severity, evidence, path, watched, resolved_by)
        VALUES (?, ?, ?, ?, ?, ?, ?, NULL)""",
        [(event, f.id, f.kind, f.severity, _encode(f.evidence), f.path, _encode(f.watched)) for f in findings],
    )


def pending(db: Connection, project: str, turns: Sequence[ReviewedTurn]) -> list[ResolvableFinding]:
    """The findings of these turns, those that they resolved, and the open ones that they may resolve."""
    completed = [turn for turn in turns if turn.is_completed]
    rows = db.execute(
        """SELECT f.*, f.rowid, event_id, sort_key FROM findings f CROSS JOIN events e ON e.id = f.event
           WHERE project = :project AND (
               event_id IN (SELECT value FROM json_each(:ids)) OR resolved_by IN (SELECT value FROM json_each(:ids))
               OR resolved_by IS NULL AND sort_key < :newest AND (watched = '[]' AND :passed OR EXISTS (
                   SELECT 1 FROM json_each(watched) w WHERE w.value IN (SELECT value FROM json_each(:paths)))))""",
        {
            "project": project,
            "ids": _encode([turn.event_id for turn in turns]),
            "newest": max((turn.sort_key for turn in completed), default=""),
            "passed": any(each.trace.last_run and each.trace.last_run.outcome == "passed" for each in completed),
            "paths": _encode(list({path for turn in completed for path in turn.files})),
        },
    )
    return [
        ResolvableFinding(row["rowid"], row["event_id"], row["sort_key"], _finding(row), row["resolved_by"])
        for row in rows
    ]


def resolve(db: Connection, number: int, event_id: str | None) -> None:
    db.execute("UPDATE findings SET resolved_by = ? WHERE rowid = ?", (event_id, number))


def _turn(row: sqlite3.Row) -> ReviewedTurn:
    *plain, trace, files = row
    return ReviewedTurn(*plain, Trace.from_json(json.loads(trace)), json.loads(files))  # type: ignore[call-arg]


def _finding(row: sqlite3.Row) -> StoredFinding:
    evidence, watched = json.loads(row["evidence"]), json.loads(row["watched"])
    return StoredFinding(row["id"], row["kind"], row["severity"], evidence, row["path"], watched)
