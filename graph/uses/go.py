"""Names in Go: a file sees its whole package, and other packages under the names that it imports them by."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from graph.uses.base import LanguageNames, Source
from graph.uses.declarations import TYPE, Brackets, top_level
from graph.uses.model import Binding, Local, Module
from snapshot.facts import Symbol
from snapshot.languages.lexer import LineIndex
from snapshot.paths import folder_of
from snapshot.patterns import lazy

_ALIAS = lazy(r'(?!import\b)(?<!\w)(\w++|\.) ++"')
_VARIABLE = lazy(r"(?m)^(?:const|var) (?!_\b)(\w++)")
_GROUP = lazy(r"(?m)^(?:const|var) \(")
_LINE_START = lazy(r"(?m)^[ \t]++(\w++)")
_FUNCTION = lazy(r"\bfunc\b")
_SIGNATURE_PART = lazy(r"[(\[{\n]")
_TYPED = lazy(rf"\s*+(\w++)(?: ++(?:\*?({TYPE})\s*+$|\S))?")
_ASSIGNED = lazy(rf"(?<![\w.])(\w++(?:, *+\w++)*+) *+(?=:=)|\b(?:var|const) (\w++(?:, *+\w++)*+)(?: \*?({TYPE}))?")
_MEMBERS = lazy(r"\b(?:struct|interface) ?\{")
_FIELD = lazy(rf"(?m)^[ \t]++(\w++)(?:\(| ++(?:\*?({TYPE})|[^\s\"]))")
_IN_CASE = lazy(r"\bcase (?:[^:\n]|(?<=,)\n)*+\Z")
_IN_MAP = lazy(r"\bmap\[[\w.]++\][\w.*\[\]]++(?:\{\})?\{(?:[^{}]++|\{[^{}]*+\})*+\Z")
_LOOK_BACK = 4000
_EMBEDDED = lazy(rf"(?m)^[ \t]++\*?({TYPE})[ \t\"]*+$")


class GoNames(LanguageNames):
    separator = r"\."
    own_object = parent_object = ()
    import_statement = lazy(r"(?m)^(?:package \w++|import *+(?:\([^()]*+\)|.*+))")

    def bindings(self, source: Source) -> Iterator[Binding]:
        resolver, lines = self.resolver.for_file(source.path), source.code.split("\n")
        for imported in source.facts.imports if resolver else ():
            assert resolver
            files = resolver.linked_files(source.path, imported, resolver.targets(source.path, imported))
            alias = _ALIAS.search(lines[imported.line - 1])
            package = self.files[files[0]].facts.package if files else imported.module.rpartition("/")[2]
            name = alias[1].replace(".", "*") if alias else package
            yield Binding(name, Module(tuple(files)), written=imported.module)

    def neighbours(self, path: str) -> list[str]:
        known, is_test = self.files.get(path), path.endswith("_test.go")
        return [
            other
            for other in self._folders.get(folder_of(path), ())
            if (not known or self.files[other].facts.package == known.facts.package)
            and (is_test or not other.endswith("_test.go"))
        ]

    def member_files(self, owner_path: str, user_path: str) -> list[str]:
        return self.neighbours(owner_path)

    def variables(self, source: Source) -> Iterator[Symbol]:
        code = source.code
        yield from top_level(code, _VARIABLE)
        brackets, lines = Brackets(code), LineIndex(code)
        for group in _GROUP.finditer(code):
            for match in _LINE_START.finditer(code, group.end(), brackets.end_of(group.end() - 1)):
                if brackets.around(match.start()) == group.end() - 1 and match[1] != "_":
                    kind = "constant" if group[0].startswith("const") else "variable"
                    yield Symbol(
                        match[1], kind, lines.line_at(match.end()), lines.line_at(brackets.line_end(match.end()))
                    )

    def locals(self, source: Source) -> Iterator[Local]:
        code = source.code
        brackets = Brackets(code)
        for match in _FUNCTION.finditer(code):
            yield from _parameters(code, brackets, match.end())
        for match in _ASSIGNED.finditer(code):
            if brackets.around(match.start()) >= 0:
                # It is seen only after its statement, so `parser := parser.New()` still means the package.
                start, end = _statement_end(code, brackets, match.end()), brackets.scope_end(match.start())
                written, group = match[3] or "", 1 if match[1] else 2
                for name in re.finditer(r"\w+", match[group]):
                    if name.start():  # only the first takes the type of the value
                        yield Local(name[0], match.start(), match.end())
                    yield Local(name[0], start, end, written, -1 if name.start() else match.start(group))
        for match in _MEMBERS.finditer(code):
            start, end = code.rfind("\n", 0, match.start()), brackets.end_of(match.end() - 1)
            for field in _FIELD.finditer(code, match.end(), end):
                yield Local(field[1], field.start(1), field.start(1), at=field.start(1))
                yield Local(f".{field[1]}", start, end, field[2] or "", field.end())

    def bases(self, header: str) -> list[str]:
        return _EMBEDDED.findall(header)

    def is_label(self, code: str, start: int, end: int) -> bool:
        """A struct's key is a label, and `_` names nothing. A map's key and a `case` are uses."""
        if code[start:end] == "_":
            return True
        if not code.startswith(":", end) or code.startswith(":=", end):
            return False
        before = code[max(start - _LOOK_BACK, 0) : start]
        return not _IN_CASE.search(before) and not _IN_MAP.search(before)

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path, file in self.files.items():
            if file.language == "go":
                found[folder_of(path)].append(path)
        return found


def _parameters(code: str, brackets: Brackets, at: int) -> Iterator[Local]:
    """Of the receiver, the arguments and the results of the function whose signature starts here."""
    lists = []
    while (part := _SIGNATURE_PART.search(code, at)) and part[0] != "\n":
        at = brackets.end_of(part.start())
        if part[0] == "(":
            lists.append(part.start())
        elif part[0] == "{" and code[part.start() - 1] == " ":
            break
    scope = (part.start(), at) if part and part[0] == "{" else (0, -1)
    for opening in lists:
        items = [(start, match) for start, item in brackets.items(opening) if (match := _TYPED.match(item))]
        if any(match.end() > match.end(1) for _, match in items):  # else they are types with no names
            yield from (Local(match[1], *scope, match[2] or "", start + match.start(1)) for start, match in items)


def _statement_end(code: str, brackets: Brackets, at: int) -> int:
    while at < len(code) and code[at] not in ";\n":
        at = brackets.end_of(at) if code[at] == "(" else at + 1
    return at
