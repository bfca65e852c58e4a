"""A file's structure with line numbers. To get smaller it gives up detail, and never a symbol."""

import re
from collections.abc import Callable, Iterator, Sequence

from snapshot.context.headings import headings
from snapshot.context.slim import Lines
from snapshot.facts import Symbol
from snapshot.languages import language_of, read_facts
from snapshot.redact.redactor import redact
from snapshot.text import shorten
from snapshot.tokens import estimate_tokens

# Detail is given up until the outline is within a quarter of its file, and within these bounds.
_ALWAYS_SMALL, _ALWAYS_LARGE = 200, 2000
_SIGNATURE_LINES, _SIGNATURE_WIDTH = 12, 160
_BRACKET = re.compile(r"[()\[\]{]")
_PADDING = re.compile(r"(?<=[(\[]) |,? (?=[)\]])")


def outline(path: str, text: str, lines: Lines, budget: int) -> list[str]:
    """One row for each symbol or heading. `lines` are the text's, redacted and without comments."""
    if not language_of(path):
        return [f"{' ' * depth}{line} {shorten(title, 120)}" for line, depth, title in headings(path, lines)]
    symbols = sorted(read_facts(path, text).symbols, key=lambda symbol: symbol.start)
    target = min(budget, _ALWAYS_LARGE, max(estimate_tokens(text) // 4, _ALWAYS_SMALL))
    details: tuple[Callable[[Symbol, str], str], ...] = (
        lambda symbol, name: f"{_range(symbol)} {_signature(symbol, name, lines)}",
        lambda symbol, name: f"{_range(symbol)} {name}",
        lambda symbol, name: f"{symbol.start} {name}",
    )
    for describe in details:
        rows = list(_nested(symbols, describe))
        if estimate_tokens("\n".join(rows)) <= target:
            break
    return redact("\n".join(rows)).split("\n") if rows else []


def _nested(symbols: Sequence[Symbol], describe: Callable[[Symbol, str], str]) -> Iterator[str]:
    """Members are indented under their owner, which gets a row of its own if it is declared elsewhere."""
    owners: list[str] = []
    for symbol in symbols:
        owner, _, name = symbol.name.rpartition(".")
        while owners and not f"{owner}.".startswith(f"{owners[-1]}."):
            owners.pop()
        if owner and owners[-1:] != [owner]:
            yield " " * len(owners) + (owner.removeprefix(f"{owners[-1]}.") if owners else owner) + ":"
            owners.append(owner)
        yield " " * len(owners) + describe(symbol, name)
        owners.append(symbol.name)


def _range(symbol: Symbol) -> str:
    return f"{symbol.start}-{symbol.end}" if symbol.end and symbol.end > symbol.start else str(symbol.start)


def _signature(symbol: Symbol, name: str, lines: Lines) -> str:
    """The declaration from the line with its name to where its body begins, or only the name if that fails."""
    last = min(symbol.end or symbol.start, symbol.start + _SIGNATURE_LINES)
    written, depth = "", 0
    for number in range(symbol.start, last + 1):
        line = lines.get(number, "")[: 4 * _SIGNATURE_WIDTH]
        if not written and name not in line:
            continue
        for bracket in _BRACKET.finditer(line):
            if bracket[0] == "{" and depth <= 0:
                line = line[: bracket.start()]
                break
            depth += (bracket[0] in "([") - (bracket[0] in ")]")
        written += f" {line}"
        if depth <= 0:
            break
    signature = shorten(_PADDING.sub("", " ".join(written.split())).rstrip(":;=\\ "), _SIGNATURE_WIDTH)
    return signature if name in signature else name
