"""The names that each symbol of a file calls, for its guide. The file is read alone, with no map to wait for."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from graph.imports import Resolver, link
from graph.uses import Definition, Uses
from graph.uses.chains import Chain
from graph.uses.parsed import ParsedFile
from snapshot.facts import ProjectFile, Snapshot, Symbol
from snapshot.guide import SymbolCall
from snapshot.languages import language_of, read_facts
from snapshot.patterns import lazy

MAX_CALLS_PER_SYMBOL = 40
_LONGEST_NAME = 120
_CALLED = lazy(r"(?:!|(?:::)?<[\w.,\[\] ]{1,60}+>)? ?\(")
_DECLARED = lazy(r"\b(?:def|class|function|fn|func|fun|struct) +\Z")
_NOT_CALLS = lazy(
    r"if|elif|else|for|foreach|while|switch|match|case|when|catch|except|try|with|return|yield|await|async|throw|raise"
    r"|assert|and|or|not|in|is|of|as|del|lambda|function|func|fn|fun|import|from|let|var|val|const|type|typeof|sizeof"
    r"|pub|mut|void|defined|synchronized|super|this|do|go|defer|range|where|impl|dyn"
)


def find_calls(path: str, text: str, owners: Sequence[Symbol]) -> list[tuple[SymbolCall, ...]]:
    """The calls of each owner, leaving out those of owners inside it."""
    only = ProjectFile(path, len(text), 0, language_of(path), "source", read_facts(path, text))
    alone = Snapshot(Path(), {path: only})
    uses = Uses(alone, link(alone), Resolver(alone), {path: text}.get)
    found: list[dict[str, SymbolCall]] = [{} for _ in owners]
    innermost: dict[int, int] = {}
    for index, owner in sorted(enumerate(owners), key=lambda item: item[1].start - (item[1].end or 0)):
        innermost.update(dict.fromkeys(range(owner.start, (owner.end or 0) + 1), index))
    if innermost and (file := uses.parsed(path)):
        named = uses.names_in(path, min(innermost), max(innermost))
        for call in _calls(file, {(use.line, use.column): use.target for use in named if use.sure}):
            if call.line in innermost:
                found[innermost[call.line]].setdefault(call.name, call)
    return [_most_telling(list(calls.values())) for calls in found]


def _calls(file: ParsedFile, meant: dict[tuple[int, int], Definition]) -> Iterator[SymbolCall]:
    for chain in file.chains:
        name, at = ".".join(word for _, word in chain.words), chain.words[-1][0]
        if _is_call(file, chain, name):
            line = file.line_at(at)
            target = meant.get((line, at - file.offset_of(line)))
            bindings = () if chain.is_member or target else file.bindings.get(chain.words[0][1], ())
            module = next((one.written for one in bindings if one.written), None)
            yield SymbolCall(name, line, target.name if target else None, module)


def _is_call(file: ParsedFile, chain: Chain, name: str) -> bool:
    code, start = file.source.code, chain.words[0][0]
    if len(name) > _LONGEST_NAME or not _CALLED.match(code, chain.end) or chain.words[-1][0] in file.declared_at:
        return False
    return chain.is_member or not (_NOT_CALLS.fullmatch(name) or _DECLARED.search(code, max(start - 12, 0), start))


def _most_telling(calls: list[SymbolCall]) -> tuple[SymbolCall, ...]:
    """In order of appearance; where there are too many, unresolved ones give way."""
    kept = set(sorted(calls, key=lambda call: not (call.symbol or call.module))[:MAX_CALLS_PER_SYMBOL])
    return tuple(call for call in calls if call in kept)
