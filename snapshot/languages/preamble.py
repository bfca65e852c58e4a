"""Where a symbol's code begins for a reader: at the doc comment and decorators above its definition."""

from collections.abc import Iterable

from snapshot.languages.lexer import LineIndex, Span
from snapshot.patterns import lazy

# With the insides of brackets left out: `@route()`, Rust's and PHP's `#[]`, and C#'s `[]`.
_DECORATORS = lazy(r"(?:(?:@[\w.:]++(?:\(\))?|#?\[\])\s*+)++")
_LONGEST_DECORATOR = 80  # lines


class Preambles:
    def __init__(self, text: str, code: str, spans: Iterable[Span]) -> None:
        """`code` is the text with its comments and strings blanked."""
        self._lines = code.split("\n")
        index = LineIndex(text)
        self._commented = {
            line
            for kind, start, end in spans
            if kind == "comment" and not text.startswith("#!", start)
            for line in range(index.line_at(start), index.line_at(end - 1) + 1)
        }

    def first_line(self, start: int) -> int:
        """The first line of what belongs to the definition on line `start`. A blank line ends it."""
        while 1 < start <= len(self._lines):
            above = start - 1
            if above in self._commented and not self._lines[above - 1].strip():
                start = above
            elif decorator := self._decorator_ending_at(above):
                start = decorator
            else:
                break
        return start

    def _decorator_ending_at(self, last: int) -> int | None:
        depth, outside = 0, []
        for number in range(last, max(0, last - _LONGEST_DECORATOR), -1):
            for character in reversed(self._lines[number - 1]):
                depth -= character in "([{"
                if depth == 0:
                    outside.append(character)
                depth += character in ")]}"
            if depth <= 0:
                return number if _DECORATORS.fullmatch("".join(reversed(outside)).strip()) else None
        return None
