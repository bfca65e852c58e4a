"""All that a front door does with a notebook. Get one from `observer.notes_job.memory(project)`:

    found = memory.search("why integer cents?")
    for result in found.results:
        print(result.path, result.text)

Every method first brings the notes up to date with the turns, so each works whether or not a server is running.
A long history is archived only for those that need all of it, such as `search`.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from knowledge.memory.notebook import answers, index, markdown, note_page, snapshots, vectors, versions
from knowledge.memory.notebook.drafts import Code
from knowledge.memory.notebook.folder import LONGEST_PIN, Notebook, blank_note, digest_of
from knowledge.memory.notebook.lookup import NoteHit, find_notes
from knowledge.memory.notebook.names import PINNED, note_path
from knowledge.memory.notebook.open_work import open_work_for
from knowledge.memory.notebook.pins import pins_in, with_pin, without_pin
from knowledge.memory.notebook.retrieval import Found, Result, retrieve
from knowledge.memory.notebook.snapshots import RollbackPreview
from knowledge.memory.notebook.summariser import Summariser, ensure_basics
from knowledge.model import Models
from knowledge.store import Store, note_history, note_index, note_snapshots
from knowledge.store.note_snapshots import NoteSnapshot
from snapshot.errors import UserError
from snapshot.redact.prose import clean_prose
from snapshot.text import well_formed

RESULTS = 8
LONGEST_QUERY = 2000

# How long a request may spend on indexing a history for the first time.
_LISTING_SECONDS, _BROWSING_SECONDS, _SEARCHING_SECONDS = 0.1, 1.0, 15.0


@dataclass(frozen=True)
class Contents:
    path: str
    notes: list[dict[str, str]]  # {path, title}
    pins: list[str]
    snapshots: list[NoteSnapshot]
    global_pins: list[str]  # which apply to a project too
    deleted: list[str]
    history_waits: bool  # older turns are not in the archive yet


class ProjectMemory:
    """The notebook of a project, or with None the global one. Without `models`, nothing leaves the machine."""

    def __init__(
        self,
        store: Store,
        project: str | None,
        models: Models | None = None,
        code: Callable[[], Code | None] = lambda: None,
    ) -> None:
        self._store, self._models, self._code = store, models, code
        self.notebook = Notebook(store, project)
        # A project's questions are answered from the global notes too.
        self._searched = [self.notebook, Notebook(store, None)] if project else [self.notebook]

    def folder(self) -> Path:
        with self._current(whole=True):
            return self.notebook.folder

    def contents(self, whole: bool = False) -> Contents:
        with self._current(whole):
            waiting = index.refresh(self.notebook, _LISTING_SECONDS)
            project = self.notebook.project
            history_waits = project is not None and Summariser(self.notebook, project).has_history()
        with self._store.read() as db:
            notes = note_index.notes(db, self.notebook.namespace).values()
            deleted = note_history.deleted(db, self.notebook.namespace)
        titles = {note.path: note.title for note in notes} | {path: Path(path).stem for path in waiting}
        listed = [{"path": path, "title": titles[path]} for path in sorted(titles)]
        global_pins = [pin for notebook in self._searched[1:] for pin in notebook.pins()]
        folder, pins = str(self.notebook.folder), self.notebook.pins()
        return Contents(folder, listed, pins, self.snapshots(), global_pins, deleted, history_waits)

    def page(self, name: str) -> note_page.Page:
        with snapshots.opened(self.notebook):
            index.refresh(self.notebook, _BROWSING_SECONDS)
            return note_page.page_of(self.notebook, note_path(name))

    def find(self, query: str) -> list[NoteHit]:
        for notebook in self._searched:
            with snapshots.opened(notebook):
                index.refresh(notebook, 0)
        with self._store.read() as db:
            return find_notes(db, self._searched, well_formed(query)) if query.strip() else []

    def search(self, query: str, limit: int = RESULTS) -> Found:
        if not query.strip() or len(query) > LONGEST_QUERY:
            raise UserError("bad_query", f"Give some words to look for, in at most {LONGEST_QUERY} characters.")
        with self._current(whole=True):
            waiting = sum(len(index.refresh(notebook, _SEARCHING_SECONDS)) for notebook in self._searched)
        found = retrieve(self._store, self._models, self._searched, well_formed(query), limit)
        unfinished = f"The oldest {waiting} notes of the archive are not indexed yet. Search again to include more."
        return Found(found.results, unfinished if waiting else found.problem)

    def ask(self, question: str, lang: str = "") -> answers.NotebookAnswer:
        open_work = open_work_for(self.notebook, question, lang)
        found = Found(open_work, None) if open_work else self.search(question)
        matched = {one.scope for one in found.results if one.path == PINNED}
        pins = [_pinned(notebook, matched) for notebook in self._searched]
        passages = [*filter(None, pins), *(one for one in found.results if one.path != PINNED)]
        return answers.answer(self._store, self._models, question, passages, lang, found.problem)

    def pin(self, text: str) -> str:
        """The note gets the words as typed. Returns them as a brief will give them, without credentials."""
        if not text.strip() or len(text) > LONGEST_PIN:
            raise UserError("bad_pin", f"A pin must hold some text, and at most {LONGEST_PIN} characters.")
        item = markdown.escape(well_formed(text), 2 * LONGEST_PIN)
        told = markdown.plain(markdown.escape(clean_prose(text, 2 * LONGEST_PIN), 2 * LONGEST_PIN))
        if told != markdown.plain(item) and pins_in(f"- {item}") != [told]:  # on one line, it would not be recognised
            raise UserError("bad_pin", "A pin is one line, and cannot hold a block of code or a key. Use a note.")
        with self._current():
            if markdown.plain(item) not in [*self.notebook.pins(), *map(markdown.plain, self._typed_pins())]:
                snapshots.take(self.notebook, "pin")
                self.notebook.rewrite(PINNED, lambda old: with_pin(old or blank_note("Pinned"), item), "saved")
        return told

    def unpin(self, text: str) -> None:
        with self._current():
            if text not in self.notebook.pins():
                raise UserError("unknown_pin", "There is no such pin. pinned.md may have been edited.", 404)
            snapshots.take(self.notebook, "pin")
            self.notebook.rewrite(PINNED, lambda old: without_pin(old, text), "saved")

    def begin_edit(self, name: str) -> Path:
        """The file to hand to an editor, now that a snapshot holds the notes as they are."""
        note = note_path(name)
        with self._current():
            is_new = self.notebook.read_bytes(note) is None
            snapshots.take(self.notebook, "edit")
            if is_new:
                self.notebook.write_bytes(note, f"# {Path(note).stem}\n\n".encode())
        return self.notebook.folder / note

    def save(self, name: str, text: str, version: str | None = None) -> str:
        """Replace a note, or make it. With a `version` ("" for a new note), only if that is still there."""
        note, kept = note_path(name), well_formed(text).replace("\r\n", "\n")
        if not kept.strip():
            raise UserError("empty_note", "The text is empty, so the note was left as it is.")
        with self._current() if version is None else snapshots.opened(self.notebook):
            old = self.notebook.read_bytes(note)
            if version not in (None, "" if old is None else digest_of(old)):
                raise UserError("note_changed", f"{note} is no longer as it was when this edit began.", 409)
            snapshots.take(self.notebook, "edit")
            self.notebook.rewrite(note, lambda _: kept, "saved")
        return note

    def snapshot(self) -> NoteSnapshot:
        with self._current():
            return snapshots.take(self.notebook, "manual")

    def snapshots(self) -> list[NoteSnapshot]:
        with self._store.read() as db:
            return note_snapshots.listed(db, self.notebook.namespace)

    def rollback_previews(self) -> list[RollbackPreview]:
        with snapshots.opened(self.notebook):
            return snapshots.previews(self.notebook)

    def versions_of(self, name: str) -> versions.NoteVersions:
        with snapshots.opened(self.notebook):
            return versions.listed(self.notebook, note_path(name))

    def text_at(self, name: str, version: str) -> str:
        return versions.text(self.notebook, note_path(name), version)

    def restore(self, name: str, version: str) -> None:
        with snapshots.opened(self.notebook):
            versions.restore(self.notebook, note_path(name), version)

    def roll_back(self, name: str | None = None) -> dict[str, str]:
        """It summarises nothing first, since that would take a newer snapshot than the one the user means."""
        with snapshots.opened(self.notebook):
            restored, undo = snapshots.roll_back(self.notebook, name and well_formed(name))
        return {"restored": restored, "undo": undo}

    def reindex(self) -> dict[str, int]:
        """Returns the number of notes, chunks and relations. Raises ModelError only once words can be found again."""
        namespace = self.notebook.namespace
        with self._current(whole=True):
            with self._store.write() as db:
                note_index.clear(db, namespace)
            index.refresh(self.notebook, math.inf)
        if self._models and self._models.embedding_identity:
            vectors.embed_chunks(self._store, self._models, namespace, math.inf)
        with self._store.read() as db:
            return note_index.totals(db, namespace)

    def _typed_pins(self) -> list[str]:
        return markdown.items(self.notebook.read(PINNED) or "")

    @contextmanager
    def _current(self, whole: bool = False) -> Iterator[None]:
        """Hold the lock on notes that take in the ended turns. Of a long history, that is the latest unless `whole`."""
        with snapshots.opened(self.notebook):
            ensure_basics(self.notebook)
            if self.notebook.project:
                summariser = Summariser(self.notebook, self.notebook.project)
                can_update = summariser.is_outdated() and self._code() is not None  # relations come from the map
                with_history = whole or not summariser.has_long_history()
                if summariser.buffered(1) or (with_history and summariser.has_history()) or can_update:
                    summariser.summarise(self._code(), with_history=with_history)
                else:
                    summariser.write_task()
            yield


def _pinned(notebook: Notebook, matched: set[str]) -> Result | None:
    text = "\n".join(f"- {pin}" for pin in notebook.pins())
    via = "words" if notebook.scope in matched else "pin"
    return Result(notebook.scope, PINNED, 1, "Pinned", text, None, str(notebook.folder / PINNED), via) if text else None
