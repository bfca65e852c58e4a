"""Store what a review found: a turn's import changes and findings, and the parts of the review that failed."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from knowledge.store import seen
from knowledge.store.database import AMONG, Connection, compact_json
from knowledge.store.review_queue import ImportChange, ReviewedTurn


class StoredFinding(NamedTuple):
    id: str
    kind: str
    severity: str
    evidence: Mapping[str, object]
    path: str | None
    watched: list[str]
    follow_up: str


class ResolvableFinding(NamedTuple):
    """A finding that a later turn may have resolved."""

    row: int  # of its turn
    event_id: str
    sort_key: str
    finding: StoredFinding
    resolved_by: str | None


class ReviewResult(NamedTuple):
    turn: ReviewedTurn  # with its new baseline and structure
    imports: list[ImportChange] | None  # None leaves the stored ones as they are
    findings: list[StoredFinding]


class FailedPart(NamedTuple):
    part: str
    error: str
    turns: int


def findings_of(db: Connection, events: Collection[int]) -> dict[int, list[StoredFinding]]:
    found: dict[int, list[StoredFinding]] = {}
    for row in db.execute(f"SELECT * FROM findings WHERE event {AMONG} ORDER BY rowid", (compact_json(list(events)),)):
        found.setdefault(row["event"], []).append(_finding(row))
    return found


def save(db: Connection, project: str, result: ReviewResult) -> None:
    """Does nothing if the turn has meanwhile gone to another project."""
    turn = result.turn
    update = "UPDATE reviews SET baseline = ?, structure = ? WHERE event = ?"
    if not db.execute(update, (turn.baseline, turn.structure, turn.row)).rowcount:
        return
    if result.imports is not None:
        db.execute("DELETE FROM import_changes WHERE event = ?", (turn.row,))
        db.executemany(
            "INSERT INTO import_changes (event, source, target, kind_before, kind_after) VALUES (?, ?, ?, ?, ?)",
            [(turn.row, change.source, change.target, change.before, change.after) for change in result.imports],
        )
    _save_findings(db, project, turn, result.findings)


def _save_findings(db: Connection, project: str, turn: ReviewedTurn, findings: Sequence[StoredFinding]) -> None:
    """A finding that was there before keeps its `resolved_by`. A new one on work that the user has seen is seen too."""
    old = dict(db.execute("SELECT id, seen FROM shown_findings WHERE event = ?", (turn.row,)).fetchall())
    ids = [finding.id for finding in findings]
    if turn.is_repeat and (any(old.values()) or (turn.last_step_at or "") <= seen.last_look(db, project).until):
        db.executemany(
            "INSERT OR IGNORE INTO finding_states (project, id, seen) VALUES (?, ?, 1)",
            [(project, each) for each in ids if each not in old],
        )
    db.execute(f"DELETE FROM findings WHERE event = ? AND id NOT {AMONG}", (turn.row, compact_json(ids)))
    db.executemany(
        """INSERT INTO findings (event, id, kind, severity, evidence, path, watched, follow_up)
           VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
           ON CONFLICT DO UPDATE SET severity = ?4, evidence = ?5, path = ?6, watched = ?7, follow_up = ?8""",
        [
            (turn.row, f.id, f.kind, f.severity, compact_json(f.evidence), f.path, compact_json(f.watched), f.follow_up)
            for f in findings
        ],
    )


def resolvable(db: Connection, project: str, turns: Sequence[ReviewedTurn]) -> list[ResolvableFinding]:
    """The findings of these turns, those that they resolved, and the open ones that they may resolve."""
    completed = [turn for turn in turns if turn.is_completed]
    rows = db.execute(
        """SELECT f.*, event_id, sort_key FROM findings f CROSS JOIN events e ON e.id = f.event
           WHERE project = :project AND severity != 'mark' AND (
               event_id IN (SELECT value FROM json_each(:ids)) OR resolved_by IN (SELECT value FROM json_each(:ids))
               OR resolved_by IS NULL AND sort_key < :newest AND (watched = '[]' AND :passed OR EXISTS (
                   SELECT 1 FROM json_each(watched) w WHERE w.value IN (SELECT value FROM json_each(:paths)))))""",
        {
            "project": project,
            "ids": compact_json([turn.event_id for turn in turns]),
            "newest": max((turn.sort_key for turn in completed), default=""),
            "passed": any(result.check.run.outcome == "passed" for turn in completed for result in turn.trace.results),
            "paths": compact_json(list({path for turn in completed for path in turn.files})),
        },
    )
    return [
        ResolvableFinding(row["event"], row["event_id"], row["sort_key"], _finding(row), row["resolved_by"])
        for row in rows
    ]


def resolve(db: Connection, pending: ResolvableFinding, event_id: str | None) -> None:
    db.execute(
        "UPDATE findings SET resolved_by = ? WHERE event = ? AND id = ?", (event_id, pending.row, pending.finding.id)
    )


def replace_failures(db: Connection, events: Collection[int], failures: Iterable[tuple[int, str, str]]) -> bool:
    """Each failure is a turn's row id, a part and an error. Returns whether there were or now are any."""
    removed = db.execute(f"DELETE FROM review_failures WHERE event {AMONG}", (compact_json(list(events)),)).rowcount
    added = db.executemany(
        "REPLACE INTO review_failures (event, part, error) SELECT id, ?2, ?3 FROM events WHERE id = ?1", failures
    ).rowcount
    return removed > 0 or added > 0


def failed_parts(db: Connection) -> list[FailedPart]:
    """Of all tracked projects, each with one of its errors."""
    rows = db.execute(
        """SELECT part, min(error), count(*) FROM review_failures CROSS JOIN events e ON e.id = event
           CROSS JOIN projects p ON p.path = e.project WHERE tracked GROUP BY part"""
    )
    return list(map(FailedPart._make, rows))


def _finding(row: sqlite3.Row) -> StoredFinding:
    evidence, watched = json.loads(row["evidence"]), json.loads(row["watched"])
    return StoredFinding(row["id"], row["kind"], row["severity"], evidence, row["path"], watched, row["follow_up"])
