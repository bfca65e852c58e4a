"""The classes of a Java or Kotlin file with their members and annotations, parsed once for all its readers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from snapshot.frameworks.base import SourceFile
from snapshot.frameworks.chains import Tokens, split, strings_in
from snapshot.languages import likely_spans_of
from snapshot.languages.braces import (
    MAX_NESTING,
    Source,
    Token,
    position_of,
    statements,
    text_at,
    without_annotations,
    without_generics,
)

_CLASS_KEYWORDS = ("class", "interface", "object", "record", "enum")
_COMMA = Token(",", 0, 0)


@dataclass(frozen=True, slots=True)
class Annotation:
    source: Source
    line: int
    arguments: dict[str, Tokens]  # the one without a name is "value"

    def text(self, name: str) -> str:
        return next(iter(strings_in(self.source, self.arguments.get(name, ()))), "")

    def items(self, name: str) -> list[Tokens]:
        return list_items(self.source, self.arguments.get(name, ()))


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    line: int
    annotations: dict[str, Annotation]
    is_method: bool
    words: tuple[str, ...]  # its modifiers and types, in order
    value: Tokens = ()


@dataclass(frozen=True, slots=True)
class Class:
    name: str
    line: int
    annotations: dict[str, Annotation]
    bases: tuple[str, ...]
    members: list[Member]
    is_abstract: bool


@lru_cache(maxsize=1)
def parsed(file: SourceFile) -> tuple[Source, list[Class]]:
    source = Source(file.text, likely_spans_of(file.path, file.text))
    return source, list(_classes(source, source.tokens(), file.path.endswith(".kt"), 0))


def list_items(source: Source, tokens: Tokens) -> list[Tokens]:
    """The items of an array, or the one value that stands for it."""
    is_array = bool(tokens) and (tokens[-1].text in ("{", "[") or tokens[0].text == "arrayOf")
    return split(source.inside(tokens[-1]) if is_array else tokens)


def annotations_in(source: Source, tokens: Tokens) -> dict[str, Annotation]:
    found = {}
    for start in (at for at, token in enumerate(tokens) if token.text == "@"):
        at = start + 1
        while text_at(tokens, at + 1) in (".", ":"):
            at += 2
        arguments: dict[str, Tokens] = {}
        for part in split(source.inside(tokens[at + 1])) if text_at(tokens, at + 1) == "(" else ():
            if text_at(part, 1) == "=":
                arguments[part[0].text] = part[2:]
            else:  # Kotlin takes several
                arguments["value"] = [*arguments["value"], _COMMA, *part] if "value" in arguments else part
        found[text_at(tokens, at)] = Annotation(source, source.line_at(tokens[start].start), arguments)
    return found


def _classes(source: Source, tokens: list[Token], is_kotlin: bool, depth: int) -> Iterator[Class]:
    for declaration in _declarations(source, tokens, is_kotlin):
        head = without_generics(without_annotations(declaration))
        at = position_of(head, *_CLASS_KEYWORDS)
        at += text_at(head, at + 1) == "class"
        if at + 1 >= len(head) or not head[at + 1].is_word or text_at(head, at - 1) in (".", "::"):
            continue
        body = source.inside(head[-1]) if head[-1].text == "{" else []
        parts: list[Tokens] = list(_declarations(source, body, is_kotlin))
        bases_at = position_of(head, ":", "extends", "implements")
        if (opened := position_of(head, "(")) < bases_at:
            parts = split(source.inside(head[opened])) + parts
        yield Class(
            head[at + 1].text,
            source.line_at(head[at + 1].start),
            annotations_in(source, declaration[: declaration.index(head[at])]),
            tuple(token.text for token in head[bases_at:] if token.text[0].isupper()),
            [member for part in parts if (member := _member(source, part, is_kotlin))],
            any(token.text in ("abstract", "interface") for token in head[: at + 1]),
        )
        if depth < MAX_NESTING:
            yield from _classes(source, body, is_kotlin, depth + 1)


def _declarations(source: Source, tokens: list[Token], is_kotlin: bool) -> Iterator[list[Token]]:
    if not is_kotlin:
        yield from statements(tokens)
        return
    declaration: list[Token] = []
    for line in source.lines_of(tokens):
        goes_on = line[0].text in (":", "{", "get") or text_at(declaration, len(declaration) - 1) in (":", ",")
        if without_annotations(declaration) and not goes_on:
            yield declaration
            declaration = []
        declaration += line
    yield declaration


def _member(source: Source, declaration: Tokens, is_kotlin: bool) -> Member | None:
    plain = [token for token in without_annotations(declaration) if token.text != ";"]
    head = plain[: position_of(plain, "=", "{")]
    opened = position_of(head, "(")
    at = position_of(head, "val", "var") + 1 if is_kotlin and opened == len(head) else opened - 1
    if not 0 < at < len(head) or not head[at].is_word or position_of(head, *_CLASS_KEYWORDS) < at:
        return None
    words = tuple(token.text for token in head if token.is_word and token != head[at])
    value = plain[position_of(plain, "=") + 1 :]
    return Member(
        head[at].text,
        source.line_at(head[at].start),
        annotations_in(source, declaration),
        opened < len(head),
        words,
        value,
    )
