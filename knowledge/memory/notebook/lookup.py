"""Find notes while the user types: by name and by words, with no model and no summarising."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from knowledge.memory.notebook.folder import Notebook
from knowledge.store import note_index
from knowledge.store.database import Connection
from knowledge.store.search_words import best_line

_CANDIDATES = 300  # passages; most may be of the archive
_LISTED = 7


@dataclass(frozen=True, slots=True)
class NoteHit:
    scope: str
    path: str
    title: str
    line: int = 0  # where the passage begins; 0 when the name matched
    match: str = ""


def find_notes(db: Connection, notebooks: Sequence[Notebook], query: str) -> list[NoteHit]:
    """Each note once. The archive's text is left out, since the search of turns finds it."""
    hits: dict[tuple[str, str], NoteHit] = {}
    for hit in _hits(db, notebooks, query):
        hits.setdefault((hit.scope, hit.path), hit)
    return list(hits.values())[:_LISTED]


def _hits(db: Connection, notebooks: Sequence[Notebook], query: str) -> Iterator[NoteHit]:
    words = query.casefold().split()
    notes = {one.scope: note_index.notes(db, one.namespace) for one in notebooks}
    for scope, own in notes.items():
        for note in own.values():
            if all(word in f"{note.path.removesuffix('.md')} {note.title}".casefold() for word in words):
                yield NoteHit(scope, note.path, note.title)
    chunks = note_index.matching(db, [one.namespace for one in notebooks], query, _CANDIDATES, any_word=False)
    passages = note_index.passages(db, chunks)
    for one in (passages[chunk] for chunk in chunks):
        if not one.event_id:
            yield NoteHit(one.scope, one.path, notes[one.scope][one.path].title, one.line, best_line(one.text, query))
