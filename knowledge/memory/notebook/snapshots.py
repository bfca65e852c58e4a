"""Take and restore snapshots of a notebook. The caller holds the notebook's lock, which `opened` takes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from knowledge.memory.notebook.folder import Notebook, digest_of
from knowledge.memory.notebook.names import PROGRESS
from knowledge.store import named_values, note_evidence, note_snapshots, projects
from knowledge.store.note_snapshots import NoteSnapshot, Version
from snapshot.errors import UserError

KEPT = {"manual": 50, "summary": 20, "edit": 20, "pin": 20, "rollback": 20}
# After a rollback nothing is summarised until a turn has a higher serial, or the rollback would at once be undone.
HELD_AT = "memory_held_at"


@contextmanager
def opened(notebook: Notebook) -> Iterator[None]:
    """Hold the lock, on a notebook that no rollback has left half restored."""
    with notebook.lock():
        with notebook.store.read() as db:
            if notebook.project and notebook.project not in projects.tracked(db):  # it may be being forgotten
                raise UserError("unknown_project", f"{notebook.project} is not a tracked project.", 404)
        _finish_rollback(notebook)
        yield


def take(notebook: Notebook, reason: str) -> NoteSnapshot:
    snapshot = _record(notebook, reason)
    with notebook.store.write() as db:
        note_snapshots.prune(db, notebook.namespace, reason, KEPT[reason])
    return snapshot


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


def _record(notebook: Notebook, reason: str, restoring: int | None = None) -> NoteSnapshot:
    store, namespace = notebook.store, notebook.namespace
    with store.read() as db:
        known = note_snapshots.latest_versions(db, namespace)
        names = {one.name for one in note_snapshots.listed(db, namespace)}
    versions = {}
    for note, proof in [*((note, stamp.proof()) for note, stamp in notebook.stamps().items()), (PROGRESS, "")]:
        old = known.get(note)
        if old and proof and old.stamp == proof:
            versions[note] = old
        elif (data := notebook.read_bytes(note)) is not None:
            versions[note] = Version(digest_of(data), proof)
            if old is None or old.digest != versions[note].digest:
                with store.write() as db:
                    note_snapshots.keep_content(db, namespace, versions[note].digest, data)
    now = time.gmtime()
    second = time.strftime("%Y%m%d-%H%M%S", now)
    # Beyond every name of this second, so that a pruned name is not given again.
    repeats = [int(name[len(second) + 1 :] or 1) for name in names if name.startswith(second)]
    name = f"{second}-{max(repeats) + 1}" if repeats else second
    snapshot = NoteSnapshot(name, reason, time.strftime("%Y-%m-%dT%H:%M:%SZ", now))
    with store.write() as db:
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
    notebook.write_bytes(note, data)
