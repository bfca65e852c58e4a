"""Gather what is known about a selection and the place that it came from. Nothing here calls a model."""

import os
from dataclasses import dataclass
from hashlib import blake2b

from knowledge.bank import load_bank
from knowledge.explain.names import paths_in
from knowledge.explain.references import ProjectFacts, Reference, concept, terms_in
from knowledge.explain.selection import Selection
from knowledge.map.project_map import ProjectMap
from knowledge.store import Store, analyses, file_history, inferences, timeline
from snapshot.text import shorten

_PASSAGE = 700  # characters of a prompt, and again of a reply
_FILES_LISTED = 12


@dataclass(frozen=True)
class Context:
    concepts: list[Reference]  # the bank's entries for the terms in the selection
    named: list[Reference]  # the project's own things that it names
    around: list[Reference]  # the file or component that it was shown with
    turn: str  # the turn that it was shown with, in words; may be empty
    conversation: list[tuple[str, str]]  # that turn's analysis, as stored; may be empty
    near: frozenset[str]  # the paths of that file, or of that turn's files

    @property
    def facts(self) -> list[Reference]:
        return list(dict.fromkeys(self.named + self.around))

    @property
    def paths(self) -> frozenset[str]:
        return self.near | {fact.path for fact in self.named if fact.path}

    def says(self, text: str) -> bool:
        """Whether the text occurs in the turn's prose or analysis, and so is not a piece of a diff."""
        return text in self.turn or any(text in content for _, content in self.conversation)

    @property
    def fingerprint(self) -> str:
        """A hash of the evidence. It leaves out the analysis, so that a late analysis keeps cached answers valid."""
        told = [self.turn, *(f"{fact.title}: {fact.text}" for fact in self.facts)]
        return blake2b("\n".join(told).encode(errors="replace"), digest_size=10).hexdigest()


def gather(store: Store, selection: Selection, code: ProjectMap | None) -> Context:
    project, origin, text = selection.project, selection.origin, selection.text
    with store.read() as db:
        event = timeline.require(db, project, origin.event_id) if origin.event_id else None
        conversation = analyses.messages_of(db, project, origin.event_id)
        glossary = inferences.glossary(db, project)
    near = frozenset(filter(None, [origin.file, *(file.path for file in (event.files if event else ()))]))
    named, around = [], []
    if code:
        facts = ProjectFacts(code, selection.language)
        named, around = facts.named_in(text, near), facts.around(origin.file, origin.component)
        named += _deleted_files(store, selection, facts)
    concepts = [concept(entry, selection.language) for entry in load_bank().find_in(text)]
    turn = _told(event, text) if event else ""
    return Context(concepts, named + terms_in(text, glossary), around, turn, conversation, near)


def _deleted_files(store: Store, selection: Selection, facts: ProjectFacts) -> list[Reference]:
    project, snapshot = selection.project, facts.code.snapshot
    with store.read() as db:
        absent = file_history.last_changed(db, project).keys() - snapshot.files.keys()
        gone = [
            path for path in paths_in(selection.text, absent, snapshot) if not os.path.lexists(snapshot.root / path)
        ]
        return [facts.deleted(path, file_history.of_file(db, project, path)[0]) for path in gone]


def _told(event: timeline.Event, text: str) -> str:
    files = [f"{file.path} ({file.status})" for file in event.files[:_FILES_LISTED]]
    if len(event.files) > _FILES_LISTED:
        files.append(f"and {len(event.files) - _FILES_LISTED} more")
    lines = {
        "The user asked": _passage(event.request_text, text),
        "The agent replied": _passage(event.result_text, text),
        "Changed files": ", ".join(files) or "none",
    }
    return "\n".join(f"{label}: {words}" for label, words in lines.items() if words)


def _passage(whole: str, text: str) -> str:
    """The part around the selection, or else the beginning."""
    start = max(0, min(whole.lower().find(text[:40].lower()) - _PASSAGE // 3, len(whole) - _PASSAGE))
    return "…" * (start > 0) + shorten(whole[start:], _PASSAGE)
