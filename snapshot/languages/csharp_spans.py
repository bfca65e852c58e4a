"""The comments and strings of C#: verbatim, raw, and interpolated ones whose holes hold further strings."""

from collections.abc import Iterable, Iterator

from snapshot.languages.lexer import Span
from snapshot.patterns import lazy

_CHARACTER = r"'(?:[^'\\\n]|\\[^\n]\w{0,8})'"
# The text of a `#region` or `#warning` is matched so that a quote in it opens nothing.
_START = lazy(rf'(?s)//[^\r\n]*|/\*.*?(?:\*/|\Z)|#(?:region|endregion|warning|error)\b[^\n]*|{_CHARACTER}|"')
_QUOTES = lazy('"+')
_PLAIN = lazy(r'(?:[^"\\\n]++|\\.)*+"?')
_VERBATIM = lazy(r'(?:[^"]++|"")*+"?')
_UP_TO_HOLE = lazy(r'(?:[^"\\{\n]++|\\.|\{\{)*+(["{]?)')
_VERBATIM_UP_TO_HOLE = lazy(r'(?:[^"{]++|""|\{\{)*+(["{]?)')
_IN_HOLE = lazy(rf'{_CHARACTER}|[{{}}";]')
# A hole's code, up to its format or a string of its own. After `$$`, it takes two braces to open one.
_HOLE = lazy(r'\{\{|\{([^{}":\n]++)')
_DOUBLE_HOLE = lazy(r'\{\{([^{}":\n]++)')
_MAX_NESTING = 8


def spans(text: str) -> Iterator[Span]:
    at = 0
    while found := _START.search(text, at):
        start, at = found.span()
        if found[0] == '"':
            at = _string_end(text, start, 0)
        if text[start] != "#":
            yield Span("comment" if text[start] == "/" else "string", start, at)


def with_holes(text: str, code: str, found: Iterable[Span]) -> str:
    """The blanked code, with what the holes of interpolated strings hold put back."""
    pieces, done = list[str](), 0
    for kind, start, end in found if '$"' in text or '$@"' in text else ():
        if kind == "string" and text.endswith(("$", "$@"), 0, start):
            for hole in (_DOUBLE_HOLE if text.endswith("$$", 0, start) else _HOLE).finditer(text, start, end):
                if (held := hole[1]) and held.count("(") == held.count(")") and held.count("[") == held.count("]"):
                    pieces += (code[done : hole.start(1) - 1], ";", held)
                    done = hole.end()
    return "".join(pieces) + code[done:]


def _string_end(text: str, quote: int, depth: int) -> int:
    before = text[max(quote - 2, 0) : quote]
    prefix = before[len(before.rstrip("$@")) :]
    if "@" not in prefix and text.startswith('"""', quote) and (fence := _QUOTES.match(text, quote)):
        closing = text.find(fence[0], fence.end())
        return len(text) if closing < 0 else closing + len(fence[0])
    if "$" in prefix and depth < _MAX_NESTING:
        literal = _VERBATIM_UP_TO_HOLE if "@" in prefix else _UP_TO_HOLE
    else:
        literal = _VERBATIM if "@" in prefix else _PLAIN
    at = quote + 1
    while part := literal.match(text, at):
        if not part.lastindex or part[1] != "{":
            return part.end()
        at = _hole_end(text, part.end(), depth)
    return at


def _hole_end(text: str, at: int, depth: int) -> int:
    """A semicolon ends a hole too, so that one left open does not swallow the file."""
    opened = 1
    while opened and (found := _IN_HOLE.search(text, at)) and found[0] != ";":
        at = _string_end(text, found.start(), depth + 1) if found[0] == '"' else found.end()
        opened += (found[0] == "{") - (found[0] == "}")
    return at
