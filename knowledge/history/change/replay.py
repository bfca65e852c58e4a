"""Work out a file's text before and after a series of edits, from their patches."""

from collections.abc import Sequence
from typing import NamedTuple

from platforms.digest.edits import Edit, Hunk
from snapshot.text import split_lines

BETWEEN_PIECES = "⋯"  # a line that stands for the unknown text between two patches


class Replayed(NamedTuple):
    old: list[str]
    new: list[str]
    is_whole: bool  # otherwise the lines are only the pieces that the patches show


def replay(edits: Sequence[Edit], text_now: str | None) -> Replayed:
    """`text_now` may hold others' edits too. They are then on both sides, and so are no part of the difference."""
    start = "" if edits[0].status == "added" else edits[0].before
    if start is not None and (end := _forwards(start.replace("\r\n", "\n"), edits)) is not None:
        return Replayed(split_lines(start.replace("\r\n", "\n")), split_lines(end), True)
    if text_now is not None and (start := _backwards(text_now, edits)) is not None:
        return Replayed(split_lines(start), split_lines(text_now), True)
    return _in_pieces(edits)


def _side(hunk: Hunk, other: str) -> str:
    return "\n".join(line[1:].removesuffix("\r") for line in hunk.lines if line[:1] != other)


def _forwards(start: str, edits: Sequence[Edit]) -> str | None:
    text: str | None = start
    for edit in edits:
        if edit.status == "deleted":
            text = ""
        elif edit.hunks is None:
            text = None
        elif edit.status != "modified" and not any(_side(hunk, "+") for hunk in edit.hunks):
            text = "".join(_side(hunk, "-") + "\n" for hunk in edit.hunks if hunk.lines)
        else:
            for hunk in edit.hunks:
                text = _replaced(text, _side(hunk, "+"), _side(hunk, "-"), hunk.new_start)
    return text


def _backwards(end: str, edits: Sequence[Edit]) -> str | None:
    text: str | None = end
    for edit in reversed(edits):
        if edit.status == "added":
            text = ""
        elif edit.hunks is None or edit.status != "modified":
            text = edit.before
        else:
            for hunk in reversed(edit.hunks):
                text = _replaced(text, _side(hunk, "-"), _side(hunk, "+"), hunk.new_start)
    return text


def _replaced(text: str | None, old: str, new: str, line: int | None) -> str | None:
    """None unless it is sure where `old` stands: at the line that the patch names, or in just one place."""
    if text is None or not old:
        return None
    at = sum(len(above) + 1 for above in text.split("\n")[: line - 1]) if line else -1
    if at < 0 or not text.startswith(old, at):
        if text.count(old) != 1:
            return None
        at = text.index(old)
    rest = text[at + len(old) :]
    removes_lines = not new and text[at - 1 : at] in ("", "\n")
    return text[:at] + new + (rest.removeprefix("\n") if removes_lines else rest)


def _in_pieces(edits: Sequence[Edit]) -> Replayed:
    """A patch that rewrites an earlier one's lines is folded into it."""
    pieces: list[tuple[str, str]] = []
    for edit in edits:
        if edit.status == "written" and edit.hunks is not None:
            pieces = []
        for hunk in edit.hunks or ():
            old, new = _side(hunk, "+"), _side(hunk, "-")
            for place, (first, latest) in enumerate(pieces):
                if (later := _replaced(latest, old, new, None)) is not None:
                    pieces[place] = first, later
                    break
                if (earlier := _replaced(old, latest, first, None)) is not None:
                    pieces[place] = earlier, new
                    break
            else:
                pieces.append((old, new))
    replayed = Replayed([], [], False)
    for place, (old, new) in enumerate(piece for piece in pieces if piece[0] != piece[1]):
        replayed.old.extend([BETWEEN_PIECES] * bool(place) + split_lines(old))
        replayed.new.extend([BETWEEN_PIECES] * bool(place) + split_lines(new))
    return replayed
