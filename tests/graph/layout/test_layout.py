"""The blueprint: where boxes sit, and that arrows keep clear of boxes and of each other."""

import random
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise, permutations

import pytest

from graph.components.architecture import Component, Edge, Fact
from graph.layout import CELL, lay_out
from graph.layout.surroundings import surroundings
from graph.system.model import App, Call, Link, Place, Resource, System

SEEDS = range(12)


def component(name, layer):
    return Component(name, name, layer)


def edge(source, target, weight=5):
    return Edge(source, target, weight, False)


@cache
def sample(seed):
    dice = random.Random(seed)
    layers = ["entry", "core", "collaborator", "collaborator", "base", "base"]
    components = [component(f"c{number}", dice.choice(layers)) for number in range(seed + 1)]
    pairs = list(permutations([each.id for each in components], 2))
    edges = [edge(*pair, dice.randint(1, 40)) for pair in dice.sample(pairs, min(len(pairs), 3 * seed))]
    return components, edges, lay_out(components, edges)


def rows(layout):
    tops = sorted({box.y for box in layout.boxes})
    return [[box.id for box in layout.boxes if box.y == top] for top in tops]


def stretches(arrow):
    """The middle of every cell-long piece of an arrow."""
    for (x1, y1), (x2, y2) in pairwise(arrow.points):
        assert (x1 == x2) != (y1 == y2)
        yield from ((x + CELL // 2, y1) for x in range(min(x1, x2), max(x1, x2), CELL))
        yield from ((x1, y + CELL // 2) for y in range(min(y1, y2), max(y1, y2), CELL))


def touches(box, point):
    return box.x <= point[0] <= box.x + box.width and box.y <= point[1] <= box.y + box.height


SHOP = [
    component("storage", "base"),
    component("checkout", "core"),
    component("catalogue", "collaborator"),
    component("payments", "collaborator"),
    component("web", "entry"),
    component("tests", "alongside"),
]


def test_the_core_sits_between_its_collaborators_under_the_entry_points():
    layout = lay_out(SHOP, [edge("web", "checkout"), edge("tests", "checkout")])
    top, middle, bottom = rows(layout)
    assert (top, middle[1], bottom) == (["web"], "checkout", ["storage"])
    assert [band.layer for band in layout.bands] == ["entry", "core", "base"]
    assert layout.alongside == ["tests"]
    assert [(arrow.source, arrow.points) for arrow in layout.arrows] == [("web", ((330, 90), (330, 130)))]


def test_boxes_sit_under_those_that_use_them():
    components = [component("a", "entry"), component("b", "entry"), component("x", "base"), component("y", "base")]
    left = {box.id: box.x for box in lay_out(components, [edge("a", "y"), edge("b", "x")]).boxes}
    assert (left["a"], left["b"]) == (left["y"], left["x"])


def test_nothing_to_draw():
    layout = lay_out([component("docs", "alongside")], [])
    assert (layout.height, layout.boxes, layout.alongside) == (0, [], ["docs"])


def test_a_dense_graph_shows_its_chain_at_rest():
    components = [component("a", "entry"), component("b", "core"), component("c", "base")]
    layout = lay_out(components, [edge(*pair) for pair in permutations("abc", 2)])
    assert [(arrow.source, arrow.target) for arrow in layout.arrows if arrow.at_rest] == [("a", "b"), ("b", "c")]


@pytest.mark.parametrize("seed", SEEDS)
def test_boxes_keep_apart_and_rows_stay_short(seed):
    components, _, layout = sample(seed)
    assert len(layout.boxes) == len(components)
    assert max(map(len, rows(layout))) <= 4
    for a, b in combinations(layout.boxes, 2):
        assert abs(a.x - b.x) > a.width or abs(a.y - b.y) > a.height


@pytest.mark.parametrize("seed", SEEDS)
def test_every_arrow_joins_its_boxes_and_passes_through_none(seed):
    _, edges, layout = sample(seed)
    boxes = {box.id: box for box in layout.boxes}
    assert len(layout.arrows) == len(edges)
    for arrow in layout.arrows:
        assert touches(boxes[arrow.source], arrow.points[0])
        assert touches(boxes[arrow.target], arrow.points[-1])
        assert all(0 <= x <= layout.width and 0 <= y <= layout.height for x, y in arrow.points)
        assert not any(touches(box, point) for point in stretches(arrow) for box in layout.boxes)


@pytest.mark.parametrize("seed", SEEDS)
def test_arrows_shown_together_share_no_lane(seed):
    _, _, layout = sample(seed)
    for a, b in combinations(layout.arrows, 2):
        if (a.at_rest and b.at_rest) or {a.source, a.target} & {b.source, b.target}:
            assert not set(stretches(a)) & set(stretches(b))


@pytest.mark.parametrize("seed", SEEDS)
def test_no_connected_box_looks_isolated_at_rest(seed):
    _, edges, layout = sample(seed)
    resting = [arrow for arrow in layout.arrows if arrow.at_rest]
    assert {end for arrow in resting for end in (arrow.source, arrow.target)} == {
        end for each in edges for end in (each.source, each.target)
    }
    assert len(resting) <= 2 * len(layout.boxes)


def test_the_order_of_the_input_does_not_matter():
    components, edges, layout = sample(7)
    assert lay_out(components[::-1], edges[::-1]) == layout


@pytest.mark.parametrize("seed", [5, 6, 7])
def test_a_new_file_a_new_dependency_and_heavier_edges_move_no_box(seed):
    components, edges, layout = sample(seed)
    grown = [replace(components[0], files=("a.py", "b.py")), *components[1:]]
    heavier = [replace(each, weight=each.weight + 9) if each.weight > 3 else each for each in edges]
    unlinked = set(permutations([each.id for each in components], 2)) - {(each.source, each.target) for each in edges}
    assert lay_out(grown, [*heavier, edge(*min(unlinked), 1)], before=layout.places).boxes == layout.boxes


@pytest.mark.parametrize("seed", [3, 7, 11])
def test_new_boxes_make_no_old_ones_swap_sides_or_rows(seed):
    components, edges, layout = sample(seed)
    more = [component(f"new{number}", layer) for number, layer in enumerate(["entry", "base", "core", "base"])]
    grown = lay_out(
        [*components, *more], [*edges, edge("new0", "c1", 90), edge("c0", "new1", 90)], before=layout.places
    )
    assert [old for row in rows(grown) if (old := [name for name in row if name[0] == "c"])] == rows(layout)


def test_small_parts_are_gathered_without_arrows_and_drawn_on_demand():
    parts = [replace(component(f"p{size:02}", "base"), rank=23 - size) for size in range(1, 24)]
    layout = lay_out(parts, [edge("p01", "p23")])
    assert (len(layout.boxes), layout.members, layout.arrows) == (19, {"smaller:": ["p04", "p03", "p02", "p01"]}, [])
    opened = lay_out(parts, [edge("p01", "p23")], before=layout.places, show=["p01"])
    assert (opened.members, len(opened.arrows)) == ({"smaller:": ["p04", "p03", "p02"]}, 1)


def test_apps_frame_their_components_and_resources_lie_below():
    parts = [
        Component("pages", "", "entry", files=("ui/a.ts",), app="ui"),
        Component("routes", "", "entry", files=("api/r.py",), app="api"),
    ]
    system = System(
        apps=(App("api", "API", "api", "service"), App("ui", "UI", "ui", "web")),
        resources=(Resource("redis", "Redis", (Place("api/r.py", 2),)), Resource("postgres", "PostgreSQL")),
        links=(Link("api", "postgres", "uses", (Place("compose.yml", 7),)),),
        calls=tuple(Call("ui/a.ts", line, "GET", "/items", "api/r.py") for line in (3, 9)),
    )
    layout = lay_out(parts, [], surroundings(system, parts))
    assert [app.id for app in layout.apps] == ["app:ui", "app:api"]
    assert all(touches(app, (box.x, box.y)) for app, box in zip(layout.apps, layout.boxes, strict=True))
    assert all(box.y > layout.apps[1].y + layout.apps[1].height for box in layout.resources)
    assert [(link.source, link.target, link.kind, link.weight) for link in layout.links] == [
        ("app:api", "resource:postgres", "uses", 1),
        ("pages", "routes", "http", 1),
        ("routes", "resource:redis", "uses", 1),
    ]


def test_a_call_points_at_the_handler_and_not_at_the_list_of_routes():
    parts = [Component(name, "", "entry", files=(f"{name}/a",)) for name in ("scripts", "config", "controllers")]
    call = Call("scripts/a", 1, "GET", "/items", "config/a", "controllers/a")
    system = System(apps=(App("shop", "Shop", "", "web"),), calls=(call,))
    assert list(surroundings(system, parts).links) == [("scripts", "controllers")]


def test_the_part_that_defines_the_tables_keeps_its_box():
    parts = [replace(component(f"p{rank:02}", "base"), rank=rank) for rank in range(23)]
    parts[-1] = replace(parts[-1], facts=(Fact("tables", 4),))
    assert lay_out(parts, []).members == {"smaller:": ["p18", "p19", "p20", "p21"]}


def test_a_tool_of_one_part_beside_a_server_needs_no_frame():
    parts = [Component(name, "", "entry", files=(f"{name}/a",), app=name) for name in ("api", "mover")]
    around = surroundings(System(apps=(App("api", "", "api", "service"), App("mover", "", "mover", "cli"))), parts)
    assert (around.apps, around.undrawn) == (("app:api",), ())


def test_a_library_has_no_frame():
    parts = [Component("core", "", "core", app="lib")]
    assert surroundings(System(apps=(App("lib", "Lib", "", "library"),)), parts).apps == ()


def test_a_small_user_of_a_resource_gives_way_to_large_parts_and_its_frame_takes_the_arrow():
    parts = [Component(f"p{rank}", "", "base", files=(f"p{rank}.ts",), app="ui", rank=rank) for rank in range(40)]
    sentry = Resource("sentry", "Sentry", (Place("p39.ts", 2),))
    around = surroundings(System(apps=(App("ui", "UI", "", "web"),), resources=(sentry,)), parts)
    layout = lay_out(parts, [], around)
    assert {box.id for box in layout.boxes} == {f"p{rank}" for rank in range(15)}
    assert [(link.source, link.target) for link in layout.links] == [("app:ui", "resource:sentry")]
    assert [line.file for line in around.evidence(("app:ui", "resource:sentry")).lines] == ["p39.ts"]
