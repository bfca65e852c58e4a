"""The definitions that an edit touches, told by their opening lines and by indentation, with no parse of the file."""

import re
from dataclasses import dataclass

from platforms.digest.edit_lines import EditLines
from platforms.digest.edits import Hunk
from snapshot.languages.base import Language

MAX_SYMBOLS = 12
_MAX_HUNKS = 40
_MAX_LOOK_UP = 3000  # lines
_MAX_LINE = 240

_COMMENTS = ("#", "//", "/*", "*")
# These go on with the definition above them, though they stand at its own depth or further left.
_CONTINUATIONS = (*_COMMENTS, ")", "{", "]", "where", "public:", "private:", "protected:")


@dataclass(slots=True)
class _Scope:
    indent: int
    name: str  # qualified with dots
    is_function: bool


def touched_symbols(change: EditLines, language: Language) -> tuple[str, ...]:
    if (pattern := language.definition) is None:
        return ()
    found: dict[str, None] = {}
    for hunk in change.hunks[:_MAX_HUNKS]:
        _collect(hunk, _scopes_above(change, hunk, pattern), pattern, found)
    return tuple(found)


def _collect(hunk: Hunk, scopes: list[_Scope], pattern: re.Pattern[str], found: dict[str, None]) -> None:
    decorator_changed = False
    margins: tuple[str, ...] = ()  # of the lines inside a function that is already listed, which can add nothing
    for line in hunk.lines:
        if line.startswith(margins, 1):
            continue
        code = line[1:].lstrip()
        if not code:
            continue
        if len(found) >= MAX_SYMBOLS:
            return
        indent = len(line) - len(code) - 1
        is_changed = line[0] != " "
        if scopes and indent <= scopes[-1].indent:
            if code.startswith(_COMMENTS):
                continue  # a comment between definitions belongs to neither
            if not code.startswith(_CONTINUATIONS):
                margins = ()
                while scopes and indent <= scopes[-1].indent:
                    scopes.pop()
        if not (scopes and scopes[-1].is_function):
            if code[0] == "@":
                decorator_changed |= is_changed
                continue
            if _enter(scopes, pattern.match(code, 0, _MAX_LINE), indent):
                is_changed, decorator_changed = is_changed or decorator_changed, False
        if is_changed and scopes:
            found[scopes[-1].name] = None
            if scopes[-1].is_function:
                margins = _margins(scopes[-1].indent + 1)


def _enter(scopes: list[_Scope], definition: re.Match[str] | None, indent: int) -> bool:
    if definition is None or len(scopes) >= MAX_SYMBOLS:
        return False
    function = definition["function"]
    name = function or definition["type"]
    if function and "owner" in definition.re.groupindex and definition["owner"]:
        name = f"{definition['owner']}.{name}"
    scopes.append(_Scope(indent, f"{scopes[-1].name}.{name}" if scopes else name, bool(function)))
    return True


def _scopes_above(change: EditLines, hunk: Hunk, pattern: re.Pattern[str]) -> list[_Scope]:
    """The definitions that are open where the hunk starts."""
    scopes: list[_Scope] = []
    above = change.lines_above(hunk)
    if not above and not hunk.heading:
        return scopes
    first = next((line[1:] for line in hunk.lines if line[1:].strip()), "")
    depth = len(first) - len(first.lstrip()) + first.lstrip().startswith(_CONTINUATIONS)
    if above:
        for indent, code in _outer_lines(change.before[max(0, above - _MAX_LOOK_UP) : above], depth):
            if not (scopes and scopes[-1].is_function):
                _enter(scopes, pattern.match(code, 0, _MAX_LINE), indent)
    elif depth and (heading := pattern.match(hunk.heading, 0, _MAX_LINE)):
        # A heading has lost its indentation, so a function in one may be just the sibling of the hunk's first line.
        if not heading["function"]:
            _enter(scopes, heading, 0)
        elif not pattern.match(first.lstrip(), 0, _MAX_LINE):
            _enter(scopes, heading, min(depth - 1, depth // 2))
    return scopes


def _outer_lines(lines: list[str], depth: int) -> list[tuple[int, str]]:
    """The lines that the last is nested in, outermost first."""
    outer = []
    margins = _margins(depth)
    for line in reversed(lines):
        if not depth:
            break
        if line.startswith(margins):
            continue
        code = line.lstrip()
        if code and len(line) - len(code) < depth and not code.startswith(_CONTINUATIONS):
            depth = len(line) - len(code)
            margins = _margins(depth)
            outer.append((depth, code))
    return outer[::-1]


def _margins(depth: int) -> tuple[str, str]:
    return " " * depth, "\t" * depth
