"""Draw components as a blueprint: each app a frame with its entry points on top, and the resources below them all.

`gathering` chooses the boxes, `placement` places them, `backbone` picks the edges to draw at rest and `routing` leads
every arrow around the boxes. They work in cells of a grid; what leaves this package is in pixels.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from graph.components.architecture import Component, Edge
from graph.layout.backbone import backbone, main_links
from graph.layout.gathering import best_first, gather
from graph.layout.placement import BOX_HEIGHT, Grid, Link, Places, Section, Slot, place
from graph.layout.routing import route
from graph.layout.surroundings import GATHERED, Surroundings

CELL = 10
MOST_BOXES = 20
MOST_PARTS = 16  # beside apps or resources, which take height of their own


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
    kind: str = "imports"  # or "http" or "uses"


@dataclass(frozen=True)
class Layout:
    width: int
    height: int
    bands: list[Band]
    boxes: list[Box]  # of components, in reading order
    arrows: list[Arrow]  # of imports
    alongside: list[str]  # components that get no box and no arrow
    apps: list[Box] = field(default_factory=list)
    resources: list[Box] = field(default_factory=list)
    links: list[Arrow] = field(default_factory=list)  # HTTP calls, and uses of resources
    gathered: list[Box] = field(default_factory=list)
    members: dict[str, list[str]] = field(default_factory=dict)  # of each gathered box, the weightiest first
    places: Places = field(default_factory=dict)
    undrawn: tuple[str, ...] = ()  # as in `Surroundings`


def lay_out(
    components: Sequence[Component],
    edges: Sequence[Edge],
    around: Surroundings | None = None,
    before: Places | None = None,
    show: Collection[str] = (),
) -> Layout:
    """The same picture for the same input, in whatever order it is given.

    Boxes keep the places that they had `before`. The components to `show` get a box even if they are small.
    """
    around, before = around or Surroundings(), before or {}
    parts = _worth_drawing(components, edges, around, before)
    known = {part.id for part in parts}
    imports = {
        (edge.source, edge.target): edge
        for edge in sorted(edges, key=lambda edge: (edge.source, edge.target))
        if {edge.source, edge.target} <= known and edge.source != edge.target
    }
    weights = {link: edge.weight for link, edge in imports.items()}
    members = _members(parts, around, before, show)
    sections = _sections(parts, around, members)
    drawn = {name for section in sections for name in (*section.layers, section.frame) if name}
    weights = {link: weight for link, weight in weights.items() if set(link) <= drawn}
    links = {ends: link for ends, link in around.links_among(drawn).items() if ends not in weights}
    link_weights = {ends: link.weight for ends, link in links.items()}
    main = main_links(link_weights, around.app_of)
    plan = place(sections, weights | {ends: 16 * link_weights[ends] for ends in sorted(main)}, before)
    at_rest = backbone(plan, weights) | main
    corners = route(plan, [*weights, *links], at_rest)

    def arrow(ends: Link, weight: int, inferred: bool, kind: str) -> Arrow:
        points = tuple((x * CELL, y * CELL) for x, y in corners[ends])
        return Arrow(*ends, weight, inferred, ends in at_rest, points, kind)

    return Layout(
        width=plan.width * CELL,
        height=plan.height * CELL,
        bands=[] if plan.frames else _bands(plan),
        boxes=_boxes(plan.slots, known),
        arrows=[arrow(ends, weight, imports[ends].inferred, "imports") for ends, weight in weights.items()],
        alongside=sorted(component.id for component in components if component.id not in known),
        apps=_boxes(plan.frames, plan.frames),
        resources=_boxes(plan.slots, around.resources),
        links=[arrow(ends, link.weight, False, link.kind) for ends, link in links.items()],
        gathered=_boxes(plan.slots, members),
        members=members,
        places=plan.places,
        undrawn=around.undrawn,
    )


def _worth_drawing(
    components: Sequence[Component], edges: Sequence[Edge], around: Surroundings, before: Places
) -> list[Component]:
    """Beside several apps, a part that lies in none and is tied to nothing is only listed alongside."""
    parts = {part.id: part for part in components if part.layer != "alongside"}
    if len(around.apps) < 2:
        return list(parts.values())
    ties = [(edge.source, edge.target) for edge in edges if edge.source in parts and edge.target in parts]
    tied = {end for ends in (*ties, *around.links) for end in ends}.union(around.app_of, before)
    return [part for part in parts.values() if part.id in tied]


def _members(
    parts: Sequence[Component], around: Surroundings, before: Places, show: Collection[str]
) -> dict[str, list[str]]:
    main = main_links(around.weights, around.app_of)
    linked = {end for ends in main for end in ends}
    needed = {end for ends in main if around.links[ends].kind == "http" for end in ends}
    for resource in around.resources:  # its arrow needs a box to leave from, unless it can leave from a frame
        users = [source for source, target in main if target == resource]
        needed.update(users if around.app_of.keys().isdisjoint(users) else ())
    tables = {part.id: fact.count for part in parts for fact in part.facts if fact.kind == "tables"}
    schema = sorted(tables, key=lambda name: (-tables[name], name))[:1]  # what the database holds is defined there
    ranked = best_first(parts, needed.union(schema), linked, before)
    section_of = {name: around.app_of.get(name, "") for name in ranked}
    room = min(MOST_PARTS, MOST_BOXES - len(around.resources)) if around.apps or around.resources else MOST_BOXES
    largest = {section_of[name]: name for name in reversed(best_first(parts, (), (), before))}
    gathered = gather(ranked, section_of, largest.values(), room)
    left = {GATHERED + app: [name for name in names if name not in show] for app, names in sorted(gathered.items())}
    return {box: names for box, names in left.items() if len(names) > 1}


def _sections(parts: Sequence[Component], around: Surroundings, members: Mapping[str, list[str]]) -> list[Section]:
    hidden = {name for names in members.values() for name in names}
    sections = []
    for app in (*around.apps, ""):
        layers: dict[str, str] = {
            part.id: part.layer for part in parts if around.app_of.get(part.id, "") == app and part.id not in hidden
        }
        if GATHERED + app in members:
            layers[GATHERED + app] = "gathered"
        sections.append(Section(layers, app or None))
    sections.append(Section(dict.fromkeys(around.resources, "resource")))
    return [section for section in sections if section.layers]


def _boxes(slots: Mapping[str, Slot], names: Collection[str]) -> list[Box]:
    return [
        Box(name, slot.x * CELL, slot.y * CELL, slot.width * CELL, slot.height * CELL)
        for name, slot in sorted(slots.items(), key=lambda item: (item[1].y, item[1].x))
        if name in names
    ]


def _bands(plan: Grid) -> list[Band]:
    """A row is of the layer that most of its boxes have, since a box stays in its row when its layer changes."""
    rows: dict[int, list[str]] = {}
    for slot in sorted(plan.slots.values(), key=lambda slot: (slot.y, slot.x)):
        if slot.layer not in ("gathered", "resource"):
            rows.setdefault(slot.y, []).append("core" if slot.layer == "collaborator" else slot.layer)
    bands: list[Band] = []
    for y, layers in rows.items():
        layer = max(layers, key=layers.count)
        top = bands.pop().y if bands and bands[-1].layer == layer else y * CELL
        bands.append(Band(layer, top, (y + BOX_HEIGHT) * CELL - top))
    return bands
