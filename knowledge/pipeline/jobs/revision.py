"""The "revision" job: a model describes each project once, and then takes in the turns that follow."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from knowledge.explain.architect import Architect
from knowledge.map.cache import MapCache, ProjectMap
from knowledge.model import ModelError, Models
from knowledge.pipeline.backoff import HELD_BACK_SECONDS, retry_wait
from knowledge.pipeline.hub import Hub
from knowledge.pipeline.scheduler import Busy, Pause
from knowledge.revision import Mode, Reviser
from knowledge.store import commits, inferences, projects
from snapshot.errors import UserError

_LEAST_DRIFT = 10  # source files that came or went; past this and half of them all, the description is out of date


@dataclass(frozen=True)
class _Failure:
    error: ModelError
    count: int
    retry_at: float


class RevisionJob:
    def __init__(
        self, maps: MapCache, reviser: Reviser, models: Models, hub: Hub, is_ready: Callable[[str], bool]
    ) -> None:
        """`is_ready` says whether a project's history has been read and its first scan has ended."""
        self._maps, self._reviser, self._models, self._hub, self._is_ready = maps, reviser, models, hub, is_ready
        self._architect = Architect(models)
        self._failures: dict[str, _Failure] = {}
        self._consulting: list[str] = []  # the projects whose revision waits for a model now
        self._due: set[str] = set()
        self._none_pending_at: dict[str, tuple[int, float]] = {}  # by project: the last ended turn, and the minute

    def pending(self, project: str) -> bool:
        return project in self._due

    @property
    def uses_model(self) -> bool:
        return bool(self._consulting)

    def cancel(self) -> bool:
        """Give up on the model's answer, in any project. That revision then rests until the user asks for it."""
        return self._models.cancel("architecture") > 0

    def error(self, project: str) -> ModelError | None:
        """Why the model's latest revision failed, if it did."""
        failure = self._failures.get(project)
        return failure.error if failure else None

    def retry_failed(self) -> None:
        failed, self._failures = self._failures, {}
        for project in failed:
            self._hub.publish(project, "map")

    def revise_now(self, project: str, mode: Mode) -> tuple[ProjectMap, ModelError | None]:
        """For a user. When the model fails, the rules revise alone, and leave its earlier work in place."""
        if self._models.identity is None:
            return self._reviser.revise(project, mode), None
        try:
            return self._with_model(project, mode, automatic=False), None
        except ModelError as error:
            return self._reviser.revise(project, "incremental" if self._has_model_names(project) else mode), error

    def step(self) -> Pause:
        if self._models.identity is None:
            self._due = set()
            return None
        with self._maps.store.read() as db:
            tracked = projects.tracked(db)
        ready = list(filter(self._is_ready, tracked))
        due = {project: mode for project in ready if (mode := self._mode_due(project))}
        self._due = set(due)
        waits = {project: self._wait(project) for project in due} if self._models.usable else {}
        now = [project for project in waits if waits[project] <= 0]
        for project in now:
            self._attempt(project, due[project])
        if now or len(ready) < len(tracked):
            return Busy()
        return min([HELD_BACK_SECONDS, *waits.values()])  # time alone may also end a turn

    def _mode_due(self, project: str) -> Mode | None:
        current = self._maps.peek(project)
        if current is None or not current.survey.sources or not Path(project).is_dir():
            return None
        if current.plan.restored:  # the user undid a model's work, so it waits to be asked
            return None
        if not self._has_model_names(project) or current.plan.drift > max(
            _LEAST_DRIFT, len(current.survey.sources) / 2
        ):
            return "full"
        return "incremental" if self._has_pending_turns(project) else None

    def _has_pending_turns(self, project: str) -> bool:
        """A working agent wakes this job often, so a "no" holds until a turn ends or the minute does."""
        with self._maps.store.read() as db:
            moment = (commits.last_ended_serial(db, project), time.monotonic() // HELD_BACK_SECONDS)
            if self._none_pending_at.get(project) != moment and inferences.pending_turns(db, project, time.time(), 1):
                return True
        self._none_pending_at[project] = moment
        return False

    def _has_model_names(self, project: str) -> bool:
        return any(group.authored for group in self._maps.current(project).plan.groups)

    def _wait(self, project: str) -> float:
        if self._reviser.busy_by_hand(project):
            return HELD_BACK_SECONDS  # its end wakes this job
        failure = self._failures.get(project)
        return failure.retry_at - time.monotonic() if failure else 0

    def _attempt(self, project: str, mode: Mode) -> None:
        try:
            if not self._maps.current(project).revision:  # the first revision is never kept waiting
                self._reviser.revise(project, "incremental", automatic=True)
            with self._models.background_turn():
                if self._mode_due(project) == mode:  # much may have changed during the wait
                    self._with_model(project, mode, automatic=True)
        except ModelError:
            return  # it is kept as the project's error
        except UserError as error:
            if error.code not in ("revision_busy", "unknown_project"):
                raise

    def _with_model(self, project: str, mode: Mode, automatic: bool) -> ProjectMap:
        model = self._models.identity
        self._hub.publish(project, "map")  # a page then polls for as long as the job is busy
        self._consulting.append(project)
        self._hub.publish(None, "status")  # so that the waiting cards say why
        try:
            revised = self._reviser.revise(project, mode, automatic=automatic, architect=self._architect)
        except ModelError as error:
            if not error.held_back and self._models.identity == model:
                count = self._failures[project].count + 1 if project in self._failures else 1
                wait = retry_wait(error, count)
                self._failures[project] = _Failure(error, count, math.inf if wait is None else time.monotonic() + wait)
            raise
        else:
            self._failures.pop(project, None)
            self._due.discard(project)
            return revised
        finally:
            self._consulting.remove(project)
            self._hub.publish(project, "map")
            self._hub.publish(None, "status")  # this may have been the day's last call
