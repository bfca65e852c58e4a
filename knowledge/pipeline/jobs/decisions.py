"""The "decisions" job: a model looks for decisions in the summarised turns, and adds them to the notes."""

import time

from knowledge.memory.notebook import progress, snapshots
from knowledge.memory.notebook.folder import Notebook
from knowledge.model import ModelError, Models
from knowledge.model.endpoints import Endpoint
from knowledge.pipeline.hub import Hub
from knowledge.store import Store, analyses, named_values, note_evidence, projects

_SCOPE_SECONDS = 2.0  # how soon to see whether the analysis job has opened a scope
_POLL_SECONDS = 60.0
_OUTAGE_SECONDS = 600.0
_TURNS_PER_CALL = 5


class DecisionsJob:
    def __init__(self, store: Store, models: Models, hub: Hub) -> None:
        self._store, self._models, self._hub = store, models, hub
        self._outage: tuple[Endpoint | None, float] = (None, 0)  # one that failed, and until when it is left alone
        self.model_problems: dict[str, str] = {}  # by project: why the model's last try added nothing

    def step(self) -> float | None:
        """One call a step. A turn is sent once, unless the endpoint itself failed."""
        endpoint = self._models.endpoints.active()
        if endpoint is None:
            return None
        if not self._models.usable or (self._outage[0] == endpoint and time.monotonic() < self._outage[1]):
            return _POLL_SECONDS
        pause = _POLL_SECONDS
        with self._store.read() as db:
            tracked = projects.tracked(db)
        for project in tracked:
            notebook = Notebook(self._store, project)
            archived = progress.load(notebook).serial
            with self._store.read() as db:
                is_held = named_values.get(db, snapshots.HELD_AT, -1, project) >= archived
                waiting = [] if is_held else note_evidence.awaiting_decisions(db, project, archived, _TURNS_PER_CALL)
                # Analyses are on show, so they get the day's calls first.
                analyses_come_first = analyses.scope_model(db, project) != endpoint.identity or any(
                    not turn.failures and turn.due_at <= time.time() for turn in analyses.pending(db, project)
                )
            if analyses_come_first and archived and not is_held:
                pause = _SCOPE_SECONDS
            elif waiting:
                session = waiting[0][0]
                event_ids = [event_id for own, event_id in waiting if own == session]
                with self._models.background_turn():
                    if self._models.endpoints.active() == endpoint:
                        self._find_decisions(notebook, endpoint, session, event_ids)
                return 0
        return pause

    def _find_decisions(self, notebook: Notebook, endpoint: Endpoint, session: str, event_ids: list[str]) -> None:
        from knowledge.memory.notebook import decisions  # a start without a model need not load it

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
            note_evidence.mark_decisions_sought(db, project, event_ids)
        self._hub.publish(project, "memory")
