"""Changes that no log shows. A file that changed while exactly one turn was running joins that turn."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from knowledge.store.disk_evidence import TurnTime
from snapshot.facts import Snapshot
from snapshot.git.moves import is_git_at_work, last_git_move
from snapshot.roles import is_build_output
from snapshot.scanner import UNREAD

_CLOCK_TICK = 0.02  # file times may lag the clock by this much
_ROUNDING = 1e-6  # two readings of one file time may differ in a float's last digit
_AFTER_GIT = 1.0  # seconds in which files may still be git's, since its log keeps whole seconds


class DiskChange(NamedTuple):
    path: str
    status: str
    at: float


def changes_between(old: Snapshot, new: Snapshot) -> list[DiskChange]:
    """The changed files, less those that git wrote and those that only entered or left the selection."""
    since = old.taken_ns / 1e9 - _CLOCK_TICK
    timed = (DiskChange(path, status, _changed_at(new.root, path, status)) for path, status in _differences(old, new))
    changes = [change for change in timed if change.at >= since]
    if not changes or is_git_at_work(new.root):
        return []
    moved = last_git_move(new.root)
    return changes if moved < since else [change for change in changes if change.at > moved + _AFTER_GIT]


def sole_turn(turns: Sequence[TurnTime], at: float) -> TurnTime | None:
    """A turn in a worktree gets nothing, since the files that are watched are those of the project's own folder."""
    begun = (turn for turn in turns if turn.start <= at + _CLOCK_TICK)
    running = [turn for turn in begun if turn.end is None or at <= turn.end + _ROUNDING]
    return running[0] if len(running) == 1 and not running[0].in_worktree else None


def _differences(old: Snapshot, new: Snapshot) -> Iterator[tuple[str, str]]:
    for path in old.files.keys() | new.files.keys():
        was, now = old.files.get(path), new.files.get(path)
        if was is now or is_build_output(path) or any(file and file.role == "vendored" for file in (was, now)):
            continue
        if was is None or now is None:
            yield path, "deleted" if was else "added"
        elif (was.size, was.mtime_ns) != (now.size, now.mtime_ns) and UNREAD not in (was.mtime_ns, now.mtime_ns):
            yield path, "modified"


def _changed_at(root: Path, path: str, status: str) -> float:
    """A removal is dated by the nearest folder that is left. The time is 0 when the disk does not show the change."""
    place = root / path
    if os.path.lexists(place) == (status == "deleted"):
        return 0
    for each in (place, *place.parents):
        try:
            found = os.lstat(each)
        except OSError:  # it went with the file
            continue
        return max(found.st_mtime, found.st_ctime)  # a move keeps the first of these
    return 0
