"""Which turns a model analyses, and what it said of them. An analysis holds until its turn goes on."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from knowledge.store import seen
from knowledge.store.database import AMONG, Connection

FIRST_TURNS = 5
STILL_SECONDS = 60  # before a turn that only stillness ended is believed to be over

_IN_SCOPE = """
    FROM events e JOIN analysis_scopes s ON s.project = e.project JOIN turns t ON t.id = e.turn
    WHERE e.outcome IS NOT NULL
      AND (e.sort_key >= s.from_key OR (e.news_serial > s.began_serial AND t.active_at > s.began_at))
"""
_CURRENT = "a.project = e.project AND a.event_id = e.event_id AND a.fingerprint = e.analysis_key"


@dataclass(frozen=True)
class State:
    dialogue: dict[str, str] | None
    error: str | None


@dataclass(frozen=True)
class Pending:
    project: str
    event_id: str
    analysis_key: str
    failures: int
    due_at: float


def scope_model(db: Connection, project: str) -> str | None:
    """The model that the scope was last opened for; None while the project has no scope."""
    row = db.execute("SELECT model FROM analysis_scopes WHERE project = ?", (project,)).fetchone()
    return row[0] if row else None


def widen_scope(db: Connection, project: str, model: str, latest: int, now: float) -> None:
    """Have `model` analyse the latest completed turns and all that follow. A project with none gets no scope yet."""
    keys = "SELECT sort_key FROM events WHERE project = ? AND outcome IS NOT NULL ORDER BY sort_key DESC LIMIT ?"
    from_key = db.execute(f"SELECT min(sort_key) FROM ({keys})", (project, latest)).fetchone()[0]
    if from_key is not None:
        db.execute(
            """
            INSERT INTO analysis_scopes (project, from_key, began_serial, began_at, model, redo_from_key)
            VALUES (?1, ?2, ?3, ?4, ?5, ?2)
            ON CONFLICT DO UPDATE SET from_key = min(from_key, ?2), model = ?5,
                redo_from_key = iif(model = ?5, min(redo_from_key, ?2), ?2)
            """,
            (project, from_key, seen.latest_serial(db), now, model),
        )


def in_scope(db: Connection, project: str, event_ids: Iterable[str]) -> set[str]:
    """Those of these turns that the user has let a model see."""
    rows = db.execute(
        f"SELECT e.event_id {_IN_SCOPE} AND e.project = ? AND e.event_id {AMONG}",
        (project, json.dumps(list(event_ids))),
    )
    return {row[0] for row in rows}


def pending(db: Connection, project: str) -> list[Pending]:
    """What the scope's model has still to analyse, now or later: first what failed least, and of that the newest."""
    own = f"FROM analyses a WHERE {_CURRENT} AND a.model = s.model"
    rows = db.execute(
        f"""
        SELECT e.project, e.event_id, e.analysis_key, coalesce((SELECT failures {own}), 0) AS failures,
               max(coalesce((SELECT retry_at {own}), 0), iif(t.presumed_outcome IS NULL, 0, t.active_at + ?2))
        {_IN_SCOPE} AND e.project = ?1 AND NOT EXISTS (SELECT 1 {own} AND retry_at IS NULL)
          AND (e.sort_key >= s.redo_from_key
               OR NOT EXISTS (SELECT 1 FROM analyses a WHERE {_CURRENT} AND dialogue IS NOT NULL))
        ORDER BY failures, e.sort_key DESC
        """,
        (project, STILL_SECONDS),
    )
    return [Pending(*row) for row in rows]


def keep(
    db: Connection, turn: Pending, model: str, now: float, dialogue: dict[str, str], messages: Sequence[tuple[str, str]]
) -> None:
    _put(db, turn, model, now, (json.dumps(dialogue), json.dumps(messages), None, 0, None))


def keep_failure(db: Connection, turn: Pending, model: str, now: float, error: str, retry_at: float | None) -> None:
    """With no `retry_at`, the turn is not tried again until `retry_failed`."""
    _put(db, turn, model, now, (None, None, error, turn.failures, retry_at))


def retry_failed(db: Connection, project: str | None = None) -> list[tuple[str, str]]:
    """Forget the failures of one project or all, so that their turns are due. Returns each project and event id."""
    failed = "dialogue IS NULL AND project = coalesce(?, project)"
    rows = db.execute(f"DELETE FROM analyses WHERE {failed} RETURNING project, event_id", (project,))
    return [(row[0], row[1]) for row in rows]


def forget(db: Connection, project: str, event_id: str) -> None:
    """Drop what any model said of a turn, so that it is due again."""
    db.execute("DELETE FROM analyses WHERE project = ? AND event_id = ?", (project, event_id))


def messages_of(db: Connection, project: str, event_id: str) -> list[tuple[str, str]]:
    """The role and content of each message of the analysis on show, its answer included. Empty if there is none."""
    row = db.execute(
        f"""
        SELECT messages FROM events e JOIN analyses a ON {_CURRENT}
        WHERE e.project = ? AND e.event_id = ? AND dialogue IS NOT NULL ORDER BY attempted_at DESC
        """,
        (project, event_id),
    ).fetchone()
    return [(role, content) for role, content in json.loads(row[0])] if row else []


def states_of(db: Connection, events: Iterable[int]) -> dict[int, State]:
    """By row id, for the turns within the scope. The latest analysis shows, whichever model wrote it."""
    rows = db.execute(
        f"""
        SELECT e.id,
               (SELECT dialogue FROM analyses a WHERE {_CURRENT} AND dialogue IS NOT NULL ORDER BY attempted_at DESC),
               (SELECT error FROM analyses a WHERE {_CURRENT} AND a.model = s.model)
        {_IN_SCOPE} AND e.id {AMONG}
        """,
        (json.dumps(list(events)),),
    )
    return {event: State(dialogue and json.loads(dialogue), error) for event, dialogue, error in rows}


def _put(db: Connection, turn: Pending, model: str, now: float, outcome: tuple[object, ...]) -> None:
    # The project may have been forgotten while the model was answering.
    db.execute(
        """REPLACE INTO analyses (project, event_id, model, fingerprint, attempted_at,
                                 dialogue, messages, error, failures, retry_at)
        SELECT path, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM projects WHERE path = ?""",
        (turn.event_id, model, turn.analysis_key, now, *outcome, turn.project),
    )
