"""Exports draw what has a label, and are well formed whatever the labels hold."""

from xml.etree import ElementTree

from graph.components.architecture import Component, Edge
from graph.layout import lay_out
from graph.layout.export import Look, to_mermaid, to_svg
from graph.system.model import System
from knowledge.map.picture import labels_at_rest

SVG = "{http://www.w3.org/2000/svg}"
SHOP = [
    Component("web", "Web", "entry", "Routes"),
    Component("end", "Storage", "base"),
    Component("tests", "Tests", "alongside"),
]
LAYOUT = lay_out(SHOP, [Edge("web", "end", 4), Edge("end", "web", 1, True), Edge("tests", "web", 9)])
AT_REST = labels_at_rest("shop", LAYOUT, SHOP, System())


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg.encode()).iter(f"{SVG}text") if node.text]


def test_svg_draws_boxes_arrows_and_a_footer():
    svg = to_svg(LAYOUT, AT_REST)
    assert " | ".join(texts(svg)) == "shop | ENTRY | BASE | Web | Routes | Storage | Alongside: Tests"
    assert [line.get("class") for line in ElementTree.fromstring(svg).iter(f"{SVG}polyline")] == ["inferred", "import"]


def test_markup_and_control_characters_stay_text_in_svg():
    labels = {"the title": Look("</title>\x00\ud800"), "web": Look("<b>&", text='"]]>\n', tone='"><i>\x00')}
    assert texts(to_svg(LAYOUT, labels)) == ["</title>", "<b>&", '"]]>']


def test_long_text_is_wrapped_then_cut_to_its_box():
    svg = to_svg(LAYOUT, {"web": Look("n" * 60, text="订单" * 40)})
    assert texts(svg) == ["n" * 16 + "…", "订单" * 6 + "订", "单订" * 6 + "…"]


def test_mermaid_has_the_words_and_arrows_that_were_shown():
    labels = {"band entry": Look("入口"), "web": Look("Web"), "end": Look("Storage"), "web end": Look(tone="new")}
    assert to_mermaid(LAYOUT, labels).splitlines() == [
        "flowchart TB",
        *['  subgraph g1["入口"]', '    c1["Web"]', "  end"],
        '  c2["Storage"]',
        "  c1 --> c2",
        "  linkStyle 0 stroke:#e5b53f,stroke-width:2px",
    ]


def test_markup_stays_text_in_mermaid():
    source = to_mermaid(LAYOUT, {"web": Look('"]\n<b>`%%订单')})
    assert '  c1["#34;#93; #60;b#62;#96;#37;#37;订单"]' in source.splitlines()
