"""The scanner that every language shares: it finds comments and strings, so that the rest can be read as code."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from snapshot.patterns import lazy


class Span(NamedTuple):
    kind: Literal["comment", "string"]
    start: int
    end: int


SpanFinder = Callable[[str], Iterable[Span]]


def spans_matching(*, comment: str, string: str) -> SpanFinder:
    """A finder for a language whose comments and strings are regular. Unclosed ones must match too, or cost grows.

    Comments start with "/", "#" or "-". No group wraps the branches, so `re` can skip ahead to their first characters.
    """
    pattern = lazy(f"{comment}|{string}", re.DOTALL)

    def find(text: str) -> Iterator[Span]:
        for match in pattern.finditer(text):
            start, end = match.span()
            yield Span("comment" if text[start] in "/#-" else "string", start, end)

    return find


def blank(text: str, spans: Iterable[Span]) -> str:
    """The text with comments and the insides of strings turned to spaces. Offsets and line numbers stay true."""
    pieces: list[str] = []
    done = 0
    for kind, start, end in spans:
        hidden = text[start:end]
        hidden = "\n".join(" " * len(line) for line in hidden.split("\n")) if "\n" in hidden else " " * len(hidden)
        if kind == "string" and len(hidden) > 1 and hidden[0] == hidden[-1] == " ":
            hidden = f'"{hidden[1:-1]}"'
        pieces += (text[done:start], hidden)
        done = end
    pieces.append(text[done:])
    return "".join(pieces)


def end_of_last(pattern: re.Pattern[str], text: str) -> int:
    """Where the pattern's last match ends, or 0."""
    return max((match.end() for match in pattern.finditer(text)), default=0)


class LineIndex:
    """Maps an offset in a text to its line, counted from 1."""

    def __init__(self, text: str) -> None:
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)
