"""Paths and cycles in a directed graph. Nothing here recurses, since a chain of imports may be thousands long."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property


class Digraph:
    """A directed graph. Each search takes a test that says which of the edges it may use."""

    def __init__(self, targets: Mapping[str, Iterable[str]]) -> None:
        self._targets = targets
        self._sources: dict[str, list[str]] = defaultdict(list)
        for source, own in targets.items():
            for target in own:
                self._sources[target].append(source)

    def shortest_path(self, start: str, end: str, holds: Callable[[str, str], object]) -> list[str]:
        """The path with both its ends, or an empty list. The search grows from the end with the smaller front."""
        came_from, leads_to = {start: ""}, {end: ""}
        ahead, behind = [start], [end]
        while ahead and behind:
            if len(ahead) <= len(behind):
                front = ahead = _advance(ahead, self._targets, came_from, holds)
            else:
                front = behind = _advance(behind, self._sources, leads_to, lambda near, far: holds(far, near))
            if meeting := next((node for node in front if node in came_from and node in leads_to), None):
                return _follow(came_from, meeting)[::-1] + _follow(leads_to, meeting)[1:]
        return []

    @cached_property
    def strongly_connected(self) -> dict[str, str]:
        """Names each node's strongly connected component after one of its members (Kosaraju's algorithm)."""
        leader_of: dict[str, str] = {}
        for leader in reversed(_finishing_order(self._targets)):
            waiting = [leader]
            while waiting:
                if (node := waiting.pop()) not in leader_of:
                    leader_of[node] = leader
                    waiting += self._sources[node]
        return leader_of


def reachable(starts: Iterable[str], following: Callable[[str], Iterable[str]]) -> list[str]:
    """The starts and all that they lead to, the nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        for other in following(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def _advance(
    front: list[str], edges: Mapping[str, Iterable[str]], reached: dict[str, str], holds: Callable[[str, str], object]
) -> list[str]:
    following = []
    for near in front:
        for far in edges.get(near, ()):
            if far not in reached and holds(near, far):
                reached[far] = near
                following.append(far)
    return following


def _follow(links: Mapping[str, str], node: str) -> list[str]:
    path = [node]
    while links[path[-1]]:
        path.append(links[path[-1]])
    return path


def _finishing_order(edges: Mapping[str, Iterable[str]]) -> list[str]:
    """The order in which a depth-first walk leaves the nodes. One without edges is in no cycle, and is left out."""
    order, seen = [], set[str]()
    stack = [("", iter(edges))]  # a root above all nodes
    while stack:
        following = next((node for node in stack[-1][1] if node not in seen and node in edges), None)
        if following is None:
            order.append(stack.pop()[0])
        else:
            seen.add(following)
            stack.append((following, iter(edges[following])))
    return order[:-1]
