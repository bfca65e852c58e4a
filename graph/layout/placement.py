"""Place the boxes on a grid.

The slots follow from the number of components in each layer. Which box gets which follows from the ids and from which
ties are firm, never from sizes or exact weights, so a new file or a first import between two components moves nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from math import ceil

Link = tuple[str, str]

# In grid cells. A gap of n cells holds n - 1 lanes.
BOX_WIDTH, BOX_HEIGHT = 18, 9
GUTTER, CHANNEL, MARGIN = 4, 5, 2
COLUMN, ROW = BOX_WIDTH + GUTTER, BOX_HEIGHT + CHANNEL

MOST_IN_A_ROW = 4
FEWEST_COLUMNS = 3  # so that the boxes of a tiny project are not stretched across the pane
FIRM_WEIGHT = 3


@dataclass(frozen=True)
class Slot:
    """The top left corner of a box."""

    layer: str
    x: int
    y: int


@dataclass(frozen=True)
class Grid:
    width: int
    height: int
    slots: dict[str, Slot]


def place(layers: Mapping[str, str], weights: Mapping[Link, int]) -> Grid:
    """Place each component of `layers` (id to layer) near those that it shares many imports with."""
    rows = _rows(list(layers.values()))
    columns = max([FEWEST_COLUMNS, *map(len, rows)])
    vacant = [
        Slot(layer, MARGIN + (columns - len(row)) * COLUMN // 2 + column * COLUMN, MARGIN + number * ROW)
        for number, row in enumerate(rows)
        for column, layer in enumerate(row)
    ]
    by_layer = sorted(layers, key=lambda name: (layers[name], name))
    slots = dict(zip(by_layer, sorted(vacant, key=lambda slot: slot.layer), strict=True))
    _swap_while_shorter(slots, [link for link, weight in weights.items() if weight >= FIRM_WEIGHT])
    height = len(rows) * ROW - CHANNEL + 2 * MARGIN if rows else 0
    return Grid(columns * COLUMN - GUTTER + 2 * MARGIN, height, slots)


def detour(source: Slot, target: Slot) -> float:
    """How awkward an arrow between two slots is, in boxes: 1 for a neighbour, more when it is long or points up."""
    across, down = abs(target.x - source.x) / COLUMN, (target.y - source.y) / ROW
    if down == 0:
        return 2 * across - 1
    return across / 2 + abs(down) + (2 if down < 0 else 0)


def _rows(layers: list[str]) -> list[list[str]]:
    """The layer of every slot, row by row."""
    entry = [["entry"] * size for size in _row_sizes(layers.count("entry"))]
    base = [["base"] * size for size in _row_sizes(layers.count("base"))]
    return [*entry, *_middle_rows(layers.count("core"), layers.count("collaborator")), *base]


def _row_sizes(count: int) -> list[int]:
    rows = ceil(count / MOST_IN_A_ROW)
    return [(count + number) // rows for number in range(rows)]


def _middle_rows(cores: int, collaborators: int) -> list[list[str]]:
    """The cores take the slots nearest the centre, and the collaborators those around them."""
    sizes = _row_sizes(cores + collaborators)
    rows = [["collaborator"] * size for size in sizes]
    centre_first = sorted(
        (abs(2 * column - size + 1), abs(2 * number - len(sizes) + 1), number, column)
        for number, size in enumerate(sizes)
        for column in range(size)
    )
    for _, _, number, column in centre_first[:cores]:
        rows[number][column] = "core"
    return rows


def _swap_while_shorter(slots: dict[str, Slot], ties: list[Link]) -> None:
    def length() -> float:
        return sum(detour(slots[source], slots[target]) for source, target in ties)

    peers = [(a, b) for a, b in combinations(slots, 2) if slots[a].layer == slots[b].layer]
    shortest, improved = length(), True
    while improved:
        improved = False
        for a, b in peers:
            slots[a], slots[b] = slots[b], slots[a]
            if (swapped := length()) < shortest:
                shortest, improved = swapped, True
            else:
                slots[a], slots[b] = slots[b], slots[a]
