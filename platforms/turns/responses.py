"""What is kept of a model's response: its model and its counts, checked, since a log may hold anything."""

from functools import lru_cache
from typing import NamedTuple

from platforms.turns.signals import Usage
from snapshot.redact.prose import clean_prose

_MOST_TOKENS = 10**12
_MOST_DOLLARS = 10**6
_MAX_MODEL_CHARS = 120


class Response(NamedTuple):
    at: str
    model: str  # empty if unknown
    input: int
    output: int
    cache_read: int
    cache_write: int
    cache_write_hour: int
    cost: float  # 0 if unknown, which is what agents log for a model whose price they lack
    is_delegated: int  # not a bool, which `sqlite3` binds slowly


def response(usage: Usage, at: str) -> Response:
    given = (usage.input, usage.output, usage.cache_read, usage.cache_write, usage.cache_write_hour)
    counts = [count if type(count) is int and 0 < count < _MOST_TOKENS else 0 for count in given]
    cost = usage.cost if isinstance(usage.cost, int | float) and 0 < usage.cost < _MOST_DOLLARS else 0
    model = _model_name(usage.model) if isinstance(usage.model, str) else ""
    return Response._make((at, model, *counts, cost, int(usage.is_delegated)))


@lru_cache(maxsize=64)
def _model_name(logged: str) -> str:
    return clean_prose(logged, _MAX_MODEL_CHARS)
