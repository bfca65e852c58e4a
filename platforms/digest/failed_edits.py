"""What is kept of an edit that failed: hashes of the lines that it meant to add, to look for them in the file later."""

from itertools import islice

from platforms.digest.edits import Edit
from platforms.digest.shape import line_hash

_MOST_LINES = 20


def asks_for_change(edit: Edit) -> bool:
    """False for an edit whose old and new text are the same."""
    if edit.hunks is None or edit.status != "modified":
        return True
    return any(line.startswith(("+", "-")) for hunk in edit.hunks for line in hunk.lines)


def wanted_lines(edit: Edit) -> list[str]:
    """Lines of brackets alone are in every file, so they are left out."""
    added = (line[1:] for hunk in edit.hunks or () for line in hunk.lines if line.startswith("+"))
    telling = (line for line in added if any(map(str.isalnum, line)))
    return [line_hash(line).hex() for line in islice(telling, _MOST_LINES)]


def holds_lines(text: str, wanted: list[str]) -> bool:
    return {line_hash(line).hex() for line in text.split("\n")}.issuperset(wanted)
