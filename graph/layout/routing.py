"""Lead arrows around boxes, one at a time, each by the cheapest way through the free cells of the grid (A*).

An arrow pays for its length, its bends and for meeting the arrows that can be on screen with it: those at rest and
those that share one of its components. Sharing a lane or a port is dear but allowed, so there is always a way.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise, product

from graph.layout.placement import BOX_HEIGHT, BOX_WIDTH, Grid, Link, Slot, detour

Cell = tuple[int, int]
Step = tuple[int, int, bool]  # a cell, and whether the arrow passes it vertically

MOVE, BEND, CROSS, OVERLAP = 10, 50, 40, 2000
CROWD = 3  # running right beside another arrow
HUG = 6  # running right beside a box
SIDEWAYS = 70  # meeting the side of a box that is in another row
BACKWARDS = 200  # meeting it from behind
TITLE, TITLE_WIDTH = 40, 30  # crossing the title of a frame, which is about this many cells wide
HASTE = 2  # hidden arrows are many, so their search overrates the distance left and settles sooner
CORNER = 2  # cells at each end of a side that hold no port


def route(plan: Grid, links: Sequence[Link], at_rest: set[Link]) -> dict[Link, list[Cell]]:
    """The corners of every arrow. Visible arrows are routed first, so hidden ones never displace them."""
    grid, slots = _Grid(plan), plan.slots | plan.frames
    short_first = sorted(links, key=lambda link: (detour(slots[link[0]], slots[link[1]]), link))
    resting = [link for link in short_first if link in at_rest]
    hidden = [link for link in short_first if link not in at_rest]
    paths: dict[Link, list[Step]] = {}
    # The second round lets an early arrow make way for those that came after it.
    for link in [*resting, *resting, *hidden]:
        paths.pop(link, None)
        tolls: defaultdict[Step, int] = defaultdict(int)
        for other, path in paths.items():
            if link in at_rest or link[0] in other or link[1] in other:
                _charge(tolls, path, OVERLAP, CROSS, CROWD)
            elif other in at_rest:  # seen together only when a turn lights the hidden one
                _charge(tolls, path, BEND, 0, 0)
        paths[link] = grid.cheapest(slots[link[0]], slots[link[1]], tolls, 1 if link in at_rest else HASTE)
    return {link: _corners(path) for link, path in paths.items()}


def _charge(tolls: defaultdict[Step, int], path: Iterable[Step], overlap: int, cross: int, crowd: int) -> None:
    for x, y, vertical in path:
        tolls[x, y, vertical] += overlap
        tolls[x, y, not vertical] += cross
        for side in (-1, 1):
            tolls[(x + side, y, True) if vertical else (x, y + side, False)] += crowd


def _corners(path: Sequence[Step]) -> list[Cell]:
    bends = [step for before, step in pairwise(path) if before[2] != step[2]]
    return [(x, y) for x, y, _ in (path[0], *bends, path[-1])]


def _ports(slot: Slot, other: Slot) -> dict[Step, int]:
    """Where an arrow to or from `other` may meet a box, and the price of each place."""
    if slot.layer == "app":
        border = slot.y + slot.height * (other.y > slot.y)
        return {(x, border, True): abs(x - other.x - other.width // 2) for x in range(slot.x + 2, slot.width - 1)}
    ports = {}
    for along in range(CORNER, BOX_WIDTH - CORNER + 1):
        for y, faces_away in ((slot.y, other.y > slot.y), (slot.y + BOX_HEIGHT, other.y < slot.y)):
            ports[slot.x + along, y, True] = _off_centre(along, BOX_WIDTH) + BACKWARDS * faces_away
    sideways = 0 if slot.y == other.y else SIDEWAYS
    for along in range(CORNER, BOX_HEIGHT - CORNER + 1):
        for x in (slot.x, slot.x + BOX_WIDTH):
            ports[x, slot.y + along, False] = _off_centre(along, BOX_HEIGHT) + sideways
    return ports


def _off_centre(along: int, side: int) -> int:
    """The cost of a port. It is almost free near the middle of its side, and grows towards the corners."""
    return (2 * along - side) ** 2 // 3


class _Grid:
    """The price of every step that is outside all boxes."""

    def __init__(self, plan: Grid) -> None:
        self._width, self._height = plan.width, plan.height
        self._prices = {
            (x, y, vertical): MOVE
            for x in range(1, plan.width)  # the outermost lanes would touch the labels of the layers
            for y in range(plan.height + 1)
            for vertical in (False, True)
        }
        for frame in plan.frames.values():
            for x in range(frame.x, frame.x + frame.width + 1):
                for y in (frame.y, frame.y + frame.height):
                    self._prices[x, y, False] = OVERLAP
            for y in range(frame.y, frame.y + frame.height + 1):
                self._prices[frame.x, y, True] = self._prices[frame.x + frame.width, y, True] = OVERLAP
            for step in product(range(frame.x, frame.x + TITLE_WIDTH), range(frame.y + 1, frame.y + 3), (False, True)):
                self._prices[step] += TITLE
        for slot in plan.slots.values():
            right, bottom = slot.x + BOX_WIDTH, slot.y + BOX_HEIGHT
            for x in range(slot.x, right + 1):
                self._prices[x, slot.y - 1, False] = self._prices[x, bottom + 1, False] = MOVE + HUG
                for y in range(slot.y, bottom + 1):
                    del self._prices[x, y, False], self._prices[x, y, True]
            for y in range(slot.y, bottom + 1):
                self._prices[slot.x - 1, y, True] = self._prices[right + 1, y, True] = MOVE + HUG

    def cheapest(self, source: Slot, target: Slot, tolls: dict[Step, int], haste: int) -> list[Step]:
        """Every step of the way. A bend is two steps in one cell, so that it claims the cell in both directions."""
        goals = _ports(target, source)
        prices = self._prices | {port: MOVE + price for port, price in goals.items()}
        across = [max(target.x - x, x - target.x - target.width, 0) for x in range(self._width + 1)]
        down = [max(target.y - y, y - target.y - target.height, 0) for y in range(self._height + 1)]

        def least_left(step: Step) -> int:
            return haste * MOVE * (across[step[0]] + down[step[1]])

        paid = {port: price + tolls.get(port, 0) for port, price in _ports(source, target).items()}
        frontier = [(cost + least_left(port), cost, port) for port, cost in paid.items()]
        heapify(frontier)
        came_from: dict[Step, Step] = {}
        settled: set[Step] = set()
        while True:
            _, cost, step = heappop(frontier)
            if step in goals:
                return _retrace(step, came_from)
            if step in settled:
                continue
            settled.add(step)
            x, y, vertical = step
            dx, dy = (0, 1) if vertical else (1, 0)
            for onward, extra in (
                ((x + dx, y + dy, vertical), 0),
                ((x - dx, y - dy, vertical), 0),
                ((x, y, not vertical), BEND),
            ):
                if onward in settled or onward not in prices:
                    continue
                total = cost + extra + prices[onward] + tolls.get(onward, 0)
                if total < paid.get(onward, total + 1):
                    paid[onward], came_from[onward] = total, step
                    heappush(frontier, (total + least_left(onward), total, onward))


def _retrace(end: Step, came_from: dict[Step, Step]) -> list[Step]:
    path = [end]
    while path[-1] in came_from:
        path.append(came_from[path[-1]])
    return path[::-1]
