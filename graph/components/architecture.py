"""The shapes of an architecture, and the edges between components, which derive from real imports unless marked."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from graph.imports import Link

Layer = Literal["entry", "core", "collaborator", "base", "alongside"]
LAYERS: tuple[Layer, ...] = ("entry", "core", "collaborator", "base", "alongside")

# A folder with all in it, the files that lie directly in a folder, one module, or the files of one role.
Kind = Literal["folder", "files", "file", "role"]

Links = Mapping[str, Sequence[Link]]  # for each file, the files that it imports


@dataclass(frozen=True, slots=True)
class Block:
    """A feature inside a component."""

    name: str
    files: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Fact:
    """One thing that a component does, in a form that can be said in any language."""

    kind: Literal[
        "routes", "pages", "commands", "tables", "uses_tables", "reads", "writes", "reads_and_writes", "calls"
    ]
    count: int
    names: tuple[str, ...] = ()  # what the routes are for


@dataclass(frozen=True, slots=True)
class Component:
    id: str  # kebab-case, and stable while its folder or file exists
    name: str
    layer: Layer
    summary: str = ""
    files: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    blocks: tuple[Block, ...] = ()
    kind: Kind | None = None
    home: str | None = None  # the folder or file that it stands for
    app: str | None = None  # the id of the app that it lies in
    facts: tuple[Fact, ...] = ()  # when there are any, `summary` is their English
    rank: int = 0  # 0 for the most prominent of its picture


@dataclass(frozen=True, slots=True)
class Edge:
    source: str  # the id of the component that imports
    target: str
    weight: int  # the number of import lines behind it
    inferred: bool = False


@dataclass(frozen=True, slots=True)
class OutsideUse:
    """Imports of a part from beyond the component that holds it."""

    part: str
    by: str  # the id of the component that imports
    name: str  # of that component
    weight: int


class FileImport(NamedTuple):
    source: str
    target: str
    line: int


def owners(components: Iterable[Component]) -> dict[str, str]:
    """The id of each file's component."""
    return {path: component.id for component in components for path in component.files}


def derive_edges(component_of: Mapping[str, str], links: Links) -> tuple[Edge, ...]:
    """One edge for each pair of components with an import between them, in the order of their ids."""
    lines = {
        (source, target, path, link.line)
        for path, source in component_of.items()
        for link in links.get(path, ())
        if (target := component_of.get(link.target, source)) != source
    }
    weights = Counter((source, target) for source, target, _, _ in lines)
    return tuple(Edge(source, target, weight) for (source, target), weight in sorted(weights.items()))


def with_inferred(
    edges: Sequence[Edge], inferred: Iterable[tuple[str, str]], components: Iterable[Component]
) -> tuple[Edge, ...]:
    """Adds an edge of no weight for each pair whose components still exist and have no import between them."""
    ids, joined = {component.id for component in components}, [{edge.source, edge.target} for edge in edges]
    unproven = (ends for ends in inferred if set(ends) <= ids and set(ends) not in joined)
    return (*edges, *(Edge(source, target, 0, inferred=True) for source, target in unproven))


def imports_behind(source: Component, target: Component, links: Links) -> list[FileImport]:
    """The import lines that make up an edge. One that names a whole package is given with its first file."""
    targets = set(target.files)
    found: dict[tuple[str, int], FileImport] = {}
    for path in source.files:
        for link in links.get(path, ()):
            if link.target in targets:
                found.setdefault((path, link.line), FileImport(path, link.target, link.line))
    return [found[line] for line in sorted(found)]
