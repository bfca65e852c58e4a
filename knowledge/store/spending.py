"""The shapes of costs and totals, and the rows that totals over many turns are made from."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from knowledge.store.database import AMONG, Connection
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


@dataclass(frozen=True, slots=True)
class Batch:
    """Turns that are alike in all that they are grouped by, and what they used between them."""

    keys: dict[str, Any]  # by grouping
    turns: int
    models: list[ModelUsage]
    users: dict[str | None, set[int]]  # the turns that used each model


# A turn's "component" is a JSON list with the component of each file that it changed. Files off the map do not count.
_KEYS = {
    "day": "date(occurred_at, 'localtime')",
    "session": "session_id",
    "branch": "branch",
    "agent": "agent",
    "component": """(SELECT json_group_array(p.component) FROM event_files f
        CROSS JOIN placements p ON p.project = e.project AND p.path = f.path
        WHERE f.event = e.id AND f.evidence != 'disk')""",
}
_USED = """
    SELECT json_group_array(j.value), model, sum(input), sum(output), sum(cache_read), sum(cache_write),
        sum(cache_write_hour), sum(cost)
    FROM json_each(?) j CROSS JOIN turns t ON t.id = j.value OR t.owner = j.value
    CROSS JOIN responses r ON r.turn = t.id
    WHERE input OR output OR cache_read OR cache_write OR cost GROUP BY model, cost IS NULL
"""


def batches(db: Connection, condition: str, values: Mapping[str, object], groupings: Sequence[str]) -> list[Batch]:
    """Of the events that meet a condition from `timeline.where`. SQLite does the adding up, so no turn gets a row."""
    columns = ", ".join(f"{_KEYS[by]} AS by_{by}" for by in groupings) or "NULL"
    alike = ", ".join(f"by_{by}" for by in groupings) or "project"
    query = f"SELECT count(*), json_group_array(turn), {columns} FROM events e WHERE {condition} GROUP BY {alike}"
    found = []
    for count, turns, *keys in db.execute(query, values).fetchall():
        batch = Batch(dict(zip(groupings, keys, strict=False)), count, [], {})
        for users, model, *counts in db.execute(_USED, (turns,)):
            batch.models.append(ModelUsage(model, *counts))
            batch.users.setdefault(model, set()).update(json.loads(users))
        found.append(batch)
    return found


def component_shares(batch: Batch) -> dict[str | None, float]:
    """The part of each turn's changed files that each component holds."""
    holders = json.loads(batch.keys["component"]) or [None]
    return {component: count / len(holders) for component, count in Counter(holders).items()}


def rows_of_events(db: Connection, project: str, event_ids: Iterable[str]) -> list[int]:
    query = f"SELECT id FROM events WHERE project = ? AND event_id {AMONG}"
    return [row[0] for row in db.execute(query, (project, json.dumps(list(event_ids))))]
