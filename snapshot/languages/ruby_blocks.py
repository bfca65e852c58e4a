"""Pairs each Ruby keyword that opens a block with its `end`, in code whose comments and literals are blank."""

import re
from dataclasses import dataclass

from snapshot.patterns import lazy

_KEYWORD = lazy(
    r"(?<![\w.@$:])(?:(?P<type>class|module)(?:[ \t]*+<<|[ \t]++(?P<constant>(?:::)?\w++(?:::\w++)*+))"
    r"|def[ \t]++(?:\w++\.)?(?P<method>\w++[?!=]?|[-+*/%<>=!~^&|`\[\]@]++)"
    r"|(?P<word>if|unless|while|until|case|for|begin|do|end)\b(?![?!]|:(?!:)))"
)
# After these, `if` opens a block. Anywhere else it follows the statement that it modifies.
_BEFORE_STATEMENT = lazy(
    r"(?:[(\[{,;]|(?:^|\s)(?:[-+*/%<>=&|?!]++|then|else|do|begin|and|or|not)|\w[:|]|(?<![:\w])[\w\]]++[|&+-]*+=)\Z"
)
_ENDLESS = lazy(r"[ \t]*+(?:\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))?[ \t]*+=(?![=~>])")
_INDENT = lazy(r"[ \t]*+")
_LOOPS = ("while", "until", "for")
_LOOK_BACK = 200


@dataclass(slots=True)
class Block:
    keyword: str
    name: str  # of a class, module or method, as written
    start: int
    body: int  # where what follows the keyword and name starts
    parent: "Block | None"
    end: int | None = None  # just past its `end`; None when that is missing


def blocks_of(code: str) -> list[Block]:
    """In the order in which they open."""
    found: list[Block] = []
    inner: Block | None = None
    for match in _KEYWORD.finditer(code):
        keyword, start = match["type"] or match["word"] or "def", match.start()
        if keyword == "end":
            if inner:
                inner.end, inner = match.end(), inner.parent
            continue
        if keyword in ("if", "unless", "while", "until") and not _starts_statement(code, start):
            continue
        if keyword == "do" and inner and inner.keyword in _LOOPS and code.find("\n", inner.start, start) < 0:
            continue
        if keyword == "def" and inner and inner.keyword == "def" and _is_beside(code, inner.start, start):
            inner = inner.parent  # the method before it lacks its `end`
        block = Block(keyword, match["constant"] or match["method"] or "", start, match.end(), inner)
        found.append(block)
        if keyword == "def" and _ENDLESS.match(code, match.end()):
            block.end = statement_end(code, start)
        else:
            inner = block
    return found


def statement_end(code: str, start: int) -> int:
    """For a statement with no `end` of its own: it takes the lines indented below it, and one that closes them."""
    indent = _indent(code, start)
    rest = re.compile(rf"[^\n]*+(?:(?:\n[ \t]*+(?=\n))*+\n{indent}(?:[ \t]++\S|[)\]}}]|end\b)[^\n]*+)*+")
    match = rest.match(code, start)
    return match.end() if match else start


def _starts_statement(code: str, at: int) -> bool:
    above, _, line = code[max(at - _LOOK_BACK, 0) : at].rpartition("\n")
    if not line.strip():
        return not above.endswith("\\") or _BEFORE_STATEMENT.search(above[:-1].rstrip()) is not None
    return _BEFORE_STATEMENT.search(line.rstrip()) is not None


def _indent(code: str, at: int) -> str:
    match = _INDENT.match(code, code.rfind("\n", 0, at) + 1)
    return match[0] if match else ""


def _is_beside(code: str, earlier: int, later: int) -> bool:
    return code.find("\n", earlier, later) >= 0 and _indent(code, earlier) == _indent(code, later)
