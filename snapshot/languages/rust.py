"""Rust: `mod` and `use`, and items, with methods named after the type of their `impl`.

An import's path is relative to the file's own module, even when it was written inside an inline `mod`.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from snapshot.facts import FileFacts, Import
from snapshot.languages.base import ImportSyntax, Language
from snapshot.languages.braces import (
    MAX_NESTING,
    Declaration,
    Source,
    Token,
    main_function,
    nested_comment_end,
    position_of,
    statements,
    text_at,
    walk,
    without_generics,
)
from snapshot.languages.definition_lines import MODIFIERS, NAME
from snapshot.languages.doc_comments import comments_before, summary_of
from snapshot.languages.lexer import Span
from snapshot.patterns import lazy

# A quote that no quote closes after one character is a lifetime or a label.
_SPAN = re.compile(
    r'//[^\r\n]*|/\*|"(?:[^"\\]|\\.)*"?'
    r'|r(?:(?<!\wr)|(?<=\b[bc]r))(#{0,255})".*?(?:"\1|\Z)'
    r"|'(?:[^'\\\n]|\\(?:u\{\w{1,12}\}|x\w\w|.))'",
    re.DOTALL,
)
_KINDS = {
    "fn": "function",
    "struct": "struct",
    "enum": "enum",
    "union": "union",
    "trait": "trait",
    "type": "type",
    "mod": "module",
}
_QUALIFIERS = frozenset(("pub", "default", "const", "async", "unsafe", "safe", "auto", "extern"))
_IMPORT_KEYWORD = re.compile(r"(?:use|mod|extern)\s")
_PATH_ATTRIBUTE = re.compile(r'\bpath\s*=\s*"([^"\n]+)"')
_TEST_ATTRIBUTE = lazy(r"cfg\((?:all\()?test\b|#\[(?:\w+::)?test\b")
_IMPORT_LINE = lazy(r"[\n;{\]][ \t]*+(?:pub(?:\([\w: ]{1,80}+\))? )?(?:use|mod|extern crate) ")
# A function whose every line is indented deeper than its first, so that its end is known without pairing brackets.
_FORMATTED_FUNCTION = lazy(r"\n( *+)(?:pub\S*+ )?(?:async )?fn [^{;]{1,600}+\{\n(?:\1 .*+\n|\n)*+\1\}")
_PARENT_FILES = ("lib.rs", "main.rs", "mod.rs")
_MAX_SEGMENTS, _MAX_NAME = 16, 100  # every leaf of a `use` repeats its prefix


def spans(text: str) -> Iterator[Span]:
    end = 0
    while match := _SPAN.search(text, end):
        end = nested_comment_end(text, match.start()) if match[0] == "/*" else match.end()
        yield Span("comment" if match[0][0] == "/" else "string", match.start(), end)


def read(text: str) -> FileFacts:
    source = Source(text, spans(text))
    top = source.tokens()
    symbols = walk(source, _declarations)
    return FileFacts(
        summary=_summary(source, top),
        imports=tuple(_imports(source, top, (), deferred=False, depth=0)),
        symbols=symbols,
        startup=main_function(symbols),
    )


def _read_imports(text: str) -> Iterator[Import]:
    text = _FORMATTED_FUNCTION.sub(_emptied_unless_importing, text)
    source = Source(text, spans(text))
    return _imports(source, source.tokens(), (), deferred=False, depth=0)


def _emptied_unless_importing(function: re.Match[str]) -> str:
    return function[0] if _IMPORT_LINE.search(function[0]) else "\n" * function[0].count("\n") + ";"


def _summary(source: Source, top: list[Token]) -> str:
    first_item = next((token.start for token in top if token.is_word), len(source.text))
    inner = [
        span for span in comments_before(source, first_item) if source.text[span.start + 2 : span.start + 3] == "!"
    ]
    return summary_of(source, inner)


def _item(statement: list[Token]) -> list[Token]:
    """A statement from its keyword on, past attributes, visibility and qualifiers."""
    for at, token in enumerate(statement):
        if token.is_word and token.text not in _QUALIFIERS:
            return statement[at:]
    return []


def _past_inner_attributes(statement: list[Token]) -> list[Token]:
    """`#![...]` belongs to the module, not to the item that happens to follow."""
    at = 0
    while text_at(statement, at) == "#" and text_at(statement, at + 1) == "!":
        at += 3
    return statement[at:]


def _declarations(source: Source, tokens: list[Token], owner: Declaration | None) -> Iterator[Declaration]:
    in_type = owner is not None and owner.kind != "module"
    for statement in statements(tokens):
        statement = _past_inner_attributes(statement)
        item = _item(statement)
        if not item:
            if len(statement) > 1 and position_of(statement, "extern") < len(statement):
                yield Declaration("", "", statement[0], statement[0], statement[-1], has_members=True)
            continue
        keyword, first, last = item[0].text, statement[0], statement[-1]
        if keyword == "impl":
            yield Declaration(_implemented_type(source, item), "", first, item[0], last, has_members=True)
        elif keyword == "macro_rules" and len(item) > 3:
            yield Declaration(item[2].text, "macro", first, item[2], last)
        elif keyword in _KINDS and len(item) > 2 and item[1].is_word:
            name = item[3] if text_at(item, 2) == "#" and len(item) > 3 else item[1]  # r#type
            if (keyword == "mod" and last.text != "{") or (keyword == "type" and in_type):
                continue
            kind = "method" if keyword == "fn" and in_type else _KINDS[keyword]
            yield Declaration(name.text, kind, first, name, last, has_members=keyword in ("mod", "trait"))
        elif keyword in ("if", "else") or text_at(item, len(item) - 2) == "!":
            # Macros such as `cfg_if!` wrap ordinary items.
            yield Declaration("", "", first, first, last, has_members=True)


def _implemented_type(source: Source, item: list[Token]) -> str:
    head = without_generics(item[1:-1])
    head = head[: position_of(head, "where", "+")]
    target = head[position_of(head, "for") + 1 :] or head
    for candidates in (target, source.inside(target[-1]) if target and target[-1].text == "[" else [], head):
        words = [
            token.text
            for at, token in enumerate(candidates[: position_of(candidates, ";")])
            if token.is_word and token.text not in ("mut", "for") and text_at(candidates, at - 1) != "'"
        ]
        if words:
            return words[-1]
    return "impl"


def _imports(
    source: Source, tokens: list[Token], scope: tuple[str, ...], deferred: bool, depth: int
) -> Iterator[Import]:
    """`scope` names the inline modules around `tokens`."""
    children = {name.text for keyword, name in pairwise(tokens) if keyword.text == "mod"}
    for statement in statements(tokens):
        item = _item(statement)
        keyword, name, last = text_at(item, 0), text_at(item, 1), statement[-1]
        line = source.line_at(item[0].start) if item else 0
        is_for_tests = bool(item and _TEST_ATTRIBUTE.search(source.code, statement[0].start, item[0].start))
        if keyword == "use":
            for path in _leaves(source, item[1:], (), 0):
                anchored = ("self", *path) if path[0] in children else path
                module = "::".join(_from_file(anchored, scope))
                yield Import(module, line=line, deferred=deferred or is_for_tests, for_tests=is_for_tests)
        elif keyword == "crate" and len(item) > 2 and item[1].is_word and name != "self":
            yield Import(name, line=line)
        elif keyword == "mod" and last.text == ";" and len(item) > 2:
            moved = _PATH_ATTRIBUTE.findall(source.text, statement[0].start, item[0].start)
            yield Import("::".join((*scope, item[-2].text)), tuple(moved), line, "mod", for_tests=is_for_tests)
        elif keyword != "macro_rules" and depth < MAX_NESTING:
            inner = (*scope, name[:_MAX_NAME]) if keyword == "mod" else scope
            is_deferred = deferred or is_for_tests or keyword == "fn"
            for bracket in statement:
                if bracket.text in ("{", "(") and _IMPORT_KEYWORD.search(source.code, bracket.start, bracket.end):
                    for found in _imports(source, source.inside(bracket), inner, is_deferred, depth + 1):
                        yield found._replace(for_tests=True) if is_for_tests else found


def _leaves(source: Source, tree: list[Token], prefix: tuple[str, ...], depth: int) -> Iterator[tuple[str, ...]]:
    """Each full path that a `use` tree names."""
    path: tuple[str, ...] = ()
    is_leaf = False
    for at, token in enumerate([*tree, Token(",", 0, 0)]):
        if token.text == ",":
            if is_leaf and (prefix or path):
                yield (prefix + path)[:_MAX_SEGMENTS]
            path, is_leaf = (), False
        elif token.text == "{" and depth < MAX_NESTING:
            yield from _leaves(source, source.inside(token), prefix + path, depth + 1)
            is_leaf = False
        elif token.text == "*" or (token.text == "self" and prefix):
            is_leaf = True
        elif token.is_word and text_at(tree, at - 1) in ("", ",", "::", "#") and text_at(tree, at + 1) != "#":
            path, is_leaf = (*path, token.text[:_MAX_NAME])[:_MAX_SEGMENTS], True


def _from_file(path: tuple[str, ...], scope: tuple[str, ...]) -> tuple[str, ...]:
    if not scope or path[0] not in ("self", "super"):
        return path
    path = path[1:] if path[0] == "self" else path
    while scope and path[:1] == ("super",):
        scope, path = scope[:-1], path[1:]
    return path if path[:1] == ("super",) else ("self", *scope, *path)


def _holds(parent: str, child: str) -> bool:
    folder, slash, name = parent.rpartition("/")
    return child.startswith(folder + slash if name in _PARENT_FILES else parent.removesuffix(".rs") + "/")


RUST = Language(
    "rust",
    spans,
    read,
    imports=ImportSyntax(
        _IMPORT_LINE,
        _read_imports,
        opens_block=lazy(r"\s*+(?:pub\S*+ )?use\b[^(){}]*+\{[^}]*+\Z"),
        names_may_be_modules=True,
        is_nested=lambda lines, index: lines[index][:1].isspace() and lines[index].lstrip().startswith("use "),
    ),
    definition=lazy(
        rf'{MODIFIERS}(?:(?:const |extern "\w++" )?fn (?P<function>{NAME})'
        rf"|(?:(?:struct|enum|trait|union|mod) |impl(?:<[^>]*+>++)? (?:\S++ for )?)(?P<type>{NAME}))"
    ),
    multiline_marks=(("/*", "*/"), ('r#"', '"#'), ('"', '"')),
    heads_its_folder=True,
    has_inline_tests=True,
    # A module declares its children and they use it. Every crate is built so, and that cycle does no harm.
    is_module_tree=lambda source, target: _holds(source, target) or _holds(target, source),
)
