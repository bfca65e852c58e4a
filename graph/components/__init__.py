"""Turn files and their imports into components that a maintainer would recognise.

`draw` makes a `Plan` afresh, `follow` carries one over a change, and `realise` fills it in from the current files.
"""

from collections.abc import Sequence
from typing import NamedTuple

from graph.components.architecture import LAYERS, Component, Edge, derive_edges
from graph.components.descriptions import blocks_of, summary_of
from graph.components.new_plan import draw, draw_groups
from graph.components.plan import Group, Plan
from graph.components.plan_update import follow
from graph.components.survey import Survey
from graph.components.words import stem_of

__all__ = ["Group", "Level", "Plan", "Survey", "can_open", "draw", "follow", "parts_of", "realise"]

_SMALLEST_TO_OPEN = 4  # modules


class Level(NamedTuple):
    """One picture: the whole project, or the inside of a component."""

    components: tuple[Component, ...]
    edges: tuple[Edge, ...]


def realise(groups: Sequence[Group], survey: Survey) -> Level:
    edges = derive_edges(Plan(tuple(groups)).owners(), survey.links)
    components = (
        Component(
            id=group.id,
            name=group.name,
            layer=group.layer,
            summary=summary_of(group, survey),
            files=group.files,
            depends_on=tuple(edge.target for edge in edges if edge.source == group.id),
            blocks=blocks_of(group, survey),
        )
        for group in sorted(groups, key=lambda group: LAYERS.index(group.layer))
    )
    return Level(tuple(components), edges)


def can_open(component: Component, survey: Survey) -> bool:
    modules = {(path.rpartition("/")[0], stem_of(path)) for path in component.files if survey.weight([path])}
    return len(modules) >= _SMALLEST_TO_OPEN


def parts_of(component: Component, survey: Survey) -> Level:
    """The inside of a component, by the same rules as the whole."""
    return realise(sorted(draw_groups(component.files, survey), key=lambda group: group.id), survey)
