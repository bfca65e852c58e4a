"""Where a turn stands: what it waits for, its to-do list, and what it is doing now."""

import json
import sqlite3
from dataclasses import dataclass

from knowledge.store.database import Connection
from platforms.turns.assembler import utc
from platforms.turns.progress import Progress

# For a query that joins `turns`. A wait outlasts the presumed end of its turn, since an answer may take hours.
COLUMNS = """todos, iif(turns.outcome IS NULL AND NOT turns.rewound,
                        iif(waiting != '', waiting, reported_waiting), '') AS waiting"""
_WITH_SUB_AGENTS = "(SELECT ?1 UNION ALL SELECT id FROM turns WHERE owner = ?1)"


@dataclass(frozen=True, slots=True)
class Waiting:
    kind: str  # "question" or "approval"
    text: str


@dataclass(frozen=True, slots=True)
class Todo:
    text: str
    done: bool
    active: bool  # the agent is working on it


@dataclass(frozen=True, slots=True)
class Activity:
    kind: str  # that of the call which has no result yet, or "thinking"
    text: str  # a command, or a tool's name
    at: str | None  # when the turn or a sub-agent of it last wrote to a log


def save(db: Connection, turn: int, progress: Progress) -> None:
    todos = json.dumps(progress.todos) if progress.todos else ""
    waiting = json.dumps(progress.waits[0][1:]) if progress.waits else ""
    query = "UPDATE turns SET todos = ?, waiting = ?, session_title = ? WHERE id = ?"
    db.execute(query, (todos, waiting, progress.title, turn))


def waiting_in(row: sqlite3.Row) -> Waiting | None:
    """For a row with `COLUMNS` and its log's `gone`."""
    return Waiting(*json.loads(row["waiting"])) if row["waiting"] and not row["gone"] else None


def todos_in(row: sqlite3.Row) -> list[Todo]:
    listed = json.loads(row["todos"]) if row["todos"] else ()
    return [Todo(text, status in ("completed", "done"), status == "in_progress") for _, text, status in listed]


def waiting_events(db: Connection, project: str) -> list[tuple[str, Waiting, float]]:
    """Each waiting event's id, what it waits for and since when, the newest first."""
    rows = db.execute(
        f"""SELECT turns.event_id, active_at, gone, {COLUMNS}
        FROM turns CROSS JOIN events e ON e.turn = turns.id JOIN logs ON logs.id = log
        WHERE turns.outcome IS NULL AND (turns.waiting != '' OR reported_waiting != '') AND project = ?
        ORDER BY active_at DESC""",
        (project,),
    )
    return [(row["event_id"], waiting, row["active_at"]) for row in rows if (waiting := waiting_in(row))]


def session_todos(db: Connection, session_id: str) -> list[Todo]:
    """The list as the session's last turn left it."""
    query = "SELECT todos FROM turns WHERE session_id = ? AND parent_session IS NULL ORDER BY sort_key DESC LIMIT 1"
    row = db.execute(query, (session_id,)).fetchone()
    return todos_in(row) if row else []


def session_title(db: Connection, session_id: str) -> str:
    """The name that the agent or the user last gave the session. Empty if it has none."""
    query = "SELECT session_title FROM turns WHERE session_id = ? AND session_title != '' ORDER BY sort_key DESC"
    row = db.execute(f"{query} LIMIT 1", (session_id,)).fetchone()
    return row[0] if row else ""


def activity(db: Connection, turn: int) -> Activity:
    """Of a running turn."""
    active_at = db.execute(f"SELECT max(active_at) FROM turns WHERE id IN {_WITH_SUB_AGENTS}", (turn,)).fetchone()[0]
    return Activity(*(pending_call(db, turn) or ("thinking", "")), utc(active_at))


def pending_call(db: Connection, turn: int) -> tuple[str, str] | None:
    """The kind and text of the latest call without a result. One that the model has spoken after is passed over."""
    row = db.execute(
        f"""SELECT kind, text FROM steps WHERE turn IN {_WITH_SUB_AGENTS} AND (status = 'pending' OR kind = 'reply')
        ORDER BY at DESC, number DESC LIMIT 1""",
        (turn,),
    ).fetchone()
    return (row[0], row[1]) if row and row[0] != "reply" else None
