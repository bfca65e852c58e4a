"""Take and restore snapshots of a notebook. The caller holds the notebook's lock, which `opened` takes."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from knowledge.memory.notebook.folder import Notebook, digest_of
from knowledge.memory.notebook.names import CONTEXT, PROGRESS, TASK
from knowledge.store import named_values, note_evidence, note_history, note_snapshots, projects
from knowledge.store.note_snapshots import NoteSnapshot, Version
from snapshot.errors import UserError

KEPT = {"manual": 50, "summary": 20, "edit": 20, "pin": 20, "rollback": 20, "outside": 20}
# After a rollback nothing is summarised until a turn has a higher serial, or the rollback would at once be undone.
HELD_AT = "memory_held_at"

_GENERATED = (CONTEXT, TASK, "archive/", "components/", "files/", "packages/")


@dataclass(frozen=True)
class RollbackPreview(NoteSnapshot):
    """A snapshot, with what rolling back to it would do to the notes as they are now."""

    changed: list[str]
    removed: list[str]
    returned: list[str]


@contextmanager
def opened(notebook: Notebook) -> Iterator[None]:
    """Hold the lock, on a notebook that no rollback has left half restored and whose outside edits are noted."""
    with notebook.lock():
        with notebook.store.read() as db:
            if notebook.project and notebook.project not in projects.tracked(db):  # it may be being forgotten
                raise UserError("unknown_project", f"{notebook.project} is not a tracked project.", 404)
        _finish_rollback(notebook)
        _notice_outside_edits(notebook)
        yield


def take(notebook: Notebook, reason: str) -> NoteSnapshot:
    snapshot = _record(notebook, reason)
    with notebook.store.write() as db:
        note_snapshots.prune(db, notebook.namespace, reason, KEPT[reason])
    return snapshot


def previews(notebook: Notebook) -> list[RollbackPreview]:
    """The newest first."""
    namespace, found = notebook.namespace, []
    with notebook.store.read() as db:
        now = _digests(note_history.known(db, namespace))
        for one in note_snapshots.listed(db, namespace):
            then = note_snapshots.digests(db, namespace, note_snapshots.number_of(db, namespace, one.name) or 0)
            changed = [note for note in then.keys() & now.keys() if then[note] != now[note]]
            lists = map(_in_order, (changed, now.keys() - then.keys(), then.keys() - now.keys() - {PROGRESS}))
            found.append(RollbackPreview(one.name, one.reason, one.taken_at, *lists))
    return found


def roll_back(notebook: Notebook, name: str | None) -> tuple[str, str]:
    """To the newest snapshot, unless one is named. Returns its name, and that of the snapshot that undoes this."""
    with notebook.store.read() as db:
        name = name or next((one.name for one in note_snapshots.listed(db, notebook.namespace)), None)
        if name is None:
            raise UserError("unknown_snapshot", "This notebook has no snapshot yet.", 404)
        number = note_snapshots.number_of(db, notebook.namespace, name)
    if number is None:
        raise UserError("unknown_snapshot", f"There is no snapshot {name}. `memory snapshots` lists them.", 404)
    undo = _record(notebook, "rollback", restoring=number)
    try:
        _finish_rollback(notebook)
    except UserError as error:
        raise UserError(
            error.code, f"{error.message} The snapshot {undo.name} holds the notes as they were.", 507
        ) from error
    return name, undo.name


def _notice_outside_edits(notebook: Notebook) -> None:
    """An editor gives no warning, so the snapshot that precedes its change is made afterwards, from the kept texts."""
    store, namespace = notebook.store, notebook.namespace
    with store.read() as db:
        known, latest = note_history.known(db, namespace), note_snapshots.latest_versions(db, namespace)
    now = _versions_now(notebook, known)
    if now == known:
        return
    before = _digests(known)
    if not before.items() <= _digests(now).items() and before != _digests(latest):
        _add(notebook, "outside", known)
    with store.write() as db:
        differing = [note for note in known.keys() | now.keys() if known.get(note) != now.get(note)]
        note_history.set_known(db, namespace, {note: now.get(note) for note in differing})
        note_snapshots.prune(db, namespace, "outside", KEPT["outside"])


def _digests(versions: Mapping[str, Version]) -> dict[str, str]:
    return {note: version.digest for note, version in versions.items() if note != PROGRESS}


def _in_order(notes: Iterable[str]) -> list[str]:
    """The user's own notes before those that TopoCode writes."""
    return sorted(notes, key=lambda note: (note.startswith(_GENERATED), note))


