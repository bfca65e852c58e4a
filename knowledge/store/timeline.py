"""Read events in the shape that the routes give them."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field

from knowledge.store import analyses, checks, commits, progress, responses, review_marks, reviews
from knowledge.store.checks import ShownCheck
from knowledge.store.commits import TurnCommit
from knowledge.store.database import AMONG, Connection
from knowledge.store.event_content import ShownCommand
from knowledge.store.seen import IS_NEW, LAST_ACTIVE, NOT_HIDDEN
from knowledge.store.spending import Cost
from platforms.turns.loose_ends import LooseEnd, loose_ends
from platforms.turns.titles import title_of
from snapshot.errors import UserError


@dataclass(frozen=True, slots=True)
class EventFile:
    path: str
    status: str
    evidence: str
    additions: int | None
    deletions: int | None


@dataclass(slots=True)
class Event:
    event_id: str
    agent_id: str
    session_id: str
    turn_id: str
    occurred_at: str
    sort_key: str  # events are in the order of this text; it also serves as `before`
    is_completed: bool
    outcome: str | None
    rewound: bool
    request_text: str
    result_text: str
    tests: str
    commands: list[ShownCommand]
    log_gone: bool
    analysis_status: str
    title: str = ""
    continued: bool = False  # its work went on in the next turn, so it has no result of its own
    loose_ends: list[LooseEnd] = field(default_factory=list)  # of its last reply, once it has ended
    waiting: progress.Waiting | None = None
    todos: list[progress.Todo] = field(default_factory=list)
    activity: progress.Activity | None = None  # while it runs
    is_new: bool = False  # it began, went on or was first read since the user last looked
    branch: str | None = None
    worktree: str | None = None
    model: str | None = None
    usage: responses.TurnUsage | None = None
    cost: Cost | None = None  # `Timeline` adds it, from today's prices
    duration_seconds: float | None = None
    commits: list[TurnCommit] = field(default_factory=list)
    pull_request: str | None = None  # its http or https address
    checks: list[ShownCheck] = field(default_factory=list)
    failing_earlier: list[ShownCheck] = field(default_factory=list)  # in its session, and not covered by its passes
    files: list[EventFile] = field(default_factory=list)
    impact: reviews.Impact = field(default_factory=reviews.Impact)
    findings: list[reviews.Finding] = field(default_factory=list)
    marks: list[review_marks.TurnMark] = field(default_factory=list)
    analysis_queued: bool = False  # within the scope of analysis, and not tried yet
    analysis_error: str | None = None
    dialogue: dict[str, str] | None = None


@dataclass(frozen=True)
class Filter:
    """Empty and false fields let everything through."""

    agent: str = ""
    session: str = ""
    file: str = ""  # a path, or a folder that holds one
    path_part: str = ""  # any part of a changed path
    component: str = ""
    since: str = ""  # times as the store writes them; both ends count
    until: str = ""
    active_since: str = ""  # as `since`, but a turn that began earlier and went on counts too
    among: str = ""  # event ids, as a JSON list
    mark: str = ""  # a kind
    only_new: bool = False
    with_dismissed: bool = False
    with_findings: bool = False  # open ones
    with_changes: bool = False
    visible_only: bool = False


_CONDITIONS = {
    "agent": "e.agent = :agent",
    "session": "e.session_id = :session",
    "file": """e.id IN (SELECT event FROM event_files
                        WHERE path = :file OR (path > :file || '/' AND path < :file || '0'))""",  # "0" follows "/"
    "path_part": "EXISTS (SELECT 1 FROM event_files WHERE event = e.id AND instr(lower(path), lower(:path_part)))",
    "component": """EXISTS (SELECT 1 FROM event_files f CROSS JOIN placements p ON p.path = f.path
                            WHERE f.event = e.id AND p.project = :project AND p.component = :component)""",
    "since": "e.occurred_at >= :since",
    "until": "e.occurred_at <= :until",
    "active_since": f"(e.occurred_at >= :active_since OR {LAST_ACTIVE} >= :active_since)",
    "among": "e.event_id IN (SELECT value FROM json_each(:among))",
    "only_new": IS_NEW,
    "with_findings": "e.id IN (SELECT event FROM shown_findings WHERE is_open)",
    "with_dismissed": "e.id IN (SELECT event FROM shown_findings WHERE dismissed)",
    "mark": "e.id IN (SELECT event FROM findings WHERE severity = 'mark' AND kind = :mark)",
    "with_changes": """(EXISTS (SELECT 1 FROM event_files WHERE event = e.id)
        OR EXISTS (SELECT 1 FROM event_commits WHERE event = e.id))""",
    "visible_only": f"e.{NOT_HIDDEN}",
    "before": "e.sort_key < :before",
}
_SELECT = f"""SELECT e.*, turn_id, continued, gone, {progress.COLUMNS}, {IS_NEW} AS is_new
              FROM events e JOIN turns ON turns.id = e.turn JOIN logs ON logs.id = turns.log"""


def where(project: str, wanted: Filter, before: str = "") -> tuple[str, dict[str, object]]:
    """The condition on `events e`, and its values. The list, its totals, the walk and the report all use it."""
    values = {**vars(wanted), "project": project, "before": before}
    return " AND ".join(["e.project = :project", *(sql for name, sql in _CONDITIONS.items() if values[name])]), values


def page(db: Connection, project: str, wanted: Filter, limit: int, before: str = "") -> tuple[list[Event], str | None]:
    """Events from the newest, and the `before` of the following page."""
    condition, values = where(project, wanted, before)
    query = f"{_SELECT} WHERE {condition} ORDER BY e.sort_key DESC LIMIT :limit"
    rows = db.execute(query, {**values, "limit": limit + 1}).fetchall()
    return _events(db, rows[:limit]), rows[limit - 1]["sort_key"] if len(rows) > limit else None


def get(db: Connection, project: str, event_id: str) -> Event | None:
    query = f"{_SELECT} WHERE e.project = :project AND e.event_id = :id"
    rows = db.execute(query, {"project": project, "id": event_id}).fetchall()
    return _events(db, rows)[0] if rows else None


def by_rows(db: Connection, project: str, rows: Sequence[int]) -> list[Event]:
    """The events with these row ids, the oldest first."""
    query = f"{_SELECT} WHERE e.id IN (SELECT value FROM json_each(:rows)) ORDER BY e.sort_key"
    return _events(db, db.execute(query, {"project": project, "rows": json.dumps(rows)}).fetchall())


def require(db: Connection, project: str, event_id: str) -> Event:
    event = get(db, project, event_id)
    if event is None:
        raise UserError("unknown_event", f"This project has no turn with the id {event_id}.", 404)
    return event


def _events(db: Connection, rows: Sequence[sqlite3.Row]) -> list[Event]:
    if not rows:
        return []
    project, events = rows[0]["project"], {row["id"]: _event(row) for row in rows}
    files = db.execute(
        f"""SELECT event, path, status, evidence, additions, deletions FROM event_files
        WHERE event {AMONG}""",
        (json.dumps(list(events)),),
    )
    for event, *file in files:
        events[event].files.append(EventFile(*file))
    for row in rows:
        if row["outcome"] is None:
            events[row["id"]].activity = progress.activity(db, row["turn"])
    for event, impact in reviews.impacts_of(db, events).items():
        events[event].impact = impact
    for event, findings in reviews.findings_of(db, events).items():
        events[event].findings = findings
    for event, marks in review_marks.marks_of(db, events).items():
        events[event].marks = marks
    for event, shown in checks.shown_for(db, project, events).items():
        events[event].checks = shown
    for event, shown in checks.failing_earlier(db, project, events).items():
        events[event].failing_earlier = shown
    for event, made in commits.commits_of(db, events).items():
        events[event].commits = made
    for event, used in responses.used_by(db, events).items():
        events[event].model, events[event].usage, events[event].duration_seconds = used.model, used.usage, used.seconds
    for event, state in analyses.states_of(db, events).items():
        _add_analysis(events[event], state)
    return list(events.values())


def _add_analysis(event: Event, state: analyses.State) -> None:
    event.dialogue, event.analysis_error = state.dialogue, state.error
    event.analysis_queued = state.dialogue is None and state.error is None
    if state.dialogue:
        event.analysis_status = "analysis_done"


def _event(row: sqlite3.Row) -> Event:
    return Event(
        event_id=row["event_id"],
        agent_id=row["agent"],
        session_id=row["session_id"],
        turn_id=row["turn_id"],
        occurred_at=row["occurred_at"],
        sort_key=row["sort_key"],
        is_completed=row["outcome"] is not None,
        outcome=row["outcome"],
        rewound=bool(row["rewound"]),
        continued=bool(row["continued"]),
        request_text=row["request_text"],
        result_text=row["result_text"],
        title=title_of(row["request_text"]),
        loose_ends=list(loose_ends(row["result_text"])) if row["outcome"] == "finished" else [],
        waiting=progress.waiting_in(row),
        todos=progress.todos_in(row),
        tests=row["tests"],
        commands=json.loads(row["commands"]),
        is_new=bool(row["is_new"]),
        branch=row["branch"],
        worktree=row["checkout"] or None,
        pull_request=row["pull_request"],
        log_gone=bool(row["gone"]),
        analysis_status="collecting" if row["outcome"] is None else "evidence_only",
    )
