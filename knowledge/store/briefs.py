"""What a session's brief is made from: its turns, the user's choices by tag, and a model's summaries."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.store.database import AMONG, Connection
from knowledge.store.sessions import unknown_session
from snapshot.errors import UserError

CHOICES = ("keep", "drop", "auto")


@dataclass(frozen=True, slots=True)
class SessionTurn:
    turn: int
    event_id: str
    outcome: str | None
    rewound: bool
    row: int  # of its event


@dataclass(frozen=True, slots=True)
class Prompt:
    tag: int
    text: str
    event_id: str
    rewound: bool


def latest_session(db: Connection, project: str) -> str:
    row = db.execute("SELECT session_id FROM events WHERE project = ? ORDER BY sort_key DESC", (project,)).fetchone()
    if row is None:
        raise UserError("no_session", f"No agent session has been observed in {project}. Try `doctor`.", 404)
    return str(row[0])


def turns_of(db: Connection, project: str, session_id: str, before: str | None) -> list[SessionTurn]:
    """Oldest first, up to but not including the event `before`."""
    rows = db.execute(
        """SELECT turn, event_id, outcome, rewound, id FROM events
           WHERE project = ? AND session_id = ? ORDER BY sort_key""",
        (project, session_id),
    )
    turns = [SessionTurn(*row) for row in rows]
    if not turns:
        raise unknown_session(session_id)
    return turns[: next((at for at, turn in enumerate(turns) if turn.event_id == before), None)]


def prompts_of(db: Connection, turns: Sequence[SessionTurn]) -> list[Prompt]:
    """All that the user said in these turns, the oldest first."""
    rows = db.execute(
        f"""SELECT steps.id, steps.text, event_id, rewound FROM events CROSS JOIN steps ON steps.turn = events.turn
           WHERE events.id {AMONG} AND kind = 'prompt' ORDER BY sort_key, steps.id""",
        (json.dumps([turn.row for turn in turns]),),
    )
    return [Prompt(*row) for row in rows]


def last_pull_request(db: Connection, turns: Sequence[SessionTurn]) -> str | None:
    row = db.execute(
        f"""SELECT pull_request FROM events WHERE id {AMONG} AND pull_request NOT NULL
           ORDER BY sort_key DESC""",
        (json.dumps([turn.row for turn in turns]),),
    ).fetchone()
    return row[0] if row else None


def event_of_tag(db: Connection, project: str, tag: int) -> str:
    row = db.execute(
        """SELECT events.event_id FROM steps JOIN turns ON turns.id = steps.turn
           JOIN events ON events.turn = coalesce(turns.owner, turns.id) WHERE steps.id = ? AND project = ?""",
        (tag, project),
    ).fetchone()
    if row is None:
        raise UserError("unknown_tag", f"Nothing in this project has the tag §{tag}§.", 404)
    return str(row[0])


def choose(db: Connection, project: str, tag: int, choice: str) -> None:
    event_of_tag(db, project, tag)
    if choice == "auto":
        db.execute("DELETE FROM tag_choices WHERE project = ? AND tag = ?", (project, tag))
    else:
        db.execute("REPLACE INTO tag_choices (project, tag, choice) VALUES (?, ?, ?)", (project, tag, choice))


def choices(db: Connection, project: str) -> dict[int, str]:
    return dict(db.execute("SELECT tag, choice FROM tag_choices WHERE project = ?", (project,)).fetchall())


def turns_with_choices(db: Connection, project: str) -> set[int]:
    rows = db.execute(
        """SELECT coalesce(owner, turns.id) FROM tag_choices JOIN steps ON steps.id = tag
           JOIN turns ON turns.id = steps.turn WHERE project = ?""",
        (project,),
    )
    return {row[0] for row in rows}


def summary(db: Connection, project: str, fingerprint: str) -> str | None:
    query = "SELECT summary FROM history_summaries WHERE project = ? AND fingerprint = ?"
    row = db.execute(query, (project, fingerprint)).fetchone()
    return row[0] if row else None


def save_summary(db: Connection, project: str, fingerprint: str, text: str) -> None:
    db.execute(
        "REPLACE INTO history_summaries (project, fingerprint, summary) VALUES (?, ?, ?)", (project, fingerprint, text)
    )
