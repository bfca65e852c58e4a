"""Where a project starts: the programs that it launches, and the public files of a library."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum

from graph.system.app_kinds import STACKS
from graph.system.apps import package_prefixes
from snapshot.facts import ProjectFile, Snapshot
from snapshot.languages import traits_of
from snapshot.paths import stem_of

_PROGRAM_NAMES = {"__main__", "main", "cli", "server", "app", "manage", "wsgi", "asgi", "program", "mainactivity"}
_LIBRARY_NAMES = {"__init__", "index", "lib"}
_FRAMEWORKS = {package for stack in STACKS for package in stack.packages}
_MOST_IMPORTERS = 3  # a `main` or `app` that more files import is a library module
_DEEPEST_BY_NAME = 2  # folders above a file that is an entry point by its name and framework


class Start(IntEnum):
    """How surely a file is a way in."""

    SCRIPT = 1  # it can be run, as many modules can
    LIBRARY = 2
    PROGRAM = 3
    DECLARED = 4


def entry_points(snapshot: Snapshot, importers: Counter[str], project: str) -> dict[str, Start]:
    """`importers` counts the source files that import each file."""
    sources = {path: file for path, file in snapshot.files.items() if file.role == "source"}
    starts = {path: start for path, file in sources.items() if (start := _by_convention(file, importers[path]))}
    modules = {posixpath.splitext(path)[0]: path for path in sources if not path.endswith(".d.ts")}
    for manifest in snapshot.files.values():
        for entry in manifest.facts.settings.get("entries", ()):
            spellings = _spellings(posixpath.dirname(manifest.path), entry)
            if found := next((modules[module] for module in spellings if module in modules), None):
                starts[found] = Start.DECLARED
    if not {Start.LIBRARY, Start.DECLARED} & set(starts.values()):
        # Go, Java and C have no index file, but often one named after the project.
        namesakes = [path for path, file in sources.items() if _name(path) == project.lower() and file.facts.imports]
        if namesakes:
            starts.setdefault(min(namesakes, key=lambda path: (path.count("/"), -importers[path], path)), Start.LIBRARY)
    return starts


def is_public_file(path: str) -> bool:
    return _name(path) in _LIBRARY_NAMES


def _name(path: str) -> str:
    return stem_of(path).lower()


def _by_convention(file: ProjectFile, importers: int) -> Start | None:
    depth = file.path.count("/") - f"/{file.path}".count("/src/")
    named = _name(file.path) in _PROGRAM_NAMES and importers <= _MOST_IMPORTERS and "/config/" not in f"/{file.path}"
    if file.facts.startup:
        return Start.PROGRAM if named or not traits_of(file.path).has_scripts else Start.SCRIPT
    if not file.facts.imports:
        return None
    if _name(file.path) == "__main__" or (named and depth <= _DEEPEST_BY_NAME and _starts_a_framework(file)):
        return Start.PROGRAM
    return Start.LIBRARY if is_public_file(file.path) and depth <= traits_of(file.path).library_depth else None


def _starts_a_framework(file: ProjectFile) -> bool:
    return any(name in _FRAMEWORKS for each in file.facts.imports for name in package_prefixes(each.module))


def _spellings(folder: str, entry: str) -> Iterator[str]:
    """A manifest names a dotted module or a built file, so its source may lie under `src` and fewer folders down."""
    for module in (entry.replace(".", "/"), posixpath.splitext(entry)[0]):
        parts = module.split("/")
        for dropped in range(len(parts)):
            for top in ("", "src"):
                path = posixpath.join(folder, top, *parts[dropped:])
                yield from (path, f"{path}/__init__")
