"""A project's sessions: the events of one conversation, which the user may hide."""

from dataclasses import dataclass

from knowledge.store.database import Connection
from snapshot.errors import UserError


@dataclass(frozen=True, slots=True)
class Session:
    session_id: str
    agent_id: str
    title: str  # the start of its first prompt
    started_at: str
    last_at: str
    turns: int
    hidden: bool


def of_project(db: Connection, project: str) -> list[Session]:
    """The most recently active comes first."""
    rows = db.execute(
        """
        WITH spans AS (
            SELECT session_id, min(sort_key) AS first, max(sort_key) AS last, count(*) AS turns
            FROM events WHERE project = :project GROUP BY session_id
        )
        SELECT spans.session_id, a.agent, substr(a.request_text, 1, 200), a.occurred_at, z.occurred_at, turns,
               spans.session_id IN (SELECT session_id FROM hidden_sessions WHERE project = :project)
        FROM spans
        JOIN events a ON a.project = :project AND a.sort_key = first
        JOIN events z ON z.project = :project AND z.sort_key = last
        ORDER BY last DESC
        """,
        {"project": project},
    )
    return [Session(row[0], row[1], row[2], row[3], row[4], row[5], bool(row[6])) for row in rows]


def set_hidden(db: Connection, project: str, session_id: str, hidden: bool) -> None:
    key = (project, session_id)
    if not db.execute("SELECT 1 FROM events WHERE project = ? AND session_id = ?", key).fetchone():
        raise UserError("unknown_session", f"This project has no session with the id {session_id}.", 404)
    if hidden:
        db.execute("REPLACE INTO hidden_sessions (project, session_id) VALUES (?, ?)", key)
    else:
        db.execute("DELETE FROM hidden_sessions WHERE project = ? AND session_id = ?", key)
