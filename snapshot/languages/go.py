"""Go: packages, imports, functions, methods and types, and what go.mod and go.work say about modules."""

import re
from collections.abc import Iterator

from snapshot.facts import FileFacts, Import
from snapshot.languages.base import ImportSyntax, Language
from snapshot.languages.braces import Declaration, Source, Token, main_function, text_at, walk
from snapshot.languages.definition_lines import NAME
from snapshot.languages.doc_comments import comment_above, summary_of
from snapshot.languages.lexer import Span, spans_matching
from snapshot.patterns import lazy

_find_spans = spans_matching(
    comment=r"//[^\r\n]*|/\*.*?(?:\*/|\Z)",
    string=r'"(?:[^"\\\n]++|\\[^\n])*+"?|`[^`]*`?|' + r"'(?:[^'\\\n]|\\[^\n]){1,10}'",
)
_DIRECTIVES = ("//go:", "// +build", "//export ", "//line ", "/*line ")
_CGO_IMPORT = re.compile(r'\s*(?:import\s*)?"C"')
_IMPORT_PATH = re.compile(r"[\w.~+/-]+")
_IMPORT_SPEC = r'(?:[\w.]++ )?"[\w.~+/-]++"[ \t]*+(?://[^\n]*+)?'
_IMPORT_LINE = lazy(rf"\n[ \t]*+(?:import\b|{_IMPORT_SPEC}\r?(?:\n|\Z))")
_REST_OF_IMPORT_BLOCK = lazy(rf"(?:\s*+{_IMPORT_SPEC}\n)++\s*+(?:\)|\Z)")
_DECLARATION_LINE = lazy(r"\n(?:func|type|var|const) ")
_NOT_AN_ALIAS = ("return", "case")
_LOCAL_REPLACEMENT = re.compile(r"(?:replace )?(\S+)(?: \S+)? => (\.\S*)")


def spans(text: str) -> list[Span]:
    """Directives and cgo's preamble look like comments but are compiled, so they count as strings."""
    found = list(_find_spans(text))
    preamble_start = None
    for at in reversed(range(len(found))):
        kind, start, end = found[at]
        if kind != "comment":
            preamble_start = None
            continue
        joins = preamble_start is not None and text[end:preamble_start].strip(" \t\r") == "\n"
        preamble_start = start if joins or _CGO_IMPORT.match(text, end) else None
        if preamble_start is not None or text.startswith(_DIRECTIVES, start):
            found[at] = Span("string", start, end)
    return found


def read(text: str) -> FileFacts:
    source = Source(text, _find_spans(text))
    top = list(statements(source, source.tokens()))
    clause = next((line for line in top if len(line) == 2 and line[0].text == "package"), None)
    package = clause[1].text if clause else ""
    symbols = walk(source, _declarations)
    return FileFacts(
        summary=summary_of(source, comment_above(source, clause[0].start)) if clause else "",
        imports=tuple(_imports(source, top)),
        symbols=symbols,
        package=package,
        startup=main_function(symbols) if package == "main" else None,
    )


def _read_imports(text: str) -> Iterator[Import]:
    """Imports come before every declaration, so reading stops at the first one that is not in a comment."""
    first = _DECLARATION_LINE.search(text)
    if first and text.rfind("/*", 0, first.end()) <= text.rfind("*/", 0, first.end()):
        text = text[: first.start()]
    source = Source(text, _find_spans(text))
    return _imports(source, list(statements(source, source.tokens())))


def read_module(text: str) -> FileFacts:
    """A go.mod or go.work: the module's path, and the modules that it replaces with a folder."""
    module, replaced = "", {}
    for line in text.split("\n"):
        words = line.partition("//")[0].replace('"', "").split()
        if len(words) == 2 and words[0] == "module":
            module = words[1]
        elif match := _LOCAL_REPLACEMENT.fullmatch(" ".join(words)):
            replaced[match[1]] = match[2]
    return FileFacts(package=module, settings={"replace": replaced} if replaced else {})


def statements(source: Source, tokens: list[Token]) -> Iterator[list[Token]]:
    """A line that ends in an operator goes on, unless the next one opens a declaration."""
    statement: list[Token] = []
    for line in source.lines_of(tokens):
        if statement and (statement[-1].text not in "+-*/%&|^<>=,." or line[0].text in ("func", "type")):
            yield statement
            statement = []
        statement += line
    if statement:
        yield statement


def _specs(source: Source, statement: list[Token]) -> list[list[Token]]:
    """What follows `import` or `type`: one item, or each of a group in parentheses."""
    if text_at(statement, 1) == "(":
        return list(statements(source, source.inside(statement[1])))
    return [statement[1:]]


def _imports(source: Source, top: list[list[Token]]) -> Iterator[Import]:
    for statement in top:
        # A patch often shows a line of an import block without the block.
        for spec in _specs(source, statement) if statement[0].text == "import" else [statement]:
            aliased = len(spec) == 2 and (spec[0].is_word or spec[0].text == ".") and spec[0].text not in _NOT_AN_ALIAS
            if (len(spec) == 1 or aliased) and spec[-1].is_string:
                path = source.unquote(spec[-1])
                if _IMPORT_PATH.fullmatch(path):
                    yield Import(path, line=source.line_at(spec[-1].start))


def _declarations(source: Source, tokens: list[Token], owner: Declaration | None) -> Iterator[Declaration]:
    for statement in statements(source, tokens):
        if statement[0].text == "func":
            yield from _function(source, statement)
        elif statement[0].text == "type":
            for spec in _specs(source, statement):
                if len(spec) > 1 and spec[0].is_word:
                    shape = text_at(spec, len(spec) - 2)
                    is_plain = shape in ("struct", "interface") and len(spec) <= 4
                    yield Declaration(spec[0].text, shape if is_plain else "type", spec[0], spec[0], spec[-1])


def _function(source: Source, statement: list[Token]) -> Iterator[Declaration]:
    is_method = text_at(statement, 1) == "("
    at = 2 if is_method else 1
    if text_at(statement, at + 1) not in ("(", "[") or not statement[at].is_word:
        return
    receiver = [token.text for token in source.inside(statement[1]) if token.is_word][-1:] if is_method else []
    name = ".".join([*receiver, statement[at].text])
    yield Declaration(name, "method" if is_method else "function", statement[0], statement[at], statement[-1])


GO = Language(
    "go",
    spans,
    read,
    imports=ImportSyntax(
        _IMPORT_LINE,
        _read_imports,
        missing_opener=lambda fragment: "import (\n" if _REST_OF_IMPORT_BLOCK.match(fragment) else "",
    ),
    definition=lazy(
        rf"func (?:\((?:\w++ )?\*?(?P<owner>\w++)[^)]*+\) )?(?P<function>{NAME})[(\[]|type (?P<type>{NAME})"
    ),
    multiline_marks=(("/*", "*/"), ("`", "`")),
    directive=r"^//go:|^// (?:Unordered o|O)utput:",
    asserts_with_if=True,
    shares_folder=True,
    is_imported_by_folder=True,
    has_test_libraries=True,
    exports_by_capital=True,
    package_comment_starts=("Package ", "Command "),
    is_left_out_of_build=lambda header: "\n//go:build ignore" in "\n" + header,
    is_imported_with_folder=lambda path: not path.endswith("_test.go"),
)
