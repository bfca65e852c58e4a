"""Turn the buffer of ended turns into notes. The caller has `opened` the notebook.

Every write replaces one note whole and can be repeated, and progress is saved last, so a kill loses nothing.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import PurePath

from knowledge.memory.notebook import drafts, progress, snapshots
from knowledge.memory.notebook.archive import Archive
from knowledge.memory.notebook.drafts import Code, Drafter
from knowledge.memory.notebook.folder import Notebook, blank_note
from knowledge.memory.notebook.merge import Draft, add_lasting, lasting_digest, merge, remove_lasting
from knowledge.memory.notebook.names import CONTEXT, PINNED, TASK
from knowledge.store import named_values, note_evidence, outdated_notes, reviews
from knowledge.store.note_evidence import NoteTurn, SerialRange
from snapshot.errors import UserError

TURNS_AT_ONCE = 100  # what a longer buffer holds besides is history, archived when the notebook is used

_HISTORY_AT_ONCE = 500
_LONG_HISTORY = 1000  # turns, which would keep a reader waiting
_REQUESTS_READ = 200  # in search of one that names a task
_FINDINGS = 10


def ensure_basics(notebook: Notebook) -> None:
    for note, title in ((CONTEXT, "Context"), (TASK, "Task"), (PINNED, "Pinned")):
        if not (notebook.folder / note).exists() and not (notebook.folder / note).is_symlink():
            notebook.write_bytes(note, blank_note(title).encode(), durable=False)


def add_fact(notebook: Notebook, note: str, title: str, heading: str, fact: str) -> None:
    """An item that stays until the user removes it."""
    _rewrite(notebook, note, lambda text: add_lasting(text or blank_note(title), f"## {heading}", f"- {fact}"))


class Summariser:
    def __init__(self, notebook: Notebook, project: str) -> None:
        self._notebook, self._store, self._project = notebook, notebook.store, project
        self._archive = Archive(notebook)
        self._progress = progress.load(notebook)
        with self._store.read() as db:
            self._serial = note_evidence.last_serial(db, project)
            self._held_at = named_values.get(db, snapshots.HELD_AT, -1, project)

    def buffered(self, most: int) -> int:
        """How many ended turns wait, counted up to `most`. None do after a rollback, until another ends."""
        with self._store.read() as db:
            if not note_evidence.ended_since(db, self._project, self._held_at, 1):
                return 0
            return note_evidence.ended_since(db, self._project, self._progress.serial, most)

    def has_history(self) -> bool:
        return bool(self._progress.history) and self._serial > self._held_at

    def has_long_history(self) -> bool:
        """Whether many turns are still to be archived, the buffer included."""
        spans = [*self._progress.history, SerialRange(self._progress.serial, self._serial)]
        with self._store.read() as db:
            return (
                sum(note_evidence.count_in(db, self._project, span, _LONG_HISTORY) for span in spans) >= _LONG_HISTORY
            )

    def is_outdated(self) -> bool:
        """Whether the review of a summarised turn has changed. After a rollback that waits for another turn to end."""
        with self._store.read() as db:
            is_held = not note_evidence.ended_since(db, self._project, self._held_at, 1)
            return outdated_notes.exist(db, self._project) and not is_held

    def write_task(self) -> None:
        if self._serial > self._held_at:
            with self._store.read() as db:
                requests = note_evidence.latest_requests(db, self._project, _REQUESTS_READ)
                todos = note_evidence.open_todos(db, self._project)
            self._write(TASK, drafts.task(requests, todos))

    def summarise(self, code: Code | None, *, with_history: bool) -> None:
        snapshots.take(self._notebook, "summary")
        done, span = self._progress, SerialRange(self._progress.serial, self._serial)
        with self._store.write() as db:
            outdated_notes.watch_up_to(db, self._project, self._serial)
        with self._store.read() as db:
            outdated = outdated_notes.of_project(db, self._project)
            revised = note_evidence.named(db, self._project, [turn.event_id for turn in outdated])
            buffer = note_evidence.latest_in(db, self._project, span, TURNS_AT_ONCE)
            findings = note_evidence.open_findings(db, self._project, _FINDINGS)
        drafter = Drafter(self._archive, code)
        if len(buffer) == TURNS_AT_ONCE:
            done.history.append(span._replace(before=buffer[-1].sort_key))
        revised = list(filter(self._archive.holds, revised))  # the others are still to come, or the user deleted them
        self._archive_turns(revised, drafter)
        self._archive_turns(buffer, drafter)
        if with_history:
            self._archive_history(drafter)
        self._write(CONTEXT, drafter.context(PurePath(self._project).name, findings))
        self.write_task()
        done.serial = self._serial
        progress.save(self._notebook, done)
        if outdated:
            with self._store.write() as db:
                outdated_notes.remove(db, outdated)

    def _archive_turns(self, turns: Sequence[NoteTurn], drafter: Drafter) -> None:
        with self._store.read() as db:
            impacts = reviews.impacts_of(db, [turn.id for turn in turns if turn.files])
        self._archive.add(turns, impacts)
        for turn in reversed(turns):
            facts = drafter.lasting_facts(turn, impacts.get(turn.id, reviews.Impact()))
            self._write_facts(turn, facts, may_remove=bool(drafter.components))

    def _write_facts(self, turn: NoteTurn, facts: Iterable[str], may_remove: bool) -> None:
        """Each is written once, so one that the user changed or deleted stays so. One that proved untrue is removed."""
        before, now = self._progress.facts.pop(turn.event_id, {}), {}
        for fact in facts:
            digest = lasting_digest(f"- {fact}")
            now[digest] = CONTEXT
            if digest not in before:
                add_fact(self._notebook, CONTEXT, "Context", "History", fact)
        for digest in before.keys() - now.keys():
            # Without a map, dependencies are unknown rather than gone. Notes that are no longer written stay whole.
            if not may_remove or before[digest] != CONTEXT:
                now[digest] = before[digest]
            else:
                _rewrite(self._notebook, CONTEXT, partial(remove_lasting, digest=digest))
        if now:
            self._progress.facts[turn.event_id] = now

    def _archive_history(self, drafter: Drafter) -> None:
        while self._progress.history:
            span = self._progress.history.pop()
            with self._store.read() as db:
                turns = note_evidence.latest_in(db, self._project, span, _HISTORY_AT_ONCE)
            if turns:
                self._archive_turns(turns, drafter)
                self._progress.history.append(span._replace(before=turns[-1].sort_key))

    def _write(self, note: str, draft: Draft) -> None:
        _rewrite(self._notebook, note, lambda text: merge(text, draft))


def _rewrite(notebook: Notebook, note: str, change: Callable[[str], str]) -> None:
    try:
        notebook.rewrite(note, change)
    except UserError as error:
        if error.code not in ("not_text", "bad_note_name"):  # the user put something else there, which is theirs
            raise
