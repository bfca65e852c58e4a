"""Choose the edges that are always drawn, so that a dense graph stays readable."""

from collections.abc import Mapping

from graph.imports.cycles import reachable
from graph.layout.placement import Grid, Link, detour

ARROWS_PER_BOX = 1.1
ALWAYS_DRAWN = 2  # of the heaviest edges, however long
NEIGHBOURLY = 1.5  # the longest detour between boxes that touch at a side or a corner


def backbone(plan: Grid, weights: Mapping[Link, int]) -> set[Link]:
    """Keeps each box's heaviest edge in and out, then short edges between boxes that no path joins yet."""
    budget = round(len(plan.slots) * ARROWS_PER_BOX)
    if len(weights) <= budget:
        return set(weights)

    length = {link: detour(plan.slots[link[0]], plan.slots[link[1]]) for link in weights}
    # A weight counts by its magnitude, so that one more import seldom changes the choice.
    magnitude = {link: weight.bit_length() for link, weight in weights.items()}
    ranked = sorted(weights, key=lambda link: (2.5 * length[link] - magnitude[link], link))
    forward = [link for link in ranked if not _points_backwards(link, plan, weights)]
    best_out = {link[0]: link for link in reversed(forward)}
    best_in = {link[1]: link for link in reversed(forward) if plan.slots[link[1]].layer != "entry"}
    chosen = {*best_out.values(), *best_in.values()}
    for link in ranked:
        if any(all(end not in other for other in chosen) for end in link):
            chosen.add(link)
    for link in forward:
        is_welcome = len(chosen) < budget and length[link] <= NEIGHBOURLY and link[::-1] not in chosen
        if is_welcome and not _reaches(chosen, *link):
            chosen.add(link)
    for link in [link for link in reversed(ranked) if link in chosen and length[link] > NEIGHBOURLY]:
        comparable = {other for other in chosen - {link} if magnitude[other] >= magnitude[link] - 2}
        if _reaches(comparable, *link):
            chosen.remove(link)
    return chosen.union(sorted(forward, key=lambda link: -magnitude[link])[:ALWAYS_DRAWN])


def _points_backwards(link: Link, plan: Grid, weights: Mapping[Link, int]) -> bool:
    """Whether the edge points up, or is the lighter half of a mutual dependency within a row."""
    source, target = link
    drop = plan.slots[target].y - plan.slots[source].y
    return drop < 0 or (drop == 0 and (weights.get((target, source), 0), source) > (weights[link], target))


def _reaches(links: set[Link], start: str, goal: str) -> bool:
    return goal in reachable([start], lambda box: (target for source, target in links if source == box))


def main_links(weights: Mapping[Link, int], app_of: Mapping[str, str]) -> set[Link]:
    """The heaviest link from each app to each other app and to each resource."""
    lightest_first = sorted(weights, key=lambda link: (weights[link], link))
    return set({(app_of.get(link[0]), app_of.get(link[1], link[1])): link for link in lightest_first}.values())
