"""The "map" job: scan each project once, then keep its map and its stored architecture in step with the disk."""

import heapq
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from knowledge.map.cache import MapCache, ProjectMap
from knowledge.pipeline.hub import Hub
from knowledge.pipeline.rotation import Rotation
from knowledge.pipeline.scheduler import Busy, Pause, describe
from knowledge.revision import Reviser
from knowledge.store import projects
from snapshot.disk_poller import DiskPoller
from snapshot.errors import UserError

OnChange = Callable[[str, ProjectMap | None, ProjectMap], None]  # the project, its map before (None at first), after

PROBE_SECONDS = 2.0
_DEBOUNCE_SECONDS = 0.25
_REST_FACTOR = 4  # after a scan, rest this many times as long, so that a busy agent cannot keep a core busy
_LONGEST_REST = 3.0
_RETRY_SECONDS = 20.0
# Besides the projects on show, each step probes this many that were used last, and this many that have waited longest.
_RECENTLY_USED = 2
_IN_ROTATION = 1


@dataclass
class _ProjectState:
    due: bool = True  # a scan is needed
    not_before: float = 0
    probe_at: float = 0
    poller: DiskPoller | None = None
    announced: ProjectMap | None = None
    revised_version: int = 0
    problem: str | None = None


class MapJob:
    def __init__(self, maps: MapCache, reviser: Reviser, hub: Hub, on_change: OnChange | None = None) -> None:
        self._maps, self._reviser, self._hub, self.on_change = maps, reviser, hub, on_change
        self._states: dict[str, _ProjectState] = {}
        self._rotation = Rotation(hub, _IN_ROTATION)
        self._exclude: list[str] = []
        self._starting_over = False

    @property
    def problems(self) -> list[str]:
        return [state.problem for state in list(self._states.values()) if state.problem]

    def scanning(self, project: str) -> bool:
        """Whether the first map is still on its way. One that cannot be made is not."""
        state = self._states.get(project)
        return self._maps.peek(project) is None and not (state and state.problem) and Path(project).is_dir()

    def pending(self, project: str) -> bool:
        """Whether a change is known or suspected that the stored architecture does not hold yet."""
        state, current = self._states.get(project), self._maps.peek(project)
        return state is None or current is None or state.due or state.revised_version != current.version

    def expect_change(self, project: str) -> bool:
        """Say that files of the project were probably written. True if that is news, and the job should be woken."""
        state = self._states.get(project)
        if state is None or state.due:
            return False
        state.not_before = max(state.not_before, time.monotonic() + _DEBOUNCE_SECONDS)
        state.due = True
        return True

    def start_over(self) -> None:
        """The store is new, so every project must be scanned and stored again."""
        self._starting_over = True

    def step(self) -> Pause:
        self._read_projects()
        recent = heapq.nlargest(_RECENTLY_USED, self._states, self._maps.used_at)
        for project in self._rotation.visit(self._states, lambda project: project in recent or self.pending(project)):
            state = self._states[project]
            try:
                self._update(project, state)
            except Exception as error:  # noqa: BLE001 - shown on the page, and the other projects go on
                self._record_failure(project, state, error)
        waits = [s.not_before - time.monotonic() for s in self._states.values() if s.due and not s.problem]
        return Busy(min(max(min(waits), 0), _DEBOUNCE_SECONDS)) if waits else PROBE_SECONDS

    def _read_projects(self) -> None:
        with self._maps.store.read() as db:
            tracked = projects.tracked(db)
        starting_over, self._starting_over = self._starting_over, False
        for project in self._states.keys() - ([] if starting_over else tracked):
            self._maps.forget(project)
            del self._states[project]
        self._states = {project: self._states.get(project) or _ProjectState() for project in tracked}
        if (exclude := self._maps.store.settings["map.exclude"]) != self._exclude:
            self._exclude = exclude
            for project in tracked:
                self.expect_change(project)

    def _update(self, project: str, state: _ProjectState) -> None:
        if not Path(project).is_dir():  # the observer reports this; the last map stays on show
            state.due, state.poller, state.problem = False, None, None
            return
        now = time.monotonic()
        if not state.due and (state.poller is None or now >= state.probe_at):
            state.probe_at = now + PROBE_SECONDS / 2
            if state.poller is None or state.poller.changed():
                state.due = True
        if state.due and now >= state.not_before:
            self._scan(project, state)
        if not state.problem and (current := self._maps.peek(project)):
            self._revise(project, state, current)
            self._announce(project, state)

    def _scan(self, project: str, state: _ProjectState) -> None:
        state.due = False  # first, so that a change reported during the scan brings another
        started = time.monotonic()
        state.poller = DiskPoller(self._maps.refresh(project).snapshot)
        ended = time.monotonic()
        rest = min(_REST_FACTOR * (ended - started), _LONGEST_REST) if state.announced else 0
        state.not_before, state.probe_at, state.problem = ended + rest, ended + PROBE_SECONDS / 2, None

    def _revise(self, project: str, state: _ProjectState, before: ProjectMap) -> None:
        if before.version == state.revised_version:
            return
        try:
            after = self._reviser.revise(project, "incremental", automatic=True)
        except UserError as error:
            if error.code != "revision_busy":  # that one is tried again in the next step
                raise
        else:
            state.revised_version = after.version if after.survey is before.survey else 0

    def _announce(self, project: str, state: _ProjectState) -> None:
        old, new = state.announced, self._maps.peek(project)  # `current` would count as a use
        state.announced = new
        if new and (old is None or old.version != new.version):
            self._hub.publish(project, "map")
            if self.on_change:
                self.on_change(project, old, new)

    def _record_failure(self, project: str, state: _ProjectState, error: Exception) -> None:
        problem = f"The map of {project} cannot be updated, and will be tried again: {describe(error)}"
        state.due, state.not_before = True, time.monotonic() + _RETRY_SECONDS
        if problem != state.problem:
            state.problem = problem
            self._hub.publish(project, "status")
            self._hub.publish(project, "map")  # so that a page waiting for the first scan asks again
