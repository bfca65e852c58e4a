"""PHP's comments and strings. Heredocs, and the markup outside `<?php … ?>` with those tags, count as strings."""

import re
from collections.abc import Iterator

from snapshot.languages.lexer import Span
from snapshot.patterns import lazy

_OPENING_TAG = lazy(r"<\?(?:(?i:php)\b|=|(?=\s))")
_MARKUP = lazy(r"^[ \t]*+(?:</?[A-Za-z!]|@[a-z]++[ (\n])|\{\{[ $-]|\{!!", re.MULTILINE)
_REST_OF_LINE = r"(?:[^\r\n?]++|\?(?!>))*+"  # a closing tag ends a line comment
_SPAN = lazy(
    rf"//{_REST_OF_LINE}|#(?!\[){_REST_OF_LINE}|/\*.*?(?:\*/|\Z)"
    r"""|'(?:[^'\\]++|\\.?)*+'?|`(?:[^`\\]++|\\.?)*+`?"""
    r"""|"(?:[^"\\{]++|\\.?|\{\$(?:[^{}"\n]++|"[^"\n]*+")*+\}|\{)*+"?"""  # "{$row["id"]}" is one string
    r"""|<<<[ \t]*+["']?(\w++)["']?(?=\r?\n)(?:.*?\n[ \t]*+\1\b|.*)|\?>""",
    re.DOTALL,
)


def spans(text: str) -> Iterator[Span]:
    at = 0 if is_fragment(text) else _end_of_markup(text, 0)
    if at:
        yield Span("string", 0, at)
    while match := _SPAN.search(text, at):
        start, at = match.span()
        if text[start] == "?":
            at = _end_of_markup(text, at)
        yield Span("comment" if text[start] in "/#" else "string", start, at)


def is_fragment(text: str) -> bool:
    """Whether the text is code that lacks its opening tag, as in a patch, rather than a file or a template."""
    if tag := _OPENING_TAG.search(text):
        return "?>" in text[: tag.start()] and not text.lstrip().startswith("<")
    return not _MARKUP.search(text)


def _end_of_markup(text: str, start: int) -> int:
    tag = _OPENING_TAG.search(text, start)
    return tag.end() if tag else len(text)
