"""The classes of a C# file with their members and attributes, parsed once for all its readers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from snapshot.frameworks.base import SourceFile, constant
from snapshot.frameworks.chains import Tokens, split, string_of
from snapshot.languages.braces import MAX_NESTING, Source, Token, position_of, text_at
from snapshot.languages.csharp_members import Member, members, without_directives
from snapshot.languages.csharp_spans import spans
from snapshot.patterns import lazy
from snapshot.system_facts import UrlPath

_CALL_TYPE_ARGUMENTS = lazy(r"(?<=\w)<[\w<>,.?\[\] ]{1,200}>(?=\()")
_PARAMETER = lazy(r"\{\*{0,2}(\w++)(?:[^{}]|\{\{|\}\}(?=[^/]*\}))*\}")
_TOKEN = lazy(r"\[\w++\]")
_HOLE = lazy(r"\{\{|\}\}|\{([^{}]*+)\}")

Attributes = list[tuple[str, Token, list[Tokens]]]  # each with its name, its place and its arguments


@dataclass(frozen=True, slots=True)
class Class:
    name: str
    line: int
    declared: Member
    bases: tuple[str, ...]
    members: list[Member]


@lru_cache(maxsize=1)
def parsed(file: SourceFile) -> tuple[Source, list[Class]]:
    """The type arguments of calls are blanked, so that `a.B<C>().D()` reads as one chain."""

    def refine(code: str) -> str:
        return _CALL_TYPE_ARGUMENTS.sub(lambda found: " " * len(found[0]), without_directives(code))

    source = Source(file.text, spans(file.text), refine)
    return source, list(_classes(source, list(members(source.tokens())), 0))


def attributes_in(source: Source, brackets: Tokens) -> Attributes:
    found = []
    for part in (part for bracket in brackets for part in split(source.inside(bracket))):
        opened = position_of(part, "(")
        arguments = split(source.inside(part[opened])) if opened < len(part) else []
        found.append((part[opened - 1].text.removesuffix("Attribute"), part[0], arguments))
    return found


def first_argument(arguments: list[Tokens]) -> Tokens:
    """The first, unless it sets a property by name."""
    first = arguments[0] if arguments else ()
    return () if text_at(first, 1) == "=" else first[2:] if text_at(first, 1) == ":" else first


def first_string(source: Source, tokens: Tokens) -> str:
    return next((string_of(source, token) for token in tokens if token.is_string), "")


def path_of(source: Source, tokens: Tokens, owner: Class | None) -> UrlPath:
    """A route template, from literals, constants and `nameof`."""
    own = {member.name.text for member in owner.members} if owner else set()

    def named(written: str) -> UrlPath:
        if written.startswith("nameof("):
            return written[7:].rstrip(")").rpartition(".")[2]
        name = written if written.replace(".", "").isidentifier() else "?"
        return constant(f"{owner.name}.{name}" if owner and name in own else name)

    def part(tokens: Tokens) -> UrlPath:
        if not tokens[-1].is_string:
            return named(source.code[tokens[0].start : tokens[-1].end])
        text = string_of(source, tokens[-1])
        if tokens[0].text == "$":
            text = _HOLE.sub(lambda hole: hole[0][0] if hole[1] is None else named(hole[1]), text)
        return text

    path = plain_parameters("".join(map(part, split(tokens, "+"))))
    return _TOKEN.sub(lambda token: token[0].lower(), path)


def plain_parameters(template: str) -> UrlPath:
    """Writes "{id:int?}" and "{*id}" as "{id}"."""
    return _PARAMETER.sub(lambda at: at[0] if template.endswith("$", 0, at.start()) else f"{{{at[1]}}}", template)


def _classes(source: Source, declared: list[Member], depth: int) -> Iterator[Class]:
    for each in declared if depth < MAX_NESTING else ():
        if each.kind not in ("namespace", "class", "record"):
            continue
        inner = list(members(source.inside(each.tokens[-1]), each.name.text)) if each.tokens[-1].text == "{" else []
        if each.kind != "namespace":
            listed = each.rest[position_of(each.rest, ":") + 1 : position_of(each.rest, "where", "{", ";")]
            bases = tuple(part[position_of(part, "(") - 1].text for part in split(listed))
            yield Class(each.name.text, source.line_at(each.name.start), each, bases, inner)
        yield from _classes(source, inner, depth + 1)
