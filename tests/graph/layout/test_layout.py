"""The blueprint: where boxes sit, and that arrows keep clear of boxes and of each other."""

import random
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise, permutations

import pytest

from graph.components.architecture import Component, Edge
from graph.layout import CELL, lay_out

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
    assert rows(layout) == [["web"], ["catalogue", "checkout", "payments"], ["storage"]]
    assert [band.layer for band in layout.bands] == ["entry", "core", "base"]
    assert layout.alongside == ["tests"]
    assert [(arrow.source, arrow.points) for arrow in layout.arrows] == [("web", ((396, 132), (396, 192)))]


def test_boxes_sit_under_those_that_use_them():
    components = [component("a", "entry"), component("b", "entry"), component("x", "base"), component("y", "base")]
    assert rows(lay_out(components, [edge("a", "y"), edge("b", "x")])) == [["a", "b"], ["y", "x"]]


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
    assert lay_out(grown, [*heavier, edge(*min(unlinked), 1)]).boxes == layout.boxes
