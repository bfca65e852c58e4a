"""The queue of turns whose review changed after they were summarised. Triggers in the schema fill it."""

from collections.abc import Iterable
from typing import NamedTuple

from knowledge.store import named_values
from knowledge.store.database import Connection

_OF_PROJECT = "FROM outdated_notes CROSS JOIN events ON id = event WHERE project = ?"


class OutdatedTurn(NamedTuple):
    event: int
    event_id: str
    changes: int


def watch_up_to(db: Connection, project: str, serial: int) -> None:
    """From now on, queue the turns up to this serial when their review changes. Call it before reading them."""
    named_values.put(db, "memory_summarised_to", serial, project)


def exist(db: Connection, project: str) -> bool:
    return db.execute(f"SELECT 1 {_OF_PROJECT} LIMIT 1", (project,)).fetchone() is not None


def of_project(db: Connection, project: str) -> list[OutdatedTurn]:
    query = f"SELECT event, event_id, changes {_OF_PROJECT}"
    return [OutdatedTurn(*row) for row in db.execute(query, (project,))]


def remove(db: Connection, turns: Iterable[OutdatedTurn]) -> None:
    """A turn that has changed again stays in the queue."""
    rows = [(turn.event, turn.changes) for turn in turns]
    db.executemany("DELETE FROM outdated_notes WHERE event = ? AND changes = ?", rows)
