"""The turns that are due for review, and the other turns and files that a review looks up."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from knowledge.store import named_values
from knowledge.store.database import AMONG, Connection, compact_json
from knowledge.store.seen import LAST_ACTIVE
from platforms.turns.steps import StepKind
from platforms.turns.trace import Trace

_COLUMNS = """e.id, e.event_id, e.session_id, e.sort_key, e.occurred_at, t.active_at, e.outcome IS NOT NULL,
    e.outcome, e.request_text, e.result_text, r.due, r.provisional, r.baseline, r.structure, r.trace,
    (SELECT json_group_object(path, status) FROM event_files WHERE event = e.id AND evidence != 'disk') AS files"""
_TABLES = "events e CROSS JOIN reviews r ON r.event = e.id CROSS JOIN turns t ON t.id = e.turn"
_TURNS = f"SELECT {_COLUMNS} FROM {_TABLES}"
_IMPORTS = "'$.imports_added', '$.imports_removed', '$.overwritten'"  # fields of the trace
_NEAR = 40  # turns
_LATER = "project = :project AND sort_key > :key AND outcome NOT NULL ORDER BY sort_key"
_LOOK_BACK = 20  # turns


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
    outcome: str | None  # how it ended
    prompt: str
    reply: str
    due: int  # how many changes this review covers
    provisional: bool  # the map may not show the turn's changes yet
    baseline: str  # JSON
    structure: str  # JSON
    trace: Trace
    files: dict[str, str]  # the status of each file that the log shows changed
    reviewed_until: str | None = None  # `last_step_at` as it was at the last review
    last_step_at: str | None = None  # None while it runs; only `due()` fills these two

    @property
    def is_repeat(self) -> bool:
        """Whether it was reviewed after it ended, and has done nothing since."""
        return bool(self.reviewed_until and self.last_step_at and self.last_step_at <= self.reviewed_until)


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


def enqueue(db: Connection, event: int, trace: Trace, is_running: bool) -> None:
    """Only the imports of a running turn are reviewed, so a call that leaves them alone makes nothing due."""
    db.execute(
        f"""INSERT INTO reviews (event, trace, seen_running) VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET trace = ?2, due = due + (
                due > 0 OR NOT ?3 OR reviewed_until NOT NULL
                OR json_extract(trace, {_IMPORTS}) != json_extract(?2, {_IMPORTS}))""",
        (event, compact_json(trace.to_json()), is_running),
    )


def enqueue_outdated(db: Connection, project: str, version: str) -> None:
    """Make all of a project's turns due if another version reviewed them, and otherwise those whose review failed."""
    if named_values.get(db, "review_version", "", project) == version:
        turns = "SELECT event FROM review_failures CROSS JOIN events ON id = event WHERE project = ?"
    else:
        turns = "SELECT id FROM events WHERE project = ?"
        named_values.put(db, "review_version", version, project)
    db.execute(f"UPDATE reviews SET due = due + 1 WHERE event IN ({turns})", (project,))


def projects_due(db: Connection) -> list[str]:
    rows = db.execute(
        """SELECT path FROM projects WHERE tracked AND EXISTS (
               SELECT 1 FROM reviews r CROSS JOIN events e ON e.id = r.event WHERE due > 0 AND project = path)"""
    )
    return [row[0] for row in rows]


