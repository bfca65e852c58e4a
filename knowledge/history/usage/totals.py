"""A project's usage by day, session, branch, agent, model or component. All groupings come from one reading."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from knowledge.history.usage import costs
from knowledge.history.usage.prices import FILE_NAME, Prices, load_prices
from knowledge.store import Store, spending, timeline
from knowledge.store.spending import CountedTurn, Total

GROUPINGS = ("day", "session", "branch", "agent", "model", "component")


@dataclass(slots=True)
class Group(Total):
    key: str | None = None  # None gathers the turns that have no branch, model or component
    name: str | None = None  # of a component


@dataclass(frozen=True, slots=True)
class PriceSource:
    date: str
    file: str  # where the user's own prices go
    error: str | None


@dataclass(frozen=True, slots=True)
class Totals:
    total: Total
    by: dict[str, list[Group]]  # days are in order, and the others have the dearest first
    prices: PriceSource


def totals(
    store: Store, project: str, wanted: timeline.Filter, groupings: Sequence[str], component_names: Mapping[str, str]
) -> Totals:
    prices = load_prices(store.folder)
    condition, values = timeline.where(project, wanted)
    with store.read() as db:
        turns = spending.turns(db, condition, values)
        shares = spending.component_shares(db, condition, values) if "component" in groupings else {}
    total = Total()
    groups: dict[str, dict[str | None, Group]] = {by: {} for by in groupings}
    for turn in turns:
        whole = costs.of_turn(turn.models, prices)
        costs.add(total, whole)
        for by, found in groups.items():
            for key, part, share in _parts(by, turn, whole, shares, prices):
                if key not in found:
                    found[key] = Group(key=key)
                costs.add(found[key], part, share)
    for key, group in groups.get("component", {}).items():
        group.name = component_names.get(key, key) if key else None
        _round_tokens(group)
    ordered = {by: sorted(found.values(), key=_day if by == "day" else _dearest) for by, found in groups.items()}
    return Totals(total, ordered, PriceSource(prices.date, str(store.folder / FILE_NAME), prices.error))


def _parts(
    by: str, turn: CountedTurn, whole: Total, shares: Mapping[int, Mapping[str, float]], prices: Prices
) -> Iterator[tuple[str | None, Total, float]]:
    """Each group that the turn counts in, with what it brings there and the share of that."""
    if by == "model":
        models = {used.model for used in turn.models} or {None}
        for model in models:
            own = (used for used in turn.models if used.model == model)
            yield model, whole if len(models) == 1 else costs.of_turn(own, prices), 1
    elif by != "component":
        yield getattr(turn, by), whole, 1
    elif turn.row in shares:
        yield from ((component, whole, share) for component, share in shares[turn.row].items())
    else:
        yield None, whole, 1


def _round_tokens(group: Group) -> None:
    group.input, group.output = round(group.input), round(group.output)
    group.cache_read, group.cache_write = round(group.cache_read), round(group.cache_write)
    group.cost.unpriced_tokens = round(group.cost.unpriced_tokens)


def _day(group: Group) -> str:
    return group.key or ""


def _dearest(group: Group) -> tuple[float, float, str]:
    return -(group.cost.usd or 0), -group.cost.unpriced_tokens, group.key or ""
