"""Place the boxes on a grid of rows and columns, section under section.

A box that had a place keeps it. Only the others are moved about, to sit near what they are tied to.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from math import ceil

Link = tuple[str, str]
Places = Mapping[str, tuple[int, int]]  # the row and column of each box

# In grid cells. A gap of n cells holds n - 1 lanes.
BOX_WIDTH, BOX_HEIGHT = 18, 7
GUTTER, CHANNEL, MARGIN = 3, 4, 3
COLUMN, ROW = BOX_WIDTH + GUTTER, BOX_HEIGHT + CHANNEL
FRAME_TITLE, FRAME_PADDING, FRAME_GAP = 4, 2, 3

FEWEST_COLUMNS, USUAL_COLUMNS, MOST_COLUMNS = 3, 4, 5
_FEW_BOXES, _MANY_BOXES = 6, 16
_DEPTHS = {"entry": 0, "core": 1, "collaborator": 1, "base": 2, "gathered": 2, "resource": 3}


@dataclass(frozen=True)
class Section:
    """Boxes that share rows: those of an app, those of no app, or the resources."""

    layers: Mapping[str, str]  # of each box, by id
    frame: str | None = None  # the id of the frame around them


@dataclass(frozen=True)
class Slot:
    """The rectangle of a box or a frame."""

    layer: str
    x: int
    y: int
    width: int = BOX_WIDTH
    height: int = BOX_HEIGHT


@dataclass(frozen=True)
class Grid:
    width: int
    height: int
    slots: dict[str, Slot]
    frames: dict[str, Slot]
    places: Places


@dataclass
class _Row:
    section: Section
    boxes: dict[int, str]  # by column
    depths: set[int]  # of the layers that may sit here


def place(sections: Sequence[Section], weights: Mapping[Link, int], before: Places) -> Grid:
    layers = {name: layer for section in sections for name, layer in section.layers.items()}
    kept = {name: before[name] for name in layers if name in before}
    count = sum(layer != "resource" for layer in layers.values())
    wanted = FEWEST_COLUMNS if count <= _FEW_BOXES else USUAL_COLUMNS if count <= _MANY_BOXES else MOST_COLUMNS
    # The resources share one row, so that no arrow passes between them.
    columns = max([wanted, len(layers) - count, *(column + 1 for _, column in kept.values())])
    packed = sum(section.frame is not None for section in sections) > 1 or _is_crowded(sections)
    rows: list[_Row] = []
    for section in sections:
        is_known = any(name in kept for name in section.layers)
        rows += _grown_rows(section, kept, columns) if is_known else _fresh_rows(section, columns, packed)
    _swap_while_shorter(rows, columns, layers, weights, kept)
    return _measure(rows, columns)


def detour(source: Slot, target: Slot) -> float:
    """How awkward an arrow between two slots is, in boxes: 1 for a neighbour, more when it is long or points up."""
    return _detour(abs(target.x - source.x) / COLUMN, (target.y - source.y) / ROW)


def _detour(across: float, down: float) -> float:
    if down == 0:
        return 2 * across - 1
    return across / 2 + abs(down) + (2 if down < 0 else 0)


def _is_crowded(sections: Sequence[Section]) -> bool:
    """Whether a row for each layer would push the resources off the screen."""
    return any(section.frame and len(section.layers) > 3 * USUAL_COLUMNS for section in sections)


def _top_first(section: Section) -> list[str]:
    layers = section.layers
    return sorted(layers, key=lambda name: (_DEPTHS[layers[name]], layers[name] == "gathered", name))


def _fresh_rows(section: Section, columns: int, packed: bool) -> list[_Row]:
    """Each layer starts a row, unless rows are `packed` to leave room for other apps and the resources."""
    depth = {name: _DEPTHS[layer] for name, layer in section.layers.items()}
    rows = []
    for _, run in groupby(_top_first(section), lambda name: packed or depth[name]):
        names = list(run)
        size = ceil(len(names) / ceil(len(names) / columns))
        for start in range(0, len(names), size):
            some = names[start : start + size]
            rows.append(_Row(section, dict(enumerate(some)), {depth[name] for name in some}))
    return rows


def _grown_rows(section: Section, kept: Places, columns: int) -> list[_Row]:
    """The rows as they were. A new box takes a gap in a row of its layer, or else starts a row."""
    old: dict[int, _Row] = {}
    for name in section.layers.keys() & kept:
        number, column = kept[name]
        row = old.setdefault(number, _Row(section, {}, set()))
        row.boxes[column] = name
        row.depths.add(_DEPTHS[section.layers[name]])
    rows = [old[number] for number in sorted(old)]
    for name in _top_first(section):
        if name in kept:
            continue
        depth = _DEPTHS[section.layers[name]]
        home = next((row for row in rows if depth in row.depths and len(row.boxes) < columns), None)
        if home is None:
            home = _Row(section, {}, {depth})
            rows.insert(max((at for at, row in enumerate(rows, 1) if min(row.depths) <= depth), default=0), home)
        home.boxes[min(set(range(columns)) - set(home.boxes))] = name
    return rows


def _swap_while_shorter(
    rows: list[_Row], columns: int, layers: Mapping[str, str], weights: Mapping[Link, int], kept: Places
) -> None:
    at = {name: (number, column) for number, row in enumerate(rows) for column, name in row.boxes.items()}
    ties = {name: [link for link in weights if name in link and set(link) <= at.keys()] for name in at}

    def cost(name: str) -> float:
        """Without ties, the core keeps to the middle and the gathered parts to the right."""
        home = columns if layers[name] == "gathered" else (columns - 1) / 2
        total = abs(at[name][1] - home) * (0.6 if layers[name] in ("core", "gathered") else 0.1)
        for source, target in ties[name]:
            (top, left), (bottom, right) = at[source], at[target]
            total += weights[source, target].bit_length() * _detour(abs(right - left), bottom - top)
        return total

    def improves(here: tuple[int, int], there: tuple[int, int]) -> bool:
        ends = ((here, there), (there, here))
        moves = {rows[row].boxes[column]: goal for (row, column), goal in ends if column in rows[row].boxes}
        if any(name in kept or _DEPTHS[layers[name]] not in rows[goal[0]].depths for name, goal in moves.items()):
            return False
        origins, before = {name: at[name] for name in moves}, sum(map(cost, moves))
        at.update(moves)
        if sum(map(cost, moves)) >= before - 1e-6:
            at.update(origins)
            return False
        for row, column in origins.values():
            del rows[row].boxes[column]
        for name, (row, column) in moves.items():
            rows[row].boxes[column] = name
        return True

    cells = [(number, column) for number in range(len(rows)) for column in range(columns)]
    pairs = [(a, b) for a, b in combinations(cells, 2) if rows[a[0]].section is rows[b[0]].section]
    for _ in cells:  # far more rounds than it takes
        if not sum(improves(*pair) for pair in pairs):
            break


def _measure(rows: list[_Row], columns: int) -> Grid:
    width = columns * COLUMN - GUTTER + 2 * MARGIN
    slots: dict[str, Slot] = {}
    frames: dict[str, Slot] = {}
    places: dict[str, tuple[int, int]] = {}
    top = bottom = 1
    for section, run in groupby(enumerate(row for row in rows if row.boxes), lambda item: item[1].section):
        y = top + (FRAME_TITLE if section.frame else 1)
        for number, row in run:
            for column, name in row.boxes.items():
                slots[name] = Slot(section.layers[name], MARGIN + column * COLUMN, y)
                places[name] = (number, column)
            y += ROW
        bottom = y - CHANNEL + (FRAME_PADDING if section.frame else 1)
        if section.frame:
            frames[section.frame] = Slot("app", 1, top, width - 2, bottom - top)
        top = bottom + FRAME_GAP
    return Grid(width, bottom + 1 if rows else 0, slots, frames, places)
