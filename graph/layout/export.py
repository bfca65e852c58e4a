"""The blueprint as a file to keep: a self-contained SVG, or Mermaid source. Markup in a name stays text."""

import html
import unicodedata
from collections.abc import Iterator, Sequence

from graph.components.architecture import Component, Edge
from graph.layout import Arrow, Box, Layout, lay_out
from snapshot.text import counted

LAYER_TITLES = {
    "entry": "Entry",
    "core": "Core",
    "collaborator": "Collaborators",
    "base": "Base",
    "alongside": "Alongside",
}
LEFT, TOP, FOOT, PADDING = 64, 44, 44, 12
LETTER_WIDTH = 0.56  # of the font size; a file has no browser to measure its text
BOLD_SIZE = 15  # names are set in 14 px bold, which runs as wide as this

STYLE = """
text { font-family: Helvetica, Arial, sans-serif; font-size: 12px; fill: #a4acb9 }
.name { font-size: 14px; font-weight: 600; fill: #e8eaee }
.background { fill: #131519 }
.box { fill: #22262d; stroke: #3a404b }
.core { fill: #212d40; stroke: #5b9bff }
.chip { fill: #323843 }
polyline { fill: none; stroke: #7d8797; stroke-width: 1.5; marker-end: url(#head) }
.inferred { stroke-dasharray: 5 4 }
marker path { fill: #7d8797 }
"""
ARROWHEAD = (
    '<marker id="head" markerWidth="9" markerHeight="9" refX="9" refY="4.5" orient="auto"'
    ' markerUnits="userSpaceOnUse"><path d="M0 0L9 4.5L0 9z"/></marker>'
)


def to_svg(title: str, components: Sequence[Component], edges: Sequence[Edge]) -> str:
    """The picture with its always-drawn edges, and a footer that says what it leaves out."""
    layout = lay_out(components, edges)
    by_id = {component.id: component for component in components}
    width, height = LEFT + layout.width + PADDING, TOP + layout.height + FOOT
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
        f"<title>{html.escape(_one_line(title))}</title>",
        f"<style>{STYLE}</style>",
        f"<defs>{ARROWHEAD}</defs>",
        f'<rect class="background" width="{width}" height="{height}"/>',
        _text(16, 28, _clip(title, width - 32, BOLD_SIZE), 'class="name"'),
        *(_text(16, TOP + band.y + band.height // 2, LAYER_TITLES[band.layer].upper()) for band in layout.bands),
        f'<g transform="translate({LEFT} {TOP})">',
        *(_arrow(arrow) for arrow in layout.arrows if arrow.at_rest),
        *(line for box in layout.boxes for line in _box(box, by_id[box.id])),
        "</g>",
        _text(16, height - 18, _clip(_footer(layout, by_id), width - 32)),
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def to_mermaid(components: Sequence[Component], edges: Sequence[Edge]) -> str:
    """Every component, and every edge but those of tests, docs and tooling. Mermaid does its own layout."""
    # Numbered nodes, because an id such as `end` or `graph` is a keyword there.
    nodes = {component.id: f"c{number}" for number, component in enumerate(components, 1)}
    lines = ["flowchart TB"]
    for layer, title in LAYER_TITLES.items():
        if members := [component for component in components if component.layer == layer]:
            lines.append(f"  subgraph {title}")
            lines += [f'    {nodes[member.id]}["{_mermaid_text(member.name)}"]' for member in members]
            lines.append("  end")
    drawn = {component.id for component in components if component.layer != "alongside"}
    lines += [
        f"  {nodes[edge.source]} {'-.->' if edge.inferred else '-->'} {nodes[edge.target]}"
        for edge in edges
        if edge.source in drawn and edge.target in drawn
    ]
    return "\n".join(lines) + "\n"


def _mermaid_text(name: str) -> str:
    return "".join(char if char.isalnum() or char in " -./" else f"#{ord(char)};" for char in _one_line(name)) or " "


def _arrow(arrow: Arrow) -> str:
    points = " ".join(f"{x},{y}" for x, y in arrow.points)
    return f'<polyline class="{"inferred" if arrow.inferred else "import"}" points="{points}"/>'


def _box(box: Box, component: Component) -> Iterator[str]:
    left, room = box.x + PADDING, box.width - 2 * PADDING
    count = counted(len(component.files), "file")
    kind = "box core" if component.layer == "core" else "box"
    yield f'<rect class="{kind}" x="{box.x}" y="{box.y}" width="{box.width}" height="{box.height}" rx="8"/>'
    yield _text(left, box.y + 24, _clip(component.name, room - _width(count) - 4, BOLD_SIZE), 'class="name"')
    yield _text(left + room, box.y + 24, count, 'text-anchor="end"')
    for number, line in enumerate(_two_lines(component.summary, room)):
        yield _text(left, box.y + 44 + 16 * number, line)
    x, y = left, box.y + box.height - PADDING - 20
    for block in component.blocks:
        label = _clip(block.name, room - 12)
        width = _width(label) + 12
        if x + width > left + room:
            continue
        yield f'<rect class="chip" x="{x}" y="{y}" width="{width}" height="20" rx="4"/>'
        yield _text(x + width // 2, y + 14, label, 'text-anchor="middle"')
        x += width + 4


def _footer(layout: Layout, by_id: dict[str, Component]) -> str:
    notes = []
    if hidden := sum(not arrow.at_rest for arrow in layout.arrows):
        notes.append(f"{counted(hidden, 'more edge')} not drawn")
    if layout.alongside:
        notes.append("Alongside: " + ", ".join(by_id[name].name for name in layout.alongside))
    return " · ".join(notes)


def _text(x: int, y: int, text: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{html.escape(text)}</text>'


def _one_line(text: str) -> str:
    """Without line breaks, and without the control characters and lone surrogates that XML refuses."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def _width(text: str, size: int = 12) -> int:
    return round(size * sum(1 if unicodedata.east_asian_width(char) in "WF" else LETTER_WIDTH for char in text))


def _fitting(text: str, room: int, size: int = 12) -> str:
    """The longest start of `text` that fits."""
    start = text[: int(room / size / LETTER_WIDTH)]
    while start and _width(start, size) > room:
        start = start[:-1]
    return start


def _clip(text: str, room: int, size: int = 12) -> str:
    text = _one_line(text)
    return text if _width(text, size) <= room else _fitting(text, room - size, size).rstrip() + "…"


def _two_lines(text: str, room: int) -> list[str]:
    text = _one_line(text)
    first = _fitting(text, room)
    if first == text:
        return [text]
    first = first.rpartition(" ")[0] or first
    return [first, _clip(text[len(first) :], room)]