def due(db: Connection, project: str, limit: int, postponed: Collection[int] = ()) -> list[ReviewedTurn]:
    """The newest first. The turns whose row ids are `postponed` are left out for as long as they run."""
    rows = db.execute(
        f"""SELECT {_COLUMNS}, r.reviewed_until, iif(e.outcome IS NULL, NULL, {LAST_ACTIVE})
            FROM {_TABLES} WHERE e.id IN (
                SELECT id FROM reviews CROSS JOIN events ON id = event
                WHERE due > 0 AND project = ? AND (outcome NOT NULL OR id NOT {AMONG})
                ORDER BY sort_key DESC LIMIT ?) ORDER BY e.sort_key DESC""",
        (project, compact_json(list(postponed)), limit),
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


def repeat_open(db: Connection, project: str, kinds: Sequence[str]) -> None:
    """Make due the turns with an unresolved finding of one of these kinds."""
    db.execute(
        f"""UPDATE reviews SET due = due + 1 WHERE event IN (
                SELECT event FROM findings CROSS JOIN events e ON e.id = event
                WHERE project = ? AND resolved_by IS NULL AND kind {AMONG})""",
        (project, compact_json(kinds)),
    )


def confirm(db: Connection, project: str, scanned_at: float) -> None:
    """A scan at that time found the map unchanged, so the reviews of the turns before it stand."""
    db.execute(
        """UPDATE reviews SET provisional = 0 WHERE provisional AND EXISTS (
               SELECT 1 FROM events e JOIN turns t ON t.id = e.turn
               WHERE e.id = event AND project = ? AND active_at < ?)""",
        (project, scanned_at),
    )


def earlier_in_session(db: Connection, project: str, turn: ReviewedTurn) -> list[int]:
    """Their row ids, the nearest first."""
    rows = db.execute(
        """SELECT id FROM events CROSS JOIN reviews ON event = id
           WHERE project = ? AND session_id = ? AND sort_key < ? ORDER BY sort_key DESC LIMIT ?""",
        (project, turn.session_id, turn.sort_key, _LOOK_BACK),
    )
    return [row[0] for row in rows]


def by_row(db: Connection, row: int) -> ReviewedTurn:
    return _turn(db.execute(f"{_TURNS} WHERE e.id = ?", (row,)).fetchone())


def latest_with_files(db: Connection, project: str, limit: int) -> list[int]:
    """The row ids of those whose logs show a changed file, the newest first."""
    rows = db.execute(
        """SELECT id FROM events CROSS JOIN reviews r ON r.event = id WHERE project = ?
           AND EXISTS (SELECT 1 FROM event_files f WHERE f.event = events.id AND evidence != 'disk')
           ORDER BY sort_key DESC LIMIT ?""",
        (project, limit),
    )
    return [row[0] for row in rows]


def by_event_id(db: Connection, project: str, event_id: str) -> ReviewedTurn | None:
    row = db.execute(f"{_TURNS} WHERE e.project = ? AND e.event_id = ?", (project, event_id)).fetchone()
    return _turn(row) if row else None


def later_turns(db: Connection, project: str, sort_key: str, paths: Sequence[str]) -> Iterator[ReviewedTurn]:
    """Completed turns that changed one of the paths or, given none, whose tests passed. The nearest first."""
    given = {"project": project, "key": sort_key, "paths": compact_json(paths)}
    for event in _later_changing(db, given) if paths else _later(db, "events e WHERE tests = 'passed'", given):
        yield by_row(db, event)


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


def step_texts(db: Connection, event: int, kind: StepKind, since: str = "") -> list[str]:
    """What a turn's replies said, or its commands were, from that time on."""
    rows = db.execute(
        """SELECT s.text FROM events e CROSS JOIN steps s ON s.turn = e.turn
           WHERE e.id = ? AND s.kind = ? AND s.at >= ?""",
        (event, kind, since),
    )
    return [row[0] for row in rows]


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
        f"""SELECT sort_key, source, target, kind_before, kind_after FROM import_changes CROSS JOIN events ON id = event
            WHERE project = ? AND event NOT {AMONG}""",
        (project, compact_json(list(without))),
    )
    return list(map(ImportChange._make, rows))


def close(db: Connection, turns: Sequence[ReviewedTurn]) -> None:
    """Take these turns off the queue. One that changed while it was under review stays due."""
    db.executemany(
        "UPDATE reviews SET due = max(due - ?, 0), provisional = ?, reviewed_until = ? WHERE event = ?",
        [(turn.due, turn.provisional, turn.last_step_at, turn.row) for turn in turns],
    )


def _turn(row: sqlite3.Row) -> ReviewedTurn:
    turn = ReviewedTurn(*row)
    turn.trace, turn.files = Trace.from_json(json.loads(row["trace"])), json.loads(row["files"])
    return turn
