"""The blueprint as a file to keep: a self-contained SVG, or Mermaid source. Markup in a name stays text."""

import html
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from graph.layout import Arrow, Box, Layout

LEFT, TOP, FOOT, PADDING = 64, 44, 44, 12
LETTER_WIDTH = 0.56  # of the font size; a file has no browser to measure its text
BOLD_SIZE = 15  # names are set in 14 px bold, which runs as wide as this

_GREY = "#7d8797"
TONES = {
    **dict.fromkeys(("changed", "selected", "lit", "out"), "#64a4ff"),
    "in": "#bcc3cd",
    "new": "#e5b53f",
    **dict.fromkeys(("breach", "gone"), "#ff8178"),
}
STYLE = """
text { font-family: Helvetica, Arial, sans-serif; font-size: 12px; fill: #a4acb9 }
.name { font-size: 14px; font-weight: 600; fill: #e8eaee }
.background { fill: #131519 }
.app { fill: #191c21 }
.box { fill: #22262d }
.box.changed, .box.new { fill: #212d40 }
.dim { opacity: 0.5 }
.faint { opacity: 0.16 }
polyline { fill: none; stroke-width: 1.5 }
.inferred { stroke-dasharray: 5 4 }
"""


@dataclass(frozen=True)
class Look:
    """How one shape is shown."""

    name: str = ""
    note: str = ""  # beside the name
    text: str = ""  # under it
    tone: str = ""


# By a box's id, an arrow's "source target", "band <layer>", "the title" or "the footer".
# What has no label is not drawn.
Looks = Mapping[str, Look]


def arrow_key(arrow: Arrow) -> str:
    return f"{arrow.source} {arrow.target}"


