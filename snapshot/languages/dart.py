"""Dart: directives, types and their members, and top-level functions and variables.

An import's `form` is "", "prefixed", "export", "part" or "part of", and its `names` are those after `show`.
"""

import re
from collections.abc import Iterator

from snapshot.facts import FileFacts, Import
from snapshot.languages.base import ImportSyntax, Language
from snapshot.languages.braces import (
    Declaration,
    Source,
    Token,
    calls,
    main_function,
    position_of,
    text_at,
    walk,
    without_annotations,
    without_generics,
)
from snapshot.languages.definition_lines import NAME, NOT_KEYWORD
from snapshot.languages.doc_comments import comments_before, leading_type_comment, summary_of
from snapshot.languages.interpolation import InterpolatingScanner
from snapshot.languages.lexer import LineIndex, blank, end_of_last
from snapshot.patterns import lazy

_TYPE_KINDS = {"class": "class", "mixin": "mixin", "enum": "enum", "extension": "extension"}
_CLASS_MODIFIERS = ("abstract", "base", "final", "sealed", "interface")
# A parenthesis after one of these is a type, or belongs to a statement in a fragment of a function's body.
_NOT_NAMES = frozenset("Function on static final const late external typedef if for while switch catch assert".split())  # noqa: SIM905
_NOT_DECLARATIONS = ("import", "export", "part", "library", "return", "await", "throw", "else")

_DIRECTIVE = lazy(r'(?:^|(?<=;))[ \t]*+(import|export|part(?: of)?)\s*+("[^;]{0,2000}+)', re.MULTILINE)
_DIRECTIVE_START = lazy(r"""(?:import|export|part(?: of)?)\s*+r?["'][^;]{0,2000}+""")
_URI = lazy(r'\([^()]*+\)|(" *+")')  # a condition may hold a string too
_SHOWN = lazy(r"\bshow\s++([\w$]++(?:\s*+,\s*+[\w$]++)*+)")
_DEFINITION = lazy(
    r"(?:(?:abstract|base|final|sealed|interface|static|external|factory|mixin(?= class)) )*+"
    rf"(?:(?:class|mixin|enum|extension(?: type)?)(?: on)? (?P<type>{NAME})"
    rf"|{NOT_KEYWORD}(?!const |var |yield )[\w.]++(?:<[^=()]*>)?\?? (?:get (?={NAME} *+(?:=>|\{{|async))"
    rf"|(?:set )?(?={NAME}(?:<[^=()]*>)?\())(?P<function>{NAME}))"
)


def _inside(opener: str) -> str:
    quote = opener.lstrip("r")
    close = rf"(?P<close>{quote}|(?=\n))" if len(quote) == 1 else f"(?P<close>{quote})"
    return close if opener[0] == "r" else rf"\\[^\n]|(?P<hole>\$\{{)|\$(?P<name>\w++)|{close}"


SCANNER = InterpolatingScanner(opener=r"""(?:r(?<![\w$]r))?(?:'(?:'')?|"(?:"")?)""", inside=_inside, brackets="{}")


def read(text: str) -> FileFacts:
    source = Source(text, SCANNER.spans(text))
    symbols = walk(source, _declarations)
    top = source.tokens()
    # A doc comment above the directives describes the library.
    header = comments_before(source, top[0].start) if top and top[0].text in _NOT_DECLARATIONS else []
    docs = [span for span in header if text.startswith(("///", "/**"), span.start)]
    return FileFacts(
        summary=summary_of(source, docs + leading_type_comment(source, _declarations(source, top, None))),
        imports=tuple(_imports(text, source.code)),
        symbols=symbols,
        startup=main_function(symbols),
    )


def read_imports(text: str) -> Iterator[Import]:
    head = text[: end_of_last(_DIRECTIVE_START, text)]
    return _imports(head, blank(head, SCANNER.spans(head)))


def _imports(text: str, code: str) -> Iterator[Import]:
    """One for each branch of a conditional import. A part and its library are one unit, so they make no cycle."""
    line_at = LineIndex(text).line_at
    for match in _DIRECTIVE.finditer(code):
        form, rest = match.groups()
        shown = _SHOWN.search(rest)
        names = tuple(name.strip() for name in shown[1].split(",")) if shown else ()
        deferred = form == "part of" or "deferred" in rest.split()
        if form == "import":
            form = "prefixed" if "as" in rest.split() else ""
        for uri in _URI.finditer(code, *match.span(2)):
            if uri[1] and (module := text[uri.start() : uri.end()].removeprefix("r").strip("'\"")):
                yield Import(module, names, line_at(match.start(1)), form, deferred)


