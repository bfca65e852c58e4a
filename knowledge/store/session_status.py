"""Notes on turns what an agent's status files say. Nothing is kept of sessions that have no stored turn."""

import json
from collections.abc import Mapping

from knowledge.store.database import AMONG, Connection
from platforms.base import SessionStatus
from platforms.turns.assembler import utc
from platforms.turns.titles import MAX_TITLE_CHARS
from snapshot.redact.prose import clean_prose

_UNKNOWN = SessionStatus()


def note_approvals(db: Connection, agent: str, statuses: Mapping[str, SessionStatus]) -> list[int]:
    """Returns the turns that began or ceased to wait. One waits only while a call made before the status is open."""
    noted = "SELECT id, reported_waiting FROM turns WHERE outcome IS NULL AND reported_waiting != '' AND agent = ?"
    before, now = dict(db.execute(noted, (agent,)).fetchall()), {}
    for session, status in statuses.items():
        if status.awaits_approval_since and (call := _asked_about(db, session, status.awaits_approval_since)):
            now[call[0]] = json.dumps(["approval", call[1]])
    changed = [turn for turn in before | now if before.get(turn) != now.get(turn)]
    db.executemany("UPDATE turns SET reported_waiting = ? WHERE id = ?", [(now.get(t, ""), t) for t in changed])
    return changed


def _asked_about(db: Connection, session: str, since: float) -> tuple[int, str] | None:
    """The turn and the text of the call. Calls are asked about in order, and a sub-agent's within its parent's."""
    row = db.execute(
        """
        SELECT turns.id, text FROM turns CROSS JOIN steps
            ON steps.turn IN (SELECT turns.id UNION ALL SELECT id FROM turns task WHERE task.owner = turns.id)
        WHERE session_id = ? AND outcome IS NULL AND status = 'pending' AND at <= ?
        ORDER BY steps.turn DESC, number LIMIT 1
        """,
        (session, utc(since)),
    ).fetchone()
    return (row[0], row[1]) if row else None


def note_titles(db: Connection, agent: str, statuses: Mapping[str, SessionStatus], after: int) -> tuple[list[int], int]:
    """Names the turns stored after this one. Returns a turn of each session that it renamed, and the last one seen."""
    if not any(status.title for status in statuses.values()):
        return [], after
    rows = db.execute("SELECT id, session_id, session_title FROM turns WHERE id > ? AND +agent = ?", (after, agent))
    renamed = {}
    for turn, session, stored in rows.fetchall():
        after, title = max(after, turn), statuses.get(session, _UNKNOWN).title
        if title not in ("", stored) and (title := clean_prose(title, MAX_TITLE_CHARS)) != stored:
            db.execute("UPDATE turns SET session_title = ? WHERE id = ?", (title, turn))
            renamed[session] = turn
    return list(renamed.values()), after


def events_of(db: Connection, turns: list[int]) -> list[tuple[str, str]]:
    query = f"SELECT project, event_id FROM events WHERE turn {AMONG}"
    return [(row[0], row[1]) for row in db.execute(query, (json.dumps(turns),))]
