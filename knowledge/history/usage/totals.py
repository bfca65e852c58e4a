"""A project's usage by day, session, branch, agent, model or component."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from knowledge.history.usage import costs
from knowledge.history.usage.prices import FILE_NAME, Prices, load_prices
from knowledge.store import Store, spending, timeline
from knowledge.store.spending import Batch, Total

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
    places = [by for by in groupings if by not in ("model", "component")]
    with store.read() as db:
        # Components are read apart, since they would split each day into nearly as many batches as it has turns.
        by_component = spending.batches(db, condition, values, ["component"]) if "component" in groupings else []
        batches = by_component if by_component and not places else spending.batches(db, condition, values, places)
    total = Total()
    groups: dict[str, dict[str | None, Group]] = {by: {} for by in groupings}

    def count_in(by: str, key: str | None, part: Total, share: float = 1) -> None:
        costs.add(groups[by].setdefault(key, Group(key=key)), part, share)

    for batch in batches:
        whole = _whole(batch, prices)
        costs.add(total, whole)
        for by in groups.keys() & places:
            count_in(by, batch.keys[by], whole)
        for model, part in _by_model(batch, whole, prices) if "model" in groups else ():
            count_in("model", model, part)
    for batch in by_component:
        whole = _whole(batch, prices)
        for component, share in spending.component_shares(batch).items():
            count_in("component", component, whole, share)
    for key, group in groups.get("component", {}).items():
        group.name = component_names.get(key, key) if key else None
        _round_tokens(group)
    ordered = {by: sorted(found.values(), key=_day if by == "day" else _dearest) for by, found in groups.items()}
    return Totals(total, ordered, PriceSource(prices.date, str(store.folder / FILE_NAME), prices.error))


def _whole(batch: Batch, prices: Prices) -> Total:
    without = batch.turns - len(set().union(*batch.users.values()))
    return replace(costs.of_turn(batch.models, prices), turns=batch.turns, turns_without_usage=without)


def _by_model(batch: Batch, whole: Total, prices: Prices) -> Iterator[tuple[str | None, Total]]:
    for model, users in batch.users.items():
        used = (each for each in batch.models if each.model == model)
        yield model, replace(costs.of_turn(used, prices), turns=len(users))
    if without := whole.turns_without_usage:
        yield None, Total(turns=without, turns_without_usage=without)


def _round_tokens(group: Group) -> None:
    group.input, group.output = round(group.input), round(group.output)
    group.cache_read, group.cache_write = round(group.cache_read), round(group.cache_write)
    group.cost.unpriced_tokens = round(group.cost.unpriced_tokens)


def _day(group: Group) -> str:
    return group.key or ""


def _dearest(group: Group) -> tuple[float, float, str]:
    return -(group.cost.usd or 0), -group.cost.unpriced_tokens, group.key or ""