def to_svg(layout: Layout, labels: Looks) -> str:
    left = LEFT if layout.bands else PADDING
    width, height = left + layout.width + PADDING, TOP + layout.height + FOOT
    title, footer = labels.get("the title", Look()), labels.get("the footer", Look())
    bands = [(band, labels[key]) for band in layout.bands if (key := f"band {band.layer}") in labels]
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
        f"<title>{html.escape(_one_line(title.name))}</title>",
        f"<style>{STYLE}</style>",
        f'<rect class="background" width="{width}" height="{height}"/>',
        *_heading(16, 28, width - 32, title),
        *(_text(16, TOP + band.y + band.height // 2, _one_line(label.name).upper()) for band, label in bands),
        f'<g transform="translate({left} {TOP})">',
        *(line for app in layout.apps if app.id in labels for line in _frame(app, labels[app.id])),
        *(line for arrow, label in _arrows(layout, labels) for line in _arrow(arrow, label)),
        *(line for box in _boxes(layout, labels) for line in _box(box, labels[box.id], box in layout.resources)),
        "</g>",
        _text(16, height - 18, _clip(footer.text, width - 32)),
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def to_mermaid(layout: Layout, labels: Looks) -> str:
    """The same boxes and arrows, grouped by app or else by layer. Mermaid does its own layout."""
    boxes, arrows = _boxes(layout, labels), _arrows(layout, labels)
    # Numbered nodes, because an id such as `end` or `graph` is a keyword there.
    nodes = {box.id: f"c{number}" for number, box in enumerate(boxes, 1)}

    def node(box: Box) -> str:
        text = f'["{_mermaid_text(labels[box.id].name)}"]'
        return nodes[box.id] + (f"({text})" if box in layout.resources else text)

    groups = [(app.id, app.y, app.height) for app in layout.apps]
    groups += [(f"band {band.layer}", band.y, band.height) for band in layout.bands]
    lines, loose = ["flowchart TB"], boxes
    for number, (key, top, height) in enumerate(groups, 1):
        if key in labels and (members := [box for box in loose if top <= box.y < top + height]):
            nodes[key], loose = f"g{number}", [box for box in loose if box not in members]
            lines.append(f'  subgraph g{number}["{_mermaid_text(labels[key].name)}"]')
            lines += [*(f"    {node(box)}" for box in members), "  end"]
    lines += [f"  {node(box)}" for box in loose]
    arrows = [(arrow, label) for arrow, label in arrows if arrow.source in nodes and arrow.target in nodes]
    for arrow, label in arrows:
        words = f'|"{_mermaid_text(label.name)}"|' if label.name else ""
        lines.append(f"  {nodes[arrow.source]} {'-.->' if arrow.inferred else '-->'}{words} {nodes[arrow.target]}")
    marked = [(f"style {nodes[box.id]}", labels[box.id].tone) for box in boxes]
    marked += [(f"linkStyle {number}", label.tone) for number, (_, label) in enumerate(arrows)]
    lines += [f"  {shape} stroke:{TONES[tone]},stroke-width:2px" for shape, tone in marked if tone in TONES]
    return "\n".join(lines) + "\n"


def _boxes(layout: Layout, labels: Looks) -> list[Box]:
    return [box for box in (*layout.boxes, *layout.gathered, *layout.resources) if box.id in labels]


def _arrows(layout: Layout, labels: Looks) -> list[tuple[Arrow, Look]]:
    return [(arrow, labels[key]) for arrow in (*layout.arrows, *layout.links) if (key := arrow_key(arrow)) in labels]


def _mermaid_text(name: str) -> str:
    return "".join(char if char.isalnum() or char in " -./" else f"#{ord(char)};" for char in _one_line(name)) or " "


def _arrow(arrow: Arrow, label: Look) -> Iterator[str]:
    colour, tone = TONES.get(label.tone, _GREY), html.escape(_one_line(label.tone))
    points = " ".join(f"{x},{y}" for x, y in arrow.points)
    kind = "inferred" if arrow.inferred else "import"
    yield f'<g class="{tone}"><polyline class="{kind}" stroke="{colour}" points="{points}"/>'
    (from_x, from_y), (x, y) = arrow.points[-2:]
    dx, dy = (x > from_x) - (x < from_x), (y > from_y) - (y < from_y)
    barbs = " ".join(f"{x - 8 * dx + side * dy},{y - 8 * dy + side * dx}" for side in (-4, 4))
    yield f'<polygon fill="{colour}" points="{x},{y} {barbs}"/>'
    if label.name:
        (x1, y1), (x2, y2) = max(pairwise(arrow.points), key=lambda ends: abs(ends[0][1] - ends[1][1]))
        yield _text((x1 + x2) // 2 + 8, (y1 + y2) // 2 + 4, _one_line(label.name))
    yield "</g>"


def _rectangle(box: Box, kind: str, radius: int, colour: str = "#3a404b") -> str:
    place = f'x="{box.x}" y="{box.y}" width="{box.width}" height="{box.height}"'
    return f'<rect class="{kind}" {place} rx="{radius}" stroke="{colour}"/>'


def _frame(app: Box, label: Look) -> list[str]:
    return [_rectangle(app, "app", 10), *_heading(app.x + 20, app.y + 25, app.width - 40, label)]


def _heading(x: int, y: int, room: int, label: Look) -> list[str]:
    name = _clip(label.name, room, BOLD_SIZE)
    used = _width(name, BOLD_SIZE) + 10
    fits = label.note and _width(label.note) <= room - used
    return [_text(x, y, name, 'class="name"'), *([_text(x + used, y, _one_line(label.note))] if fits else [])]


def _box(box: Box, label: Look, is_round: bool) -> Iterator[str]:
    left, room, tone = box.x + PADDING, box.width - 2 * PADDING, html.escape(_one_line(label.tone))
    yield f'<g class="{tone}">'
    yield _rectangle(box, f"box {tone}", 24 if is_round else 8, TONES.get(label.tone, "#3a404b"))
    yield from _heading(left, box.y + 23, room, label)
    for number, line in enumerate(_two_lines(label.text, room)):
        yield _text(left, box.y + 42 + 16 * number, line)
    yield "</g>"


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
