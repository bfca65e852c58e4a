"""Turn imports as they were written into the project's files, with one small resolver for each language."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from graph.imports.base import LanguageResolver
from snapshot.facts import Import, Snapshot
from snapshot.languages import language_of
from snapshot.loading import load

# Each is loaded on first use, since a project has few of the languages.
RESOLVERS = {
    "python": "python.PythonResolver",
    "javascript": "javascript.JavaScriptResolver",
    "typescript": "javascript.JavaScriptResolver",
    "vue": "javascript.JavaScriptResolver",
    "svelte": "javascript.JavaScriptResolver",
    "go": "go.GoResolver",
    "rust": "rust.RustResolver",
    "java": "jvm.JvmResolver",
    "kotlin": "jvm.JvmResolver",
    "c": "c.CResolver",
    "cpp": "c.CResolver",
    "php": "php.PhpResolver",
    "swift": "swift.SwiftResolver",
    "dart": "dart.DartResolver",
    "csharp": "csharp.CSharpResolver",
    "ruby": "ruby.RubyResolver",
}


class Link(NamedTuple):
    target: str  # always a file
    line: int
    deferred: bool
    for_tests: bool = False


@dataclass(frozen=True, slots=True)
class ImportGraph:
    """Both mappings have every file of the snapshot as a key, and no file points at itself."""

    imports: Mapping[str, tuple[str, ...]]  # sorted, as they are shown: files, or a package's folder in Go
    links: Mapping[str, tuple[Link, ...]]  # one for each target: its first import that runs on load, else its first


class Resolver:
    """Resolves imports against one snapshot. The importing file need not be in it, so past patches resolve too."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._built: dict[str, LanguageResolver] = {}

    def targets(self, path: str, imported: Import) -> list[str]:
        """The project's files that the import names, or a package's folder in Go."""
        resolver = self.for_file(path)
        return [target for target in resolver.targets(path, imported) if target != path] if resolver else []

    def outside_package(self, path: str, imported: Import) -> str | None:
        """The name of the third-party package; None for the standard library and the project's own code."""
        resolver = self.for_file(path)
        if resolver is None or resolver.targets(path, imported):
            return None
        return resolver.outside_package(path, imported)

    def for_file(self, path: str) -> LanguageResolver | None:
        known = self._snapshot.files.get(path)
        kind = RESOLVERS.get(known.language if known else language_of(path))
        if kind is None:
            return None
        if kind not in self._built:
            self._built[kind] = load(f"graph.imports.{kind}")(self._snapshot)
        return self._built[kind]


def link(snapshot: Snapshot) -> ImportGraph:
    """Resolve every import of the snapshot."""
    resolvers = Resolver(snapshot)
    imports: dict[str, tuple[str, ...]] = dict.fromkeys(snapshot.files, ())
    links: dict[str, tuple[Link, ...]] = dict.fromkeys(snapshot.files, ())
    for path, file in snapshot.files.items():
        if file.facts.imports and (resolver := resolvers.for_file(path)):
            imports[path], links[path] = _link_file(resolver, path, file.facts.imports)
    return ImportGraph(imports, links)


def _link_file(
    resolver: LanguageResolver, path: str, imports: tuple[Import, ...]
) -> tuple[tuple[str, ...], tuple[Link, ...]]:
    shown: set[str] = set()
    links: dict[str, Link] = {}
    for imported in imports:
        targets = resolver.targets(path, imported)
        shown.update(targets)
        for target in resolver.linked_files(path, imported, targets):
            old = links.get(target)
            if target != path and (not old or (imported.for_tests, imported.deferred) < (old.for_tests, old.deferred)):
                links[target] = Link(target, imported.line, imported.deferred, imported.for_tests)
    return tuple(sorted(shown - {path})), tuple(links.values())
