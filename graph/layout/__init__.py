"""Draw components as a blueprint: entry points on top, the core between its collaborators, foundations below.

`placement` places the boxes, `backbone` picks the edges to draw at rest and `routing` leads every arrow around the
boxes. All three work in cells of a grid; what leaves this package is in pixels.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from graph.components.architecture import Component, Edge
from graph.layout.backbone import backbone
from graph.layout.placement import BOX_HEIGHT, BOX_WIDTH, Grid, place
from graph.layout.routing import route

CELL = 12


@dataclass(frozen=True)
class Box:
    id: str
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Band:
    """The rows of one layer. Collaborators share the core's band."""

    layer: str
    y: int
    height: int


@dataclass(frozen=True)
class Arrow:
    """An edge as corners, from the border of its source to the border of its target."""

    source: str
    target: str
    weight: int
    inferred: bool
    at_rest: bool
    points: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Layout:
    width: int
    height: int
    bands: list[Band]
    boxes: list[Box]  # in reading order
    arrows: list[Arrow]
    alongside: list[str]  # components that get no box and no arrow


def lay_out(components: Sequence[Component], edges: Sequence[Edge]) -> Layout:
    """The same picture for the same architecture, in whatever order it is given."""
    layers = {component.id: component.layer for component in components if component.layer != "alongside"}
    drawn = {
        (edge.source, edge.target): edge
        for edge in sorted(edges, key=lambda edge: (edge.source, edge.target))
        if edge.source in layers and edge.target in layers and edge.source != edge.target
    }
    weights = {link: edge.weight for link, edge in drawn.items()}
    plan = place(layers, weights)
    at_rest = backbone(plan, weights)
    corners = route(plan, list(drawn), at_rest)
    return Layout(
        width=plan.width * CELL,
        height=plan.height * CELL,
        bands=_bands(plan),
        boxes=[
            Box(name, slot.x * CELL, slot.y * CELL, BOX_WIDTH * CELL, BOX_HEIGHT * CELL)
            for name, slot in sorted(plan.slots.items(), key=lambda item: (item[1].y, item[1].x))
        ],
        arrows=[
            Arrow(*link, edge.weight, edge.inferred, link in at_rest, _in_pixels(corners[link]))
            for link, edge in drawn.items()
        ],
        alongside=sorted(component.id for component in components if component.id not in layers),
    )


def _in_pixels(cells: Sequence[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    return tuple((x * CELL, y * CELL) for x, y in cells)


def _bands(plan: Grid) -> list[Band]:
    tops: dict[str, list[int]] = {}
    for slot in sorted(plan.slots.values(), key=lambda slot: slot.y):
        tops.setdefault("core" if slot.layer == "collaborator" else slot.layer, []).append(slot.y)
    return [Band(layer, ys[0] * CELL, (ys[-1] + BOX_HEIGHT - ys[0]) * CELL) for layer, ys in tops.items()]
