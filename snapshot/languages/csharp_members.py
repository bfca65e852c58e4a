"""The declarations of one C# scope: namespaces, types and their members."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from snapshot.languages.braces import Source, Token, position_of, text_at, without_generics
from snapshot.languages.csharp_spans import spans
from snapshot.patterns import lazy

TYPE_KINDS = ("class", "struct", "interface", "enum", "record", "delegate")

_MODIFIERS = lazy(
    r"public|private|protected|internal|static|abstract|sealed|partial|override|virtual|async|readonly|unsafe|extern"
    r"|new|const|volatile|required|file|ref|event"
)
_STATEMENT = lazy(r"return|throw|await|else|do|yield|case|goto|using|global|var|if|for|foreach|while|switch|lock|catch")
_DIRECTIVE = lazy(r"(?m)^[ \t]*+#[ \t]*+(\w*+).*")
_NOT_LINE_END = lazy(r"[^\n]")


class Member(NamedTuple):
    kind: str  # of a type, or "namespace", "extension", "constructor", "method", "property", "field" or "statement"
    name: Token
    modifiers: frozenset[str]
    attributes: Sequence[Token]  # each is a bracket
    rest: Sequence[Token]  # what follows the name, without type parameters
    tokens: Sequence[Token]


def source_of(text: str) -> Source:
    return Source(text, spans(text), without_directives)


def without_directives(code: str) -> str:
    """Blanks `#` lines, and the alternatives to a branch that leaves a bracket open, which would open it again."""
    pieces: list[str] = []
    done, branch = 0, False
    for found in _DIRECTIVE.finditer(code) if "#" in code else ():
        between = code[done : found.start()]
        is_open = between.count("{") != between.count("}") or between.count("(") != between.count(")")
        pieces += (_NOT_LINE_END.sub(" ", between) if branch and is_open else between, " " * len(found[0]))
        done, branch = found.end(), found[1] in ("else", "elif")
    return "".join(pieces) + code[done:]


def members(tokens: Sequence[Token], owner: str = "") -> Iterator[Member]:
    for statement in _statements(tokens):
        begins = next((at for at, token in enumerate(statement) if token.text != "["), len(statement) - 1)
        head = without_generics(statement[begins : _value_start(statement)])
        past = next((at for at, token in enumerate(head) if not _MODIFIERS.fullmatch(token.text)), len(head))
        kind, at = _kind(head[past:], owner)
        name, rest = (statement[begins], []) if kind == "statement" else (head[past + at], head[past + at + 1 :])
        yield Member(kind, name, frozenset(token.text for token in head[:past]), statement[:begins], rest, statement)


def _kind(head: Sequence[Token], owner: str) -> tuple[str, int]:
    """The kind of a declaration that has lost its modifiers and its value, and where its name stands."""
    first = text_at(head, 0)
    if len(head) < 2 or first == "~" or _STATEMENT.fullmatch(first):
        return "statement", 0
    if first in (*TYPE_KINDS, "namespace") and first != "delegate" and head[1].is_word:
        return first, 2 if head[1].text in ("class", "struct") and len(head) > 2 else 1
    if first == "extension" and head[1].text == "(":
        return "extension", 0
    if first == owner and head[1].text == "(":
        return "constructor", 0
    if (at := position_of(head, "operator")) < len(head):
        return "method", at
    for at in range(1, len(head)):
        after = text_at(head, at + 1)
        if head[at].is_word and (after in ("(", "{", ";", ",", "") or head[at].text == "this"):
            start = at
            while start > 1 and head[start - 1].text == ".":  # it implements an interface's member by name
                start -= 2
            if start < 1 or not (head[start - 1].is_word or head[start - 1].text in "([?*"):
                break
            if after == "(":
                return "delegate" if first == "delegate" and head[1].text != "*" else "method", at
            return "property" if after in ("{", "[") else "field", at
    return "statement", 0


def _value_start(tokens: Sequence[Token]) -> int:
    """Where `=` or `=>` stands, unless it is part of an operator's name."""
    at = position_of(tokens, "=", "operator")
    if text_at(tokens, at) == "operator":
        at += position_of(tokens[at:], "(")
        at += position_of(tokens[at:], "=")
    return at


def _statements(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """A brace ends a declaration, unless it is part of a value or a value follows it."""
    begun, in_value, in_operator = 0, False, False
    for after, token in enumerate(tokens, 1):
        in_operator = token.text == "operator" or (in_operator and token.text != "(")
        in_value = in_value or (token.text == "=" and not in_operator)
        if token.text == ";" or (token.text == "{" and not in_value and text_at(tokens, after) != "="):
            if after - begun > 1:
                yield tokens[begun:after]
            begun, in_value = after, False
    if begun < len(tokens):
        yield tokens[begun:]
