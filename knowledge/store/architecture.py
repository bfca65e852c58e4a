"""The stored architecture of a project and its earlier revisions. Only `knowledge.revision` calls `record`."""

import dataclasses
import json
import sqlite3
import zlib
from dataclasses import dataclass
from typing import Any

from graph.components import Group, Label, Plan
from graph.components.history import Changes, Dependency, Outline, Part, changes_between, moves_between
from knowledge.store.database import Connection
from snapshot.errors import UserError

KEPT_REVISIONS = 500

_SELECT = "SELECT revision, revised_at, mode, outline FROM revisions WHERE project = ?"


@dataclass(frozen=True, slots=True)
class Revision:
    revision: int
    revised_at: str
    mode: str
    outline: Outline


def load(db: Connection, project: str) -> tuple[int, Plan]:
    """The latest revision and its plan; 0 and an empty plan before the first."""
    row = db.execute("SELECT revision, plan FROM architectures WHERE project = ?", (project,)).fetchone()
    if row is None:
        return 0, Plan()
    return row["revision"], _plan(_unpack(row["plan"]))


def plan_at(db: Connection, project: str, revision: int) -> Plan:
    """An earlier plan. Its files are found by undoing the moves of each later revision."""
    outline = require(db, project, revision).outline
    owner: dict[str, str | None] = dict(load(db, project)[1].owners())
    later = "SELECT moves FROM revisions WHERE project = ? AND revision > ? ORDER BY revision DESC"
    for (moves,) in db.execute(later, (project, revision)):
        owner.update((path, before) for path, (before, _) in _unpack(moves).items())
    return outline.plan_with({path: component for path, component in owner.items() if component})


def record(db: Connection, project: str, plan: Plan, outline: Outline, mode: str) -> int:
    """Keep the plan, as a new revision if its structure is new. Returns the revision that it belongs to."""
    revision, stored = load(db, project)
    moves = moves_between(stored.owners(), plan.owners()) if revision else {}
    if not revision or moves or not outline.same_structure(require(db, project, revision).outline):
        revision += 1
        db.execute(
            """INSERT INTO revisions (project, revision, revised_at, mode, outline, moves)
            VALUES (?, ?, strftime('%Y-%m-%dT%H:%M:%fZ'), ?, ?, ?)""",
            (project, revision, mode, _pack(outline), _pack(moves)),
        )
        db.execute("DELETE FROM revisions WHERE project = ? AND revision <= ?", (project, revision - KEPT_REVISIONS))
    elif plan == stored:
        return revision
    db.execute(
        "REPLACE INTO architectures (project, revision, plan) VALUES (?, ?, ?)", (project, revision, _pack(plan))
    )
    return revision


def history(db: Connection, project: str, limit: int) -> list[Revision]:
    """The newest first."""
    return [_revision(row) for row in db.execute(f"{_SELECT} ORDER BY revision DESC LIMIT ?", (project, limit))]


def require(db: Connection, project: str, revision: int) -> Revision:
    row = db.execute(f"{_SELECT} AND revision = ?", (project, revision)).fetchone()
    if row is None:
        message = f"This project has no revision {revision}. The latest {KEPT_REVISIONS} are kept."
        raise UserError("unknown_revision", message, 404)
    return _revision(row)


def changes(db: Connection, project: str, before: Revision, after: Revision) -> Changes:
    rows = db.execute(
        "SELECT moves FROM revisions WHERE project = ? AND revision > ? AND revision <= ? ORDER BY revision",
        (project, before.revision, after.revision),
    )
    return changes_between(before.outline, after.outline, (_unpack(moves) for (moves,) in rows))


def _revision(row: sqlite3.Row) -> Revision:
    stored = _unpack(row["outline"])
    outline = Outline(
        [Part(**part) for part in stored["components"]],
        [Dependency(**edge) for edge in stored["edges"]],
        _plan(stored["plan"]) if stored.get("plan") else None,
    )
    return Revision(row["revision"], row["revised_at"], row["mode"], outline)


def _plan(stored: dict[str, Any]) -> Plan:
    return Plan(
        groups=tuple(Group(**{**group, "files": tuple(group["files"])}) for group in stored["groups"]),
        drift=stored["drift"],
        inferred=tuple(map(tuple, stored.get("inferred", ()))),
        labels=tuple(Label(**label) for label in stored.get("labels", ())),
        restored=stored.get("restored", False),
    )


def _pack(value: object) -> bytes:
    def fields(item: Any) -> dict[str, object]:
        return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}

    return zlib.compress(json.dumps(value, default=fields, separators=(",", ":")).encode())


def _unpack(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))
