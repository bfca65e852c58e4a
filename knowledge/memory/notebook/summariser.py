"""Turn the buffer of ended turns into notes. The caller has `opened` the notebook.

Every write replaces one note whole and can be repeated, and progress is saved last, so a kill loses nothing.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import PurePath

from knowledge.memory.notebook import drafts, markdown, progress, snapshots
from knowledge.memory.notebook.archive import Archive
from knowledge.memory.notebook.drafts import Code, Drafter
from knowledge.memory.notebook.folder import Notebook, blank_note
from knowledge.memory.notebook.merge import Draft, add_lasting, lasting_digest, merge, remove_lasting
from knowledge.memory.notebook.names import CONTEXT, PINNED, TASK, entity_note
from knowledge.store import named_values, note_evidence, outdated_notes, reviews
from knowledge.store.note_evidence import NoteTurn, SerialRange
from snapshot.errors import UserError

TURNS_AT_ONCE = 100  # what a longer buffer holds besides is history, archived when the notebook is first used

_HISTORY_AT_ONCE = 500
_RECENT_TURNS = 15
_FINDINGS = 10
_CHANGES_OF_A_FILE = 10
_FILE_NOTES = 40  # that one summarisation writes, for the files changed last
_FILE_NOTES_OF_HISTORY = 300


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

    def is_outdated(self) -> bool:
        """Whether the review of a summarised turn has changed. After a rollback that waits for another turn to end."""
        with self._store.read() as db:
            is_held = not note_evidence.ended_since(db, self._project, self._held_at, 1)
            return outdated_notes.exist(db, self._project) and not is_held

    def write_task(self) -> None:
        if self._serial > self._held_at:
            with self._store.read() as db:
                latest = note_evidence.latest_shown(db, self._project, 1, ended=False)
            self._write(TASK, drafts.task(latest[0] if latest else None))

    def summarise(self, code: Code | None, *, with_history: bool) -> None:
        snapshots.take(self._notebook, "summary")
        done, span = self._progress, SerialRange(self._progress.serial, self._serial)
        with self._store.write() as db:
            outdated_notes.watch_up_to(db, self._project, self._serial)
        with self._store.read() as db:
            outdated = outdated_notes.of_project(db, self._project)
            revised = note_evidence.named(db, self._project, [turn.event_id for turn in outdated])
            buffer = note_evidence.latest_in(db, self._project, span, TURNS_AT_ONCE)
            recent = note_evidence.latest_shown(db, self._project, _RECENT_TURNS)
            drafter = Drafter(self._archive, code, note_evidence.open_findings(db, self._project, _FINDINGS))
        if len(buffer) == TURNS_AT_ONCE:
            done.history.append(span._replace(before=buffer[-1].sort_key))
        self._write_components(drafter, _paths(buffer))
        revised = list(filter(self._archive.holds, revised))  # the others are still to come, or the user deleted them
        self._archive_turns(revised, drafter)
        self._archive_turns(buffer, drafter)
        paths = _paths(buffer)
        if with_history:
            paths = list(dict.fromkeys([*paths, *self._archive_history(drafter)]))
        # Existing notes of recent and revised turns' files are refreshed too. A deleted note is not made again.
        kept = [*self._with_notes(recent)[:_FILE_NOTES], *self._with_notes(revised)]
        for path in dict.fromkeys(paths[: _FILE_NOTES_OF_HISTORY if with_history else _FILE_NOTES] + kept):
            self._write_file(drafter, path)
        self._write(CONTEXT, drafter.context(PurePath(self._project).name, recent))
        self.write_task()
        done.serial = self._serial
        progress.save(self._notebook, done)
        if outdated:
            with self._store.write() as db:
                outdated_notes.remove(db, outdated)

    def _with_notes(self, turns: Iterable[NoteTurn]) -> list[str]:
        return [path for path in _paths(turns) if self._exists(entity_note("file", path))]

    def _archive_turns(self, turns: Sequence[NoteTurn], drafter: Drafter) -> None:
        with self._store.read() as db:
            impacts = reviews.impacts_of(db, [turn.id for turn in turns if turn.files])
        self._archive.add(turns, impacts)
        for turn in reversed(turns):
            facts = drafter.lasting_facts(turn, impacts[turn.id]) if turn.id in impacts else ()
            self._write_facts(turn, facts, may_remove=bool(drafter.components))

    def _write_facts(self, turn: NoteTurn, facts: Iterable[tuple[str, str, str]], may_remove: bool) -> None:
        """Each is written once, so one that the user changed or deleted stays so. One that proved untrue is removed."""
        before, now = self._progress.facts.pop(turn.event_id, {}), {}
        for note, title, fact in facts:
            digest = lasting_digest(f"- {fact}")
            now[digest] = note
            if digest not in before:
                add_fact(self._notebook, note, title, "History", fact)
        for digest in before.keys() - now.keys():
            if not may_remove:  # without a map, dependencies are unknown rather than gone
                now[digest] = before[digest]
            elif before[digest] in self._notebook.stamps():  # the record is a file, which may name anything
                _rewrite(self._notebook, before[digest], partial(remove_lasting, digest=digest))
        if now:
            self._progress.facts[turn.event_id] = now

    def _archive_history(self, drafter: Drafter) -> list[str]:
        """Returns the paths that it changed, the latest first."""
        paths: dict[str, None] = {}
        while self._progress.history:
            span = self._progress.history.pop()
            with self._store.read() as db:
                turns = note_evidence.latest_in(db, self._project, span, _HISTORY_AT_ONCE)
            if turns:
                self._archive_turns(turns, drafter)
                paths.update(dict.fromkeys(_paths(turns)))
                self._progress.history.append(span._replace(before=turns[-1].sort_key))
        return list(paths)

    def _write_components(self, drafter: Drafter, changed: Sequence[str]) -> None:
        if not drafter.components:
            return
        touched = {drafter.owners[path].id for path in changed if path in drafter.owners}
        for name, component in drafter.components.items():
            note = entity_note("component", name)
            if name in touched or name not in self._progress.components or self._exists(note):
                self._write(note, drafter.component(component))
        for name in set(self._progress.components) - drafter.components.keys():
            if self._exists(note := entity_note("component", name)):
                self._write(note, Draft({}, {f"# {markdown.inert(name)}": ["- No longer on the map."]}))
        self._progress.components = list(drafter.components)

    def _write_file(self, drafter: Drafter, path: str) -> None:
        with self._store.read() as db:
            history = note_evidence.changes_of(db, self._project, path, _CHANGES_OF_A_FILE)
            impacts = reviews.impacts_of(db, [turn.id for turn in history])
        self._write(entity_note("file", path), drafter.file(path, history, impacts))

    def _exists(self, note: str) -> bool:
        return (self._notebook.folder / note).exists()

    def _write(self, note: str, draft: Draft) -> None:
        _rewrite(self._notebook, note, lambda text: merge(text, draft))


def _rewrite(notebook: Notebook, note: str, change: Callable[[str], str]) -> None:
    try:
        notebook.rewrite(note, change)
    except UserError as error:
        if error.code not in ("not_text", "bad_note_name"):  # the user put something else there, which is theirs
            raise


def _paths(turns: Iterable[NoteTurn]) -> list[str]:
    return list(dict.fromkeys(file.path for turn in turns for file in turn.files))
