"""Where to start reading: a few files from an entry point inward, each imported by one before it where possible."""

import heapq
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from graph.components import Survey
from graph.components.architecture import Component, owners
from graph.components.entry_points import Start, is_public_file
from graph.components.words import is_helper
from graph.imports.cycles import reachable
from snapshot.paths import folder_of, stem_of

SHORTEST, LONGEST = 4, 7
_STARTS_COMPARED = 12
_JUMPS_COMPARED = 100
_PLATFORMS = ("windows", "darwin", "linux", "unix", "posix")
_CORE_BONUS = 4  # how much more a file is worth while the core has had no stop
_JUMP = 0.1  # how near a file is that no stop imports

Reason = Literal["entry_point", "public_api", "imports_many", "imported_by"]


@dataclass(frozen=True, slots=True)
class Stop:
    path: str
    reason: Reason
    count: int  # the files that import it for `imported_by`, else the files that it imports


def reading_route(survey: Survey, components: Sequence[Component]) -> list[Stop]:
    """A route through the components' source files. One with no import either way is no stop, unless it is a way in."""
    component_of = owners(components)
    code = {path for path in survey.sources if path in component_of and survey.weight([path])}
    imports = {path: [link.target for link in survey.links.get(path, ()) if link.target in code] for path in code}
    files = {path for path in code if imports[path] or survey.importers[path] or path in survey.entries}
    if not files:
        return []
    on_top = {path for component in components if component.layer == "entry" for path in component.files}
    core = {component.id for component in components if component.layer == "core"}
    prominent = heapq.nlargest(_JUMPS_COMPARED, sorted(files), key=lambda path: survey.prominence([path]))
    route = [_start(survey, imports, files, on_top)]
    while len(route) < min(LONGEST, len(files)):
        # The way on is best from the latest stop, so that the route leads inward and does not fan out.
        nearness = {target: (1 + index) / len(route) for index, path in enumerate(route) for target in imports[path]}
        jumps = () if nearness and len(route) == 1 else prominent
        visits = Counter(component_of[path] for path in route)
        merits = {
            path: _merit(path, survey, len(imports[path]), early=len(route) < 3)
            * (_CORE_BONUS if component_of[path] in core and not visits[component_of[path]] else 1)
            * nearness.get(path, _JUMP)
            / (1 + 2 * visits[component_of[path]])
            for path in sorted({*nearness, *jumps}.difference(route))
        }
        best = max(merits, key=merits.__getitem__)
        if len(route) >= SHORTEST and best not in nearness and not survey.importers[best]:
            break
        route.append(best)
    return [_stop(path, survey, len(imports[path]), first=path == route[0]) for path in route]


def _start(survey: Survey, imports: Mapping[str, list[str]], files: set[str], on_top: set[str]) -> str:
    """Of the surest entry points, the one that leads to the most code; with none, a file on top that imports much."""
    starts = {path: start for path, start in survey.entries.items() if path in files and start > Start.SCRIPT}
    declared = [path for path, start in starts.items() if start == Start.DECLARED]
    ordered = sorted(declared or starts or on_top & files or files, key=lambda path: (-len(imports[path]), path))

    def promise(path: str) -> float:
        return len(reachable([path], imports.__getitem__)) * starts.get(path, 1) / (8 + path.count("/"))

    return max(ordered[:_STARTS_COMPARED], key=promise)


def _merit(path: str, survey: Survey, imported: int, early: bool) -> float:
    """Early on, files that lead further; later, those that many rest on. A bare helper is neither."""
    onward, importers = math.log(imported + 2), math.log(survey.importers[path] + 2)
    merit = survey.weight([path]) * onward**2 * importers * (onward if early else math.sqrt(importers))
    stem, folder = stem_of(path), stem_of(folder_of(path))
    if is_helper(stem) or is_helper(folder) or stem.rpartition("_")[2] in _PLATFORMS:
        return merit / 10
    if not survey.files[path].facts.symbols:
        return merit / 3  # it only passes names on
    return 2 * merit if stem == folder else merit


def _stop(path: str, survey: Survey, imported: int, first: bool) -> Stop:
    importers = survey.importers[path]
    if path in survey.entries and (first or not importers):
        is_public = is_public_file(path) or survey.entries[path] == Start.LIBRARY
        library = is_public and not survey.files[path].facts.startup
        return Stop(path, "public_api" if library else "entry_point", imported)
    if imported > importers or not importers or (first and imported):
        return Stop(path, "imports_many", imported)
    return Stop(path, "imported_by", importers)
