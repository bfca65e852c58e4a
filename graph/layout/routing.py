"""Lead arrows around boxes, one at a time, each by the cheapest way through the free cells of the grid (A*).

An arrow pays for its length, its bends and for meeting the arrows that can be on screen with it: those at rest and
those that share one of its components. Sharing a lane or a port is dear but allowed, so there is always a way.
"""

from collections.abc import Collection, Iterable, Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise, product

from graph.layout.placement import BOX_HEIGHT, BOX_WIDTH, Grid, Link, Slot, detour

Cell = tuple[int, int]
Step = int  # a cell and the direction of an arrow in it, as an index into a list of prices; odd when vertical

MOVE, BEND, CROSS, OVERLAP = 10, 50, 40, 2000
BLOCKED = 10**9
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
        prices = grid.prices.copy()
        goals = grid.ports(slots[link[1]], slots[link[0]])
        starts = grid.ports(slots[link[0]], slots[link[1]])
        for port, price in (starts | goals).items():
            prices[port] = price
        for other, path in paths.items():
            if link in at_rest or link[0] in other or link[1] in other:
                grid.charge(prices, path, OVERLAP, CROSS, CROWD)
            elif other in at_rest:  # seen together only when a turn lights the hidden one
                grid.charge(prices, path, BEND, 0, 0)
        paths[link] = grid.cheapest(starts, goals, prices, slots[link[1]], 1 if link in at_rest else HASTE)
    return {link: grid.corners(path) for link, path in paths.items()}


def _ports(slot: Slot, other: Slot) -> dict[tuple[int, int, bool], int]:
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
    """The price of every step. A blocked margin lies all around, so that no step needs a check of its bounds."""

    def __init__(self, plan: Grid) -> None:
        self._columns, self._rows = plan.width + 3, plan.height + 3
        self.prices = [BLOCKED] * (2 * self._columns * self._rows)
        # The outermost lanes would touch the labels of the layers.
        self._set(range(1, plan.width), range(plan.height + 1), (False, True), MOVE)
        for frame in plan.frames.values():
            right, bottom = frame.x + frame.width, frame.y + frame.height
            self._set(range(frame.x, right + 1), (frame.y, bottom), (False,), OVERLAP)
            self._set((frame.x, right), range(frame.y, bottom + 1), (True,), OVERLAP)
            for cell in product(range(frame.x, frame.x + TITLE_WIDTH), (frame.y + 1, frame.y + 2), (False, True)):
                self.prices[self._step(*cell)] += TITLE
        for slot in plan.slots.values():
            across, down = range(slot.x, slot.x + BOX_WIDTH + 1), range(slot.y, slot.y + BOX_HEIGHT + 1)
            self._set(across, down, (False, True), BLOCKED)
            self._set(across, (slot.y - 1, down.stop), (False,), MOVE + HUG)
            self._set((slot.x - 1, across.stop), down, (True,), MOVE + HUG)

    def ports(self, slot: Slot, other: Slot) -> dict[Step, int]:
        """Where an arrow to or from `other` may meet a box, and the price of each place."""
        return {self._step(*port): price for port, price in _ports(slot, other).items()}

    def charge(self, prices: list[int], path: Iterable[Step], overlap: int, cross: int, crowd: int) -> None:
        for step in path:
            beside = 2 * self._rows if step & 1 else 2
            prices[step] += overlap
            prices[step ^ 1] += cross
            prices[step - beside] += crowd
            prices[step + beside] += crowd

    def cheapest(
        self, starts: Collection[Step], goals: Collection[Step], prices: list[int], target: Slot, haste: int
    ) -> list[Step]:
        """Every step of the way. A bend is two steps in one cell, so that it claims the cell in both directions."""
        # Every way pays at least this to arrive. Left in, it would have the search try all else first.
        unavoidable = min(prices[goal] for goal in goals) - MOVE
        for goal in goals:
            prices[goal] -= unavoidable
        column = 2 * self._rows
        across = [haste * MOVE * _gap(x - 1, target.x, target.width) for x in range(self._columns)]
        down = [haste * MOVE * _gap(at // 2 - 1, target.y, target.height) for at in range(column)]
        paid = {start: prices[start] for start in starts}
        frontier = [(cost + across[at // column] + down[at % column], cost, at) for at, cost in paid.items()]
        heapify(frontier)
        came_from: dict[Step, Step] = {}
        while True:
            _, cost, step = heappop(frontier)
            if step in goals:
                return _retrace(step, came_from)
            if cost > paid[step]:
                continue
            prices[step] = BLOCKED  # it is settled
            ahead = 2 if step & 1 else column
            for onward, extra in ((step + ahead, 0), (step - ahead, 0), (step ^ 1, BEND)):
                total = cost + extra + prices[onward]
                if total < paid.get(onward, BLOCKED):
                    paid[onward], came_from[onward] = total, step
                    heappush(frontier, (total + across[onward // column] + down[onward % column], total, onward))

    def corners(self, path: Sequence[Step]) -> list[Cell]:
        bends = [step for before, step in pairwise(path) if before ^ step == 1]
        return [(step // 2 // self._rows - 1, step // 2 % self._rows - 1) for step in (path[0], *bends, path[-1])]

    def _step(self, x: int, y: int, is_vertical: bool) -> Step:
        return 2 * ((x + 1) * self._rows + y + 1) + is_vertical

    def _set(self, xs: Iterable[int], ys: Iterable[int], directions: Iterable[bool], price: int) -> None:
        for cell in product(xs, ys, directions):
            self.prices[self._step(*cell)] = price


def _gap(at: int, start: int, length: int) -> int:
    return max(start - at, at - start - length, 0)


def _retrace(end: Step, came_from: dict[Step, Step]) -> list[Step]:
    path = [end]
    while path[-1] in came_from:
        path.append(came_from[path[-1]])
    return path[::-1]
