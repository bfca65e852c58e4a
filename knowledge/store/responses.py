"""What turns used: tokens, models and time. It is kept apart from events, so it never has a turn reviewed again."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from knowledge.store.database import AMONG, Connection
from knowledge.store.logs import LogState
from platforms.turns.responses import Response

# A response is logged again as it grows, so the fullest copy holds. If two turns hold it, it is the earlier one's.
# Empty values stand for NULL, because `sqlite3` binds None slowly.
_UPSERT = """
    INSERT INTO responses (turn, key, read_with, at, model, input, output, cache_read, cache_write, cache_write_hour,
                           cost, by_sub_agent)
    VALUES (?1, ?2, ?3, ?4, nullif(?5, ''), ?6, ?7, ?8, ?9, ?10, nullif(?11, 0), ?12)
    ON CONFLICT DO UPDATE SET read_with = ?3, at = min(at, ?4), model = coalesce(excluded.model, model),
        input = ?6, output = ?7, cache_read = ?8, cache_write = ?9, cache_write_hour = ?10, cost = excluded.cost
    WHERE read_with < ?3 OR (?7, ?6 + ?8 + ?9, ?11) > (output, input + cache_read + cache_write, coalesce(cost, 0))
    """
_TAKE_OVER = """
    UPDATE responses SET turn = ?1 WHERE key IN (SELECT value FROM json_each(?2)) AND turn != ?1
        AND (SELECT occurred_at, parent_session IS NOT NULL, event_id FROM turns WHERE id = ?1)
          < (SELECT occurred_at, parent_session IS NOT NULL, event_id FROM turns WHERE id = responses.turn)
"""
_BY_MODEL = f"""
    SELECT event, NOT min(is_delegated), model, sum(input), sum(output), sum(cache_read), sum(cache_write),
        sum(cache_write_hour), sum(cost)
    FROM event_responses WHERE event {AMONG}
    GROUP BY event, model, cost IS NULL ORDER BY sum(iif(is_delegated, 0, output)) DESC, sum(output) DESC, model
"""
_SPANS = f"""
    SELECT e.id, e.occurred_at,
        max(max(coalesce((SELECT max(at) FROM steps WHERE turn = t.id AND kind != 'prompt'), ''),
                coalesce((SELECT max(at) FROM responses WHERE turn = t.id), '')))
    FROM events e CROSS JOIN turns t ON t.id = e.turn OR t.owner = e.turn
    WHERE e.id {AMONG} GROUP BY e.id
"""


@dataclass(frozen=True, slots=True)
class ModelUsage:
    model: str | None
    input: int
    output: int
    cache_read: int
    cache_write: int
    cache_write_hour: int  # a part of `cache_write`
    logged_cost: float | None  # in US dollars


@dataclass(frozen=True, slots=True)
class TurnUsage:
    input: int
    output: int
    cache_read: int
    cache_write: int
    models: list[ModelUsage]  # a model is listed twice if the log prices only some of its responses


@dataclass(slots=True)
class Used:
    model: str | None = None  # the one that wrote most, sub-agents aside
    seconds: float | None = None  # from the prompt to the last message, call or response
    models: list[ModelUsage] = field(default_factory=list)

    @property
    def usage(self) -> TurnUsage | None:
        if not self.models:
            return None
        counts = ((one.input, one.output, one.cache_read, one.cache_write) for one in self.models)
        fresh, output, cache_read, cache_write = map(sum, zip(*counts, strict=True))
        return TurnUsage(fresh, output, cache_read, cache_write, self.models)


def put(db: Connection, log: LogState, turn: int, responses: Mapping[str, Response]) -> None:
    rows = [(turn, f"{log.agent} {key}", log.adapter_version, *one) for key, one in responses.items()]
    db.executemany(_UPSERT, rows)
    own = [f"{log.agent} {key}" for key, one in responses.items() if not one.is_delegated]
    db.execute(_TAKE_OVER, (turn, json.dumps(own)))


def used_by(db: Connection, events: Iterable[int]) -> dict[int, Used]:
    """By the row ids of events."""
    ids = (json.dumps(list(events)),)
    used = {event: Used(seconds=_seconds(began, ended)) for event, began, ended in db.execute(_SPANS, ids)}
    for event, is_own, *counts in db.execute(_BY_MODEL, ids):
        one, turn = ModelUsage(*counts), used[event]
        if is_own:
            turn.model = turn.model or one.model
        if one.input or one.output or one.cache_read or one.cache_write or one.logged_cost:
            turn.models.append(one)
    return used


def _seconds(began: str, ended: str) -> float | None:
    """A log without times gives every step the same one, which says nothing."""
    return (datetime.fromisoformat(ended) - datetime.fromisoformat(began)).total_seconds() if ended > began else None
