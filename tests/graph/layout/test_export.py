"""Exports are well formed whatever the names hold."""

from xml.etree import ElementTree

from graph.components.architecture import Block, Component, Edge
from graph.layout.export import to_mermaid, to_svg

SVG = "{http://www.w3.org/2000/svg}"


def component(key, name, layer, summary="", blocks=()):
    return Component(key, name, layer, summary, ("a.py",), blocks=tuple(Block(block, ("a.py",)) for block in blocks))


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg.encode()).iter(f"{SVG}text") if node.text]


SHOP = [
    component("web", "Web", "entry", "Routes", ["forms"]),
    component("end", "Storage", "base"),
    component("tests", "Tests", "alongside"),
]
EDGES = [Edge("web", "end", 4, False), Edge("end", "web", 1, True), Edge("tests", "web", 9, False)]


def test_svg_draws_boxes_arrows_and_a_footer():
    svg = to_svg("shop", SHOP, EDGES)
    assert " | ".join(texts(svg)) == (
        "shop | ENTRY | BASE | Web | 1 file | Routes | forms | Storage | 1 file | Alongside: Tests"
    )
    assert [line.get("class") for line in ElementTree.fromstring(svg).iter(f"{SVG}polyline")] == ["inferred", "import"]


def test_markup_and_control_characters_stay_text_in_svg():
    svg = to_svg("</title>\x00\ud800", [component("a", "<b>&", "core", '"]]>\n', ["<i>"])], [])
    assert texts(svg) == ["</title>", "CORE", "<b>&", "1 file", '"]]>', "<i>"]


def test_long_text_is_wrapped_then_cut_to_its_box():
    svg = to_svg("shop", [component("a", "n" * 60, "core", "订单" * 40)], [])
    assert texts(svg)[2:] == ["n" * 15 + "…", "1 file", "订单" * 8, "订单" * 7 + "订…"]


def test_mermaid_groups_by_layer():
    assert to_mermaid(SHOP, EDGES).splitlines() == [
        "flowchart TB",
        *["  subgraph Entry", '    c1["Web"]', "  end"],
        *["  subgraph Base", '    c2["Storage"]', "  end"],
        *["  subgraph Alongside", '    c3["Tests"]', "  end"],
        "  c1 --> c2",
        "  c2 -.-> c1",
    ]


def test_markup_stays_text_in_mermaid():
    source = to_mermaid([component("a", '"]\n<b>`%%订单', "core")], [])
    assert '    c1["#34;#93; #60;b#62;#96;#37;#37;订单"]' in source.splitlines()
