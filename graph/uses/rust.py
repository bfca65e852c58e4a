"""Names in Rust: `use` binds them, and a path walks the tree of modules."""

import re
from collections.abc import Iterator
from functools import cached_property

from graph.uses.base import LanguageNames, Source
from graph.uses.declarations import TYPE, Brackets, brace_locals, top_level
from graph.uses.model import Binding, Local, Module
from snapshot.facts import Import, Symbol
from snapshot.patterns import lazy

_USE = lazy(r"\buse\s++([\w\s:,{}*]++);|\bmod \w++;")
_USE_TOKEN = lazy(r"\bas\s++\w++|\w++|[{},*]")
_VARIABLE = lazy(r"(?m)^(?:pub(?:\([^()]*+\))? )?(?:const|static)(?: mut)? (\w++)(?= *+:)")
_TYPED = lazy(rf"(?<![\w:])([a-z_]\w*+) *+:(?!:) *+(?:&(?:'\w++ )?(?:mut )?)?({TYPE})?")
_PATTERN = lazy(r"[(,=] *+(?:move )?\|([^|\n]++)\||\b(?:let|for) ([\w:]*+[({][^=;\n]*?)(?:=| in )")
_PATTERN_NAME = lazy(r"(?<![\w:])(?<!: )[a-z_]\w*+(?![(:]:?\w)")
_ARM = lazy(r"(?m)^[ \t]*+[\w:&]*+ ?([({][^=;\n]*?)(?: if .*)?=>")
_STRUCT = lazy(r"\bstruct \w++[^{};(]*+\{")
_MACRO_CALL = lazy(r"\b(\w++)!")
_BEFORE_LABEL = lazy(r"(?:\b(?:fn|type) |'|#\[(?:cfg\()?)\Z")  # a declaration, a lifetime or an attribute


class RustNames(LanguageNames):
    separator = r"\.|::"
    parent_object = ()
    import_statement = _USE
    unwrap = lazy(r'(?:\s*+\.await)?(?:\?|\s*+\.unwrap\(\)|\s*+\.expect\(" *+"\))|\s*+\.await\b')

    def neighbours(self, path: str) -> list[str]:
        return []

    def member_files(self, owner_path: str, user_path: str) -> list[str]:
        return [*super().neighbours(owner_path), user_path, *super().neighbours(user_path)]

    def bindings(self, source: Source) -> Iterator[Binding]:
        brackets = Brackets(source.code)
        for match in _USE.finditer(source.code):
            opening = brackets.around(match.start())
            scope = (opening, brackets.end_of(opening)) if opening >= 0 else None
            line = source.code.count("\n", 0, match.start()) + 1
            is_public = scope and source.code.endswith(("pub ", ") "), 0, match.start())
            passed_on_by = source.code.count("\n", 0, opening) + 1 if is_public else 0
            for name, path in _leaves(match[1] or ""):
                module, steps = self.root_module(source, path[0], line), path[1:]
                while module and len(steps) > 1 and (inner := self.inner_module(module, steps[0])):
                    module, steps = inner, steps[1:]
                steps, written = steps if module else path, "::".join(path)
                yield Binding(name, module, steps, written, True, not scope, scope, passed_on_by)
        for name in self._macros.keys() & _MACRO_CALL.findall(source.code):  # these need no `use`
            yield Binding(name, Module((self._macros[name],)), (name,))

    def root_module(self, source: Source, name: str, line: int) -> Module | None:
        inline = (one for one in source.facts.symbols if one.kind == "module" and one.start <= line <= (one.end or 0))
        if name == "self" or (name == "super" and any(inline)):
            return Module((source.path,))
        found = self._files(source.path, name)
        return Module(found) if found or name in ("std", "core", "alloc") else None

    def inner_module(self, module: Module, name: str) -> Module | None:
        found = self._files(module.files[0], f"self::{name}") if module.files else ()
        return Module(found) if found and found != module.files else None

    def variables(self, source: Source) -> Iterator[Symbol]:
        return top_level(source.code, _VARIABLE)

    def locals(self, source: Source) -> Iterator[Local]:
        code = source.code
        brackets = Brackets(code)
        for local in brace_locals(code, type_first=False):
            if not local.name[0].isupper():  # `let Some(x)` and `impl A for B` declare nothing
                yield local._replace(start=brackets.line_end(local.at))
        for match in _TYPED.finditer(code):
            opening = brackets.around(match.start())
            if code[opening : opening + 1] == "(" and (body := code.find("{", brackets.end_of(opening))) >= 0:
                has_body = ";" not in code[brackets.end_of(opening) : body]
                yield Local(match[1], body, brackets.end_of(body) if has_body else -1, match[2] or "", match.start())
        for match in _PATTERN.finditer(code):
            end = brackets.end_of(brackets.around(match.end()))
            for name in _PATTERN_NAME.finditer(code, *match.span(match.lastindex or 0)):
                yield Local(name[0], match.end(), end, at=name.start())
        for match in _ARM.finditer(code):
            for name in _PATTERN_NAME.finditer(code, *match.span(1)):
                yield Local(name[0], match.start(), brackets.line_end(match.end()), at=name.start())
        for match in _STRUCT.finditer(code):
            end = brackets.end_of(match.end() - 1)
            for field in _TYPED.finditer(code, match.end(), end):
                yield Local(f".{field[1]}", match.start(), end, field[2] or "", field.start())

    def names_fields_apart(self, path: str) -> bool:
        return True

    def is_label(self, code: str, start: int, end: int) -> bool:
        """A macro's name means the macro only before `!`."""
        if code[start:end] in self._macros and not code.startswith("!", end):
            return True
        return bool(self.label_end.match(code, end) or _BEFORE_LABEL.search(code, max(start - 6, 0), start))

    def _files(self, path: str, written: str) -> tuple[str, ...]:
        resolver = self.resolver.for_file(path)
        return tuple(resolver.targets(path, Import(written))) if resolver else ()

    @cached_property
    def _macros(self) -> dict[str, str]:
        files = (file for file in self.files.values() if file.language == "rust")
        return {symbol.name: file.path for file in files for symbol in file.facts.symbols if symbol.kind == "macro"}


def _leaves(tree: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each name that a `use` tree binds, with its whole path."""
    prefixes: list[tuple[str, ...]] = [()]
    path: tuple[str, ...] = ()
    name = ""
    for token in (*_USE_TOKEN.findall(tree), ","):
        if token == "{":
            prefixes.append(path)
            name = ""
        elif token in ",}":
            if name and path:
                yield name, path
            if token == "}" and len(prefixes) > 1:
                prefixes.pop()
            path, name = prefixes[-1], ""
        elif token == "*" or re.match(r"as\s", token):
            name = token.split()[-1]
        else:
            path = path if token == "self" and path else (*path, token)
            name = path[-1]
