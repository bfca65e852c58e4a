"""Split blanked JavaScript into statements, one level of brackets at a time, with or without semicolons."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_BRACKET = re.compile(r"[][(){}]")
_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_STRAY_OPENERS = 3  # how many unclosed brackets a closing one may skip to reach its own
_TOKEN = re.compile(r'(\s*+)(#?[\w$]++|"\s*+"|=>|\+\+|--|\S)')

MODIFIERS = frozenset(
    {"export", "default", "declare", "abstract", "async", "static", "public", "private", "protected"}
    | {"readonly", "override", "accessor", "get", "set", "*"}
)
_DECLARES = frozenset({"export", "import", "function", "class", "const", "let", "var", "interface", "enum"})
_BINARY_WORDS = frozenset({"extends", "implements", "instanceof", "satisfies", "as", "in", "from"})
# A statement cannot end on one of these, and a `{` after one is an object or a type rather than a body.
_EXPECTS_MORE = frozenset({*"=:|&<,?.+-*/%^~@", "=>", "extends", "implements", "keyof", "typeof", "is", "new"})
_CARRIES_ON = frozenset("=:|&<>,?.+-/%^({") | {"=>"} | _BINARY_WORDS


class Token(NamedTuple):
    """A word, a mark, or a whole bracketed group, whose text is its opening bracket."""

    text: str
    start: int
    end: int
    indent: int  # -1 unless it is the first on its line
    closed: bool = True


class Statements:
    def __init__(self, code: str) -> None:
        self._code = code
        self._closers = _pair_brackets(code)

    def tokens(self, group: Token | None = None) -> list[Token]:
        """The tokens directly inside a group, or at the top of the file."""
        return list(self.between(group.start + 1, group.end - 1) if group else self.between(0, len(self._code)))

    def between(self, position: int, limit: int) -> Iterator[Token]:
        while match := _TOKEN.match(self._code, position, limit):
            gap, text, start = match[1], match[2], match.start(2)
            indent = len(gap) - gap.rfind("\n") - 1 if "\n" in gap or position == 0 else -1
            position = self._closers.get(start, match.end())
            is_closed = text not in "([{" or start in self._closers
            yield Token('"' if text[0] == '"' else text, start, position, indent, is_closed)

    def inside(self, group: Token | None = None) -> Iterator[list[Token]]:
        """The statements or class members directly inside a group, without their decorators."""
        tokens, first = self.tokens(group), 0
        while first < len(tokens):
            indent = tokens[first].indent
            first = _after_decorators(tokens, first)
            end = _statement_end(tokens, first, indent)
            if end > first:
                yield tokens[first:end]
            first = end


@lru_cache(maxsize=1)
def statements_of(code: str) -> Statements:
    """Kept for the readers of frameworks, which come to the same file next."""
    return Statements(code)


def is_body(tokens: list[Token], index: int) -> bool:
    """Whether the token is the braces of a function, class or block, rather than an object or a type."""
    return tokens[index].text == "{" and (index == 0 or tokens[index - 1].text not in _EXPECTS_MORE)


def _pair_brackets(code: str) -> dict[int, int]:
    """From the offset of each opening bracket that is closed, to the offset after its closing one."""
    closers, stack = {}, []
    for bracket in _BRACKET.finditer(code):
        opener = _OPENER_OF.get(bracket[0])
        if opener is None:
            stack.append(bracket.start())
            continue
        # Only a brace skips others: a stray `)` should not close the block that it stands in.
        for depth in range(1, min(len(stack), _STRAY_OPENERS + 1 if opener == "{" else 1) + 1):
            if code[stack[-depth]] == opener:
                closers[stack[-depth]] = bracket.end()
                del stack[-depth:]
                break
    return closers


def _after_decorators(tokens: list[Token], index: int) -> int:
    def text_at(position: int) -> str:
        return tokens[position].text if position < len(tokens) else ""

    index += text_at(index) == "export" and text_at(index + 1) == "@"
    while text_at(index) == "@":
        index += 2
        while text_at(index) == ".":
            index += 2
        index += text_at(index) == "("
    return min(index, len(tokens))


def _statement_end(tokens: list[Token], first: int, indent: int) -> int:
    has_value, angles = False, 0  # once a value is assigned, a body no longer ends the statement
    for index in range(first, len(tokens)):
        token = tokens[index]
        if index > first and token.indent >= 0 and _starts_statement(tokens, index, indent):
            return index
        if token.text == ";" or not token.closed or (not has_value and not angles and is_body(tokens, index)):
            return index + 1
        angles = max(angles + (token.text == "<") - (token.text == ">"), 0)
        has_value = has_value or (token.text == "=" and not angles)
    return len(tokens)


def _starts_statement(tokens: list[Token], index: int, indent: int) -> bool:
    """Whether a line break stands for a semicolon before this token."""
    before, token = tokens[index - 1].text, tokens[index]
    following = tokens[index + 1].text if index + 1 < len(tokens) else ""
    if token.text in _DECLARES and token.indent <= indent and following not in ("(", ".", ":"):
        return before not in ("export", "default")
    is_member_name = token.text in _BINARY_WORDS and following in ("(", "<") and token.indent <= indent
    if before in _EXPECTS_MORE or (token.text in _CARRIES_ON and not is_member_name):
        return False
    return indent < 0 or token.indent <= indent or token.text in _DECLARES
