"""A change to one file as a log describes it. Its lines live only in passing and are never stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

FileStatus = Literal["added", "modified", "deleted", "written"]


@dataclass(slots=True)
class Hunk:
    lines: Sequence[str]  # each starts with "+", "-" or " " and has no line end
    old_start: int | None = None
    new_start: int | None = None
    heading: str = ""  # the enclosing definition, where the patch names it


@dataclass(slots=True)
class Edit:
    path: str  # as the log spells it, so it may be relative
    status: FileStatus
    hunks: Sequence[Hunk] | None = None  # None when the log does not say what changed
    before: str | None = None  # the whole file before the edit, where the log gives it
    moved_from: str | None = None  # on the `added` half of a rename
    is_folder: bool = False  # the command named a folder, such as `rm -r`
