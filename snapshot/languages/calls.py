"""Find the names that each symbol of a file calls, and say where they are defined when the file itself shows it.

This reads text, not types: a method called on some other object is listed by name and left unresolved.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from snapshot.facts import FileFacts, Symbol
from snapshot.languages.base import Language
from snapshot.patterns import lazy

MAX_CALLS_PER_SYMBOL = 40

# Every dotted name matches, called or not, so that the scan never starts again inside one.
_NAME = lazy(
    r"(?P<member>(?:\.|->|::))?(?<![\w$])(?P<declared>(?:def|class|function|fn|func|fun|struct) ++)?"
    r"(?P<name>[^\W\d][\w$]*+(?:(?:\??\.|->|::)[^\W\d][\w$]*+)*+)(?P<called>(?:!|(?:::)?<[\w.,\[\] ]{1,60}+>)? ?\()?"
)
_SEPARATOR = lazy(r"\??\.|->|::")
_ALIAS = lazy(r"(?<![\w.])([\w.]++) as (\w++)")
_NOT_CALLS = lazy(
    r"if|elif|else|for|while|switch|match|case|when|catch|except|try|with|return|yield|await|async|throw|raise|assert"
    r"|and|or|not|in|is|of|as|del|lambda|function|func|fn|fun|import|from|let|var|val|const|type|typeof|sizeof|pub|mut"
    r"|void|defined|synchronized|super|this|do|go|defer|range|where|impl|dyn"
)
_OWN_OBJECT = ("self", "this", "cls", "Self")
_LONGEST_NAME = 120


@dataclass(frozen=True, slots=True)
class SymbolCall:
    name: str  # as written, with dots
    line: int  # of the first call
    symbol: str | None = None  # the symbol of this file that it means
    module: str | None = None  # or the import, as written, that it comes from


def find_calls(
    code: str, owners: Sequence[Symbol], facts: FileFacts, language: Language
) -> list[tuple[SymbolCall, ...]]:
    """The calls of each owner, leaving out those of owners inside it. `code` has its comments and strings blanked."""
    lines = code.split("\n")
    resolver = _Resolver(facts, language, lines)
    found: list[dict[str, SymbolCall]] = [{} for _ in owners]
    declared: set[int] = set()
    for number, index in sorted(_innermost_owners(owners, len(lines)).items()):
        owner = owners[index]
        for match in _NAME.finditer(lines[number - 1]):
            name = _SEPARATOR.sub(".", match["name"])
            if index not in declared and name.rpartition(".")[2] == owner.name.rpartition(".")[2]:
                declared.add(index)  # its own name, where it is declared
            elif _is_call(match) and name not in found[index]:
                found[index][name] = SymbolCall(name, number) if match["member"] else resolver.call(name, number, owner)
    return [_most_telling(list(calls.values())) for calls in found]


def _is_call(match: re.Match[str]) -> bool:
    is_name = len(match["name"]) <= _LONGEST_NAME and (match["member"] or not _NOT_CALLS.fullmatch(match["name"]))
    return bool(match["called"] and is_name and not match["declared"])


def _innermost_owners(owners: Sequence[Symbol], line_count: int) -> dict[int, int]:
    """For each line, the index of the smallest owner around it."""
    ranges = [range(owner.start, min(owner.end or 0, line_count) + 1) for owner in owners]
    by_line: dict[int, int] = {}
    for index in sorted(range(len(owners)), key=lambda index: -len(ranges[index])):
        by_line.update(dict.fromkeys(ranges[index], index))
    return by_line


def _most_telling(calls: list[SymbolCall]) -> tuple[SymbolCall, ...]:
    """In order of appearance; where there are too many, unresolved ones give way."""
    kept = set(sorted(calls, key=lambda call: not (call.symbol or call.module))[:MAX_CALLS_PER_SYMBOL])
    return tuple(call for call in calls if call in kept)


class _Resolver:
    def __init__(self, facts: FileFacts, language: Language, lines: list[str]) -> None:
        self._has_implicit_this = language.has_implicit_this
        self._names = {symbol.name for symbol in facts.symbols}
        self._modules: dict[str, str] = {}  # by the name that the file knows it under
        for imported in facts.imports:
            last_part = re.split(r"[./:]", imported.module)[-1]
            self._modules.update(dict.fromkeys(imported.names or (imported.module, last_part), imported.module))
        for number in {imported.line for imported in facts.imports}:
            for original, alias in _ALIAS.findall("".join(lines[number - 1 : number])):
                if original in self._modules:
                    self._modules[alias] = self._modules[original]

    def call(self, name: str, line: int, owner: Symbol) -> SymbolCall:
        head, _, rest = name.partition(".")
        scope = owner.name.rpartition(".")[0]
        if head in _OWN_OBJECT:
            return SymbolCall(name, line, symbol=self._defined(f"{scope}.{rest}"))
        if symbol := self._defined(name):
            return SymbolCall(name, line, symbol=symbol)
        if module := self._modules.get(name.rpartition(".")[0]) or self._modules.get(head):
            return SymbolCall(name, line, module=module)
        return SymbolCall(name, line, symbol=self._defined(f"{scope}.{name}") if self._has_implicit_this else None)

    def _defined(self, name: str) -> str | None:
        return name if name in self._names else None
