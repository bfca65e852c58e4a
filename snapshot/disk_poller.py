"""Notice cheaply that a project no longer matches its snapshot, with no thread and no git.

Each call looks at the most recently changed files, a slice of the code and its folders, and a smaller slice of the
rest. A project of up to 2,000 code files and folders is gone through in five calls.
"""

import heapq
import os
import time
from collections import deque
from collections.abc import Iterable, Iterator

from snapshot.facts import ProjectFile, Snapshot
from snapshot.git.ignore import IgnoreRules, parent_folder
from snapshot.paths import composed
from snapshot.roles import WEIGHTLESS_ROLES
from snapshot.scanner import UNREAD, is_skipped_folder

_RECENT_FILES = 16
_CALLS_A_ROUND = 5
_SMALLEST_SLICE = 60
_LARGEST_SLICE = 400
_MAX_FOUND_FOLDERS = 500
_CLOCK_TICK_NS = 20_000_000  # file times may lag the clock by this much


class DiskPoller:
    """Call `changed` every second or two. Once it says yes, take a new snapshot and watch that one."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._files, self._base = snapshot.files, os.path.join(snapshot.root, "")
        self._since_ns = snapshot.taken_ns - _CLOCK_TICK_NS
        self._rules = IgnoreRules(snapshot.root)
        weighty = [file for file in self._files.values() if file.role not in WEIGHTLESS_ROLES]
        self._recent = _with_folders(heapq.nlargest(_RECENT_FILES, weighty, key=lambda file: file.mtime_ns))
        code = _with_folders(weighty)
        rest = [path for path in _with_folders(self._files.values()) if path not in code]
        self._code, self._rest = deque(code), deque(rest)
        self._folder_times = {path: 0 for path in (*code, *rest) if path not in self._files}
        self._room_for_folders = _MAX_FOUND_FOLDERS
        self._has_changed = False

    def changed(self) -> bool:
        self._has_changed = self._has_changed or any(map(self._differs, self._next_paths()))
        return self._has_changed

    def _next_paths(self) -> Iterator[str]:
        yield from self._recent
        share = min(max(-(-len(self._code) // _CALLS_A_ROUND), _SMALLEST_SLICE), _LARGEST_SLICE)
        for ring, count in ((self._code, share), (self._rest, _SMALLEST_SLICE)):
            for _ in range(min(count, len(ring))):
                ring.rotate(-1)
                yield ring[-1]

    def _differs(self, path: str) -> bool:
        file = self._files.get(path)
        try:
            status = os.stat(self._base + path)
            if file:
                return file.mtime_ns != UNREAD and (status.st_size, status.st_mtime_ns) != (file.size, file.mtime_ns)
            if status.st_mtime_ns == self._folder_times[path]:
                return False
            if abs(time.time_ns() - status.st_mtime_ns) > _CLOCK_TICK_NS:  # or a next file could leave the same time
                self._folder_times[path] = status.st_mtime_ns
            return self._holds_something_new(path, max(status.st_mtime_ns, status.st_ctime_ns) >= self._since_ns)
        except PermissionError:  # a new snapshot could not read it either
            return False
        except OSError:
            return True

    def _holds_something_new(self, folder: str, is_touched: bool) -> bool:
        """Entries that are older than the snapshot were left out on purpose. Empty folders are watched from now on."""
        with os.scandir(self._base + folder) as entries:
            for entry in entries:
                is_folder = entry.is_dir(follow_symlinks=False)
                if not (is_folder or is_touched):  # a crowded snapshot leaves out thousands
                    continue
                path = folder + composed(entry.name) + ("/" if is_folder else "")
                if path in self._files or path in self._folder_times:
                    continue
                if (is_folder and is_skipped_folder(path)) or self._rules.ignores(path):
                    continue
                if is_folder and self._watch_if_empty(path):
                    continue
                if self._is_new(entry.stat(follow_symlinks=False)):
                    return True
        return False

    def _is_new(self, status: os.stat_result) -> bool:
        """On Windows `st_ctime` is a birth time, which a file inherits from one of its name that was just deleted."""
        return status.st_ctime_ns >= self._since_ns or self._since_ns <= status.st_mtime_ns <= time.time_ns()

    def _watch_if_empty(self, folder: str) -> bool:
        """A folder with no file of its own is in no snapshot, yet files may be about to arrive in it."""
        with os.scandir(self._base + folder) as entries:
            if not self._room_for_folders or any(entry.is_file() for entry in entries):
                return False
        self._room_for_folders -= 1
        self._folder_times[folder] = 0
        self._code.appendleft(folder)
        return True


def _with_folders(files: Iterable[ProjectFile]) -> dict[str, None]:
    """The root, the files and every folder above them, once each and in order. Paths of folders end in "/"."""
    paths = {"": None}
    for file in files:
        path = file.path
        while path not in paths:
            paths[path] = None
            path = parent_folder(path)
    return paths
