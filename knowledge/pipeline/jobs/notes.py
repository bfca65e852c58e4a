"""The "notes" job: summarises every few turns into the notebook, and again when their review changes."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from knowledge.map.cache import MapCache, ProjectMap
from knowledge.memory.notebook import snapshots
from knowledge.memory.notebook.folder import Notebook
from knowledge.memory.notebook.summariser import Summariser, ensure_basics
from knowledge.model import Models
from knowledge.pipeline.hub import Hub
from knowledge.pipeline.scheduler import Busy, Pause
from knowledge.store import note_evidence, outdated_notes, projects
from snapshot.errors import UserError

if TYPE_CHECKING:
    from knowledge.memory.notebook.project import ProjectMemory

TURNS_PER_SUMMARY = 3
STILL_SECONDS = 60.0  # after which fewer turns are summarised too

_SHORTEST_PAUSE = 0.1
_LONGEST_WAIT = 3.0  # for the map and the review, which a busy agent may keep at work for long


@dataclass
class _ProjectState:
    serial: int = -1  # of the latest turn that was seen
    due_at: float | None = None  # when a short buffer will be summarised


class NotesJob:
    def __init__(
        self,
        maps: MapCache,
        models: Models,
        hub: Hub,
        is_read: Callable[[str], bool],
        review_is_busy: Callable[[], bool],
        wake: Callable[[str], None],
    ) -> None:
        self._store, self._maps, self._models, self._hub = maps.store, maps, models, hub
        self._is_read, self._review_is_busy, self._wake = is_read, review_is_busy, wake
        self._states: dict[str, _ProjectState] = {}
        self._waiting_since: float | None = None

    def memory(self, project: str | None) -> "ProjectMemory":
        """A project's notebook, or with None the global one."""
        from knowledge.memory.notebook.project import ProjectMemory  # a start need not pay for retrieval

        return ProjectMemory(self._store, project, self._models, lambda: self._map(project))

    def start_over(self) -> None:
        """The store is new, so the serials that were seen mean nothing."""
        self._states = {}

    def step(self) -> Pause:
        with self._store.read() as db:
            tracked = projects.tracked(db)
        if self._should_wait(tracked):
            return Busy()
        self._states = {project: self._states.get(project) or _ProjectState() for project in tracked}
        failures = []
        for project, state in self._states.items():
            try:
                self._update(project, state)
            except UserError as error:  # one notebook that cannot be written must not stop the others
                failures += [error] if error.code != "unknown_project" else []
        if failures:
            raise failures[0]
        dues = [state.due_at - time.monotonic() for state in self._states.values() if state.due_at]
        return max(min(dues), _SHORTEST_PAUSE) if dues else None

    def _should_wait(self, tracked: list[str]) -> bool:
        """A first scan is summarised once, at its end. After a turn, the map and the review get a moment."""
        if not all(map(self._is_read, tracked)):
            return True
        self._waiting_since = self._waiting_since or time.monotonic()
        if self._review_is_busy() and time.monotonic() < self._waiting_since + _LONGEST_WAIT:
            return True
        self._waiting_since = None
        return False

    def _update(self, project: str, state: _ProjectState) -> None:
        with self._store.read() as db:
            serial = note_evidence.last_serial(db, project)
            is_outdated = self._maps.peek(project) is not None and outdated_notes.exist(db, project)
        is_due = state.due_at is not None and state.due_at <= time.monotonic()
        if is_due or is_outdated or state.serial != serial:
            # What waited while no server ran has waited long enough.
            is_waiting = serial > 0 and self._summarise(project, at_once=is_due or state.serial < 0)
            state.serial, state.due_at = serial, time.monotonic() + STILL_SECONDS if is_waiting else None

    def _summarise(self, project: str, at_once: bool) -> bool:
        """Returns whether some turns still wait."""
        notebook = Notebook(self._store, project)
        with snapshots.opened(notebook):
            ensure_basics(notebook)
            summariser = Summariser(notebook, project)
            buffered = summariser.buffered(TURNS_PER_SUMMARY)
            code = self._maps.peek(project)
            can_update = code is not None and summariser.is_outdated()  # with no map, notes would lose their relations
            is_due = buffered >= (1 if at_once else TURNS_PER_SUMMARY) or can_update
            if is_due:
                summariser.summarise(code, with_history=False)
            else:
                summariser.write_task()
        self._hub.publish(project, "memory")
        if is_due:
            self._wake("decisions")
        return buffered > 0 and not is_due

    def _map(self, project: str | None) -> ProjectMap | None:
        if project is None:
            return None
        return self._maps.current(project) if Path(project).is_dir() else self._maps.peek(project)