def _versions_now(notebook: Notebook, known: Mapping[str, Version]) -> dict[str, Version]:
    """Reading a note keeps its content. The record of progress has no history, so `_add` keeps that."""
    versions = {}
    for note, stamp in notebook.stamps().items():
        old, proof = known.get(note), stamp.proof()
        if old and proof and old.stamp == proof:
            versions[note] = old
        elif (data := notebook.read_bytes(note)) is not None:
            versions[note] = Version(digest_of(data), proof)
    return versions


def _record(notebook: Notebook, reason: str, restoring: int | None = None) -> NoteSnapshot:
    with notebook.store.read() as db:
        known = note_history.known(db, notebook.namespace)
    return _add(notebook, reason, _versions_now(notebook, known), restoring)


def _add(notebook: Notebook, reason: str, versions: dict[str, Version], restoring: int | None = None) -> NoteSnapshot:
    store, namespace, progress = notebook.store, notebook.namespace, notebook.read_bytes(PROGRESS)
    with store.read() as db:
        names = {one.name for one in note_snapshots.listed(db, namespace)}
    now = time.gmtime()
    second = time.strftime("%Y%m%d-%H%M%S", now)
    # Beyond every name of this second, so that a pruned name is not given again.
    repeats = [int(name[len(second) + 1 :] or 1) for name in names if name.startswith(second)]
    name = f"{second}-{max(repeats) + 1}" if repeats else second
    snapshot = NoteSnapshot(name, reason, time.strftime("%Y-%m-%dT%H:%M:%SZ", now))
    with store.write() as db:
        if progress is not None:
            versions = versions | {PROGRESS: Version(digest_of(progress), "")}
            note_snapshots.keep_content(db, namespace, digest_of(progress), progress)
        note_snapshots.add(db, namespace, snapshot, versions, restoring)
        if restoring and notebook.project:
            named_values.put(db, HELD_AT, note_evidence.last_serial(db, notebook.project), notebook.project)
    return snapshot


def _finish_rollback(notebook: Notebook) -> None:
    """A kill leaves it recorded, so whoever comes next ends it. A note that was edited meanwhile stays."""
    store, namespace = notebook.store, notebook.namespace
    with store.read() as db:
        if (ends := note_snapshots.unfinished_rollback(db, namespace)) is None:
            return
        before, after = (note_snapshots.digests(db, namespace, number) for number in ends)
    try:
        # Removals first: where case does not count, Ideas.md must go before ideas.md comes.
        for note in [*sorted(before.keys() - after.keys()), *sorted(after)]:
            if before.get(note) != after.get(note) and _digest_now(notebook, note) == before.get(note):
                _restore(notebook, note, after.get(note))
    except (UserError, OSError):
        _end_rollback(notebook)  # a note that cannot be written must not bar the notebook for good
        raise
    _end_rollback(notebook)


def _end_rollback(notebook: Notebook) -> None:
    with notebook.store.write() as db:
        note_snapshots.end_rollback(db, notebook.namespace)
        note_snapshots.prune(db, notebook.namespace, "rollback", KEPT["rollback"])


def _digest_now(notebook: Notebook, note: str) -> str | None:
    data = notebook.read_bytes(note)
    return None if data is None else digest_of(data)


def _restore(notebook: Notebook, note: str, digest: str | None) -> None:
    if digest is None:
        notebook.delete(note)
        return
    with notebook.store.read() as db:
        data = note_snapshots.content(db, notebook.namespace, digest)
    notebook.write_bytes(note, data, origin="restored")
