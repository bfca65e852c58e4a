"""Read and restore the earlier texts of one note. The caller has `opened` the notebook."""

from dataclasses import dataclass

from knowledge.memory.notebook import snapshots
from knowledge.memory.notebook.folder import Notebook, text_of
from knowledge.store import note_history, note_snapshots
from knowledge.store.note_history import PastVersion
from snapshot.errors import UserError


@dataclass(frozen=True)
class NoteVersions:
    versions: list[PastVersion]  # the newest first
    current: str | None  # the `version` that is in the folder; None when the note is deleted


def listed(notebook: Notebook, note: str) -> NoteVersions:
    with notebook.store.read() as db:
        now = note_history.known(db, notebook.namespace).get(note)
        return NoteVersions(note_history.versions(db, notebook.namespace, note), now.digest if now else None)


def text(notebook: Notebook, note: str, version: str) -> str:
    found = text_of(_content(notebook, note, version))
    if found is None:
        raise UserError("not_text", f"That version of {note} is not text.", 409)
    return found


def restore(notebook: Notebook, note: str, version: str) -> None:
    """Byte for byte. What it replaces stays among the versions."""
    data = _content(notebook, note, version)
    snapshots.take(notebook, "edit")
    notebook.write_bytes(note, data, origin="restored")


def _content(notebook: Notebook, note: str, version: str) -> bytes:
    with notebook.store.read() as db:
        if all(one.version != version for one in note_history.versions(db, notebook.namespace, note)):
            raise UserError("unknown_version", f"{note} has no such version.", 404)
        return note_snapshots.content(db, notebook.namespace, version)
