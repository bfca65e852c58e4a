"""Prices turns and adds them up. Costs are never stored, so a new price holds for old turns too."""

from collections.abc import Iterable

from knowledge.history.usage.prices import Prices
from knowledge.store import responses
from knowledge.store.database import Connection
from knowledge.store.responses import ModelUsage
from knowledge.store.spending import Cost, Total


def of_turn(models: Iterable[ModelUsage], prices: Prices) -> Total:
    total = Total(turns=1, turns_without_usage=1)
    for used in models:
        total.turns_without_usage = 0
        _add_tokens(total, used, 1)
        _add_cost(total.cost, _cost(used, prices), 1)
    return total


def of_rows(db: Connection, events: Iterable[int], prices: Prices) -> Total:
    """The total of a few events, given by row id, with the time that they took."""
    total = Total()
    for used in responses.used_by(db, events).values():
        add(total, of_turn(used.models, prices))
        if used.seconds is not None:
            total.duration_seconds = (total.duration_seconds or 0) + used.seconds
    return total


def add(total: Total, turn: Total, share: float = 1) -> None:
    """A turn counts as a whole one wherever it has a share."""
    total.turns += turn.turns
    total.turns_without_usage += turn.turns_without_usage
    _add_tokens(total, turn, share)
    _add_cost(total.cost, turn.cost, share)


def _cost(used: ModelUsage, prices: Prices) -> Cost:
    if used.logged_cost is not None:
        return Cost(used.logged_cost)
    if price := prices.find(used.model):
        return Cost(price.of(used), estimated=True)
    return Cost(unpriced_tokens=used.input + used.output + used.cache_read + used.cache_write)


def _add_tokens(total: Total, more: Total | ModelUsage, share: float) -> None:
    total.input += more.input * share
    total.output += more.output * share
    total.cache_read += more.cache_read * share
    total.cache_write += more.cache_write * share


def _add_cost(cost: Cost, more: Cost, share: float) -> None:
    if more.usd is not None:
        cost.usd = (cost.usd or 0) + more.usd * share
    cost.estimated |= more.estimated
    cost.unpriced_tokens += more.unpriced_tokens * share
