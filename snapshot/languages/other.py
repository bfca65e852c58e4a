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


def _language(name: str, spans: SpanFinder, *rules: str) -> Language:
    return Language(name, spans, partial(_read, spans, rules), exact_spans=False)


def _read(spans: SpanFinder, rules: tuple[str, ...], text: str) -> FileFacts:
    code, lines = blank(text, spans(text)), LineIndex(text)
    symbols: dict[int, Symbol] = {}
    for rule in rules:  # compiled here, so that start-up does not pay for languages that a project lacks
        for match in re.finditer(rf"^[ \t]*+(?:{_MODIFIER})*+{rule}", code, re.MULTILINE):
            kind, line = match.groupdict().get("kind", "function").lower(), lines.line_at(match.start())
            kind = "function" if kind in _FUNCTION_WORDS else kind.removeprefix("def")
            symbols.setdefault(line, Symbol(re.sub("::?", ".", match["name"]), kind, line, None))
    return FileFacts(symbols=tuple(symbols[line] for line in sorted(symbols)))


# By their suffixes.
OTHERS = {
    ".scala .sc": _language("scala", _SLASHES, _keywords("class|object|trait|enum|def")),
    ".groovy": _language("groovy", _SLASHES, _keywords("class|interface|trait|enum"), _TYPED_METHOD),
    ".m .mm": _language(
        "objective-c",
        _SLASHES,
        "@" + _keywords("interface|protocol"),
        r"[-+] *+\([^()\n]*+\) *+(?P<name>\w++)",
    ),
    ".zig": _language("zig", _SLASHES, _keywords("fn")),
    ".sol": _language("solidity", _SLASHES, _keywords("contract|library|interface|struct|function")),
    ".proto": _language("protobuf", _SLASHES, _keywords("message|service|enum|rpc")),
    ".sh .bash .zsh .fish": _language(
        "shell", _HASHES, r"function ++(?P<name>[\w:.-]++)", r"(?P<name>[\w:.-]++) *+\(\)"
    ),
    ".ps1 .psm1": _language("powershell", _HASHES, r"(?i:(?P<kind>function|class)) ++(?P<name>[\w-]++)"),
    ".pl .pm": _language("perl", _HASHES, _keywords("package|sub")),
    ".ex .exs": _language("elixir", _HASHES, _keywords("defmodule|defprotocol|defmacro|defp|def")),
    ".erl .hrl": _language("erlang", _HASHES, r"(?<![ \t])(?P<name>[a-z]\w*+)\("),
    ".r": _language("r", _HASHES, r"(?P<name>[\w.]++) *+(?:<-|=) *+function\b"),
    ".jl": _language("julia", _HASHES, _keywords("module|struct|function|macro")),
    ".nim": _language("nim", _HASHES, _keywords("proc|func|method|template|macro")),
    ".pyx .pxd": _language("cython", _HASHES, "(?:cdef |cp(?=def))?" + _keywords("class|def")),
    ".graphql .gql": _language("graphql", _HASHES, _keywords("type|input|interface|enum|query|mutation|fragment")),
    ".tf": _language("terraform", _HASHES),
    ".lua": _language("lua", _DASHES, _keywords("function"), rf"{_NAME} *+= *+function\b"),
    ".hs": _language("haskell", _DASHES, _keywords("module|data|newtype"), r"(?<![ \t])(?P<name>[a-z]\w*+) ++::"),
    ".ml .mli": _language("ocaml", _SLASHES, r"(?<![ \t])" + _keywords("module|type|let(?: rec)?")),
    ".clj .cljs .cljc": _language("clojure", _SLASHES, r"\(def(?:n-?|macro) ++(?P<name>[\w?!*<>-]++)"),
    ".sql": _language("sql", _DASHES, _SQL_OBJECT),
    ".css .scss .sass .less": replace(
        _language("css", _SLASHES, r"@(?P<kind>mixin|function|keyframes) ++(?P<name>[\w-]++)"),
        definition=None,
    ),
    ".html .htm": replace(_language("html", _SLASHES), definition=None),
    ".astro": replace(
        _language("astro", _SLASHES, _keywords("function|interface")),
        definition=SCRIPT_DEFINITION,
        is_component=True,
    ),
}
