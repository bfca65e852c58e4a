"""The "data_folder" job: notices that the data folder was deleted under a running server, and begins a new one."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from knowledge.pipeline.scheduler import Busy, Pause
from knowledge.store import Store, projects
from platforms.paths.aliases import Alias

POLL_SECONDS = 2.0
_DELETING_SECONDS = 0.5  # a new file would make a deletion that is still under way fail


class DataFolderJob:
    def __init__(self, store: Store, pause_logs: Callable[[], AbstractContextManager[None]]) -> None:
        self._store, self._pause_logs = store, pause_logs
        self._seen_deleted = False
        self.on_rebuilt: list[Callable[[], None]] = []  # called in order, while no log is being read
        self.problem: str | None = None

    def step(self) -> Pause:
        seen_before, self._seen_deleted = self._seen_deleted, self._store.is_deleted
        if not self._seen_deleted:
            return POLL_SECONDS
        if not seen_before:
            return Busy(_DELETING_SECONDS)
        with self._pause_logs():
            self._rebuild()
            for callback in self.on_rebuilt:
                callback()
        return 0

    def _rebuild(self) -> None:
        """Only the tracked projects and their aliases are kept, since whoever deleted the rest may have meant to."""
        with self._store.reopen() as (old, new):
            for project in reversed(projects.tracked(old)):
                projects.track(new, project)
                spellings = projects.spellings_of(old, project).items()
                projects.save_aliases(new, [Alias(path, project, to) for path, to in spellings if path != project])
        self.problem = (
            f"The data folder {self._store.folder} or its database was deleted. A new one was begun from the logs; "
            "whatever else was deleted, such as settings, notes and dismissals, is lost."
        )
