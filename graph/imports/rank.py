"""Which files matter most: PageRank over imports, so that being imported by a file that matters counts for more."""

from graph.components.architecture import Links

_DAMPING = 0.7  # lower than the web's 0.85, or all weight drains into a few leaf helpers
_ROUNDS = 10


def rank_files(links: Links) -> dict[str, float]:
    """A score for every file: 1 for one that nothing imports, and more for the others."""
    paths = sorted(links)
    place = {path: index for index, path in enumerate(paths)}
    outgoing = [
        (place[path], targets)
        for path in paths
        if (targets := [place[link.target] for link in links[path] if link.target in place])
    ]
    scores = [1.0] * len(paths)
    for _ in range(_ROUNDS):
        previous, scores = scores, [1.0] * len(paths)
        for source, targets in outgoing:
            share = _DAMPING * previous[source] / len(targets)
            for target in targets:
                scores[target] += share
    return dict(zip(paths, scores, strict=True))
