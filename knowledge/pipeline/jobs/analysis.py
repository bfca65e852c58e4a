"""The "analysis" job: one turn a step, the newest first. A failure is shown on the turn and tried again ever later."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from knowledge.map.cache import MapCache
from knowledge.model import ModelError, Models
from knowledge.pipeline.backoff import HELD_BACK_SECONDS, retry_wait
from knowledge.pipeline.hub import Hub
from knowledge.pipeline.scheduler import Busy, Pause
from knowledge.store import analyses, projects, timeline
from knowledge.store.analyses import Pending
from snapshot.errors import UserError


class AnalysisJob:
    def __init__(self, maps: MapCache, models: Models, hub: Hub, history_is_read: Callable[[], bool]) -> None:
        self._store, self._maps, self._models, self._hub = maps.store, maps, models, hub
        self._history_is_read = history_is_read
        self._outages = 0  # failures of the endpoint in a row

    def backfill(self, project: str, latest: int) -> int:
        """Add the latest turns to the scope, and give failed ones another try. Returns how many that queued."""
        model = self._models.require_identity()
        with self._store.write() as db:
            waiting = {turn.event_id for turn in analyses.pending(db, project) if not turn.failures}
            retried = analyses.retry_failed(db, project)
            is_new = analyses.scope_model(db, project) != model
            analyses.widen_scope(db, project, model, max(latest, is_new * analyses.FIRST_TURNS), time.time())
            queued = {turn.event_id for turn in analyses.pending(db, project)}
        added = queued - (waiting - {event_id for _, event_id in retried})
        self._announce((project, event_id) for event_id in added)
        return len(added)

    def redo(self, project: str, event_id: str) -> None:
        """Have a turn described afresh. While no request could be sent, it keeps its description."""
        if refusal := self._models.refusal():
            raise refusal
        with self._store.write() as db:
            timeline.require(db, project, event_id)
            if not analyses.in_scope(db, project, [event_id]):
                raise UserError("bad_parameter", "That turn is not among those that the model analyses.")
            analyses.forget(db, project, event_id)
        self._announce([(project, event_id)])

    def retry_failed(self) -> None:
        """The endpoint was changed, so whatever went wrong may be fixed."""
        self._outages = 0
        with self._store.write() as db:
            retried = analyses.retry_failed(db)
        self._announce(retried)

    def step(self) -> Pause:
        model = self._models.identity
        if model is None:
            return None
        history_is_read = self._history_is_read()
        scoped = self._scoped(model, history_is_read)
        pending, now = self._pending(*scoped), time.time()
        if all(turn.due_at > now for turn in pending):
            return min((turn.due_at - now for turn in pending), default=None) if history_is_read else Busy()
        if not self._models.usable:
            self._hub.publish(None, "status")  # so that the waiting cards say why
            return HELD_BACK_SECONDS
        with self._models.background_turn():
            due = [turn for turn in self._pending(*scoped) if turn.due_at <= time.time()]
            if due and self._models.identity == model:
                self._attempt(due, model)
        return 0

    def _attempt(self, due: list[Pending], model: str) -> None:
        turn = min(due, key=lambda turn: turn.failures)
        try:
            self._analyse(turn, model)
        except ModelError as error:
            if not error.held_back and self._models.identity == model:
                self._record_failure(turn, due, model, error)

    def _scoped(self, model: str, history_is_read: bool) -> list[str]:
        """Which turns are a project's latest is known only once its history has been read."""
        with self._store.read() as db:
            scoped = {project: analyses.scope_model(db, project) == model for project in projects.tracked(db)}
        for project in [project for project in scoped if not scoped[project] and history_is_read]:
            with self._store.write() as db:
                analyses.widen_scope(db, project, model, analyses.FIRST_TURNS, time.time())
            scoped[project] = True
            self._announce((project, turn.event_id) for turn in self._pending(project))
        return [project for project in scoped if scoped[project]]

    def _pending(self, *scoped: str) -> list[Pending]:
        with self._store.read() as db:
            return [turn for project in scoped for turn in analyses.pending(db, project)]

    def _analyse(self, turn: Pending, model: str) -> None:
        from knowledge.explain.analysis import analyse  # a start without a model need not load it

        with self._store.read() as db:
            event = timeline.get(db, turn.project, turn.event_id)
        if event is None or not event.is_completed:
            return  # the turn resumed or was deleted a moment ago
        analysis = analyse(self._store, self._models, turn.project, event, self._maps.peek(turn.project))
        with self._store.write() as db:
            analyses.keep(db, turn, model, time.time(), analysis.dialogue, analysis.messages)
        self._outages = 0
        self._announce([(turn.project, turn.event_id)])

    def _record_failure(self, turn: Pending, due: list[Pending], model: str, error: ModelError) -> None:
        """When the endpoint itself failed, all that is due waits with this turn, rather than spend a call each."""
        now, failed = time.time(), replace(turn, failures=turn.failures + 1)
        if error.about_request:
            affected, wait = [failed], retry_wait(error, failed.failures)
        else:
            self._outages += 1
            affected, wait = [failed, *(other for other in due if other != turn)], retry_wait(error, self._outages)
        retry_at = None if wait is None else now + wait
        with self._store.write() as db:
            for one in affected:
                analyses.keep_failure(db, one, model, now, error.message, retry_at)
        self._announce((one.project, one.event_id) for one in affected)

    def _announce(self, turns: Iterable[tuple[str, str]]) -> None:
        for project, event_id in turns:
            self._hub.publish(project, "turn", event_id)
