"""Findings and impact as readers see them, and what the user does with a finding."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, NotRequired, TypedDict

from graph.system.changes import SystemChange
from knowledge.store.database import AMONG, Connection
from knowledge.store.review_marks import MARK
from snapshot.errors import UserError


@dataclass(frozen=True, slots=True)
class Finding:
    id: str
    event_id: str
    kind: str
    severity: str  # "high" or "medium"
    evidence: Mapping[str, object]  # as stored; its rule's `read_evidence` gives the dataclass
    path: str | None  # the file whose diff shows it
    dismissed: bool
    seen: bool
    resolved_by: str | None  # the event_id of a later turn
    follow_up: str = ""  # a prompt for the agent, in English
    raised: bool = False  # it is a mark, whose kind the user raised

    @property
    def is_open(self) -> bool:
        return not self.dismissed and self.resolved_by is None


# These two are dictionaries because the routes name a field "from", which no class can have.
FileImport = TypedDict(
    "FileImport", {"from": str, "to": str, "line": NotRequired[int | None], "unsure": NotRequired[bool]}
)
Dependency = TypedDict("Dependency", {"from": str, "to": str, "from_name": str, "to_name": str})


@dataclass
class Impact:
    """What a turn did to the architecture. docs/http.md lists the fields."""

    components: list[str] = field(default_factory=list)
    symbols: dict[str, list[str]] = field(default_factory=dict)
    imports_added: list[FileImport] = field(default_factory=list)
    imports_removed: list[FileImport] = field(default_factory=list)
    dependencies_added: list[Dependency] = field(default_factory=list)
    packages_added: list[str] = field(default_factory=list)
    system: list[SystemChange] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Reach:
    files: list[str]  # the first of those that import a changed file
    total: int
    tests: int


@dataclass(kw_only=True)
class ImpactWithReach(Impact):
    reach: Reach


class StructuralChanges(NamedTuple):
    reshaped: set[str]  # files that a turn added, overwrote or deleted
    without_patch: set[str]  # files that it changed with no patch in the log
    imports: list[tuple[str, tuple[str | None, str | None]]]  # each changed one: its file, and both components


def impacts_of(db: Connection, events: Collection[int]) -> dict[int, Impact]:
    """By row id. Components are those of today's map."""
    ids = (json.dumps(list(events)),)
    impacts: dict[int, Impact] = defaultdict(Impact)
    for row in db.execute(f"SELECT event, trace, structure FROM reviews WHERE event {AMONG}", ids):
        trace, structure = json.loads(row["trace"]), json.loads(row["structure"])
        impacts[row["event"]] = Impact(
            symbols=trace.get("symbols", {}),
            imports_added=structure.get("imports_added", []),
            imports_removed=structure.get("imports_removed", []),
            dependencies_added=structure.get("dependencies_added", []),
            packages_added=trace.get("packages", []),
            system=[SystemChange(**each) for each in structure.get("system", ())],
        )
    for event, component in db.execute(
        f"""SELECT DISTINCT e.id, component FROM events e CROSS JOIN event_files f ON f.event = e.id
            CROSS JOIN placements p ON p.project = e.project AND p.path = f.path WHERE e.id {AMONG} ORDER BY 2""",
        ids,
    ):
        impacts[event].components.append(component)
    return dict(impacts)


def system_changes(db: Connection, events: Collection[int]) -> list[SystemChange]:
    """What these turns did to the application, the oldest first."""
    rows = db.execute(
        f"""SELECT item.value FROM reviews CROSS JOIN events e ON e.id = event, json_each(structure, '$.system') item
            WHERE event {AMONG} ORDER BY sort_key, item.key""",
        (json.dumps(list(events)),),
    )
    return [SystemChange(**json.loads(row[0])) for row in rows]


def structural_changes(db: Connection, project: str, event_id: str) -> StructuralChanges:
    [event] = db.execute("SELECT id FROM events WHERE project = ? AND event_id = ?", (project, event_id)).fetchone()
    files = db.execute("SELECT path, status, additions FROM event_files WHERE event = ?", (event,)).fetchall()
    component = "(SELECT component FROM placements WHERE project = ?1 AND path = {})"
    ends = ", ".join(map(component.format, ("source", "target")))
    imports = db.execute(f"SELECT source, {ends} FROM import_changes WHERE event = ?2", (project, event))
    return StructuralChanges(
        {path for path, status, _ in files if status != "modified"},
        {path for path, _, additions in files if additions is None},
        [(path, (source, target)) for path, source, target in imports],
    )


def findings_of(db: Connection, events: Collection[int]) -> dict[int, list[Finding]]:
    """By row id, those of high severity first."""
    found: dict[int, list[Finding]] = {}
    query = f"SELECT * FROM shown_findings WHERE event {AMONG} ORDER BY severity != 'high', kind, path, number"
    for row in db.execute(query, (json.dumps(list(events)),)):
        found.setdefault(row["event"], []).append(_finding(row))
    return found


def open_findings(db: Connection, project: str, session_id: str | None = None) -> list[Finding]:
    """Those neither dismissed nor resolved, from the newest turn."""
    rows = db.execute(
        """SELECT * FROM shown_findings WHERE project = ?1 AND is_open AND (?2 IS NULL OR session_id = ?2)
           ORDER BY sort_key DESC, severity != 'high', kind, path, number""",
        (project, session_id),
    )
    return [_finding(row) for row in rows]


def unseen_counts(db: Connection) -> dict[str, int]:
    """For each tracked project, its open findings that the user has not seen. Hidden sessions have none."""
    counts = dict.fromkeys((row[0] for row in db.execute("SELECT path FROM projects WHERE tracked")), 0)
    rows = db.execute(
        """SELECT project, count(*) FROM shown_findings WHERE is_open AND NOT seen
           AND (project, session_id) NOT IN (SELECT project, session_id FROM hidden_sessions) GROUP BY project"""
    )
    return counts | {project: count for project, count in rows if project in counts}


def dismiss(db: Connection, project: str, finding_id: str, dismissed: bool) -> str:
    """Returns the event_id of its turn."""
    key = (project, finding_id)
    row = db.execute("SELECT event_id FROM shown_findings WHERE project = ? AND id = ?", key).fetchone()
    if row is None:
        raise UserError("unknown_finding", f"This project has no finding with the id {finding_id}.", 404)
    db.execute("REPLACE INTO finding_states (project, id, dismissed, seen) VALUES (?, ?, ?, 1)", (*key, dismissed))
    return str(row[0])


def mark_seen(db: Connection, project: str, ids: Collection[str] | None = None) -> list[str]:
    """These findings, or all. Returns the event_id of each turn that had one unseen."""
    rows = db.execute("SELECT id, event_id FROM shown_findings WHERE project = ? AND NOT seen", (project,))
    unseen = {finding: event_id for finding, event_id in rows if ids is None or finding in ids}
    db.executemany(
        """INSERT INTO finding_states (project, id, dismissed, seen)
        VALUES (?, ?, 0, 1) ON CONFLICT DO UPDATE SET seen = 1""",
        [(project, finding) for finding in unseen],
    )
    return list(dict.fromkeys(unseen.values()))


def _finding(row: sqlite3.Row) -> Finding:
    return Finding(
        id=row["id"],
        event_id=row["event_id"],
        kind=row["kind"],
        severity="medium" if row["severity"] == MARK else row["severity"],
        evidence=json.loads(row["evidence"]),
        path=row["path"],
        dismissed=bool(row["dismissed"]),
        seen=bool(row["seen"]),
        resolved_by=row["resolved_by"],
        follow_up=row["follow_up"],
        raised=row["severity"] == MARK,
    )
