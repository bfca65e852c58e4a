"""What a PHP file takes from others: `use` lines, `require` and `include`, and names that need no import.

Names are written with dots. A `use` loads nothing, so it is deferred; its `names` hold its alias, if it has one.
"""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field

from snapshot.facts import Import
from snapshot.languages.braces import Source, Token
from snapshot.languages.references import references
from snapshot.patterns import lazy

NAME = r"\\?[^\W\d]\w*+(?:\\\w++)*+"

_NAMESPACE = lazy(r"namespace\b\s*+([\w\\]*+)\s*+[;{]")
_USE = lazy(r"use\s++(?:(?:function|const)\s++)?(?:([\w\\]++)\s*+\{([^{};]*+)\}|([\w\\\s,]++))\s*+(?:;|\Z)")
_USED = lazy(r"\s*+(?:(?:function|const)\s++)?([\w\\]++)(?:\s++as\s++(\w++))?")
_REQUIRE = lazy(r"(?<![\w$>:])(?:require|include)(?:_once)?\b([^;]{1,300}+)")
_STRING = r"""\s*+["']([\w./ -]++)["']"""
_PATH = lazy(
    rf"[\s(]*+(?:(?P<folder>(?P<up>(?:dirname\(\s*+)*+)(?P<start>__DIR__|__FILE__)(?:,\s*+(?P<levels>\d))?[\s)]*+\.)"
    rf"|(?P<root>base_path\(|[A-Z_]++\s*+\.))?{_STRING}(?!\s*+\.)"
)
_MENTION = lazy(
    r"(?:\$|->\s*+|::\s*+|\b(?:function|const)\s++&?|\bcase\s++(?=\w++\s*+[;=]))\w++"  # variables, members, definitions
    rf"|(?<!\w)(?P<lead>(?:new|extends|implements|instanceof)\s++)?(?P<name>{NAME})(?=(?P<trail>\s*+(?:\(|::))?)"
)
_KEYWORDS = lazy(
    r"(?i)if|elseif|for|foreach|while|switch|match|catch|function|fn|use|array|list|isset|unset|empty|return|echo|print"
    r"|exit|die|declare|and|or|self|static|parent|class|new|true|false|null|(?:require|include)(?:_once)?|__\w+__"
)


@dataclass(slots=True)
class Namespace:
    """A stretch of a file, with the names that its `use` lines bind."""

    name: str
    start: int
    end: int
    aliases: dict[str, str] = field(default_factory=dict)
    uses: list[Import] = field(default_factory=list)
    headers: list[tuple[int, int]] = field(default_factory=list)  # where its `namespace` and `use` lines are

    def whole_name(self, written: str) -> str:
        """What a class name means here."""
        first, dot, rest = written.replace("\\", ".").partition(".")
        if not first:
            return rest
        if first == "namespace":
            return f"{self.name}.{rest}".lstrip(".")
        return (self.aliases.get(first) or f"{self.name}.{first}".lstrip(".")) + dot + rest


def namespaces(source: Source, *, is_fragment: bool = False) -> list[Namespace]:
    """In order, from the global one in which every file starts."""
    found = [Namespace("", 0, len(source.code))]

    def read(tokens: Sequence[Token], is_top: bool) -> None:
        for token in tokens:
            if token.text == "namespace" and (match := _NAMESPACE.match(source.code, token.start)):
                found[-1].end = token.start
                found.append(Namespace(_dotted(match[1]), token.start, len(source.code), headers=[match.span()]))
            elif token.text == "use" and (match := _USE.match(source.code, token.start)):
                # A fragment does not show the class around an indented `use`, which takes in a trait.
                if not (is_fragment and source.code.endswith((" ", "\t"), 0, token.start)):
                    _add_use(source, found[-1], match)
            elif is_top and token.text == "{" and found[-1].headers and token.start == found[-1].headers[0][1] - 1:
                read(source.inside(token), False)

    read(source.tokens(), True)
    return found


def required_files(source: Source) -> Iterator[Import]:
    for match in _REQUIRE.finditer(source.code):
        if path := path_at(source.text, match.start(1)):
            is_nested = source.code.count("{", 0, match.start()) > source.code.count("}", 0, match.start())
            yield Import(path, line=source.line_at(match.start()), form="require", deferred=is_nested)


def path_at(text: str, at: int) -> str:
    """The file that an expression names, or "". It starts with "./" when it is known to start at the file's folder."""
    found = _PATH.match(text, at)
    if not found or "." not in found[found.re.groups]:
        return ""
    path: str = found[found.re.groups]
    if found["folder"]:
        steps = found["up"].count("(") + int(found["levels"] or 1) - 1 - (found["start"] == "__FILE__")
        return "./" + "../" * steps + path.lstrip("/")
    return path.lstrip("/") if found["root"] else path


def referenced_names(source: Source, namespace: Namespace, own: Container[str]) -> tuple[Import, ...]:
    """Those that are looked for in the namespace, then those that are whole."""
    near: set[str] = set()
    whole: set[str] = set()
    edges = [namespace.start, *(edge for header in namespace.headers for edge in header), namespace.end]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        for lead, name, trail in set(_MENTION.findall(source.code, start, end)):
            if "\\" in name:
                whole.add(namespace.whole_name(name))
            elif (lead or trail or name[:1].isupper()) and not _KEYWORDS.fullmatch(name):
                near.add(name)
    line = source.line_at(namespace.start)
    near = {name for name in near if name not in namespace.aliases and name not in own}
    if not namespace.name:
        return references("", near | whole, line)
    return references(namespace.name, near, line) + references("", whole, line)


def _add_use(source: Source, namespace: Namespace, match: re.Match[str]) -> None:
    namespace.headers.append(match.span())
    group = 2 if match[1] else 3
    at = match.start(group)
    for part in match[group].split(","):
        if used := _USED.match(part):
            name = _dotted((match[1] or "") + used[1])
            namespace.aliases[used[2] or name.rpartition(".")[2]] = name
            line = source.line_at(at + used.start(1))
            namespace.uses.append(Import(name, (used[2],) if used[2] else (), line, deferred=True))
        at += len(part) + 1


def _dotted(name: str) -> str:
    return name.replace("\\", ".").strip(".")
