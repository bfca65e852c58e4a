"""Swift: the modules that a file imports, and the names that it uses and declares.

Files of a module see one another with no import, so `settings` tells the resolver what a file offers: `declares` has
its types, dotted, and its top-level functions; `adds` has the methods of its extensions; and `scopes` has the types
inside which its own names are looked up.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from snapshot.facts import FileFacts, Import, Symbol
from snapshot.languages.base import ImportSyntax, Language
from snapshot.languages.braces import MAX_NESTING, Declaration, Source, Token, position_of, walk
from snapshot.languages.definition_lines import NAME
from snapshot.languages.doc_comments import leading_type_comment, summary_of
from snapshot.languages.interpolation import InterpolatingScanner
from snapshot.languages.references import references
from snapshot.languages.swift_declarations import KEYWORDS, declarations, declared, statements
from snapshot.patterns import lazy

_CONDITION = lazy(r"^[ \t]*+#(?:if|elseif|else|endif)\b.*", re.MULTILINE)
_IMPORT = lazy(
    r"^[ \t]*+((?:@\w++(?:\([^()\n]*+\))?[ \t]++)*+)(?:(?:public|package|internal|fileprivate|private) )?"
    r"import[ \t]++(?:(?:class|struct|enum|protocol|typealias|func|var|let) )?(\w++).*+",
    re.MULTILINE,
)
_TYPE_PATH = lazy(r"(?<![\w$])(?<![^.]\.)_?[A-Z]\w*+(?:\.[A-Z]\w*+){0,4}")
_CALL = lazy(r"(?:\.|(?<![\w$@#.]))[a-z]\w*+(?=\(| \{)")
_GENERICS = lazy(r"(?:(?:func|class|struct|enum|actor|typealias) ++[^\s<(]++ ?|init[?!]?|subscript)<([^(){}]{1,500})")
_PARAMETER = lazy(r"(?:^|,)\s*+(?:each )?(\w++)")
_LOCAL_NAME = lazy(r"\b(?:associatedtype|func|let|var|case) ++([a-z]\w*+|(?<=type )\w++)")
_NOT_CALLS = frozenset("if else for while switch guard return do catch defer try init get set self super in".split())  # noqa: SIM905
_DEFINITION = lazy(
    r"(?:(?:@\w++(?:\([^()]*+\))?|public|private|fileprivate|internal|package|open|final|static|override|required"
    r"|convenience|mutating|nonisolated|indirect|class(?= func| var| override)) )*+"
    rf"(?:(?:class|struct|enum|protocol|actor|extension) (?P<type>{NAME})"
    rf"|(?:func |var (?={NAME}: [^=]*\{{)|(?=init[?!]?[(<]|deinit\b|subscript[(<]))(?P<function>{NAME}))"
)


def _inside(opener: str) -> str:
    quote, hashes = opener.lstrip("#"), "#" * opener.count("#")
    line_end = r"|(?=\n)" if len(quote) == 1 else ""
    return rf"(?P<hole>\\{hashes}\()|\\{hashes}[^\n]|(?P<close>{quote}{hashes}{line_end})"


SCANNER = InterpolatingScanner(
    opener=r'#{0,8}"(?:""(?!#))?',
    inside=_inside,
    brackets="()",
    # A name in backticks, and the two ways to write a regular expression.
    literal=r"`[^`\n]{1,500}`|#/(?s:.*?)(?:/#|\Z)"
    r"|/(?:(?<=[(\[]/)|(?<=[=,:] /)|(?<=try /)|(?<=return /))(?![\s),])(?:[^/\\\n]|\\.){1,500}+(?<! )/",
)


@dataclass(slots=True)
class _Offer:
    declares: set[str] = field(default_factory=set)
    adds: set[str] = field(default_factory=set)
    scopes: set[str] = field(default_factory=set)


def read(text: str) -> FileFacts:
    source = Source(text, SCANNER.spans(text), lambda code: _CONDITION.sub(lambda line: " " * len(line[0]), code))
    top, symbols, offer = source.tokens(), walk(source, declarations), _Offer()
    _collect(source, top, None, offer, is_conformance=False)
    imports = [
        Import(match[2], line=source.line_at(match.start(2)), form=_form(match[1]))
        for match in _IMPORT.finditer(source.code)
    ]
    settings = {"declares": offer.declares, "adds": offer.adds, "scopes": offer.scopes}
    return FileFacts(
        summary=summary_of(source, leading_type_comment(source, declarations(source, top, None))),
        imports=(*imports, *references("", _used_names(source, symbols))),
        symbols=symbols,
        startup=_startup(source, top),
        settings={key: sorted(names) for key, names in settings.items() if names},
    )


def _form(attributes: str) -> str:
    return "exported" if "@_exported" in attributes else "testable" if "@testable" in attributes else ""


def _collect(
    source: Source, tokens: list[Token], owner: Declaration | None, offer: _Offer, *, is_conformance: bool
) -> None:
    """The methods of an extension that adopts a protocol are not offered: others call them through the protocol."""
    for statement in statements(source, tokens):
        found = declared(source, statement, owner)
        if found is None or statement.is_private:
            continue
        name = f"{owner.name}.{found.name}" if owner else found.name
        if found.kind == "method":
            if owner and not owner.kind and not is_conformance:
                offer.adds.add(found.name)
        elif found.kind and (found.has_members or found.kind in ("type", "function")):
            offer.declares.add(name)
        if found.has_members and found.last.text == "{" and name.count(".") < MAX_NESTING:
            offer.scopes.add(name)
            adopts = position_of(statement.head, ":") < position_of(statement.head, "where", "{")
            _collect(source, source.inside(found.last), found._replace(name=name), offer, is_conformance=adopts)


def _used_names(source: Source, symbols: tuple[Symbol, ...]) -> set[str]:
    """Types, dotted as they are written, then called functions, and `.method` for called methods."""
    code = _IMPORT.sub("", SCANNER.code(source.text) if r"\(" in source.text else source.code)
    own = {symbol.name.rpartition(".")[2] for symbol in symbols if symbol.kind not in ("method", "property")}
    own.update(_LOCAL_NAME.findall(code), _NOT_CALLS)
    own.update(name for generics in _GENERICS.findall(code) for name in _PARAMETER.findall(generics.partition(">")[0]))
    types = {path.removeprefix("Self.") for path in _TYPE_PATH.findall(code)}
    # A method of one word, such as `.map`, says too little about whose it is.
    called = {name for name in _CALL.findall(code) if not (name[0] == "." and name.islower())}
    return {name for name in types | called if name.lstrip(".") not in own}


def _startup(source: Source, top: list[Token]) -> tuple[int, int] | None:
    """The type marked `@main`, or the first statement outside any declaration, which only a main file may have."""
    return next(_starts(source, top), None)


def _starts(source: Source, top: list[Token]) -> Iterator[tuple[int, int]]:
    for statement in statements(source, top):
        is_marked = not {"main", "UIApplicationMain", "NSApplicationMain"}.isdisjoint(statement.preamble)
        is_code = statement.head[0].is_word and statement.keyword not in (*KEYWORDS, "precedencegroup")
        if is_marked or (is_code and statement.tokens[-1].text in ("(", "{")):
            yield source.line_at(statement.tokens[0].start), source.line_at(statement.tokens[-1].end - 1)


SWIFT = Language(
    "swift",
    SCANNER.spans,
    read,
    imports=ImportSyntax(lazy(r"\n[ \t]*+(?:[@\w()]++ ){0,3}?import\b"), lambda text: read(text).imports),
    definition=_DEFINITION,
    directive=r"^//\s*swift-tools-version",
    has_implicit_this=True,
)
