"""The kinds of mark. A new one is a `Mark` in a file of this package, a line here, and its words on the page."""

from knowledge.review.mark import Mark
from knowledge.review.marks import checks, commands, edits

MARKS: list[Mark] = [
    *checks.MARKS,
    *commands.MARKS,
    *edits.MARKS,
    Mark(kind="edit_failed", wording="an edit failed"),
]


def mark_for(kind: str) -> Mark | None:
    """None for a stored mark that this version does not have."""
    return next((mark for mark in MARKS if mark.kind == kind), None)


def mark_wording(kind: str) -> str:
    mark = mark_for(kind)
    return mark.wording if mark else kind.replace("_", " ")
