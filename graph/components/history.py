"""The outline of an architecture at one moment, and what changed between two of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from graph.components.architecture import Component, Edge, Layer, Links, owners
from graph.components.plan import Group, Plan

_MOST_IMPORTERS = 8  # kept for each dependency

Moves = Mapping[str, Sequence[str | None]]  # for a file, its component before and after; None where it was absent


@dataclass(frozen=True, slots=True)
class Part:
    id: str
    name: str
    layer: Layer
    file_count: int


@dataclass(frozen=True, slots=True)
class Dependency:
    source: str
    target: str
    weight: int
    importers: Sequence[str]  # a few of the files behind it


@dataclass(frozen=True, slots=True)
class Outline:
    components: Sequence[Part] = ()
    edges: Sequence[Dependency] = ()
    plan: Plan | None = None  # without its files; None in a revision of format 1

    def same_structure(self, other: "Outline") -> bool:
        """One more import along an edge that is already there changes no structure."""
        same_words = not (self.plan and other.plan) or _summaries(self.plan) == _summaries(other.plan)
        same_parts = set(self.components) == set(other.components)
        return same_words and same_parts and _by_ends(self).keys() == _by_ends(other).keys()

    def plan_with(self, owner: Mapping[str, str]) -> Plan:
        """The plan of this moment, given the component that each file had."""
        files: dict[str, list[str]] = defaultdict(list)
        for path in sorted(owner):
            files[owner[path]].append(path)
        plan = self.plan or Plan(tuple(Group(part.id, part.name, part.layer, ()) for part in self.components))
        return replace(plan, groups=tuple(replace(group, files=tuple(files[group.id])) for group in plan.groups))


@dataclass(frozen=True, slots=True)
class Renaming:
    id: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class FileMove:
    path: str
    before: str | None
    after: str | None


@dataclass(frozen=True, slots=True)
class Changes:
    components_added: list[Part]
    components_removed: list[Part]
    components_renamed: list[Renaming]
    files_added: list[FileMove]
    files_removed: list[FileMove]
    files_moved: list[FileMove]
    dependencies_added: list[Dependency]
    dependencies_removed: list[Dependency]

    def causes(self) -> set[str]:
        """The files that someone must have changed for this to happen. A regrouping moves files untouched."""
        importers = (path for edge in self.dependencies_added + self.dependencies_removed for path in edge.importers)
        return {*importers, *(move.path for move in self.files_added + self.files_removed)}


def outline_of(plan: Plan, components: Sequence[Component], edges: Sequence[Edge], links: Links) -> Outline:
    """What tests and tools import is no part of the structure, so their edges are left out."""
    owner = owners(component for component in components if component.layer != "alongside")
    importers: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path, source in owner.items():
        for target in {owner.get(link.target, source) for link in links.get(path, ())}:
            importers[source, target].append(path)
    main = set(owner.values())
    return Outline(
        [Part(part.id, part.name, part.layer, len(part.files)) for part in components],
        [
            Dependency(edge.source, edge.target, edge.weight, importers[edge.source, edge.target][:_MOST_IMPORTERS])
            for edge in edges
            if edge.source in main and edge.target in main
        ],
        replace(plan, groups=tuple(replace(group, files=()) for group in plan.groups)),
    )


def moves_between(before: Mapping[str, str], after: Mapping[str, str]) -> Moves:
    return {path: (before.get(path), after.get(path)) for path, _ in before.items() ^ after.items()}


def changes_between(before: Outline, after: Outline, steps: Iterable[Moves]) -> Changes:
    """`steps` are the moves of each revision after the first, in order."""
    net: dict[str, FileMove] = {}
    for step in steps:
        for path, (source, target) in step.items():
            net[path] = FileMove(path, net[path].before if path in net else source, target)
    moves = [move for _, move in sorted(net.items()) if move.before != move.after]
    old, new = ({part.id: part for part in outline.components} for outline in (before, after))
    old_edges, new_edges = _by_ends(before), _by_ends(after)
    return Changes(
        components_added=[part for part in new.values() if part.id not in old],
        components_removed=[part for part in old.values() if part.id not in new],
        components_renamed=[
            Renaming(part.id, old[part.id].name, part.name)
            for part in new.values()
            if part.id in old and old[part.id].name != part.name
        ],
        files_added=[move for move in moves if move.before is None],
        files_removed=[move for move in moves if move.after is None],
        files_moved=[move for move in moves if move.before and move.after],
        dependencies_added=[edge for ends, edge in new_edges.items() if ends not in old_edges],
        dependencies_removed=[edge for ends, edge in old_edges.items() if ends not in new_edges],
    )


def _summaries(plan: Plan) -> dict[str, str]:
    return {group.id: group.summary for group in plan.labelled()}


def _by_ends(outline: Outline) -> dict[tuple[str, str], Dependency]:
    return {(edge.source, edge.target): edge for edge in outline.edges}
