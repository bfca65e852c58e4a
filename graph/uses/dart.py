"""Dart's names: a library is a file with its parts, and an import also gives what the imported library exports."""

from collections.abc import Iterator, Sequence

from graph.imports.cycles import reachable
from graph.uses.base import LanguageNames, Source
from graph.uses.model import Binding, Module
from snapshot.languages.dart import SCANNER
from snapshot.patterns import lazy

_PREFIX = lazy(r"[^;]*?\bas\s++([\w$]++)")


class DartNames(LanguageNames):
    separator = r"[?!]?\."
    own_object = ("this",)
    needs_import = True
    has_open_types = False
    import_statement = lazy(r'(?m)^[ \t]*+(?:(?:import|export|part)\s*+"|part of |library\b)[^;]*+')

    def code(self, path: str, text: str) -> str:
        return SCANNER.code(text)

    def bindings(self, source: Source) -> Iterator[Binding]:
        lines = source.code.split("\n") if source.facts.imports else []
        for imported in source.facts.imports:
            library = Module(tuple(self._with_exports(self.resolver.targets(source.path, imported))))
            if imported.form == "prefixed":
                if prefix := _PREFIX.match(" ".join(lines[imported.line - 1 : imported.line + 9])):
                    yield Binding(prefix[1], library, written=imported.module)
            elif not imported.form:
                yield from (Binding(name, library, (name,), imported.module) for name in imported.names)

    def neighbours(self, path: str) -> Sequence[str]:
        library = next(iter(self._targets(path, "part of")), path)
        own = [library, *self._targets(library, "part")]
        return [other for other in (*own, *self._with_exports(self._targets(library, ""))) if other != path]

    def puts_type_first(self, path: str) -> bool:
        return True

    def _targets(self, path: str, *forms: str) -> list[str]:
        """An import with `show` gives only the names that it binds."""
        imports = self.files[path].facts.imports if path in self.files else ()
        chosen = (each for each in imports if each.form in forms and (each.form or not each.names))
        return [target for each in chosen for target in self.resolver.targets(path, each)]

    def _with_exports(self, libraries: list[str]) -> list[str]:
        return reachable(libraries, lambda path: self._targets(path, "export", "part"))
