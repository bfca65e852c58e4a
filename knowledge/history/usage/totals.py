"""A project's usage by day, session, branch, agent, model or component. All groupings come from one reading."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from knowledge.history.usage import costs
from knowledge.history.usage.prices import FILE_NAME, Prices, load_prices
from knowledge.store import Store, spending, timeline
from knowledge.store.spending import CountedTurn, Place, Total

GROUPINGS = ("day", "session", "branch", "agent", "model", "component")
_OFF_THE_MAP: dict[str | None, float] = {None: 1}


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
    groups: dict[str, dict[str | None, Group]] = {by: {} for by in groupings}

    def count_in(by: str, key: str | None, part: Total, share: float = 1) -> None:
        if key not in groups[by]:
            groups[by][key] = Group(key=key)
        costs.add(groups[by][key], part, share)

    # Many turns have the same place, so they are summed once for all the groupings that it decides.
    by_place: dict[Place, Total] = defaultdict(Total)
    for turn in turns:
        whole = costs.of_turn(turn.models, prices)
        costs.add(by_place[turn.place], whole)
        if "model" in groups:
            for model, part in _by_model(turn, whole, prices).items():
                count_in("model", model, part)
        if "component" in groups:
            for component, share in shares.get(turn.row, _OFF_THE_MAP).items():
                count_in("component", component, whole, share)
    total = Total()
    for place, summed in by_place.items():
        costs.add(total, summed)
        for by in groups.keys() & Place._fields:
            count_in(by, getattr(place, by), summed)
    for key, group in groups.get("component", {}).items():
        group.name = component_names.get(key, key) if key else None
        _round_tokens(group)
    ordered = {by: sorted(found.values(), key=_day if by == "day" else _dearest) for by, found in groups.items()}
    return Totals(total, ordered, PriceSource(prices.date, str(store.folder / FILE_NAME), prices.error))


def _by_model(turn: CountedTurn, whole: Total, prices: Prices) -> dict[str | None, Total]:
    models = {used.model for used in turn.models} or {None}
    if len(models) == 1:
        return {models.pop(): whole}
    return {model: costs.of_turn((used for used in turn.models if used.model == model), prices) for model in models}


def _round_tokens(group: Group) -> None:
    group.input, group.output = round(group.input), round(group.output)
    group.cache_read, group.cache_write = round(group.cache_read), round(group.cache_write)
    group.cost.unpriced_tokens = round(group.cost.unpriced_tokens)


def _day(group: Group) -> str:
    return group.key or ""


def _dearest(group: Group) -> tuple[float, float, str]:
    return -(group.cost.usd or 0), -group.cost.unpriced_tokens, group.key or ""
