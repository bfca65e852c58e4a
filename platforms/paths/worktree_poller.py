"""Tells cheaply, with one `stat` for each repository, whether its worktrees are worth listing again."""

import os
from collections.abc import Iterable
from pathlib import Path

from platforms.paths.worktrees import records_folder
from snapshot.git.ignore import enclosing_repository

_WRITING_SECONDS = 3  # git makes a worktree's record first, and fills it in afterwards
_LONGEST_SECONDS = 60  # moving a worktree leaves the folder of records as it was


class WorktreePoller:
    """Make one just before listing the worktrees, and a new one once `changed` says yes."""

    def __init__(self, projects: Iterable[str], now: float) -> None:
        repositories = {enclosing_repository(Path(project)) or Path(project) for project in projects}
        self._times = {folder: _modified_at(folder) for folder in map(str, map(records_folder, repositories))}
        self._made_at = now

    def changed(self, now: float) -> bool:
        return abs(now - self._made_at) > _LONGEST_SECONDS or any(
            abs(self._made_at - modified_at) < _WRITING_SECONDS or _modified_at(folder) != modified_at
            for folder, modified_at in self._times.items()
        )


def _modified_at(folder: str) -> float:
    try:
        return os.stat(folder).st_mtime
    except OSError:  # most repositories have no worktree
        return 0
