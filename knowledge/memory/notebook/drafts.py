"""Drafts of the notes that TopoCode keeps up. They gather what the map and the timeline leave scattered."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from graph.components.architecture import Component
from knowledge.memory.corrections import rules_in
from knowledge.memory.notebook.archive import Archive
from knowledge.memory.notebook.markdown import inert
from knowledge.memory.notebook.merge import Draft
from knowledge.review.rules import wording_of
from knowledge.store.note_evidence import NoteTurn, OpenFinding, TurnRequest
from knowledge.store.reviews import Impact
from platforms.turns.titles import names_a_task

_LISTED = 30
_LONGEST_REQUEST = 600


class Code(Protocol):
    """What notes need of a project's map."""

    @property
    def components(self) -> Sequence[Component]: ...


class Drafter:
    def __init__(self, archive: Archive, code: Code | None) -> None:
        self._archive = archive
        self.components = {one.id: one for one in code.components} if code else {}

    def context(self, name: str, findings: Sequence[OpenFinding]) -> Draft:
        sections = {"# Context": [], "## Open findings": [self._finding(one) for one in findings]}
        return Draft({"type": "context", "project": name}, sections)

    def lasting_facts(self, turn: NoteTurn, impact: Impact) -> Iterator[str]:
        """What a turn brought in or laid down, which stays true of it."""
        facts = [] if turn.rewound else [f"You said: {inert(rule)}" for rule in rules_in(turn.request)]
        if impact.packages_added:
            facts.append(f"Began to use {inert(', '.join(impact.packages_added[:_LISTED]))}")
        for edge in impact.dependencies_added:
            source, target = self.components.get(edge["from"]), self.components.get(edge["to"])
            if source and target:
                facts.append(f"{inert(source.name)} began to depend on {inert(target.name)}")
        return (f"{fact} ({self._archive.cite(turn.event_id, turn.occurred_at)})" for fact in facts)

    def _finding(self, finding: OpenFinding) -> str:
        where = f": {inert(finding.path)}" if finding.path else ""
        cited = self._archive.cite(finding.event_id, finding.occurred_at)
        return f"- {wording_of(finding.kind).capitalize()}{where} ({cited})"


def task(requests: Iterator[TurnRequest], todos: Sequence[str]) -> Draft:
    """`requests` come newest first."""
    lines = []
    if latest := next((one for one in requests if names_a_task(one.text)), None):
        asked = f"{latest.occurred_at[:10]} {latest.occurred_at[11:16]} UTC"
        lines = [f"- Latest request ({latest.agent}, {asked}): {inert(latest.text, _LONGEST_REQUEST)}"]
    return Draft({"type": "task"}, {"# Task": lines, "## To do": [f"- {inert(todo)}" for todo in todos]})
