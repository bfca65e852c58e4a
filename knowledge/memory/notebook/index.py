"""Keep the index in step with the files. It runs before a query, so that only asking pays for it."""

import time

from knowledge.memory.notebook.chunks import chunks_of, title_of
from knowledge.memory.notebook.folder import Notebook, digest_of, text_of
from knowledge.store import note_index
from knowledge.store.note_index import Note


def refresh(notebook: Notebook, seconds: float) -> list[str]:
    """The caller has `opened` the notebook. Only notes whose stamp has changed are read.

    Days of the archive that were never indexed get `seconds`, the latest first. Returns those that must wait.
    """
    store, namespace = notebook.store, notebook.namespace
    stamps, deadline, waiting = notebook.stamps(), time.monotonic() + seconds, []
    with store.read() as db:
        known = note_index.notes(db, namespace)
    for path in known.keys() - stamps.keys():
        with store.write() as db:
            note_index.remove(db, namespace, path)
    for path in sorted(stamps, reverse=True):
        proof, old = stamps[path].proof(), known.get(path)
        if old is None and path.startswith("archive/") and time.monotonic() > deadline:
            waiting.append(path)
        elif not (old and proof and old.stamp == proof):
            _index(notebook, path, proof, old)
    return waiting


def _index(notebook: Notebook, path: str, proof: str, old: Note | None) -> None:
    data = notebook.read_bytes(path) or b""
    text, digest = text_of(data) or "", digest_of(data)
    note = Note(path, title_of(path, text), proof, digest)
    if note != old:
        chunks = None if old and old.digest == digest else chunks_of(path, text)
        with notebook.store.write() as db:
            note_index.put(db, notebook.namespace, note, chunks)
