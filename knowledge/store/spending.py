"""The shapes of costs and totals, and the rows that totals over many turns are made from."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from knowledge.store.database import Connection
from knowledge.store.responses import ModelUsage


@dataclass(slots=True)
class Cost:
    usd: float | None = None  # None when nothing has a price
    estimated: bool = False  # some of it comes from list prices, not from the log
    unpriced_tokens: float = 0  # those that `usd` leaves out


@dataclass(slots=True)
class Total:
    turns: int = 0
    turns_without_usage: int = 0
    input: float = 0  # counts are whole, except while they are being shared out
    output: float = 0
    cache_read: float = 0
    cache_write: float = 0
    cost: Cost = field(default_factory=Cost)
    duration_seconds: float | None = None  # only for a session or a branch's card


class Place(NamedTuple):
    day: str  # on which it began, in this machine's time zone
    session: str
    branch: str | None
    agent: str


class CountedTurn(NamedTuple):
    row: int
    place: Place
    models: list[ModelUsage]


def turns(db: Connection, condition: str, values: Mapping[str, object]) -> list[CountedTurn]:
    """The events that meet a condition from `timeline.where`."""
    listed = f"SELECT id, date(occurred_at, 'localtime'), session_id, branch, agent FROM events e WHERE {condition}"
    found = {row[0]: CountedTurn(row[0], Place(*row[1:]), []) for row in db.execute(listed, values)}
    counted = """
        SELECT event, model, sum(input), sum(output), sum(cache_read), sum(cache_write),
            sum(cache_write_hour), sum(cost)
        FROM event_responses
        WHERE event IN (SELECT value FROM json_each(?)) AND (input OR output OR cache_read OR cache_write OR cost)
        GROUP BY event, model, cost IS NULL
    """
    for event, *counts in db.execute(counted, (json.dumps(list(found)),)):
        found[event].models.append(ModelUsage(*counts))
    return list(found.values())


def component_shares(
    db: Connection, condition: str, values: Mapping[str, object]
) -> dict[int, dict[str | None, float]]:
    """For each event, the part of its changed files that each component holds. Files off the map do not count."""
    query = f"""
        SELECT e.id, p.component, count(*) FROM events e
        CROSS JOIN event_files f ON f.event = e.id
        CROSS JOIN placements p ON p.project = e.project AND p.path = f.path
        WHERE {condition} AND f.evidence != 'disk' GROUP BY e.id, p.component
    """
    files: dict[int, dict[str, int]] = defaultdict(dict)
    for event, component, count in db.execute(query, values):
        files[event][component] = count
    return {event: {name: count / sum(of.values()) for name, count in of.items()} for event, of in files.items()}


def rows_of_session(db: Connection, project: str, session_id: str) -> list[int]:
    query = "SELECT id FROM events WHERE project = ? AND session_id = ?"
    return [row[0] for row in db.execute(query, (project, session_id))]


def rows_of_events(db: Connection, project: str, event_ids: Iterable[str]) -> list[int]:
    query = "SELECT id FROM events WHERE project = ? AND event_id IN (SELECT value FROM json_each(?))"
    return [row[0] for row in db.execute(query, (project, json.dumps(list(event_ids))))]
