"""Cut a file's whole diff into hunks, each under the definition that it stands in."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_MOST_LINES_UP = 3000
_LONGEST_HEADING = 120


class Span(NamedTuple):
    """A hunk, as places in the whole diff."""

    start: int
    end: int
    old_start: int
    new_start: int


def spans_of(marked: Sequence[str], context: int) -> list[Span]:
    """As in git, a side with no lines starts at 0."""
    ranges: list[list[int]] = []
    for place in [place for place, line in enumerate(marked) if line[0] != " "]:
        if ranges and place - context <= ranges[-1][1]:
            ranges[-1][1] = place + context + 1
        else:
            ranges.append([max(place - context, 0), place + context + 1])
    marks = "".join([line[0] for line in marked])
    spans, added, removed, counted = [], 0, 0, 0
    has_old, has_new = bool(marks.strip("+")), bool(marks.strip("-"))
    for start, end in ranges:
        added, removed = added + marks.count("+", counted, start), removed + marks.count("-", counted, start)
        counted = start
        spans.append(Span(start, min(end, len(marks)), start - added + has_old, start - removed + has_new))
    return spans


def heading_of(marked: Sequence[str], span: Span, definition: re.Pattern[str] | None) -> str:
    """The line that opens the innermost definition around the hunk's first changed line."""
    changed = (place for place in range(span.start, span.end) if marked[place][0] != " " and marked[place][1:].strip())
    first = next(changed, None)
    if definition is None or first is None:
        return ""
    depth = _indent(marked[first][1:])
    for line in reversed(marked[max(first - _MOST_LINES_UP, 0) : first]):
        code = line[1:].strip()
        if code and line[0] != "-" and _indent(line[1:]) < depth and not code.startswith((")", "{", "#", "//")):
            if definition.match(code, 0, 2 * _LONGEST_HEADING):
                return code[:_LONGEST_HEADING]
            depth = _indent(line[1:])
    return ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
