"""The "notes" job, which summarises every few turns, and the "decisions" job, in which a model adds to the notes."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from knowledge.map.cache import MapCache, ProjectMap
from knowledge.memory.notebook import decisions, progress, snapshots
from knowledge.memory.notebook.folder import Notebook
from knowledge.memory.notebook.summariser import Summariser, ensure_basics
from knowledge.model import ModelError, Models
from knowledge.model.endpoints import Endpoint
from knowledge.pipeline.hub import Hub
from knowledge.pipeline.scheduler import Busy, Pause
from knowledge.store import analyses, named_values, note_evidence, projects
from snapshot.errors import UserError

if TYPE_CHECKING:
    from knowledge.memory.notebook.project import ProjectMemory

TURNS_PER_SUMMARY = 3
STILL_SECONDS = 60.0  # after which fewer turns are summarised too

_GLANCE_SECONDS = 0.1
_PATIENCE_SECONDS = 3.0  # with the other jobs, which a busy agent may keep at work for long
_SCOPE_SECONDS = 2.0  # how soon to see whether the analysis job has opened a scope
_MINING_SECONDS = 60.0
_OUTAGE_SECONDS = 600.0
_TURNS_PER_CALL = 5


@dataclass
class _Followed:
    serial: int = -1  # of the latest turn that was seen
    due_at: float | None = None  # when a short buffer will be summarised


class NotesJob:
    def __init__(
        self,
        maps: MapCache,
        models: Models,
        hub: Hub,
        is_read: Callable[[str], bool],
        evidence_is_coming: Callable[[], bool],
        wake: Callable[[str], None],
    ) -> None:
        self._store, self._maps, self._models, self._hub = maps.store, maps, models, hub
        self._is_read, self._evidence_is_coming, self._wake = is_read, evidence_is_coming, wake
        self._followed: dict[str, _Followed] = {}
        self._waiting_since: float | None = None
        self._outage: tuple[Endpoint | None, float] = (None, 0)  # one that failed, and until when it is left alone
        self.model_problems: dict[str, str] = {}  # by project: why the model's last try added nothing

    def memory(self, project: str | None) -> "ProjectMemory":
        """A project's notebook, or with None the global one."""
        from knowledge.memory.notebook.project import ProjectMemory  # a start need not pay for retrieval

        return ProjectMemory(self._store, project, self._models, lambda: self._map(project))

    def step(self) -> Pause:
        with self._store.read() as db:
            tracked = projects.tracked(db)
        if self._should_wait(tracked):
            return Busy()
        self._followed = {project: self._followed.get(project) or _Followed() for project in tracked}
        failures = []
        for project, state in self._followed.items():
            try:
                self._follow(project, state)
            except UserError as error:  # one notebook that cannot be written must not stop the others
                failures += [error] if error.code != "unknown_project" else []
        if failures:
            raise failures[0]
        dues = [state.due_at - time.monotonic() for state in self._followed.values() if state.due_at]
        return max(min(dues), _GLANCE_SECONDS) if dues else None

    def mine(self) -> float | None:
        """One call a step. A turn is sent once, unless the endpoint itself failed."""
        endpoint = self._models.endpoints.active()
        if endpoint is None:
            return None
        if not self._models.usable or (self._outage[0] == endpoint and time.monotonic() < self._outage[1]):
            return _MINING_SECONDS
        pause = _MINING_SECONDS
        with self._store.read() as db:
            tracked = projects.tracked(db)
        for project in tracked:
            notebook = Notebook(self._store, project)
            archived = progress.load(notebook).serial
            with self._store.read() as db:
                is_held = named_values.get(db, snapshots.HELD_AT, -1, project) >= archived
                waiting = [] if is_held else note_evidence.unmined(db, project, archived, _TURNS_PER_CALL)
                # Analyses are on show, so they get the day's calls first.
                is_early = analyses.scope_model(db, project) != endpoint.identity or any(
                    not turn.failures and turn.due_at <= time.time() for turn in analyses.pending(db, project)
                )
            if is_early and archived and not is_held:
                pause = _SCOPE_SECONDS
            elif waiting:
                session = waiting[0][0]
                event_ids = [event_id for own, event_id in waiting if own == session]
                with self._models.background_turn():
                    if self._models.endpoints.active() == endpoint:
                        self._mine(notebook, endpoint, session, event_ids)
                return 0
        return pause

    def _should_wait(self, tracked: list[str]) -> bool:
        """A first scan is summarised once, at its end. After a turn, the map and the review get a moment."""
        if not all(map(self._is_read, tracked)):
            return True
        self._waiting_since = self._waiting_since or time.monotonic()
        if self._evidence_is_coming() and time.monotonic() < self._waiting_since + _PATIENCE_SECONDS:
            return True
        self._waiting_since = None
        return False

    def _follow(self, project: str, state: _Followed) -> None:
        with self._store.read() as db:
            serial = note_evidence.last_serial(db, project)
        is_due = state.due_at is not None and state.due_at <= time.monotonic()
        if is_due or state.serial != serial:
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
            is_due = buffered >= (1 if at_once else TURNS_PER_SUMMARY)
            if is_due:
                summariser.summarise(self._maps.peek(project), with_history=False)
            else:
                summariser.write_task()
        self._hub.publish(project, "memory")
        if is_due:
            self._wake("decisions")
        return buffered > 0 and not is_due

    def _mine(self, notebook: Notebook, endpoint: Endpoint, session: str, event_ids: list[str]) -> None:
        project = notebook.namespace
        try:
            facts = decisions.infer(notebook, self._models, session, event_ids)
            self.model_problems.pop(project, None)
        except ModelError as error:
            facts, self.model_problems[project] = [], error.message
            if not error.about_request:
                self._outage = (endpoint, 0 if error.held_back else time.monotonic() + _OUTAGE_SECONDS)
                return
        if facts:
            with snapshots.opened(notebook):
                decisions.write(notebook, facts)
        with self._store.write() as db:
            note_evidence.mark_mined(db, project, event_ids)
        self._hub.publish(project, "memory")

    def _map(self, project: str | None) -> ProjectMap | None:
        if project is None:
            return None
        return self._maps.current(project) if Path(project).is_dir() else self._maps.peek(project)
