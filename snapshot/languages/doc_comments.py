"""Finds the comment that says what a file in a brace language is for, and tells it from a licence."""

import re
from collections.abc import Iterable

from snapshot.languages.braces import Declaration, Source
from snapshot.languages.lexer import Span
from snapshot.languages.summary import comment_summary
from snapshot.patterns import lazy

_MAX_COMMENT = 4000
# Lines that open many a header and describe nothing.
_BOILERPLATE = lazy(
    r"go:|\+build|vim?:|\$Id|NOLINT|clang-format|IWYU|todo\b|fixme\b|[@\\]\w"
    r"|#|\[?!\[|this (?:source )?file is part of",
    re.IGNORECASE,
)
_LABEL = lazy(r"(?:[@\\](?:brief|file)\b ?|File: )?(?:[\w./-]+\.(?:[ch]\w{0,2}|java|kt)\b(?: ?[-:]+ |$| (?=[A-Z])))?")


def comments_before(source: Source, offset: int) -> list[Span]:
    """The comments that end by `offset`, with each run of line comments joined into one."""
    blocks: list[Span] = []
    for span in source.spans:
        if span.end > offset:
            break
        if span.kind == "comment":
            joins = blocks and _continues(source.text, blocks[-1], span)
            blocks.append(span._replace(start=blocks.pop().start) if joins else span)
    return blocks


def comment_above(source: Source, offset: int) -> list[Span]:
    """The comment that touches the declaration at `offset`, if there is one."""
    last = comments_before(source, offset)[-1:]
    return [span for span in last if _touches(source.text[span.end : offset])]


def leading_type_comment(source: Source, declarations: Iterable[Declaration]) -> list[Span]:
    """The doc comment of the first public type, or of the first declaration in a file with no such type."""
    found = [each for each in declarations if not each.name.startswith("_")]
    leading = next((each for each in found if each.has_members and each.kind), found[0] if found else None)
    above = comment_above(source, leading.first.start) if leading else []
    return [span for span in above if source.text.startswith(("///", "/**"), span.start)]


def summary_of(source: Source, comments: Iterable[Span]) -> str:
    """The first sentence of the first of `comments` that describes something."""
    for _, start, end in comments:
        summary = _description(source.text[start : min(end, start + _MAX_COMMENT)])
        if " " in summary or not summary.isascii():  # one word is a label
            return summary
    return ""


def _touches(gap: str) -> bool:
    return not gap.strip() and gap.count("\n") <= 1


def _continues(text: str, block: Span, span: Span) -> bool:
    same_style = text.startswith("//", block.start) and text.startswith("//", span.start)
    is_doc = text.startswith("//!", block.start), text.startswith("//!", span.start)
    return same_style and is_doc[0] == is_doc[1] and _touches(text[block.end : span.start])


def _description(comment: str) -> str:
    """A comment's summary, taken from above its copyright line when it has both."""
    lines = []
    for raw in comment.split("\n"):
        line = _LABEL.sub("", raw.lstrip(" \t/*!=-").rstrip(" \t/*=-"), count=1)
        if line.lower().startswith(("copyright", "spdx-")):
            break
        lines.append("" if _BOILERPLATE.match(line) else line)
    return comment_summary("\n".join(lines))
