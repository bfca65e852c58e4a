"""PHP: classes, interfaces, traits, enums, functions and constants. Namespaces are left out of their names."""

from collections.abc import Iterator, Sequence

from snapshot.facts import FileFacts, Import, Symbol
from snapshot.languages.base import ImportSyntax, Language
from snapshot.languages.braces import Declaration, Source, Token, text_at, walk
from snapshot.languages.doc_comments import comment_above, comments_before, summary_of
from snapshot.languages.php_imports import Namespace, namespaces, referenced_names, required_files
from snapshot.languages.php_spans import is_fragment, spans
from snapshot.patterns import lazy

ANONYMOUS = "anonymous"  # the name of `new class { … }`

_TYPES = ("class", "interface", "trait", "enum")
_MODIFIERS = ("public", "protected", "private", "static", "final", "abstract", "readonly")
_LONGEST_HEAD = 200  # tokens between a keyword and its body


def read(text: str) -> FileFacts:
    """Where a file has several namespaces, `settings["declares"]` gives the whole names of what it declares."""
    source = Source(text, spans(text))
    symbols = walk(source, _declarations)
    is_part = is_fragment(text)
    scopes = namespaces(source, is_fragment=is_part)
    imports = _written_imports(source, scopes)
    if not is_part:  # which does not show the namespace and aliases that give its names their meaning
        own = {symbol.name for symbol in symbols}
        imports += (found for scope in scopes for found in referenced_names(source, scope, own))
    return FileFacts(
        summary=_summary(source),
        imports=tuple(imports),
        symbols=symbols,
        package=scopes[:2][-1].name,
        settings={"declares": list(_whole_names(source, scopes, symbols))} if len(scopes) > 2 else {},
    )


def is_importable(symbol: Symbol) -> bool:
    return "." not in symbol.name and symbol.name != ANONYMOUS


def _written_imports(source: Source, scopes: Sequence[Namespace]) -> list[Import]:
    imports = [*(used for scope in scopes for used in scope.uses), *required_files(source)]
    return sorted(imports, key=lambda imported: imported.line)


def _whole_names(source: Source, scopes: Sequence[Namespace], symbols: Sequence[Symbol]) -> Iterator[str]:
    for symbol in filter(is_importable, symbols):
        scope = next(scope for scope in reversed(scopes) if source.line_at(scope.start) <= symbol.start)
        yield f"{scope.name}.{symbol.name}".lstrip(".")


def _declarations(source: Source, tokens: list[Token], owner: Declaration | None) -> Iterator[Declaration]:
    done = 0
    for at, token in enumerate(tokens):
        if at < done or text_at(tokens, at - 1) in ("::", "->", "use"):
            continue
        if token.text == "{" and owner is None:  # a namespace, or `if (!function_exists(…))`
            if source.code[token.start - 1] != "\\":  # and not a group of `use`
                yield Declaration("", "", token, token, token, has_members=True)
        elif token.text in ("function", "const", *_TYPES):
            ends = range(at, min(at + _LONGEST_HEAD, len(tokens)))
            last = next((end for end in ends if tokens[end].text in ("{", ";")), ends[-1])
            if found := _declared(tokens, at, last, owner):
                done = last + 1
                yield found


def _declared(tokens: list[Token], at: int, last: int, owner: Declaration | None) -> Declaration | None:
    keyword, first = tokens[at].text, _first_token(tokens, at)
    if keyword == "class" and text_at(tokens, first - 1) == "new":
        return Declaration(ANONYMOUS, "class", tokens[first], tokens[at], tokens[last], has_members=True)
    named = at + 1 + (text_at(tokens, at + 1) == "&")
    if keyword == "const":  # a type may stand before the name
        named = next((sign - 1 for sign in range(at + 2, last) if tokens[sign].text == "="), last)
    if named >= last or not tokens[named].is_word or (keyword in _TYPES and tokens[last].text != "{"):
        return None
    kind = {"const": "constant", "function": "method" if owner else "function"}.get(keyword, keyword)
    return Declaration(tokens[named].text, kind, tokens[first], tokens[named], tokens[last], keyword in _TYPES)


def _first_token(tokens: list[Token], at: int) -> int:
    """Steps back over modifiers and attributes."""
    while True:
        if text_at(tokens, at - 1) in _MODIFIERS:
            at -= 1
        elif (text_at(tokens, at - 2), text_at(tokens, at - 1)) == ("#", "["):
            at -= 2
        else:
            return at


def _summary(source: Source) -> str:
    """From the doc comment of the first type, or else from the one that opens the file."""
    top = source.tokens()
    first_type = next((found for found in _declarations(source, top, None) if found.kind in _TYPES), None)
    first_word = next((token for token in top if token.is_word), None)
    above = comment_above(source, first_type.first.start) if first_type else []
    header = comments_before(source, first_word.start) if first_word else []
    return summary_of(source, [span for span in above + header if source.text.startswith("/**", span.start)])


PHP = Language(
    "php",
    spans,
    read,
    imports=ImportSyntax(
        lazy(r"\n[ \t]*+use [\w\\]|\b(?:require|include)(?:_once)?[ (]"),
        lambda text: read(text).imports,
        opens_block=lazy(r"use [\w\\ ]++\{[^}]*+$"),
        names_may_be_modules=True,
        is_nested=lambda lines, index: lines[index][:1].isspace(),
    ),
    multiline_marks=(("/*", "*/"),),
    # Doctrine, PHPUnit and others read annotations from doc comments as the program runs.
    directive=r"(?s)^/\*\*.*@(?:[A-Z]\w*+[\\(]|(?:test|dataProvider|depends|before|after)\b)",
)
