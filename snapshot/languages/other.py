"""Languages with no reader of their own: each gets a name, and candidate symbols whose ends are unknown.

Their comments and strings are found only roughly, so none of them offers its spans as exact.
"""

import re
from dataclasses import replace
from functools import partial

from snapshot.facts import FileFacts, Symbol
from snapshot.languages.base import Language
from snapshot.languages.definition_lines import SCRIPT_DEFINITION
from snapshot.languages.lexer import LineIndex, SpanFinder, blank, spans_matching

_STRING = r'''"""(?:.*?"""|.*)|"(?:[^"\\\n]++|\\.?)*+"?|'(?:[^'\\\n]++|\\.?)*+'?'''
_BLOCK = r"/\*(?:.*?\*/|.*)"
_SLASHES = spans_matching(comment=rf"//[^\n]*|{_BLOCK}", string=_STRING)
_HASHES = spans_matching(comment=r"(?<!\S)#[^\n]*", string=_STRING)
_DASHES = spans_matching(comment=rf"--\[\[(?:.*?\]\]|.*)|--[^\n]*|{_BLOCK}", string=_STRING)

_NAME = r"(?P<name>[^\W\d][\w$]*+(?:(?:\.|::?)\w++)*+[?!]?)"
_MODIFIER = (
    r"(?:public|private|protected|internal|fileprivate|open|static|final|abstract|sealed|partial|override|virtual"
    r"|async|readonly|unsafe|extern|export|local|pub|inline|implicit|case|mutating|base"
    r"|@(?!interface|protocol|mixin|function|keyframes)\w++)[ \t]++"
)
_NOT_A_TYPE = r"(?!(?:return|new|await|throw|else|yield|using|const|case|if|for|while|switch)\b)"
# `Type name(`, as Groovy declares a method.
_TYPED_METHOD = rf"{_NOT_A_TYPE}\w[\w.]*+(?:<[^()=\n]{{1,80}}>)?[?\[\]]*+ ++{_NAME}(?:<[\w, ]*+>)?\("
_SQL_OBJECT = (
    r"(?i:create\s++(?:or replace |unique |temporary |temp |materialized |virtual )*+"
    r"(?P<kind>table|view|index|function|procedure|trigger|type|sequence)\s++(?:if not exists )?(?!on\b))[`\[]?" + _NAME
)
_FUNCTION_WORDS = frozenset({"def", "defp", "defmacro", "fn", "func", "sub", "proc", "let", "let rec", "rpc"})


def _keywords(words: str) -> str:
    """A rule for `keyword name`, where the keyword gives the kind."""
    return rf"(?P<kind>{words})[ \t]++(?:self\.|&)?{_NAME}"


def _language(name: str, suffixes: str, spans: SpanFinder, *rules: str, file_names: tuple[str, ...] = ()) -> Language:
    read = partial(_read, spans, rules)
    return Language(name, tuple(suffixes.split()), spans, read, file_names=file_names, exact_spans=False)


def _read(spans: SpanFinder, rules: tuple[str, ...], text: str) -> FileFacts:
    code, lines = blank(text, spans(text)), LineIndex(text)
    symbols: dict[int, Symbol] = {}
    for rule in rules:  # compiled here, so that start-up does not pay for languages that a project lacks
        for match in re.finditer(rf"^[ \t]*+(?:{_MODIFIER})*+{rule}", code, re.MULTILINE):
            kind, line = match.groupdict().get("kind", "function").lower(), lines.line_at(match.start())
            kind = "function" if kind in _FUNCTION_WORDS else kind.removeprefix("def")
            symbols.setdefault(line, Symbol(re.sub("::?", ".", match["name"]), kind, line, None))
    return FileFacts(symbols=tuple(symbols[line] for line in sorted(symbols)))


OTHERS = (
    _language("scala", ".scala .sc", _SLASHES, _keywords("class|object|trait|enum|def")),
    _language("groovy", ".groovy", _SLASHES, _keywords("class|interface|trait|enum"), _TYPED_METHOD),
    _language(
        "objective-c",
        ".m .mm",
        _SLASHES,
        "@" + _keywords("interface|protocol"),
        r"[-+] *+\([^()\n]*+\) *+(?P<name>\w++)",
    ),
    _language("zig", ".zig", _SLASHES, _keywords("fn")),
    _language("solidity", ".sol", _SLASHES, _keywords("contract|library|interface|struct|function")),
    _language("protobuf", ".proto", _SLASHES, _keywords("message|service|enum|rpc")),
    _language(
        "shell", ".sh .bash .zsh .fish", _HASHES, r"function ++(?P<name>[\w:.-]++)", r"(?P<name>[\w:.-]++) *+\(\)"
    ),
    _language("powershell", ".ps1 .psm1", _HASHES, r"(?i:(?P<kind>function|class)) ++(?P<name>[\w-]++)"),
    _language("perl", ".pl .pm", _HASHES, _keywords("package|sub")),
    _language("elixir", ".ex .exs", _HASHES, _keywords("defmodule|defprotocol|defmacro|defp|def")),
    _language("erlang", ".erl .hrl", _HASHES, r"(?<![ \t])(?P<name>[a-z]\w*+)\("),
    _language("r", ".r", _HASHES, r"(?P<name>[\w.]++) *+(?:<-|=) *+function\b"),
    _language("julia", ".jl", _HASHES, _keywords("module|struct|function|macro")),
    _language("nim", ".nim", _HASHES, _keywords("proc|func|method|template|macro")),
    _language("cython", ".pyx .pxd", _HASHES, "(?:cdef |cp(?=def))?" + _keywords("class|def")),
    _language("graphql", ".graphql .gql", _HASHES, _keywords("type|input|interface|enum|query|mutation|fragment")),
    _language("terraform", ".tf", _HASHES),
    _language("lua", ".lua", _DASHES, _keywords("function"), rf"{_NAME} *+= *+function\b"),
    _language("haskell", ".hs", _DASHES, _keywords("module|data|newtype"), r"(?<![ \t])(?P<name>[a-z]\w*+) ++::"),
    _language("ocaml", ".ml .mli", _SLASHES, r"(?<![ \t])" + _keywords("module|type|let(?: rec)?")),
    _language("clojure", ".clj .cljs .cljc", _SLASHES, r"\(def(?:n-?|macro) ++(?P<name>[\w?!*<>-]++)"),
    _language("sql", ".sql", _DASHES, _SQL_OBJECT),
    replace(
        _language(
            "css", ".css .scss .sass .less", _SLASHES, r"@(?P<kind>mixin|function|keyframes) ++(?P<name>[\w-]++)"
        ),
        definition=None,
    ),
    replace(_language("html", ".html .htm", _SLASHES), definition=None),
    replace(
        _language("astro", ".astro", _SLASHES, _keywords("function|interface")),
        definition=SCRIPT_DEFINITION,
        is_component=True,
    ),
)
