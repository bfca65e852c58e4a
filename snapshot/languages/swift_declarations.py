"""Swift's declarations. A line end closes a statement, and an extension only lends its type's name to its members."""

from collections.abc import Iterator
from typing import NamedTuple

from snapshot.languages.braces import (
    Declaration,
    Source,
    Token,
    position_of,
    text_at,
    without_annotations,
    without_generics,
)

TYPE_KINDS = {"class": "class", "struct": "struct", "enum": "enum", "protocol": "interface", "actor": "class"}
_WITH_BODY = frozenset((*TYPE_KINDS, "extension", "func", "init", "deinit", "subscript"))
KEYWORDS = _WITH_BODY | {"var", "let", "case", "typealias", "associatedtype", "import", "macro", "operator"}
_MODIFIERS = frozenset(
    """public private fileprivate internal package open final static override required convenience mutating nonmutating
    lazy weak unowned dynamic optional indirect nonisolated isolated distributed prefix postfix infix consuming
    borrowing (""".split()  # noqa: SIM905
)
_GOES_ON_AFTER = ("=", ",", ":", ".", "->", "&", "|")


class Statement(NamedTuple):
    tokens: list[Token]
    head: list[Token]  # from the keyword on

    @property
    def keyword(self) -> str:
        return text_at(self.head, 0)

    @property
    def preamble(self) -> list[str]:
        """Its attributes and modifiers."""
        return [token.text for token in self.tokens if not self.head or token.start < self.head[0].start]

    @property
    def is_private(self) -> bool:
        words = self.preamble
        # `private(set)` hides only the setter.
        return any(
            word in ("private", "fileprivate") and words[at + 1 : at + 2] != ["("] for at, word in enumerate(words)
        )


def statements(source: Source, tokens: list[Token]) -> Iterator[Statement]:
    statement = Statement([], [])
    for line in source.lines_of(tokens):
        head = _head(line)
        if statement.head and not _goes_on(statement, line[0], text_at(head, 0)):
            yield statement
            statement = Statement([], [])
        statement.head.extend(line if statement.head else head)
        statement.tokens.extend(line)
    if statement.head:
        yield statement


def declarations(source: Source, tokens: list[Token], owner: Declaration | None) -> Iterator[Declaration]:
    return filter(None, (declared(source, statement, owner) for statement in statements(source, tokens)))


def declared(source: Source, statement: Statement, owner: Declaration | None) -> Declaration | None:
    head, keyword, first, last = statement.head, statement.keyword, statement.tokens[0], statement.tokens[-1]
    if keyword in ("init", "deinit", "subscript") and text_at(head, 1) in ("(", "{", "<", "?", "!"):
        return Declaration(keyword, "constructor" if keyword == "init" else "method", first, head[0], last)
    if len(head) < 2:
        return None
    is_named = head[1].is_word or head[1].is_string
    name = source.unquote(head[1])
    if keyword == "func":
        name = name if is_named else "".join(sign.text for sign in head[1 : position_of(head, "(")][:3])
        return Declaration(name, "method" if owner else "function", first, head[1], last) if name else None
    if not is_named:
        return None
    if keyword == "extension":
        path = without_generics(head[1 : position_of(head, ":", "where", "{")])
        return Declaration(".".join(part.text for part in path if part.is_word), "", first, head[1], last, True)
    if keyword in TYPE_KINDS:
        return Declaration(name, TYPE_KINDS[keyword], first, head[1], last, has_members=True)
    kind = _plain_kind(statement, is_member=owner is not None)
    return Declaration(name, kind, first, head[1], last) if kind else None


def _plain_kind(statement: Statement, *, is_member: bool) -> str:
    """Stored properties are not listed. Computed ones are, since a view's `body` is most of its code."""
    if statement.keyword not in ("var", "let"):
        return {"typealias": "type", "macro": "macro"}.get(statement.keyword, "")
    if not is_member:
        return "constant" if statement.keyword == "let" else "variable"
    return "property" if position_of(statement.head, "{") < position_of(statement.head, "=") else ""


def _head(line: list[Token]) -> list[Token]:
    tokens = without_annotations(line)
    for at, token in enumerate(tokens):
        after = text_at(tokens, at + 1)
        is_class_member = token.text == "class" and (after in KEYWORDS or after in _MODIFIERS)
        if token.text not in _MODIFIERS and not is_class_member:
            return tokens[at:]
    return []


def _goes_on(statement: Statement, first: Token, opening: str) -> bool:
    """Whether the line that starts with `first`, and past any modifiers with `opening`, continues the statement."""
    last = statement.tokens[-1].text
    if opening in KEYWORDS or first.text == "#":
        return False
    if last in _GOES_ON_AFTER:
        return True
    if statement.keyword in _WITH_BODY:
        return last != "{" and first.text != "@" and first.text not in _MODIFIERS - {"("}
    return not (first.is_word or first.text == "@")
