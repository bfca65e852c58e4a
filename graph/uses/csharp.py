"""Names in C#: aliases, `using static`, namespaces written out, attributes and the parts of a partial type."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from graph.imports.csharp import CSharpResolver
from graph.uses.base import LanguageNames, Source
from graph.uses.declarations import brace_locals
from graph.uses.model import Binding, Local, Module
from snapshot.facts import Import
from snapshot.languages.csharp_members import TYPE_KINDS
from snapshot.languages.csharp_spans import spans, with_holes
from snapshot.languages.lexer import blank
from snapshot.languages.references import REFERENCE
from snapshot.patterns import lazy

# A name that another follows, or that `new` or `<` comes before, is a type.
_TYPE_PLACE = lazy(r"(?:\bnew ++|<)([A-Z]\w*+)|(?<![\w.])([A-Z]\w*+)(?=\?? ++(?!is\b|as\b|switch\b|with\b)\w)")
_IN_INITIALIZER = lazy(r"(?:,|\b(?:new|with)\b[\w.<>, ]*+(?:\([^()]*+\))?\s*+\{)\s*+\Z")
_EXPRESSION_BODY = lazy(r"\)\s*+=>[^;]*+")


class CSharpNames(LanguageNames):
    own_object = ("this",)
    parent_object = ("base",)
    separator = r"[?!]?\."
    import_statement = lazy(r"(?m)^[ \t]*+(?:(?:global )?using [\w. =]++;|namespace [\w.]++|#.*)")

    def code(self, path: str, text: str) -> str:
        found = list(spans(text))
        return with_holes(text, blank(text, found), found).replace("global::", " " * len("global::"))

    def bindings(self, source: Source) -> Iterator[Binding]:
        for imported in source.facts.imports:
            if imported.form == REFERENCE:
                yield from self._attributes(source.path, imported)
            elif not imported.form.endswith("namespace") and (files := self.resolver.targets(source.path, imported)):
                name = imported.names[0] if imported.names else "*"
                yield Binding(name, Module(tuple(files)), (imported.module.rpartition(".")[2],), imported.module)
        # In `Cart Cart { get; }` the first word is the type, although the property is nearer.
        properties = {each.name.rpartition(".")[2] for each in source.facts.symbols if each.kind == "property"}
        for found in _TYPE_PLACE.finditer(source.code) if properties else ():
            name = found[1] or found[2]
            if name in properties:
                yield Binding(name, None, (name,), scope=found.span())

    def locals(self, source: Source) -> Iterator[Local]:
        """A parameter is also seen in a body that `=>` opens."""
        for local in brace_locals(source.code):
            body = _EXPRESSION_BODY.match(source.code, local.end)
            yield local._replace(end=body.end()) if body else local

    def extension(self, source: Source, name: str) -> Binding | None:
        """Only where the import graph has taken the call for an extension method."""
        is_called = any(f".{name}" in each.names for each in source.facts.imports if each.form == REFERENCE)
        found = self._types.find(source.path, f".{name}") if is_called else None
        symbols = self.files[found.file].facts.symbols if found else ()
        whole = next((each.name for each in symbols if each.name.endswith(f".{name}")), "")
        return Binding(name, Module((found.file,)), tuple(whole.split("."))) if found and whole else None

    def is_label(self, code: str, start: int, end: int) -> bool:
        """In `new Row { Name = name }` the property is the row's, not that of the class around it."""
        is_set = code.startswith(" = ", end) and _IN_INITIALIZER.search(code[max(start - 200, 0) : start])
        return bool(is_set) or super().is_label(code, start, end)

    def puts_type_first(self, path: str) -> bool:
        return True

    def overloads_by_count(self, path: str) -> bool:
        return True

    def member_files(self, owner_path: str, user_path: str) -> Sequence[str]:
        facts = self.files[owner_path].facts if owner_path in self.files else None
        types = (each.name for each in facts.symbols if each.kind in TYPE_KINDS) if facts else ()
        return [file for name in types if facts for file in self._types.parts_of(facts.package, name)]

    def root_module(self, source: Source, name: str, line: int) -> Module | None:
        """A namespace stands for the files that the names written after it lead to."""
        written = (each for imported in source.facts.imports for each in imported.names if each.startswith(f"{name}."))
        files = {found.file for each in written if (found := self._types.find(source.path, each))}
        return Module(tuple(sorted(files)), name) if files else None

    def inner_module(self, module: Module, name: str) -> Module | None:
        return module if module.name else None

    def _attributes(self, path: str, imported: Import) -> Iterator[Binding]:
        """`[Audit]` means `AuditAttribute`."""
        for name in imported.names:
            short = name.removesuffix("Attribute")
            if short != name and not self._types.find(path, short) and (found := self._types.find(path, name)):
                yield Binding(short, Module((found.file,)), (name,))

    @cached_property
    def _types(self) -> CSharpResolver:
        resolver = self.resolver.for_file("any.cs")
        assert isinstance(resolver, CSharpResolver)
        return resolver
