"""A project's sessions: the events of one conversation, which the user may hide."""

from dataclasses import dataclass

from knowledge.store import progress
from knowledge.store.database import Connection
from knowledge.store.seen import IS_NEW
from knowledge.store.spending import Total
from platforms.turns.titles import title_among
from snapshot.errors import UserError

_PROMPTS_FOR_TITLE = 6


@dataclass(frozen=True, slots=True)
class Session:
    session_id: str
    agent_id: str
    title: str  # the agent's or the user's name for it, or else the title of its first real request
    started_at: str
    last_at: str
    turns: int
    hidden: bool
    new_turns: int
    open_findings: int
    usage: Total | None = None  # `Timeline` adds it, from today's prices


def page(db: Connection, project: str, limit: int | None, before: str = "") -> tuple[list[Session], str | None]:
    """Sessions from the most recently active, and the `before` of the following page.

    It walks back through the events and stops at the page's end, so older sessions cost nothing.
    """
    same_session = "FROM events WHERE project = :project AND session_id = last.session_id"
    rows = db.execute(
        f"""
        SELECT last.session_id, first.agent, first.occurred_at, last.occurred_at,
               (SELECT count(*) {same_session}),
               EXISTS (SELECT 1 FROM hidden_sessions WHERE project = :project AND session_id = last.session_id),
               (SELECT count(*) FROM events e
                WHERE e.project = :project AND e.session_id = last.session_id AND {IS_NEW}),
               last.sort_key
        FROM events last
        CROSS JOIN events first ON first.id = (SELECT id {same_session} ORDER BY sort_key LIMIT 1)
        WHERE last.project = :project {"AND last.sort_key < :before" if before else ""}
          AND last.sort_key = (SELECT max(sort_key) {same_session})
        ORDER BY last.sort_key DESC LIMIT :limit
        """,
        {"project": project, "before": before, "limit": limit + 1 if limit else -1},
    ).fetchall()
    counted = "SELECT session_id, count(*) FROM shown_findings WHERE project = ? AND is_open GROUP BY session_id"
    findings = dict(db.execute(counted, (project,)).fetchall())
    found = [
        Session(
            row[0],
            row[1],
            title(db, project, row[0]),
            row[2],
            row[3],
            row[4],
            bool(row[5]),
            row[6],
            findings.get(row[0], 0),
        )
        for row in rows[:limit]
    ]
    return found, rows[len(found) - 1]["sort_key"] if len(rows) > len(found) else None


def title(db: Connection, project: str, session_id: str) -> str:
    if given := progress.session_title(db, session_id):
        return given
    rows = db.execute(
        """SELECT substr(request_text, 1, 600) FROM events
           WHERE project = ? AND session_id = ? ORDER BY sort_key LIMIT ?""",
        (project, session_id, _PROMPTS_FOR_TITLE),
    )
    return title_among([row[0] for row in rows])


def agents(db: Connection, project: str) -> list[str]:
    """The project's agents, the most recently active first. It steps from one to the next in the index."""
    rows = db.execute(
        """
        WITH RECURSIVE found (name) AS (
            SELECT min(agent) FROM events WHERE project = ?1
            UNION ALL
            SELECT (SELECT min(agent) FROM events WHERE project = ?1 AND agent > name) FROM found WHERE name NOTNULL
        )
        SELECT name FROM found WHERE name NOTNULL
        ORDER BY (SELECT max(sort_key) FROM events WHERE project = ?1 AND agent = name) DESC
        """,
        (project,),
    )
    return [row[0] for row in rows]


def set_hidden(db: Connection, project: str, session_id: str, hidden: bool) -> None:
    key = (project, session_id)
    if not db.execute("SELECT 1 FROM events WHERE project = ? AND session_id = ?", key).fetchone():
        raise unknown_session(session_id)
    if hidden:
        db.execute("REPLACE INTO hidden_sessions (project, session_id) VALUES (?, ?)", key)
    else:
        db.execute("DELETE FROM hidden_sessions WHERE project = ? AND session_id = ?", key)


def unknown_session(session_id: str) -> UserError:
    return UserError("unknown_session", f"This project has no session with the id {session_id}.", 404)
