"""Find where code still uses symbols or files that are gone. Whatever may be provided in another way is left out."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from graph.imports import ImportGraph, Resolver, link
from graph.uses import Definition, ReadText, Uses
from graph.uses.parsed import ParsedFile, last_part
from snapshot.facts import FileFacts, Import, ProjectFile, Snapshot, Symbol
from snapshot.languages import language_of
from snapshot.paths import stem_of
from snapshot.roles import role_of

# A project often drops its own version of one of these for the language's.
_BUILT_IN = ("min", "max", "clear", "any", "fetch", "toString", "equals", "hashCode", "clone", "ToString", "to_s")
_CATCH_ALL = re.compile(r"\b(?:__getattr__|method_missing|__call|__callStatic|noSuchMethod)\b")


class BrokenUse(NamedTuple):
    path: str
    line: int
    name: str  # "" when it imports a file that is gone


class Checkout:
    """The code of one working folder, as it is now."""

    def __init__(self, snapshot: Snapshot, graph: ImportGraph, read: ReadText) -> None:
        self._snapshot, self._graph, self._read = snapshot, graph, read
        self._resolver = Resolver(snapshot)
        self._uses = Uses(snapshot, graph, self._resolver, read)

    def broken_uses(self, path: str, gone: Sequence[Definition]) -> list[BrokenUse]:
        """The uses of these symbols of the file and, if the file itself is gone, its imports."""
        snapshot, graph, resolver = self._snapshot, self._graph, self._resolver
        file = self._uses.parsed(path)
        missing = [one for one in gone if last_part(one.name) not in _BUILT_IN and not _may_remain(file, one.name)]
        # Where a name finds its file with no import line, the edge went with the declaration.
        if not file or (not file.language.needs_import and any(one.kind != "method" for one in missing)):
            snapshot = _with_symbols(snapshot, path, missing if file else gone)
            graph, resolver = link(snapshot), Resolver(snapshot)
        names = {one.name for one in missing}
        found = list(self._imports_of_names(file, names) if file else self._imports_of_file(path, graph, resolver))
        restored = Uses(snapshot, graph, resolver, self._read, missing)
        for use in (use for one in missing for use in restored.uses_of(one) if use.sure):
            meant = self._uses.definition_at(use.path, use.line, use.text)
            if not (meant and meant.sure):
                found.append(BrokenUse(use.path, use.line, use.target.name))
        files = self._snapshot.files
        return sorted({use for use in found if use.path in files and files[use.path].role in ("source", "test")})

    def _imports_of_names(self, file: ParsedFile, names: set[str]) -> Iterator[BrokenUse]:
        for user, imported in self._imports_in_users(file.path, self._graph):
            if (named := names.intersection(imported.names)) and self._resolver.targets(user, imported) == [file.path]:
                yield from (BrokenUse(user, imported.line, name) for name in named)

    def _imports_of_file(self, path: str, graph: ImportGraph, resolver: Resolver) -> Iterator[BrokenUse]:
        stem = stem_of(path)
        for user, imported in self._imports_in_users(path, graph):
            before, now = resolver.targets(user, imported), self._resolver.targets(user, imported)
            others = (self._uses.parsed(target) for target in now if target not in before)
            # Without its module, `from shop import cart` falls back to the package, which need not have the name.
            is_replaced = any(
                not other or other.path != f"{path.rpartition('/')[0]}/__init__.py" or _may_remain(other, stem)
                for other in others
            )
            is_standard = path.endswith(".py") and imported.module in sys.stdlib_module_names
            is_named = stem in (*re.split(r"[./:\\]", imported.module), *imported.names) or not now
            if path in before and is_named and not is_replaced and not is_standard:
                yield BrokenUse(user, imported.line, "")

    def _imports_in_users(self, path: str, graph: ImportGraph) -> Iterator[tuple[str, Import]]:
        for user, targets in graph.imports.items():
            if path in targets:
                yield from ((user, imported) for imported in self._snapshot.files[user].facts.imports)


def _with_symbols(snapshot: Snapshot, path: str, symbols: Sequence[Definition]) -> Snapshot:
    file = snapshot.files.get(path) or ProjectFile(path, 0, 0, language_of(path), role_of(path), FileFacts())
    facts = replace(file.facts, symbols=(*file.facts.symbols, *(Symbol(*one[1:]) for one in symbols)))
    if file.language in ("swift", "kotlin"):  # their resolvers go by this list
        declared = [*facts.settings.get("declares", ()), *(one.name for one in symbols if one.kind != "method")]
        facts = replace(facts, settings={**facts.settings, "declares": declared})
    return replace(snapshot, files={**snapshot.files, path: replace(file, facts=facts)})


def _may_remain(file: ParsedFile | None, name: str) -> bool:
    """Whether the file may still provide the name: by an import, an assignment, a wildcard or a base class."""
    if file is None:
        return False
    code, (holder, _, word) = file.source.code, name.rpartition(".")
    declared = rf"(?<![\w$]){re.escape(word)}\b\s*+(?:=(?!=)|:(?!:)|[^\n(){{}}]*+\}}\s*+=(?!=))"
    if name in file.by_name or (word in code and re.search(declared, code)) or _CATCH_ALL.search(code):
        return True
    if not holder:
        return word in file.bindings or any(one.exported for one in file.bindings.get("*", ()))
    owner = file.by_name.get(holder)
    if owner is None:
        return False
    at = file.name_end(owner)
    is_decorated = "@" in code[file.offset_of(file.first_line(owner)) : at]  # that may generate members
    return is_decorated or bool(file.bases(owner))
