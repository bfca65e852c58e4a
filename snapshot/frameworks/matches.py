"""Find a pattern in a file's code, leaving out its comments and docstrings."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache

from snapshot.frameworks.base import SourceFile
from snapshot.languages import likely_spans_of
from snapshot.languages.lexer import LineIndex


def in_code(
    pattern: re.Pattern[str], source: SourceFile, wanted: Callable[[re.Match[str]], object] = bool
) -> Iterator[tuple[re.Match[str], int]]:
    """Each wanted match with the line where it starts. A file with none is never lexed."""
    for match in filter(wanted, pattern.finditer(source.text)):
        bounds, lines = _prose_bounds(source)
        if bisect_right(bounds, match.start()) % 2 == 0:
            yield match, lines.line_at(match.end() - len(match[0].lstrip()))


@lru_cache(maxsize=1)
def _prose_bounds(source: SourceFile) -> tuple[list[int], LineIndex]:
    text = source.text
    spans = likely_spans_of(source.path, text)
    prose = (span for span in spans if span.kind == "comment" or text.startswith(('"""', "'''"), span.start))
    return [bound for span in prose for bound in (span.start, span.end)], LineIndex(text)
