"""Choose which components get a box of their own when there are too many to draw."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import sqrt

from graph.components.architecture import Component
from graph.layout.placement import Link

_FAVOURED = 3  # an entry point or the core, against a part of the same size
_DRAWN_BEFORE = 2  # so that two parts of about one size do not take turns


def standing(
    components: Sequence[Component], imports: Mapping[Link, int], drawn_before: Collection[str]
) -> dict[str, float]:
    """How much each component deserves a box: by its files, and by the imports that tie it to others."""
    ties: Counter[str] = Counter()
    for (source, target), weight in imports.items():
        ties.update({source: weight, target: 2 * weight})
    return {
        part.id: (len(part.files) + sqrt(ties[part.id]))
        * (_FAVOURED if part.layer in ("entry", "core") else 1)
        * (_DRAWN_BEFORE if part.id in drawn_before else 1)
        for part in components
    }


def gather(ranked: Sequence[str], section_of: Mapping[str, str], room: int) -> dict[str, list[str]]:
    """The parts to gather in each section so that the boxes fit the room. Every section keeps its best part."""
    best = {section_of[name]: name for name in reversed(ranked)}
    gathered: dict[str, list[str]] = {}
    count = len(ranked)
    for name in reversed(ranked):
        if count > room and name != best[section_of[name]]:
            count -= section_of[name] in gathered
            gathered.setdefault(section_of[name], []).insert(0, name)
    return {section: names for section, names in gathered.items() if len(names) > 1}
