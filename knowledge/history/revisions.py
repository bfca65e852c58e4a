"""What the revisions of a project's architecture left: the earlier maps, their differences, and a model's glossary."""

from dataclasses import dataclass

from graph.components.history import Changes
from knowledge.history.responsible import responsible_turns
from knowledge.store import Store, architecture, inferences
from knowledge.store.architecture import KEPT_REVISIONS, Revision
from knowledge.store.file_history import ResponsibleTurn

__all__ = ["KEPT_REVISIONS", "Comparison", "Revision", "Revisions"]


@dataclass(frozen=True, slots=True)
class Comparison:
    before: Revision
    after: Revision
    changes: Changes
    names: dict[str, str]  # of the components of both revisions, by id
    turns: list[ResponsibleTurn]


@dataclass(frozen=True)
class Revisions:
    store: Store
    project: str

    def latest(self, limit: int) -> list[Revision]:
        with self.store.read() as db:
            return architecture.history(db, self.project, limit)

    def compare(self, first: int, last: int) -> Comparison:
        with self.store.read() as db:
            before, after = (architecture.require(db, self.project, revision) for revision in (first, last))
            changes = architecture.changes(db, self.project, before, after)
            turns = responsible_turns(db, self.project, changes, before.revised_at, after.revised_at)
        names = {part.id: part.name for revision in (before, after) for part in revision.outline.components}
        return Comparison(before, after, changes, names, turns)

    def glossary(self) -> list[inferences.Term]:
        with self.store.read() as db:
            return inferences.glossary(db, self.project)

    def incorporated_events(self) -> dict[str, str]:
        """The turns that a model's revisions have taken into account, by id."""
        with self.store.read() as db:
            return inferences.incorporated_events(db, self.project)
