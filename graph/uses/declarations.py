"""Find locals and base types in languages with braces, by the shapes that they share."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from graph.uses.model import Local
from snapshot.facts import Symbol
from snapshot.languages.lexer import LineIndex
from snapshot.patterns import lazy

TYPE = r"[^\W\d]\w*+(?:(?:\.|::)\w++)*+"
GENERIC = r"<(?:[^<>;(){}=]|<(?:[^<>;(){}=]|<[^<>;(){}=]*+>)*+>)*+>"
_BRACKET = lazy(r"[(\[{}\])]")
_TYPE_FIRST = lazy(
    rf"(?<![\w.$])(?=(?P<type>{TYPE})(?:{GENERIC})?(?P<array>\[\]|\.\.\.)?\??(?: ++[*&]*+|[*&]++ *+)"
    r"(?P<name>\$?[^\W\d]\w*+) *+(?:[;,)]|\[(?!\]\?? *+\w)|=(?![=>])|:(?!:)|in\b))"
)
# In `final Cart cart` and `for (Cart cart : carts)`, the first word is no name.
_NAME_FIRST = lazy(
    r"(?:\b(?:val|var|let|final)(?: mut)? ++|\bfor \(?)(?P<name>\w++)(?![<.?\[]| (?!in\b|by\b)\w)"
    rf"(?: *+: *+[&*]?(?:mut |any |some )?(?P<type>{TYPE}))?"
)
_TYPE_PARAMETERS = lazy(r"<((?:[^<>;]|=>|<(?:[^<>;]|<[^<>;]*+>)*+>)*+)>")
_TYPE_PARAMETER = lazy(r"(?:^|,)\s*+(?:(?:in|out|const|each) )?(\w++)")
_NESTED = lazy(r"<(?:[^<>]|<[^<>]*+>)*+>|\([^()]*+\)|\[[^\[\]]*+\]|\{[^{}]*+\}")
_NO_TYPE = frozenset(
    """return throw new else case in is as of await yield goto delete typeof sizeof instanceof extends implements class
    struct enum union interface trait throws not and or echo do use break continue permits with on""".split()  # noqa: SIM905
)
_UNTYPED = ("var", "val", "let", "auto", "final", "const", "mut")
# A constructor may first call another: `: base(name) {`.
_BODY_AFTER = lazy(r"(?:\s*+:\s*+[\w.<>, ]++\((?:[^(){};]|\([^(){};]*+\))*+\))?[^{};=()]{0,300}+\{")
_HEADER = lazy(rf"{GENERIC}|\([^()]*+\)|\bwhere\b.*", re.DOTALL)
_TYPE = lazy(TYPE)


class Brackets:
    """Which brackets pair up, and which pair is around an offset. One that is never closed runs to the end."""

    def __init__(self, code: str) -> None:
        self._code = code
        self.closing: dict[int, int] = {}
        self._offsets, self._open = [0], [-1]
        stack = [-1]
        for match in _BRACKET.finditer(code):
            if match[0] in "([{":
                stack.append(match.start())
                self.closing[match.start()] = len(code)
            elif len(stack) > 1:
                self.closing[stack.pop()] = match.start()
            self._offsets.append(match.end())
            self._open.append(stack[-1])

    def around(self, offset: int) -> int:
        """The offset of the innermost open bracket, or -1."""
        return self._open[bisect_right(self._offsets, offset) - 1]

    def end_of(self, opening: int) -> int:
        return self.closing.get(opening, len(self._code))

    def scope_end(self, offset: int) -> int:
        """Where a name declared here stops being seen: with its block, or with the body after its parentheses."""
        opening = self.around(offset)
        end = self.end_of(opening)
        body = _BODY_AFTER.match(self._code, end + 1) if self._code[opening : opening + 1] == "(" else None
        if not body and self._code.endswith(("for (", "foreach ("), 0, opening + 1):  # a loop of one statement
            return max(self._code.find(";", end), end)
        return self.end_of(body.end() - 1) if body else end

    def line_end(self, offset: int) -> int:
        """The end of the line, or of the last line of any bracket that opens on it."""
        while offset < len(self._code) and self._code[offset] != "\n":
            offset = self.closing.get(offset, offset) + 1
        return min(offset, len(self._code))

    def items(self, opening: int) -> Iterator[tuple[int, str]]:
        """What stands between the commas of a pair of brackets, each with its offset."""
        start = at = opening + 1
        end = self.end_of(opening)
        while (at := self._code.find(",", at, end)) >= 0:
            if self.around(at) == opening:
                yield start, self._code[start:at]
                start = at + 1
            at += 1
        yield start, self._code[start:end]


def brace_locals(code: str, *, type_first: bool = True) -> Iterator[Local]:
    """`Cart cart`, `val cart: Cart` and `var cart = new Cart()` inside any bracket. Each may be a field too."""
    brackets = Brackets(code)
    for match in (*(_TYPE_FIRST.finditer(code) if type_first else ()), *_NAME_FIRST.finditer(code)):
        at, written = match.start("name"), match["type"] or ""
        opening = brackets.around(at)
        if opening < 0 or written in _NO_TYPE:
            continue
        written = "" if written in _UNTYPED or match.groupdict().get("array") else written
        yield Local(match["name"], opening, brackets.scope_end(at), written, at)


def top_level(code: str, declaration: re.Pattern[str]) -> Iterator[Symbol]:
    """The constants and variables that the pattern's first group names, outside any bracket."""
    brackets, lines = Brackets(code), LineIndex(code)
    for match in declaration.finditer(code):
        if brackets.around(match.start(1)) < 0:
            kind = "constant" if match[1].isupper() or "const" in match[0].split() else "variable"
            yield Symbol(match[1], kind, lines.line_at(match.start(1)), lines.line_at(brackets.line_end(match.end(1))))


def type_parameters(code: str, name_end: int) -> list[str]:
    """The names that `<Key, Value extends Row>` declares."""
    match = _TYPE_PARAMETERS.match(code, name_end)
    return _TYPE_PARAMETER.findall(_NESTED.sub("", match[1])) if match else []


def header_bases(header: str) -> list[str]:
    """Every name before the body. Keywords among them mean nothing, and so drop out."""
    return _TYPE.findall(_HEADER.sub(" ", re.split(r"[{;]|\n\s*\n", header, maxsplit=1)[0]))
