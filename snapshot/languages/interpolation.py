"""Comments and strings in languages whose comments nest and whose strings hold code, which may hold strings in turn."""

import re
from collections.abc import Callable, Iterator

from snapshot.languages.braces import nested_comment_end
from snapshot.languages.lexer import Span, blank
from snapshot.patterns import lazy


class InterpolatingScanner:
    def __init__(self, *, opener: str, inside: Callable[[str], str], brackets: str, literal: str = "(?!)") -> None:
        """`opener` matches the start of a string, and `literal` the whole of one that cannot hold code.

        Given an opener, `inside` gives the pattern for that string's escapes, its `close`, a `name` that is put into
        it, and a `hole`, which starts code that the second of `brackets` ends.
        """
        outer = rf"//[^\r\n]*|/\*|{literal}|(?P<opener>{opener})"
        self._inside, self._in_code = inside, lazy(outer)
        self._in_hole = lazy(rf"{outer}|(?P<hole>\{brackets[0]})|(?P<close>\{brackets[1]})")

    def spans(self, text: str) -> Iterator[Span]:
        return self._scan(text, [])

    def code(self, text: str) -> str:
        """The text with comments and strings blanked, except for the code that strings hold."""
        held: list[tuple[int, int]] = []
        blanked = blank(text, self._scan(text, held))
        pieces, done = list[str](), 0
        for start, end in held:
            pieces += (blanked[done:start], text[start:end])
            done = end
        return "".join([*pieces, blanked[done:]])

    def _scan(self, text: str, held: list[tuple[int, int]]) -> Iterator[Span]:
        end = 0
        while match := self._in_code.search(text, end):
            if match[0] == "/*":
                end = nested_comment_end(text, match.start())
            else:
                end = self._string_end(text, match, held) if match.lastgroup else match.end()
            yield Span("comment" if match[0].startswith(("//", "/*")) else "string", match.start(), end)

    def _string_end(self, text: str, start: re.Match[str], held: list[tuple[int, int]]) -> int:
        """Adds to `held` the ranges of code inside the string."""
        opened, at = [re.compile(self._inside(start[0]))], start.end()
        while opened:
            match = opened[-1].search(text, at)
            if not match:
                return len(text)
            found, was_code = match.lastgroup, opened[-1] is self._in_hole
            if found == "close":
                opened.pop()
            elif found == "name":
                held.append(match.span(found))
            elif found:
                opened.append(self._in_hole if found == "hole" else re.compile(self._inside(match[0])))
            if was_code:
                is_own_bracket = found and opened[-1] is self._in_hole
                held.append((at, match.end() if is_own_bracket else match.start()))
            at = nested_comment_end(text, match.start()) if match[0] == "/*" else match.end()
        return at
