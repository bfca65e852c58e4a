"""The walker of declarations that brace languages share.

A scope is read as a flat list of tokens, in which a bracket and all it holds is one token. A language says which
declarations such a list holds; the walker enters those that have members and qualifies their names. Function bodies
are stepped over, never read, so the cost is one pass over the brackets and one over the declarations.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from snapshot.facts import Symbol
from snapshot.languages.lexer import LineIndex, Span, blank

MAX_NESTING = 16
MAX_PREAMBLE_LINES = 10  # more attributes or template parameters than this would bury the name

_MAX_PREFIX = 300  # every member repeats it
_TOKEN = re.compile(r'[\w$]+|"[^"]*"?|::|->|\S')
_BRACKET = re.compile(r"[(){}\[\]]")
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_OPENER_OF = {")": "(", "]": "["}


class Token(NamedTuple):
    """A word, a string, a sign, or a bracket with its contents, whose `text` is the opening bracket alone."""

    text: str
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        return self.text[0].isalpha() or self.text[0] in "_$"

    @property
    def is_string(self) -> bool:
        return self.text[0] == '"'

    @property
    def is_unclosed(self) -> bool:
        return self.text in ("{", "(", "[") and self.end == self.start + 1


class Declaration(NamedTuple):
    name: str  # "" for a block that adds nothing to its members' names
    kind: str  # "" for a block that is not a symbol itself
    first: Token
    named_at: Token
    last: Token
    has_members: bool = False  # whether `last`, when it is a brace, holds further declarations


class Source:
    """A text, the same text with comments and strings blanked (`code`), and where each of its brackets closes."""

    def __init__(self, text: str, spans: Iterable[Span], refine: Callable[[str], str] = str) -> None:
        """`refine` may blank more of the code, keeping every offset."""
        self.text = text
        self.spans = list(spans)
        self.code = refine(blank(text, self.spans))
        self.line_at = LineIndex(text).line_at
        self._ends = _pair_brackets(self.code)

    def tokens(self, start: int = 0, end: int | None = None) -> list[Token]:
        stop = len(self.code) if end is None else end
        found = []
        while match := _TOKEN.search(self.code, start, stop):
            at, start = match.span()
            start = self._ends.get(at, start)
            found.append(Token(match[0], at, start))
        return found

    def inside(self, bracket: Token) -> list[Token]:
        return self.tokens(bracket.start + 1, bracket.end - 1)

    def unquote(self, token: Token) -> str:
        """A word as it stands, or what a string holds."""
        return self.text[token.start + 1 : token.end - 1] if token.is_string else token.text

    def lines_of(self, tokens: Sequence[Token]) -> Iterator[list[Token]]:
        """Tokens grouped by line, for languages in which a line end can end a statement. A semicolon splits too."""
        line: list[Token] = []
        for token in tokens:
            if line and (token.text == ";" or self.code.find("\n", line[-1].end, token.start) >= 0):
                yield line
                line = []
            if token.text != ";":
                line.append(token)
        if line:
            yield line


Grammar = Callable[[Source, list[Token], Declaration | None], Iterable[Declaration]]


def walk(source: Source, grammar: Grammar) -> tuple[Symbol, ...]:
    """Every symbol, in order. `grammar` is given the tokens of one scope and the declaration that owns it."""

    def visit(start: int, end: int, owner: Declaration | None, prefix: str, depth: int) -> Iterator[Symbol]:
        for found in grammar(source, source.tokens(start, end), owner):
            if found.kind:
                yield _symbol(source, found, prefix)
            body = found.last
            if found.has_members and body.text == "{" and depth < MAX_NESTING:
                holder, inner = (found, f"{prefix}{found.name}."[-_MAX_PREFIX:]) if found.name else (owner, prefix)
                yield from visit(body.start + 1, end if body.is_unclosed else body.end - 1, holder, inner, depth + 1)
                if body.is_unclosed:
                    return  # the rest of this scope was just read as its members

    return tuple(visit(0, len(source.code), None, "", 0))


def statements(tokens: Sequence[Token], going_on: Collection[str] = (",", ">", ".")) -> Iterator[list[Token]]:
    """Split after each semicolon, and after each brace unless a sign in `going_on` follows it."""
    begun = 0
    for after, token in enumerate(tokens, 1):
        if token.text == ";" or (token.text == "{" and text_at(tokens, after) not in going_on):
            yield list(tokens[begun:after])
            begun = after
    if begun < len(tokens):
        yield list(tokens[begun:])


def without_generics(tokens: Iterable[Token]) -> list[Token]:
    """The tokens with every matched `<...>` left out."""
    kept: list[Token] = []
    opened: list[int] = []
    for token in tokens:
        if token.text == ">" and opened:
            del kept[opened.pop() :]
            continue
        if token.text == "<":
            opened.append(len(kept))
        kept.append(token)
    return kept


def without_annotations(tokens: Sequence[Token]) -> list[Token]:
    kept, at = [], 0
    while at < len(tokens):
        if tokens[at].text != "@" or text_at(tokens, at + 1) == "interface":
            kept.append(tokens[at])
            at += 1
            continue
        at += 2
        while text_at(tokens, at) in (".", ":"):  # a qualified name, or Kotlin's `@field:Name`
            at += 2
        at += text_at(tokens, at) == "("
    return kept


def calls(tokens: Sequence[Token]) -> list[int]:
    """The positions of the words that a parenthesis follows."""
    return [at for at, (word, after) in enumerate(pairwise(tokens)) if after.text == "(" and word.is_word]


def text_at(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""


def position_of(tokens: Sequence[Token], *texts: str) -> int:
    """Where the first of `texts` stands, or the length when none does."""
    return next((at for at, token in enumerate(tokens) if token.text in texts), len(tokens))


def main_function(symbols: Iterable[Symbol], *, in_class: bool = False) -> tuple[int, int] | None:
    for name, kind, start, end in symbols:
        if kind in ("function", "method") and (name == "main" or (in_class and name.endswith(".main"))):
            return start, end or start
    return None


def nested_comment_end(text: str, start: int) -> int:
    """The end of the block comment at `start`, in a language whose comments nest."""
    depth = 0
    for edge in _COMMENT_EDGE.finditer(text, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return len(text)


def _symbol(source: Source, found: Declaration, prefix: str) -> Symbol:
    start, named = source.line_at(found.first.start), source.line_at(found.named_at.start)
    end = None if found.last.is_unclosed else source.line_at(found.last.end - 1)
    return Symbol(prefix + found.name, found.kind, start if named - start <= MAX_PREAMBLE_LINES else named, end)


def _pair_brackets(code: str) -> dict[int, int]:
    """The offset past each closed bracket. Braces outrank the others, so a stray parenthesis harms only its block."""
    ends: dict[int, int] = {}
    braces: list[int] = []
    opened: list[int] = []
    for match in _BRACKET.finditer(code):
        sign, at = match[0], match.start()
        if sign == "{":
            braces.append(len(opened))
            opened.append(at)
        elif sign == "}":
            if braces:
                depth = braces.pop()
                ends[opened[depth]] = at + 1
                del opened[depth:]
        elif sign in "([":
            opened.append(at)
        elif opened and code[opened[-1]] == _OPENER_OF[sign]:
            ends[opened.pop()] = at + 1
    return ends
