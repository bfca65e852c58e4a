"""`revise()`, the only writer of architecture. One revision of a project runs at a time, and no map waits for it."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from graph.components import Label, Plan, draw, restore
from graph.components.history import outline_of
from knowledge.explain.architect import Architect, Proposal
from knowledge.map.cache import MapCache, ProjectMap
from knowledge.model import language_for
from knowledge.store import architecture, inferences, projects, timeline
from snapshot.errors import UserError

Mode = Literal["full", "incremental"]

TURNS_AT_ONCE = 20  # that an incremental revision takes in
_LONGEST_WAIT_SECONDS = 10.0  # how long a revision waits for an automatic one
_PROMPTS_SAMPLED = 5  # to tell the user's language


class Reviser:
    def __init__(self, maps: MapCache) -> None:
        self._maps, self._store = maps, maps.store
        self._running: dict[str, bool] = {}  # for each project being revised, whether that is automatic
        self._finished = threading.Condition()

    def busy(self, project: str) -> bool:
        return project in self._running

    def busy_by_hand(self, project: str) -> bool:
        return self._running.get(project) is False

    def revise(
        self,
        project: str,
        mode: Mode,
        *,
        automatic: bool = False,
        architect: Architect | None = None,
        back_to: int | None = None,
        label: Label | None = None,
    ) -> ProjectMap:
        """Store the architecture as it is now. `full` groups all files afresh; `incremental` leaves them in place.

        With an `architect`, a model then has its say, and a ModelError leaves the stored architecture as it was.
        `back_to` restores the grouping and names of that revision, and `label` sets the user's words for a component.
        """
        with self._alone(project, automatic, patient=not automatic or architect is not None):
            # The turns before the scan, so that the scan holds all that they did.
            turns = self._pending_turns(project, mode) if architect else {}
            draft = self._maps.current(project) if automatic and not architect else self._maps.refresh(project)
            if mode == "full":
                draft = replace(draft, plan=draw(draft.survey, draft.plan if architect else _by_rules(draft.plan)))
            if back_to is not None:
                with self._store.read() as db:
                    earlier = architecture.plan_at(db, project, back_to)
                draft = replace(draft, plan=restore(earlier, draft.plan, draft.survey))
            if label:
                draft = replace(draft, plan=_with_label(draft, label))
            proposal = self._consult(architect, project, mode, draft, turns) if architect else Proposal(draft.plan)
            revised = draft if proposal.plan is draft.plan else replace(draft, plan=proposal.plan)
            outline = outline_of(revised.plan, revised.components, revised.edges, revised.survey.links)
            with self._store.write() as db:
                if architect and project not in projects.tracked(db):
                    raise UserError("unknown_project", f"{project} is no longer tracked.", 404)
                revision = architecture.record(db, project, revised.plan, outline, mode)
                if mode == "full":
                    inferences.forget_architecture(db, project)
                if architect:
                    inferences.incorporate(db, project, turns)
                    inferences.add_terms(db, project, proposal.terms)
            return self._maps.adopt(project, replace(revised, revision=revision))

    def _pending_turns(self, project: str, mode: Mode) -> dict[str, str]:
        with self._store.read() as db:
            if mode == "full":
                return inferences.incorporated_events(db, project) | inferences.pending_turns(db, project, time.time())
            return inferences.pending_turns(db, project, time.time(), TURNS_AT_ONCE)

    def _consult(
        self, architect: Architect, project: str, mode: Mode, draft: ProjectMap, turns: Mapping[str, str]
    ) -> Proposal:
        """Ask the model, unless no source file changed. Prompts only choose the language and are not sent."""
        with self._store.read() as db:
            changed = None if mode == "full" else inferences.files_of(db, project, turns) & set(draft.survey.sources)
            latest, _ = timeline.page(db, project, timeline.Filter(), _PROMPTS_SAMPLED)
        if not (draft.survey.sources if changed is None else changed):
            return Proposal(draft.plan)
        language = language_for(self._store.settings["language"], " ".join(event.request_text for event in latest))
        return architect.consult(draft, language, changed)

    @contextmanager
    def _alone(self, project: str, automatic: bool, patient: bool) -> Iterator[None]:
        with self._finished:
            if patient:
                self._finished.wait_for(lambda: not self._running.get(project), _LONGEST_WAIT_SECONDS)
            if project in self._running:
                raise UserError("revision_busy", "The architecture is being revised. Try again when that is done.", 409)
            self._running[project] = automatic
        try:
            yield
        finally:
            with self._finished:
                del self._running[project]
                self._finished.notify_all()


def _by_rules(plan: Plan) -> Plan:
    """The plan with the model's names and edges removed. Its ids and the user's words are kept."""
    groups = (replace(group, name="", authored=False, summary="") if group.authored else group for group in plan.groups)
    return Plan(tuple(groups), labels=plan.labels)


def _with_label(current: ProjectMap, label: Label) -> Plan:
    current.view.component(label.id)
    if any(other.id != label.id and other.name.lower() == label.name.lower() for other in current.components):
        raise UserError("name_taken", f"Another component is already named {label.name}.", 409)
    return current.plan.with_label(label)
