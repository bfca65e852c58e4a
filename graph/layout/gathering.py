"""Choose which components get a box of their own when there are too many to draw."""

from collections.abc import Collection, Mapping, Sequence

from graph.components.architecture import Component

_HEAD_START = 4  # in ranks, for a box that was drawn before, so that two parts of about one size do not take turns


def best_first(
    components: Sequence[Component], needed: Collection[str], linked: Collection[str], drawn_before: Collection[str]
) -> list[str]:
    """The `needed` come first, then the prominent. A link to a resource counts, but does not outweigh all size."""

    def standing(part: Component) -> tuple[bool, float, str]:
        rank = part.rank / 2 if part.id in linked else part.rank
        return part.id not in needed, rank - _HEAD_START * (part.id in drawn_before), part.id

    return [part.id for part in sorted(components, key=standing)]


def gather(
    ranked: Sequence[str], section_of: Mapping[str, str], kept: Collection[str], room: int
) -> dict[str, list[str]]:
    """The parts to gather in each section so that the boxes fit the room."""
    gathered: dict[str, list[str]] = {}
    count = len(ranked)
    for name in reversed(ranked):
        if count > room and name not in kept:
            count -= section_of[name] in gathered
            gathered.setdefault(section_of[name], []).insert(0, name)
    return {section: names for section, names in gathered.items() if len(names) > 1}
