"""What a transcript needs to know beyond a turn's steps."""

from knowledge.store.database import Connection
from knowledge.store.sessions import unknown_session


def delegated_steps(db: Connection, turn: int) -> set[int]:
    """The tags of the steps that a turn's sub-agents took."""
    rows = db.execute("SELECT id FROM steps WHERE turn IN (SELECT id FROM turns WHERE owner = ?)", (turn,))
    return {row[0] for row in rows}


def session_start(db: Connection, project: str, session_id: str) -> tuple[str, str, bool]:
    """A session's agent, the folder in which it began, and whether its log is gone."""
    row = db.execute(
        """
        SELECT turns.agent, cwd, gone FROM turns JOIN logs ON logs.id = log
        WHERE session_id = ?2 AND parent_session IS NULL
            AND EXISTS (SELECT 1 FROM events WHERE project = ?1 AND session_id = ?2)
        ORDER BY sort_key LIMIT 1
        """,
        (project, session_id),
    ).fetchone()
    if row is None:
        raise unknown_session(session_id)
    return row[0], row[1], bool(row[2])
