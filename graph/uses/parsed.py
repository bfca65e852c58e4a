"""One file, read as far as is needed to tell what its names mean."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from graph.uses.base import LanguageNames, Source
from graph.uses.chains import Chains
from graph.uses.declarations import type_parameters
from graph.uses.model import Binding, Definition, Local
from snapshot.languages import read_facts
from snapshot.languages.lexer import Span, blank
from snapshot.languages.preamble import Preambles
from snapshot.roles import looks_minified

CALLABLE_KINDS = ("function", "method", "constructor", "macro", "prototype")
VALUE_KINDS = ("constant", "variable")
NOT_TYPES = (*CALLABLE_KINDS, *VALUE_KINDS, "property")
_HEADER_LENGTH = 600


class ParsedFile:
    def __init__(self, path: str, text: str, language: LanguageNames, assumed: Iterable[Definition] = ()) -> None:
        self.path, self.language = path, language
        # Minified code has thousands of locals of one name, which is slow to sort out and of no use to a reader.
        code = blank(text, [Span("comment", 0, len(text))]) if looks_minified(text) else language.code(path, text)
        self.source = Source(path, text, code, read_facts(path, text))
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]
        listed = [Definition(path, *symbol) for symbol in self.source.facts.symbols]
        names = {symbol.name for symbol in listed}
        listed += [Definition(path, *symbol) for symbol in language.variables(self.source) if symbol.name not in names]
        self.definitions = listed
        self.by_name: dict[str, Definition] = {}
        # Of several with one name, a body or a value stands for the prototype or the interface.
        for definition in (*sorted(listed, key=lambda one: one.kind in ("prototype", "interface", "type")), *assumed):
            self.by_name.setdefault(definition.name, definition)

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        found = defaultdict(list)
        for binding in self.language.bindings(self.source):
            found[binding.name].append(binding)
        return dict(found)

    @cached_property
    def chains(self) -> Chains:
        return Chains(self.source.code, self.language)

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def offset_of(self, line: int) -> int:
        return self.line_starts[min(max(line, 1), len(self.line_starts)) - 1]

    def local(self, name: str, offset: int) -> Local | None:
        """The innermost of that name and, of several in one scope, the latest so far."""
        seen = [
            local for local in self._locals.get(name, ()) if local.start <= offset <= local.end or local.at == offset
        ]
        return max(seen, key=lambda one: (one.start, one.at <= offset, bool(one.type), one.at), default=None)

    def fields(self, holder: Definition, name: str) -> list[Local]:
        """Each place at which a type declares or sets a field, the annotated ones first."""
        start, end = self.name_end(holder), self.offset_of((holder.end or holder.start) + 1) - 1
        found = [one for one in self._locals.get(f".{name}", ()) if one.start <= start <= one.end]
        if not found and (bare := self.local(name, self.source.code.rfind("}", start, end))):
            found = [bare]
        return sorted(found, key=lambda one: not one.type)

    def is_enum_member(self, offset: int) -> bool:
        """Whether the name here declares one, which may be named like a type."""
        owner, code = self.owner(self.line_at(offset)), self.source.code
        if owner is None or owner.kind != "enum":
            return False
        body = code.find("{", self.name_end(owner))
        before = code[body:offset].rstrip()
        return self.chains.brackets.around(offset) == body and ";" not in before and before.endswith(("{", ",", "]"))

    def overloads(self, definition: Definition) -> list[Definition]:
        return self._namesakes.get(definition.name, [])

    def owner(self, line: int) -> Definition | None:
        return self._owners.get(line)

    def first_line(self, definition: Definition) -> int:
        """Its start, or that of its decorators."""
        return self._decorators.first_line(definition.start)

    def name_end(self, definition: Definition) -> int:
        """The offset just after its name, where it is declared."""
        return self._name_ends.get(definition, self.offset_of(definition.start))

    def bases(self, definition: Definition) -> list[str]:
        """The types that it extends, as written."""
        start, end = self.name_end(definition), self.offset_of((definition.end or definition.start) + 1)
        return self.language.bases(self.source.code[start : min(start + _HEADER_LENGTH, end)])

    @cached_property
    def declared_at(self) -> dict[int, Definition]:
        return {end - len(last_part(one.name)): one for one, end in self._name_ends.items()}

    @cached_property
    def _name_ends(self) -> dict[Definition, int]:
        found, code = {}, self.source.code
        for definition in self.definitions:
            name, at = last_part(definition.name), self.offset_of(definition.start) - 1
            limit = self.offset_of((definition.end or definition.start) + 1)
            while name and (at := code.find(name, at + 1, limit)) >= 0:
                if definition.kind == "property" and code.startswith((f" {name} ", f"? {name} "), at + len(name)):
                    continue  # in `Cart Cart { get; }` the first is its type
                if not re.search(r"[\w@$]", code[at - 1 : at] + code[at + len(name) : at + len(name) + 1]):
                    found[definition] = at + len(name)
                    break
        return found

    @cached_property
    def _namesakes(self) -> dict[str, list[Definition]]:
        found = defaultdict(list)
        for definition in self.definitions:
            found[definition.name].append(definition)
        return found

    @cached_property
    def _decorators(self) -> Preambles:
        return Preambles(self.source.text, self.source.code, spans=())

    @cached_property
    def _locals(self) -> dict[str, list[Local]]:
        found = defaultdict(list)
        for local in self.language.locals(self.source):
            found[local.name].append(local)
        for definition, start in self._name_ends.items():
            end = self.offset_of((definition.end or definition.start) + 1) - 1
            for name in type_parameters(self.source.code, start):
                found[name].append(Local(name, start, end))
        return found

    @cached_property
    def _owners(self) -> dict[int, Definition]:
        by_line: dict[int, Definition] = {}
        for one in sorted(self.definitions, key=lambda one: one.start - (one.end or one.start)):
            by_line.update(dict.fromkeys(range(self.first_line(one), (one.end or one.start) + 1), one))
        return by_line


def last_part(name: str) -> str:
    return name.rpartition(".")[2]
