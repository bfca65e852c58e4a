"""Merge units until few enough are left: the least significant joins whichever it has most in common with.

The cost is quadratic in the units, so hundreds of them are first joined in alphabetical runs.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from graph.components.entry_points import Start
from graph.components.survey import Survey
from graph.components.units import Unit, is_top
from graph.components.words import FACADES, roots_of
from graph.imports import Link

LARGEST_SHARE = 0.6  # of the files, for one component
_MOST_COMPARED = 160
_NESTED = 0.6  # the parts of an opened folder yield to the folders beside it
_SLACK = 0.02  # below this significance, differences in size hardly matter
_FRONT_DOOR = 0.02  # the least significance of a way in, however small


@dataclass(eq=False)
class Cluster:
    """Units that will be one component. Significance is a share of the code and of the imports received."""

    significance: dict[Unit, float]
    size: int
    roots: set[str]
    ties: dict["Cluster", float] = field(default_factory=lambda: defaultdict(float))  # imports, either way
    total: float = 0
    sent: float = 0
    received: float = 0
    is_front_door: bool = False

    @property
    def lean(self) -> float:
        """From 1 for a way in or one that only imports, to -1 for one that is only imported."""
        return 1 if self.is_front_door else (self.sent - self.received) / (self.sent + self.received or 1)

    @property
    def units(self) -> list[Unit]:
        """The most significant first."""
        return sorted(self.significance, key=lambda unit: (-self.significance[unit], unit.home))

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(sorted(path for unit in self.significance for path in unit.files))

    def absorb(self, other: "Cluster") -> None:
        self.significance |= other.significance
        self.size += other.size
        self.total += other.total
        self.is_front_door |= other.is_front_door
        self.sent += other.sent
        self.received += other.received
        self.roots |= other.roots
        for neighbour, strength in other.ties.items():
            del neighbour.ties[other]
            if neighbour is not self:
                self.ties[neighbour] += strength
                neighbour.ties[self] += strength


def clusters_of(units: Sequence[Unit], survey: Survey) -> list[Cluster]:
    """One cluster for each unit, tied to the others by imports."""
    clusters = [Cluster({}, len(unit.files), _roots(unit)) for unit in units]
    owner = {path: cluster for unit, cluster in zip(units, clusters, strict=True) for path in unit.files}
    for path, source in owner.items():
        for imported, strength in _strengths(survey.links.get(path, ())):
            if (target := owner.get(imported, source)) is not source:
                source.sent += strength
                target.received += strength
                tie = strength / math.sqrt(survey.importers[imported] or 1)  # what all import ties none in particular
                source.ties[target] += tie
                target.ties[source] += tie
    top = {folder: is_top(folder, owner) for folder in {unit.parent for unit in units}}
    weight, imports = survey.weight(owner) or 1, sum(cluster.received for cluster in clusters) or 1
    for unit, cluster in zip(units, clusters, strict=True):
        share = survey.weight(unit.files) / weight
        significance = share and 0.7 * share + 0.3 * cluster.received / imports
        significance *= 1 if top[unit.parent] else _NESTED
        cluster.is_front_door = _is_front_door(unit, survey)
        cluster.total = cluster.significance[unit] = max(significance, _FRONT_DOOR * cluster.is_front_door)
    return clusters


def merge(clusters: Sequence[Cluster], most: int) -> list[Cluster]:
    """At most `most` clusters. One that holds no code is always merged, unless it is the only one."""
    left = _in_runs(clusters)
    limit = LARGEST_SHARE * sum(cluster.size for cluster in left)
    while len(left) > 1:
        least = min(left, key=lambda cluster: cluster.total)
        if len(left) <= most and least.total > 0:
            break
        left.remove(least)
        fitting = [other for other in left if other.size + least.size <= limit] or left
        max(fitting, key=lambda other: _attraction(least, other)).absorb(least)
    return left


def _strengths(links: Sequence[Link]) -> list[tuple[str, float]]:
    """A file that imports much says little about each, and one import of a whole package counts once."""
    per_line = Counter(link.line for link in links)
    return [(link.target, 1 / (per_line[link.line] * math.sqrt(len(per_line)))) for link in links]


def _is_front_door(unit: Unit, survey: Survey) -> bool:
    doors = (path for path in unit.files if survey.entries.get(path, 0) > Start.SCRIPT)
    return len(unit.files) <= 3 and any(len(survey.links[path]) > survey.importers[path] for path in doors)


def _in_runs(clusters: Sequence[Cluster]) -> list[Cluster]:
    length = math.ceil(len(clusters) / _MOST_COMPARED)
    for index, cluster in enumerate(clusters):
        if index % length:
            clusters[index - index % length].absorb(cluster)
    return list(clusters[::length])


def _attraction(small: Cluster, other: Cluster) -> float:
    ours, theirs = next(iter(small.significance)), next(iter(other.significance))
    if ours.label == theirs.label and ours.kind == theirs.kind == "folder":
        return math.inf  # one feature, split between a public folder and a private one
    tie = small.ties.get(other, 0)
    imports = tie and tie / math.sqrt(sum(small.ties.values()) * sum(other.ties.values()))
    together, alone = small.total + other.total + _SLACK, 2 * small.total + _SLACK
    if ours.kind == "folder":  # it would be lost under the name of a much larger one, however much it imports that
        imports *= min(1, 2 * alone / together)
    if ours.parent != theirs.parent:
        return (0.005 + 0.1 * imports) / together
    # Size matters less where the other's name covers this one too: a name alike, or the folder that holds both.
    covered = len(small.roots & other.roots) / (len(small.roots) or 1)
    if theirs.kind == "loose" and (len(theirs.files) > 2 * small.size or other.significance[theirs] > 2 * small.total):
        covered += 0.5
    attraction = (0.05 + imports) / together + covered / math.sqrt(together * alone)
    # A caller and a foundation that others use too would make a box that fits no layer.
    if ours.kind == "folder" and abs(small.lean - other.lean) > 1 and tie < 0.5 * sum(small.ties.values()):
        return 0 if other.is_front_door else attraction / 5
    return attraction


def _roots(unit: Unit) -> set[str]:
    return set() if unit.kind == "loose" or unit.label in FACADES else set(roots_of(unit.label))
