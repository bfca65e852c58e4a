"""JavaScript and TypeScript, with JSX, and the scripts of Vue and Svelte components."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

from snapshot.facts import FileFacts, Import, Symbol
from snapshot.languages.base import ImportSyntax, Language
from snapshot.languages.definition_lines import SCRIPT_DEFINITION
from snapshot.languages.javascript_spans import javascript_spans, typescript_spans
from snapshot.languages.javascript_symbols import symbols_of
from snapshot.languages.lexer import LineIndex, Span, SpanFinder, blank, end_of_last
from snapshot.languages.summary import header_summary
from snapshot.patterns import lazy

# A module's name in blanked code, or a bare keyword that may open the clause before a later `from`.
_IMPORT = lazy(
    r"(?<![\w$#])(?<![^.]\.)(?:"
    r'(?:(?P<call>import|require)\s*+\(|(?P<keyword>from|import))\s*+(?P<module>" *+")(?(call)(?=\s*+[,)]))'
    r"|(?:import|export)\b)"
)
_IMPORT_LINE = lazy(r"""import\b|from\s*+["']|require\s*+\(""")
_IMPORT_TO_ITS_END = lazy(r"""(?:import|from|require)\s*+(?:\(\s*+(?:/[/*].*+\s*+)?|["'`]).*+\s*+.?""")
_NESTED_REQUIRE = lazy(r"^(?>[ \t]|.*?(?:=>|function))(?>.*?require\s*+\()", re.MULTILINE)
_DIRECTIVE = r"@ts-|^/// *<(?:reference|amd)|@jsx|@(?:no)?flow\b|__PURE__|webpack[A-Z]\w+:|@vite-ignore"
_MODULE_NAME = lazy(r"[^\s\\]++(?: [^\s\\]++)?")
_LONGEST_MODULE_NAME = 300
_TYPES_ONLY = lazy(r"\s*+(?:type(?:of)?\b\s*+[\w${*]|\{(?:\s*+type\s++[\w$][^,{}]*+,?)++\s*+\}\s*+$)")
_CLAUSE = lazy(r"[\w$\s,*]*+(?:\{[^{}]*+\}\s*+)?")
_CLAUSE_NAME = lazy(r"[{,]\s*+(?:type\s++)?([\w$]++)")
_SCRIPT = lazy(
    r"<!--.*?(?:-->|\Z)|(?:^\ufeff?[ \t]*+|(?<=>))<script(?![\w-])"
    r"""(?P<attributes>(?:[^<>"']++|"[^"\n]*+"|'[^'\n]*+')*+)>"""
    r"(?P<body>.*?)(?:</script\s*+>|\Z)",
    re.DOTALL | re.MULTILINE,
)
_SCRIPT_SOURCE = lazy(r"""(?<![\w:-])src=["']([^"'\s]++)["']""")
_PLAIN_TYPESCRIPT = lazy(r"""lang=["']?(?:ts|typescript)\b""")
_NOT_JAVASCRIPT = lazy(r"""\b(?:lang|type)=["']?+(?![jt]sx?\b|module|(?:text/)?(?:java|type)script)""")
_ANY_TAG = lazy(r"^<[a-z]", re.MULTILINE)


def code_of(language: Language, text: str) -> str:
    """The file's script with its comments and strings blanked. It costs nothing right after the file was read."""
    return _component_code(text) if language.is_component else _lexed(language.spans, text)[1]


@lru_cache(maxsize=1)
def _lexed(find_spans: SpanFinder, text: str) -> tuple[list[Span], str]:
    spans = list(find_spans(text))
    return spans, blank(text, spans)


def _read(find_spans: SpanFinder, text: str) -> FileFacts:
    spans, code = _lexed(find_spans, text)
    return replace(_code_facts(text, code), summary=header_summary(text, spans))


def _read_imports(find_spans: SpanFinder, text: str) -> Iterable[Import]:
    """Stops after the last import. Only a `require()` that may be inside a function needs the file's symbols."""
    if "require" in text and _NESTED_REQUIRE.search(text):
        return _read(find_spans, text).imports
    text = text[: end_of_last(_IMPORT_TO_ITS_END, text)]
    return _imports(text, blank(text, find_spans(text)), LineIndex(text), [])


