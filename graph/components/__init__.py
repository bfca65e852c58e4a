"""Turn files and their imports into components, each an app, a package, a folder or a file of the project.

`draw` makes a `Plan` afresh, `follow` carries one over a change, and `realise` fills it in from the current files.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from graph.components.architecture import LAYERS, Component, Edge, derive_edges
from graph.components.descriptions import blocks_of, own_words
from graph.components.grouping import divide_inside
from graph.components.plan import Group, Label, Plan
from graph.components.planning import draw, follow, groups_for, restore
from graph.components.survey import Survey

__all__ = ["Group", "Label", "Level", "Plan", "Survey", "can_open", "draw", "follow", "parts_of", "realise", "restore"]


class Level(NamedTuple):
    """One picture: the whole project, or the inside of a component."""

    components: tuple[Component, ...]
    edges: tuple[Edge, ...]


def realise(groups: Sequence[Group], survey: Survey) -> Level:
    """The components come by layer, and within a layer the most prominent first."""
    edges = derive_edges(Plan(tuple(groups)).owners(), survey.links)
    ranked = sorted(groups, key=lambda group: 1 if group.layer == "alongside" else -survey.prominence(group.files))
    components = (
        Component(
            id=group.id,
            name=group.name,
            layer=group.layer,
            summary=group.summary or own_words(group, survey),
            files=group.files,
            depends_on=tuple(edge.target for edge in edges if edge.source == group.id),
            blocks=blocks_of(group, survey),
            kind=group.kind,
            home=group.home,
            app=survey.app_id_of(group.files) if group.layer != "alongside" else None,
            rank=rank,
        )
        for rank, group in enumerate(ranked)
    )
    return Level(tuple(sorted(components, key=lambda component: LAYERS.index(component.layer))), edges)


def can_open(component: Component, survey: Survey) -> bool:
    return sum(survey.weight(part.files) > 0 for part in divide_inside(component.files)) > 1


def parts_of(component: Component, survey: Survey) -> Level:
    """The subfolders and files inside a component. An empty package marker stands alongside."""
    groups = groups_for(divide_inside(component.files), survey)
    return realise([one if survey.weight(one.files) else replace(one, layer="alongside") for one in groups], survey)
