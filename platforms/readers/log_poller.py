"""Notices new, grown and vanished logs by polling, at a cost that does not grow with the number of old ones.

File-system watchers differ on every system and miss appends to files that are held open. So each look checks the
few logs that are being written; twice a second, also the recent logs and their folders, and one slice of all the rest.
"""

import heapq
import os
import stat
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from platforms.base import Agent
from platforms.readers.database_poller import DatabasePoller
from platforms.readers.polled_log import UNSETTLED_NS, Log
from snapshot.text import well_formed

ACTIVE_PAUSE = 0.05
QUIET_PAUSE = 0.5
_ACTIVE_SECONDS = 120
_RECENT = 12
_SLICE = 12
_WANTED_ROUND = 16  # in slices, so that an old session which is resumed soon shows
_LARGEST_WANTED_SLICE = 28
_ABSENT_LOOKS = 4  # most agents are not installed, so their folders are looked for at one look in this many
_LONGEST_ROUND = 120  # in slices


@dataclass(eq=False, slots=True)
class _Folder:
    path: str
    agent: Agent
    inside: str  # the way from its root, with a trailing "/"
    modified_ns: int = 0
    listed_ns: int = 0


class _Round:
    """Goes through some logs and folders again and again, a slice at a time."""

    def __init__(self, entries: Callable[[], Iterable[Log | _Folder]], slice_size: Callable[[int], int]) -> None:
        """`slice_size` is given the number of entries."""
        self._entries, self._slice_size = entries, slice_size
        self._left: deque[Log | _Folder] = deque()
        self._size = 0

    def slice(self) -> list[Log | _Folder]:
        if not self._left:
            self._left.extend(self._entries())
            self._size = self._slice_size(len(self._left))
        return [self._left.popleft() for _ in range(min(self._size, len(self._left)))]