def _code_facts(text: str, code: str) -> FileFacts:
    lines = LineIndex(text)
    symbols = symbols_of(code, lines)
    main = next((symbol for symbol in symbols if symbol[:2] == ("main", "function")), None)
    return FileFacts(
        imports=tuple(_imports(text, code, lines, symbols)),
        symbols=tuple(symbols),
        startup=(main.start, main.end) if main and main.end else None,
    )


def _imports(text: str, code: str, lines: LineIndex, symbols: list[Symbol]) -> Iterator[Import]:
    functions = [(symbol.start, symbol.end or 0) for symbol in symbols if symbol.kind in ("function", "method")]
    opening = None  # the `import` or `export` that a `from` belongs to; a fragment may have lost it
    for match in _IMPORT.finditer(code):
        if not match["module"]:
            opening = match
            continue
        head, opening = opening, None
        written, line = text[slice(*match.span("module"))], lines.line_at(match.start())
        module = written[1:-1]
        if not _is_literal(written) or len(module) > _LONGEST_MODULE_NAME or not _MODULE_NAME.fullmatch(module):
            continue
        if match["call"]:
            yield Import(module, (), line, deferred=match["call"] == "import" or _is_within(functions, line))
        elif match["keyword"] == "from" and head and _CLAUSE.fullmatch(clause := code[head.end() : match.start()]):
            names = tuple(_CLAUSE_NAME.findall(clause, max(clause.find("{"), 0))) if "{" in clause else ()
            yield Import(module, names, lines.line_at(head.start()), deferred=bool(_TYPES_ONLY.match(clause)))
        elif written[0] != "`":
            yield Import(module, (), line)


def _is_literal(written: str) -> bool:
    return written[0] == written[-1] and written[0] in "'\"`"


def _is_within(ranges: list[tuple[int, int]], line: int) -> bool:
    index = bisect_right(ranges, line, key=lambda each: each[0])
    return index > 0 and line <= ranges[index - 1][1]


def _scripts(text: str) -> list[re.Match[str]]:
    scripts = (match for match in _SCRIPT.finditer(text) if match["body"] is not None)
    return [script for script in scripts if not _NOT_JAVASCRIPT.search(script["attributes"])]


def _component_spans(text: str) -> Iterator[Span]:
    """Only the scripts are scanned, so a component's markup and styles are never taken for comments."""
    for script in _scripts(text):
        find_spans = typescript_spans if _PLAIN_TYPESCRIPT.search(script["attributes"]) else javascript_spans
        offset = script.start("body")
        yield from (Span(kind, offset + start, offset + end) for kind, start, end in find_spans(script["body"]))


@lru_cache(maxsize=1)
def _component_code(text: str) -> str:
    edges = [0, *(edge for script in _scripts(text) for edge in script.span("body")), len(text)]
    markup = [Span("comment", start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return blank(blank(text, _component_spans(text)), markup)


def _read_component(text: str) -> FileFacts:
    scripts = _scripts(text)
    if not scripts and not _ANY_TAG.search(text):  # a fragment from inside a script
        return _code_facts(text, blank(text, javascript_spans(text)))
    facts = _code_facts(text, _component_code(text))
    lines = LineIndex(text)
    sources = tuple(
        Import(source[1], (), lines.line_at(script.start()))
        for script in scripts
        if (source := _SCRIPT_SOURCE.search(script["attributes"]))
    )
    return replace(facts, imports=facts.imports + sources)


def _language(
    name: str,
    spans: SpanFinder,
    read: Callable[[str], FileFacts],
    read_imports: Callable[[str], Iterable[Import]],
) -> Language:
    return Language(
        name,
        spans,
        read,
        imports=ImportSyntax(_IMPORT_LINE, read_imports, lazy(r"\s*+(?:import|export)\b[^(){}]*+[({][^)}]*+\Z")),
        definition=SCRIPT_DEFINITION,
        multiline_marks=(("/*", "*/"), ("`", "`")),
        directive=_DIRECTIVE,
    )


def _script(name: str, spans: SpanFinder) -> Language:
    return _language(name, spans, partial(_read, spans), partial(_read_imports, spans))


def _component(name: str) -> Language:
    language = _language(name, _component_spans, _read_component, lambda text: _read_component(text).imports)
    return replace(language, is_component=True)


JAVASCRIPT = replace(_script("javascript", javascript_spans), assigns_functions=True)
TYPESCRIPT = _script("typescript", typescript_spans)
TSX = _script("typescript", javascript_spans)
VUE = _component("vue")
SVELTE = _component("svelte")
