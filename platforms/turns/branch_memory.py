"""What a log has shown of branches so far. Steps carry it, so that a turn's branch follows from its steps alone."""

from collections.abc import Iterable
from typing import Any

from platforms.shell.branches import BranchNote

_MOST_FOLDERS = 8

Notes = list[list[Any]]  # `BranchNote`s as an assembler's memory holds them, the latest last


def remember(known: Notes, notes: Iterable[BranchNote]) -> Notes:
    for note in notes:
        known = [*(old for old in known if old[0] != note.folder), list(note)]
    return known[-_MOST_FOLDERS:]


def carried_over(known: Notes, is_followed: bool) -> Notes:
    """What a new turn starts from. Unless the log follows the branch, the user may have switched unseen."""
    return [[folder, name, "seen" if is_followed else "presumed"] for folder, name, _ in known]