class LogPoller:
    def __init__(self, roots: Iterable[tuple[Agent, Path]]) -> None:
        self.logs: dict[str, Log] = {}
        self.unreadable: dict[str, str] = {}  # folders, databases and badly named logs, with the cause
        self.databases = DatabasePoller(self.logs, self.unreadable)
        self._roots = [_Folder(str(root), agent, "") for agent, root in roots]
        self._folders = {folder.path: folder for folder in self._roots}
        self._files: dict[str, Log] = {}  # the logs that are not in a database with others
        self._real_folders: dict[tuple[int, int], str] = {}
        self._wanted_files: dict[str, Log] = {}
        self._wanted_round = _Round(
            self._wanted_files.values, lambda count: min(count // _WANTED_ROUND + 1, _LARGEST_WANTED_SLICE)
        )
        self._whole_round = _Round(
            lambda: [*self._present_folders(), *self._files.values()],
            lambda count: max(_SLICE, count // _LONGEST_ROUND),
        )
        self._active: list[Log] = []
        self._recent: list[Log | _Folder] | None = None
        self._next_wide_look = 0.0
        self._wide_looks = 0

    @property
    def pause(self) -> float:
        return ACTIVE_PAUSE if self._active else QUIET_PAUSE

    def want(self, log: Log) -> None:
        if not log.wanted:
            log.wanted, self._recent = True, None
            if log.path in self._files:
                self._wanted_files[log.path] = log

    def look(self, now: float) -> list[Log]:
        """The logs that appeared, changed or vanished since the last look. The first finds them all."""
        if self._recent is None:
            self._recent = self._choose_recent()
            self._active = [log for log in self._recent if isinstance(log, Log) and log.wanted]
        self._active = [log for log in self._active if abs(now - log.modified_at) < _ACTIVE_SECONDS]
        due: list[Log | _Folder] = [*self._active]
        if is_wide := not 0 < self._next_wide_look - now <= QUIET_PAUSE:
            self._next_wide_look = now + QUIET_PAUSE - ACTIVE_PAUSE
            slices = [*self._wanted_round.slice(), *self._whole_round.slice()]
            due = list(dict.fromkeys([*self._absent_roots(), *self._recent, *slices]))
        changed: list[Log] = []
        for entry in due:
            if isinstance(entry, _Folder):
                self._check_folder(entry, int(now * 1e9), changed)
            elif self._check_log(entry):
                changed.append(entry)
        if any(log not in self._active for log in changed):
            self._recent = None
            self._active += [log for log in changed if log.wanted]
        return changed + self.databases.look(int(now * 1e9)) if is_wide else changed

    def _absent_roots(self) -> list[_Folder]:
        is_due, self._wide_looks = self._wide_looks % _ABSENT_LOOKS == 0, self._wide_looks + 1
        return [root for root in self._roots if not root.modified_ns] if is_due else []

    def _present_folders(self) -> list[_Folder]:
        return [folder for folder in self._folders.values() if folder.inside or folder.modified_ns]

    def _choose_recent(self) -> list[Log | _Folder]:
        def newest(logs: Iterable[Log]) -> list[Log]:
            return heapq.nlargest(_RECENT, logs, key=lambda log: log.modified_at)

        logs = newest(self._wanted_files.values()) + newest(self._files.values())[: _RECENT // 2]
        folders = heapq.nlargest(_RECENT // 2, self._present_folders(), key=lambda folder: folder.modified_ns)
        for log in logs:
            path = os.path.dirname(log.path)
            while path in self._folders and self._folders[path].inside:
                folders.append(self._folders[path])
                path = os.path.dirname(path)
        entries: list[Log | _Folder] = [*(root for root in self._roots if root.modified_ns), *folders, *logs]
        return list(dict.fromkeys(entries))

    def _check_log(self, log: Log) -> bool:
        try:
            stamp = log.agent.reader.stamp(log.path)
        except OSError:
            stamp = None
            if self.logs.get(log.path) is log:
                del self.logs[log.path], self._files[log.path]
                self._wanted_files.pop(log.path, None)
        changed, log.stamp = stamp != log.stamp, stamp
        return changed

    def _check_folder(self, folder: _Folder, now_ns: int, changed: list[Log]) -> None:
        try:
            status = os.stat(folder.path)
            unsettled = abs(folder.listed_ns - status.st_mtime_ns) < UNSETTLED_NS
            if status.st_mtime_ns == folder.modified_ns and not unsettled:
                return
            if self._is_second_spelling(folder, status):
                return
            if not stat.S_ISDIR(status.st_mode):  # systems differ in the error that listing a file gives
                raise NotADirectoryError(folder.path)
            with os.scandir(folder.path) as listing:
                entries = list(listing)
        except (FileNotFoundError, NotADirectoryError):
            folder.modified_ns = 0
            if folder.inside:
                self._folders.pop(folder.path, None)
            elif folder.agent.reader.holds_many and os.path.isfile(folder.path):  # a root may be the database itself
                self.databases.adopt(folder.path, folder.agent)
            return
        except OSError as error:
            self.unreadable[folder.path] = error.strerror or type(error).__name__
            return
        if status.st_mtime_ns != folder.modified_ns:
            self._recent = None
        folder.modified_ns, folder.listed_ns = status.st_mtime_ns, now_ns
        self.unreadable.pop(folder.path, None)
        for entry in entries:
            if entry.path not in self.logs and entry.path not in self._folders:
                self._adopt(entry, folder, now_ns, changed)

    def _is_second_spelling(self, folder: _Folder, status: os.stat_result) -> bool:
        """Links are followed, but each real folder is listed under one name, so a loop ends."""
        first = self._real_folders.get((status.st_dev, status.st_ino), folder.path)
        if first != folder.path and os.path.exists(first) and os.path.samefile(first, folder.path):
            return True
        self._real_folders[status.st_dev, status.st_ino] = folder.path
        return False

    def _adopt(self, entry: os.DirEntry[str], parent: _Folder, now_ns: int, changed: list[Log]) -> None:
        inside = parent.inside + entry.name
        is_log = parent.agent.is_log(inside) and os.path.isfile(entry)
        if is_log and (storable := well_formed(entry.path)) != entry.path:
            self.unreadable[storable] = "Its path is not valid UTF-8. Rename it to have it read."
        elif is_log and parent.agent.reader.holds_many:
            self.databases.adopt(entry.path, parent.agent)
        elif is_log:
            log = self.logs[entry.path] = self._files[entry.path] = Log(entry.path, parent.agent, None)
            if self._check_log(log):
                changed.append(log)
        elif inside.count("/") < parent.agent.depth and os.path.isdir(entry):
            folder = self._folders[entry.path] = _Folder(entry.path, parent.agent, f"{inside}/")
            self._check_folder(folder, now_ns, changed)
