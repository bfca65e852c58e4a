"""How far summarising has come. It is a file among the notes, so that a rollback or a deleted folder takes it along."""

import json
import os
from dataclasses import dataclass, field

from knowledge.memory.notebook.folder import Notebook
from knowledge.memory.notebook.names import PROGRESS
from knowledge.store import named_values
from knowledge.store.note_evidence import SerialRange

_EPOCH = "memory_epoch"


@dataclass
class SummaryProgress:
    serial: int = 0  # turns above it are the buffer
    history: list[SerialRange] = field(default_factory=list)  # older turns that are still to be archived
    # By event id: the note of each History item that was written for the turn, by the digest of the item's line.
    facts: dict[str, dict[str, str]] = field(default_factory=dict)


def load(notebook: Notebook) -> SummaryProgress:
    """Without a record that fits this database, summarising begins again, which doubles nothing."""
    with notebook.store.read() as db:
        epoch = named_values.get(db, _EPOCH, "", notebook.project)
    try:
        saved = json.loads(notebook.read(PROGRESS) or "")
        history = [SerialRange(int(after), int(until), str(before)) for after, until, before in saved["history"]]
        facts = {turn: {line: str(note) for line, note in own.items()} for turn, own in saved.get("facts", {}).items()}
        progress = SummaryProgress(int(saved["serial"]), history, facts)
    except (ValueError, TypeError, KeyError, AttributeError):
        return SummaryProgress()
    return progress if saved.get("epoch") == epoch else SummaryProgress()


def save(notebook: Notebook, progress: SummaryProgress) -> None:
    with notebook.store.write() as db:
        epoch = named_values.get(db, _EPOCH, os.urandom(8).hex(), notebook.project)
        named_values.put(db, _EPOCH, epoch, notebook.project)
    notebook.write_bytes(PROGRESS, json.dumps({"epoch": epoch, **vars(progress)}).encode())
