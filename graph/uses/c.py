"""Names in C and C++: a file sees all that its headers declare, and a prototype stands for its function."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from graph.imports.cycles import reachable
from graph.imports.nearest import nearest
from graph.uses.base import LanguageNames, Source
from graph.uses.declarations import top_level
from graph.uses.model import Definition, Module
from snapshot.facts import Symbol
from snapshot.patterns import lazy

_VARIABLE = lazy(
    r"(?m)^(?:# *+define ++|(?!typedef|using|return|class|namespace|template|(?:struct|enum|union) \w++;)"
    r"(?:[\w:<>]++[ *]++)+(?=\w++ *+[=;\[]))(\w++)(?!\()"
)
_QUALIFIER = lazy(r"\b(\w++)::")


class CNames(LanguageNames):
    separator = r"\.|::|->"
    own_object = ("this",)
    parent_object = ()
    import_statement = lazy(r"(?m)^[ \t]*+(?:# *+include\b.*+|using namespace\b.*+|using \w++;)")

    def code(self, path: str, text: str) -> str:
        """Symbols are listed without their namespaces, so these are left out of the code too."""
        code = super().code(path, text)
        return _QUALIFIER.sub(lambda one: one[0] if one[1] in self._kept_qualifiers else " " * len(one[0]), code)

    def neighbours(self, path: str) -> list[str]:
        return reachable([path], super().neighbours)[1:]

    def root_module(self, source: Source, name: str, line: int) -> Module | None:
        return Module(()) if name == "std" else None

    def variables(self, source: Source) -> Iterator[Symbol]:
        return top_level(source.code, _VARIABLE)

    def puts_type_first(self, path: str) -> bool:
        return True

    def body_of(self, definition: Definition) -> Definition:
        bodies = self._bodies.get(definition.name, {}) if definition.kind == "prototype" else {}
        including = [path for path in bodies if definition.path in self.neighbours(path)] or list(bodies)
        return bodies[nearest(definition.path, including)] if including else definition

    @cached_property
    def _bodies(self) -> dict[str, dict[str, Definition]]:
        found: dict[str, dict[str, Definition]] = defaultdict(dict)
        for definition in self._symbols():
            if definition.kind in ("function", "method"):
                found[definition.name].setdefault(definition.path, definition)
        return found

    @cached_property
    def _kept_qualifiers(self) -> set[str]:
        return {"std", *(part for one in self._symbols() if one.kind != "namespace" for part in one.name.split("."))}

    def _symbols(self) -> Iterator[Definition]:
        files = (file for file in self.files.values() if file.language in ("c", "cpp"))
        return (Definition(file.path, *symbol) for file in files for symbol in file.facts.symbols)
