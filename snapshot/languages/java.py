"""Java: classes and their members. Imports are read by `jvm`, which Kotlin shares."""

import re
from collections.abc import Iterator

from snapshot.facts import FileFacts
from snapshot.languages.base import Language
from snapshot.languages.braces import (
    Declaration,
    Source,
    Token,
    calls,
    position_of,
    statements,
    text_at,
    without_annotations,
    without_generics,
)
from snapshot.languages.jvm import import_syntax, read_file
from snapshot.languages.lexer import spans_matching

spans = spans_matching(
    comment=r"//[^\r\n]*|/\*.*?(?:\*/|\Z)",
    string=r'"""(?:[^"\\]|\\.|"(?!""))*(?:""")?|"(?:[^"\\\n]|\\[^\n])*"?|' + r"'(?:[^'\\\n]|\\[^\n]){1,8}'",
)
_TYPE_KEYWORDS = ("class", "interface", "enum", "record")
_STATEMENT_KEYWORDS = frozenset(("new", "return", "throw", "else", "do", "assert", "yield", "case", "if", "=", "->"))
_CLASS_NAME = re.compile(r"[A-Z](?<![\w$.][A-Z])[\w$]*")


def read(text: str) -> FileFacts:
    source = Source(text, spans(text))
    return read_file(source, source.tokens(), _declarations, _CLASS_NAME.findall(source.code))


def _declarations(source: Source, tokens: list[Token], owner: Declaration | None) -> Iterator[Declaration]:
    if owner and owner.kind == "enum":
        tokens = tokens[position_of(tokens, ";") + 1 :]  # past the constants
    for statement in statements(tokens):
        head = without_generics(without_annotations(statement))
        if found := _type(statement, head) or _member(statement, head, owner.name if owner else ""):
            yield found


def _type(statement: list[Token], head: list[Token]) -> Declaration | None:
    at = position_of(head, *_TYPE_KEYWORDS)
    if at + 2 >= len(head) or head[-1].text != "{" or not head[at + 1].is_word or text_at(head, at - 1) == ".":
        return None
    kind = "annotation" if text_at(head, at - 1) == "@" else head[at].text
    return Declaration(head[at + 1].text, kind, statement[0], head[at + 1], statement[-1], has_members=True)


def _member(statement: list[Token], head: list[Token], owner: str) -> Declaration | None:
    is_compact_constructor = text_at(head, len(head) - 2) == owner != "" and head[-1].text == "{" and len(head) <= 3
    at = len(head) - 2 if is_compact_constructor else next(iter(calls(head)), -1)
    if at < 0 or any(token.text in _STATEMENT_KEYWORDS for token in head[: at + 1]):
        return None
    name = head[at]
    has_return_type = at > 0 and (head[at - 1].is_word or head[at - 1].text == "[")
    if name.text != owner and not has_return_type:
        return None
    return Declaration(name.text, "constructor" if name.text == owner else "method", statement[0], name, statement[-1])


JAVA = Language(
    "java",
    spans,
    read,
    imports=import_syntax(read),
    directive=r"\\u+00",  # an escaped line end or star can close the comment
    shares_folder=True,
    has_implicit_this=True,
)
