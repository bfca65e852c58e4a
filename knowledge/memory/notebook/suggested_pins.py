"""Offer the user's lasting corrections as pins, until each is pinned or dismissed."""

import json
import re
from dataclasses import dataclass

from knowledge.memory.corrections import rules_in
from knowledge.memory.notebook.folder import Notebook, digest_of
from knowledge.store import named_values, note_evidence
from snapshot.text import well_formed

_DISMISSED = "dismissed_pins"
_TURNS_READ = 1000
_MOST = 5


@dataclass(frozen=True, slots=True)
class SuggestedPin:
    text: str
    event_id: str


def suggested(notebook: Notebook) -> list[SuggestedPin]:
    """The newest first. The global notebook has none."""
    if notebook.project is None:
        return []
    with notebook.store.read() as db:
        settled = set(json.loads(named_values.get(db, _DISMISSED, "[]", notebook.project)))
        requests = list(note_evidence.latest_requests(db, notebook.project, _TURNS_READ))
    settled.update(map(_key, [*notebook.pins(), *Notebook(notebook.store, None).pins()]))
    found: dict[str, SuggestedPin] = {}
    for request in requests:
        for rule in rules_in(request.text):
            found.setdefault(_key(rule), SuggestedPin(rule, request.event_id))
    return [pin for key, pin in found.items() if key not in settled][:_MOST]


def dismiss(notebook: Notebook, text: str) -> None:
    with notebook.store.write() as db:
        before = json.loads(named_values.get(db, _DISMISSED, "[]", notebook.project))
        named_values.put(db, _DISMISSED, json.dumps(sorted({*before, _key(text)})), notebook.project)


def _key(text: str) -> str:
    """The same for a rule that is said again with other capitals or punctuation."""
    return digest_of(re.sub(r"[\W_]+", "", well_formed(text).casefold()).encode(), 8)
