"""Resolve names to the symbols that they mean, and find who uses a symbol. It is static: no code is run.

Nothing is worked out before it is asked for. Files are read through the function given, and a few are kept parsed.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from graph.imports import ImportGraph, Resolver
from graph.imports.cycles import reachable
from graph.uses.base import LanguageNames
from graph.uses.chains import Chain
from graph.uses.lookup import Lookup
from graph.uses.model import Definition, ReadText, Use
from graph.uses.parsed import ParsedFile, last_part
from graph.uses.registry import names_for
from graph.uses.values import Values
from graph.uses.words import FileWords
from snapshot.facts import Snapshot
from snapshot.languages import language_of

__all__ = ["Definition", "ReadText", "Use", "Uses"]

PARSED_FILES = 96
MOST_GUESSES = 3  # a method name that more types than this have says nothing
# The standard libraries have these too, so they are guessed only in what a file imports.
_BUILT_IN = frozenset(
    """add append clear clone close contains copy count delete equals extend filter find format get has index insert
    items iter join keys len length map match next open pop push put read remove replace search set size sort split
    then toString update values write""".split()  # noqa: SIM905
)


class Uses:
    """Threads may share one. `assumed` are symbols to treat as present, which finds the uses of what was removed."""

    def __init__(
        self,
        snapshot: Snapshot,
        graph: ImportGraph,
        resolver: Resolver,
        read: ReadText,
        assumed: Sequence[Definition] = (),
        words: FileWords | None = None,
    ) -> None:
        self._snapshot, self._graph, self._resolver = snapshot, graph, resolver
        self.text, self._assumed = read, assumed
        self._languages: dict[type[LanguageNames], LanguageNames] = {}
        self._words = words or FileWords()
        self.parsed = lru_cache(PARSED_FILES)(self._parse)

    def definitions(self, path: str) -> list[Definition]:
        """The file's symbols, then its top-level constants, variables and type aliases."""
        file = self.parsed(path)
        return file.definitions if file else []

    def find(self, path: str, name: str) -> Definition | None:
        """By its qualified name, by a name that the file imports, or by its last part."""
        file = self.parsed(path)
        if file is None:
            return None
        lookup = self._lookup()
        imported = (lookup.bound(file, binding) for binding in file.bindings.get(name, ()))
        members = (one for one in file.definitions if one.name.endswith(f".{name}"))
        options = (file.by_name.get(name), *imported, *members)
        return next((one for one in options if isinstance(one, Definition)), None)

    def definition_at(self, path: str, line: int, name: str) -> Use | None:
        """What a word on a line means."""
        found = [use for use in self.names_in(path, line, line) if use.text == last_part(name).lstrip("#")]
        return max(found, key=lambda use: use.sure, default=None)

    def names_in(self, path: str, first: int = 1, last: int = sys.maxsize) -> list[Use]:
        """The names on these lines that mean a symbol of the project, in order. A "may be" can have several."""
        file = self.parsed(path)
        if file is None:
            return []
        chains = file.chains.between(file.offset_of(first), file.offset_of(last + 1))
        found = self._resolve(file, chains, self._lookup())
        return [use for use in found if first <= use.line <= last]

    def used_by(self, definition: Definition) -> list[Use]:
        """The names in a symbol's code and decorators."""
        file = self.parsed(definition.path)
        last = definition.end or definition.start
        return self.names_in(file.path, file.first_line(definition), last) if file else []

    def uses_of(self, definition: Definition) -> list[Use]:
        """Sure and "may be" alike, in its own file too, by path and line."""
        lookup, found = self._lookup(), list[Use]()
        definition = self._language(definition.path).body_of(definition)
        for path, names in sorted(self._names_for(definition, lookup).items()):
            if file := self.parsed(path):
                uses = self._resolve(file, file.chains.holding(names), lookup)
                found += (use for use in uses if file.language.is_same(use.target, definition))
        return found

    def may_be_used(self, path: str, name: str) -> bool:
        """A cheap test: False if neither the file nor any file that imports it has the word."""
        if not self._language(path).needs_import:
            return True
        return any(self.mentions(user, name) for user in self._possible_users(path))

    def _names_for(self, definition: Definition, lookup: Lookup) -> dict[str, set[str]]:
        """The files that may use it, with the names under which they would."""
        paths, own = self._possible_users(definition.path), last_part(definition.name)
        found: dict[str, set[str]] = defaultdict(set)
        waiting = [(own, path) for path in paths if self.mentions(path, own)]
        aliases, examined = {own}, set()
        while waiting:
            name, path = waiting.pop()
            found[path].add(name)
            if path in examined or "." in definition.name or not (file := self.parsed(path)):
                continue
            examined.add(path)
            for binding in (one for each in file.bindings.values() for one in each):
                # `export { vat }` passes on whatever name the file's import gave it.
                may_rename = binding.name == "default" or not binding.source or binding.steps[-1:] != (binding.name,)
                if binding.name == "*" or not may_rename or lookup.bound(file, binding) != definition:
                    continue
                found[path].add(binding.name)
                if binding.exported and binding.name == "default":  # each importer gives it a name of its own
                    waiting += ((own, user) for user in self._importers.get(path, ()))
                elif binding.exported and binding.name not in aliases:
                    aliases.add(binding.name)
                    waiting += ((binding.name, user) for user in paths if self.mentions(user, binding.name))
        return found

    def _possible_users(self, path: str) -> list[str]:
        language = self._language(path)
        if not language.needs_import:
            return [
                other
                for other, file in self._snapshot.files.items()
                if file.language and self._language(other) is language
            ]
        return reachable([path], lambda target: self._importers.get(target, ()))

    def _resolve(self, file: ParsedFile, chains: Iterable[Chain], lookup: Lookup) -> Iterator[Use]:
        for chain in chains:
            for offset, word, meant, sure in self._meanings(file, chain, lookup):
                if offset not in file.declared_at:
                    target = file.language.body_of(meant)
                    line = file.line_at(offset)
                    owner = file.owner(line)
                    text = word.lstrip("#")  # the mark of a private name is no part of the word on the page
                    column = offset + len(word) - len(text) - file.offset_of(line)
                    yield Use(file.path, line, column, text, owner.name if owner else "", target, sure)

    def _meanings(self, file: ParsedFile, chain: Chain, lookup: Lookup) -> Iterator[tuple[int, str, Definition, bool]]:
        code = file.source.code
        is_lone = not chain.is_member and len(chain.words) == 1
        if is_lone and (file.language.is_label(code, chain.start, chain.end) or file.is_enum_member(chain.start)):
            return
        for offset, word, symbol, _, is_open in Values(lookup).steps(file, chain):
            if symbol:
                yield offset, word, symbol, True
            elif is_open:
                has_brackets = file.chains.arguments_at(offset + len(word)) is not None
                if has_brackets or not file.language.calls_need_brackets:
                    yield from ((offset, word, guess, False) for guess in self._guesses(file, word, has_brackets))

    def _guesses(self, file: ParsedFile, name: str, has_brackets: bool) -> list[Definition]:
        """Methods of that name: those in the file and what it imports, else those of the project if they are few."""
        methods = [one for one in self._methods.get(name, ()) if self._language(one.path) is file.language]
        near = {file.path, *(link.target for link in self._graph.links.get(file.path, ()))}
        # Without brackets, one word is as likely to be a column or an attribute.
        is_telling = name not in _BUILT_IN and (has_brackets or "_" in name.removeprefix("to_"))
        shared = (one for one in methods if is_telling and self._snapshot.files[one.path].role != "test")
        chosen = [one for one in methods if one.path in near] or list(shared)
        return chosen if len(chosen) <= MOST_GUESSES else []

    @cached_property
    def _methods(self) -> dict[str, list[Definition]]:
        found = defaultdict(list)
        for path, file in self._snapshot.files.items():
            for symbol in file.facts.symbols if file.role != "vendored" else ():
                if symbol.kind == "method":
                    found[last_part(symbol.name)].append(Definition(path, *symbol))
        return found

    @cached_property
    def _importers(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path, links in self._graph.links.items():
            for link in links:
                found[link.target].append(path)
        return found

    def _lookup(self) -> Lookup:
        return Lookup(self.parsed, self.mentions)

    def _language(self, path: str) -> LanguageNames:
        known = self._snapshot.files.get(path)
        kind = names_for(known.language if known else language_of(path))
        if kind not in self._languages:
            self._languages[kind] = kind(self._snapshot, self._graph, self._resolver)
        return self._languages[kind]

    def _parse(self, path: str) -> ParsedFile | None:
        assumed = [one for one in self._assumed if one.path == path]
        text = self.text(path) if language_of(path) else None
        return ParsedFile(path, text or "", self._language(path), assumed) if text is not None or assumed else None

    def mentions(self, path: str, name: str) -> bool:
        is_assumed = any(one.path == path and name in one.name for one in self._assumed)
        return is_assumed or self._words.has(path, name, self.text)
