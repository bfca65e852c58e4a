"""Kotlin: classes, objects and functions, whose bodies may be expressions that only a line end closes."""

from collections.abc import Iterator
from dataclasses import replace

from snapshot.facts import FileFacts
from snapshot.languages.base import Language
from snapshot.languages.braces import (
    Declaration,
    Source,
    Token,
    position_of,
    text_at,
    without_annotations,
    without_generics,
)
from snapshot.languages.interpolation import InterpolatingScanner
from snapshot.languages.jvm import import_syntax, read_file
from snapshot.patterns import lazy

_MODIFIERS = frozenset(
    """public private protected internal open abstract final sealed override data enum annotation inner value inline
    companion suspend tailrec operator infix external const lateinit expect actual context (""".split()  # noqa: SIM905
)
_KEYWORDS = ("class", "interface", "object", "fun", "constructor", "typealias", "val", "var", "init")
_GOES_ON_BEFORE = ("else", "catch", "finally", "where", "by", "as")
_GOES_ON_AFTER = ("=", ",", ":", ".", "->", "&", "|", "else")
# Types and constants, then calls: `name(`, `name {` and `name<`.
_USED_NAME = lazy(r"\b(?:(?<!\.)[A-Z]\w*|(?<!fun )[a-z]\w*+(?= ?[({]|<))")


def _inside(opener: str) -> str:
    """A string that opens with several dollar signs needs as many before a hole."""
    hole = rf"(?P<hole>\${{{max(opener.count('$'), 1)}}}\{{)"
    return f'{hole}|(?P<close>"{{3,}})' if opener.endswith('"""') else rf'\\[^\n]|{hole}|(?P<close>"|(?=\n))'


spans = InterpolatingScanner(
    opener=r'\${0,8}"(?:"")?',
    inside=_inside,
    brackets="{}",
    # A name in backticks may hold quotes and brackets, so it is hidden like a string.
    literal=r"`[^`\n]{1,500}`|'(?:[^'\\\n]|\\[^\n]){1,6}'",
).spans


def read(text: str) -> FileFacts:
    source = Source(text, spans(text))
    top = source.tokens()
    facts = read_file(source, top, _declarations, _USED_NAME.findall(source.code))
    return replace(facts, settings={"declares": sorted(set(_importable_names(source, top)))})


def _head(statement: list[Token]) -> list[Token]:
    """A statement past its annotations and modifiers."""
    tokens = without_annotations(statement)
    at = next((at for at, token in enumerate(tokens) if token.text not in _MODIFIERS), len(tokens))
    is_fun_interface = text_at(tokens, at) == "fun" and text_at(tokens, at + 1) == "interface"
    return tokens[at + is_fun_interface :]


def _statements(source: Source, tokens: list[Token]) -> list[list[Token]]:
    """A primary constructor on lines of its own looks like a statement, but belongs to the class above it."""
    joined: list[list[Token]] = []
    awaits_constructor = False
    for statement in _logical_lines(source, tokens):
        keyword = text_at(_head(statement), 0)
        if awaits_constructor and keyword == "constructor":
            joined[-1] += statement
        else:
            joined.append(statement)
        awaits_constructor = keyword == "class" and statement[-1].text not in ("(", "{")
    return joined


def _logical_lines(source: Source, tokens: list[Token]) -> Iterator[list[Token]]:
    statement: list[Token] = []
    keyword, column = "", 0  # the keyword is "" while there are only annotations and modifiers
    for line in source.lines_of(tokens):
        opening = text_at(_head(line), 0)
        indent = _indent(source.code, line[0].start)
        if keyword and not _goes_on(statement[-1].text, line[0], opening, is_indented=indent > column):
            yield statement
            statement, keyword = [], ""
        if not statement:
            column = indent
        statement += line
        keyword = keyword or opening
    if statement:
        yield statement


def _indent(code: str, offset: int) -> int:
    before = code[max(0, offset - 200) : offset]
    return len(before) - len(before.rstrip(" \t"))


def _goes_on(last: str, first: Token, opening: str, *, is_indented: bool) -> bool:
    """Whether the line that starts with `first`, and past any modifiers with `opening`, continues the one above."""
    if opening in _KEYWORDS:
        return last == "=" and opening == "object"
    if last in _GOES_ON_AFTER or first.text in _GOES_ON_BEFORE:
        return True
    if not opening and first.text == "@":
        return False
    return is_indented or not (first.is_word or first.text == "@")


def _name(head: list[Token]) -> Token | None:
    """The name that follows a keyword, past the receiver of an extension."""
    tokens = without_generics(head[1:])
    at = 0
    while text_at(tokens, at + 1) == "." or (text_at(tokens, at + 1) == "?" and text_at(tokens, at + 2) == "."):
        at += 2 if tokens[at + 1].text == "." else 3
    return tokens[at] if at < len(tokens) and (tokens[at].is_word or tokens[at].is_string) else None


def _declarations(source: Source, tokens: list[Token], owner: Declaration | None) -> Iterator[Declaration]:
    for statement in _statements(source, tokens):
        head = _head(statement)
        keyword, first, last = text_at(head, 0), statement[0], statement[-1]
        modifiers = [token.text for token in statement[: position_of(statement, keyword)]]
        name = _name(head)
        if keyword == "constructor" and owner:
            yield Declaration(owner.name[:200], "constructor", first, head[0], last)
        elif keyword == "object" and "companion" in modifiers and not name:
            yield Declaration("Companion", "object", first, head[0], last, has_members=True)
        elif name and keyword in ("class", "interface", "object"):
            kind = next((word for word in ("enum", "annotation") if word in modifiers), keyword)
            yield Declaration(source.unquote(name), kind, first, name, last, has_members=True)
        elif name and keyword in ("fun", "typealias"):
            kind = "type" if keyword == "typealias" else "method" if owner else "function"
            yield Declaration(source.unquote(name), kind, first, name, last)


def _importable_names(source: Source, top: list[Token]) -> Iterator[str]:
    """What other files can use: top-level properties too, and nothing private."""
    for statement in _statements(source, top):
        head = _head(statement)
        name = _name(head) if text_at(head, 0) in _KEYWORDS else None
        if name and position_of(statement, "private") > position_of(statement, head[0].text):
            yield source.unquote(name)


KOTLIN = Language("kotlin", spans, read, imports=import_syntax(read), shares_folder=True, has_implicit_this=True)