def _statements(tokens: list[Token]) -> Iterator[list[Token]]:
    """Split after each semicolon and each body. A brace in an expression is a literal or a closure, and no body."""
    begun, part = 0, "head"
    for at, token in enumerate(tokens):
        before, after = text_at(tokens, at - 1), text_at(tokens, at + 1)
        if part == "head" and token.text == "operator" and not after.isidentifier():
            part = "operator"
        elif part == "operator" and token.text == "(":
            part = "head"
        elif part == "head" and token.text in ("=", ":"):
            part = "expression" if token.text == "=" else "initializers"
        is_body = token.text == "{" and (
            part == "head" or (part == "initializers" and before != "?" and after not in (",", ";", ".", "{"))
        )
        if is_body or token.text == ";":
            yield tokens[begun : at + 1]
            begun, part = at + 1, "head"
    if begun < len(tokens):
        yield tokens[begun:]


def _declarations(source: Source, tokens: list[Token], owner: Declaration | None) -> Iterator[Declaration]:
    if owner and owner.kind == "enum":
        tokens = tokens[position_of(tokens, ";") + 1 :]  # past the values
    for statement in _statements(tokens):
        plain = without_annotations(statement)
        head = without_generics(plain[: position_of(plain, "=", "{", ";", ":")])
        if not head or head[0].text in _NOT_DECLARATIONS:
            continue
        first, last = statement[0], statement[-1]
        operator = position_of(head, "operator")
        if found := _type(head, first, last):
            yield found
        elif owner and operator < len(head) and (signs := _operator_signs(plain)):
            yield Declaration(f"operator{signs}", "method", first, head[operator], last)
        elif named := _member(head, owner):
            yield Declaration(named[0].text, named[1], first, named[0], last)


def _operator_signs(tokens: list[Token]) -> str:
    signs = tokens[position_of(tokens, "operator") + 1 :][:4]
    end = position_of(signs, "(")
    return "".join(sign.text for sign in signs[:end]).replace("[", "[]") if end < len(signs) else ""


def _type(head: list[Token], first: Token, last: Token) -> Declaration | None:
    words = [token for token in head if token.text not in _CLASS_MODIFIERS]
    if text_at(words, 1) == "class":
        words = words[1:]  # `mixin class`
    kind = _TYPE_KINDS.get(text_at(words, 0))
    if kind is None:
        return None
    if kind == "extension" and text_at(words, 1) in ("on", "type"):
        # The members of an extension with no name are listed under the type that it extends.
        kind = "" if words[1].text == "on" else "type"
        words = [word for word in words[1:] if word.text != "const"]
    if len(words) < 2 or not words[1].is_word:
        return None
    return Declaration(words[1].text, kind, first, words[1], last, has_members=True)


def _member(head: list[Token], owner: Declaration | None) -> tuple[Token, str] | None:
    """The name and kind of a function, a type alias or a top-level variable. Fields are not listed."""
    at = next((at for at in calls(head) if head[at].text not in _NOT_NAMES), None)
    getter = position_of(head, "get") + 1
    if head[0].text == "typedef":
        return (head[at or -1], "type") if len(head) > 1 and head[at or -1].is_word else None
    if getter < len(head) and head[getter].is_word:
        return head[getter], "property"
    if at is None:
        name = head[position_of(head, ",") - 1]
        is_variable = not owner and len(head) > 1 and name.is_word and position_of(head, ".") != len(head) - 2
        return (name, "constant" if head[0].text in ("const", "final") else "variable") if is_variable else None
    if text_at(head, at - 1) == "set":
        return head[at], "property"
    is_dotted = text_at(head, at - 1) == "."
    if owner and text_at(head, at - 2 if is_dotted else at) == owner.name:
        return head[at], "constructor"
    return None if is_dotted else (head[at], "method" if owner else "function")


DART = Language(
    "dart",
    SCANNER.spans,
    read,
    imports=ImportSyntax(lazy(r"""\n[ \t]*+(?:import\b|export\b|part\b|if \(dart\.)"""), read_imports),
    definition=_DEFINITION,
    multiline_marks=(("/*", "*/"), ('"""', '"""'), ("'''", "'''")),
    directive=r"^//\s*@dart\s*=",
    has_implicit_this=True,
)
