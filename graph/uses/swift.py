"""Swift's names: a module's files see one another, and extensions anywhere add members to a type."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from graph.imports.swift import SwiftResolver
from graph.uses.base import LanguageNames, Source
from graph.uses.declarations import TYPE, Brackets, brace_locals
from graph.uses.model import Local
from snapshot.languages.swift import SCANNER
from snapshot.patterns import lazy

_SIGNATURE = lazy(r"\b(?:func [^(){}]{1,300}+|(?<!\.)(?:init|subscript)[?!]?(?:<[^(){}]*>)?)\(")
_PARAMETER = lazy(rf"\s*+(?:@\w++ )?(?:\w++ ++)?(\w++) *+:\s*+(?:(?:inout|some|any|@\w++) )*+({TYPE})?")
_CLOSURE = lazy(r"\{\s*+(?:\[[^\]\n]*+\] *+)?\(?(\w++(?:, *+\w++)*+)\)? in\b")
_SECOND_NAME = lazy(r" \w++: ")
_WORD = lazy(r"\w++")


class SwiftNames(LanguageNames):
    separator = r"[?!]?\."
    import_statement = lazy(r"(?m)^[ \t]*+(?:@\w++(?:\([^()\n]*+\))? |[a-z]++ )*?import .*+")

    def code(self, path: str, text: str) -> str:
        return SCANNER.code(text)

    def neighbours(self, path: str) -> Sequence[str]:
        """Global variables make no edge, so the files that have any are added."""
        return [*super().neighbours(path), *self._visible(path, self._files_with_globals)]

    def member_files(self, owner_path: str, user_path: str) -> Sequence[str]:
        types = self.files[owner_path].facts.settings.get("scopes", ()) if owner_path in self.files else ()
        extending = sorted({path for name in types for path in self._files_by_scope[name]})
        return [user_path, *self._visible(user_path, extending)]

    def locals(self, source: Source) -> Iterator[Local]:
        code = source.code
        brackets = Brackets(code)
        yield from brace_locals(code, type_first=False)
        for signature in _SIGNATURE.finditer(code):
            opening = signature.end() - 1
            for start, item in brackets.items(opening):
                if found := _PARAMETER.match(item):
                    at = start + found.start(1)
                    yield Local(found[1], opening, brackets.scope_end(at), found[2] or "", at)
        for closure in _CLOSURE.finditer(code):
            for name in _WORD.finditer(code, *closure.span(1)):
                yield Local(name[0], closure.start(), brackets.end_of(closure.start()), at=name.start())

    def is_label(self, code: str, start: int, end: int) -> bool:
        """An enum's `case` declares its name, as does a parameter with two names."""
        is_case = code.endswith("case ", 0, start) and code[start].islower() and not code.startswith(":", end)
        return is_case or bool(_SECOND_NAME.match(code, end)) or super().is_label(code, start, end)

    def _visible(self, path: str, others: Sequence[str]) -> list[str]:
        resolver = self.resolver.for_file(path)
        return resolver.visible(path, others) if isinstance(resolver, SwiftResolver) else []

    @cached_property
    def _files_with_globals(self) -> list[str]:
        return [
            path
            for path, file in self.files.items()
            if file.language == "swift" and any(each.kind in ("constant", "variable") for each in file.facts.symbols)
        ]

    @cached_property
    def _files_by_scope(self) -> dict[str, list[str]]:
        """The files that declare or extend each type."""
        found = defaultdict(list)
        for path, file in self.files.items():
            for name in file.facts.settings.get("scopes", ()) if file.language == "swift" else ():
                found[name].append(path)
        return found
