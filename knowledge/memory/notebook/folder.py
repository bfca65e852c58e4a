"""One namespace of notes: a folder of Markdown files, which are the truth. Nothing here is cached.

Each text that is read or written is kept in the store, so neither may be done inside a write transaction.
"""

import codecs
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from hashlib import blake2b
from pathlib import Path, PurePath
from typing import NamedTuple

from knowledge.memory.notebook import markdown
from knowledge.memory.notebook.names import PINNED, PROGRESS, safe_name
from knowledge.memory.notebook.pins import pins_in
from knowledge.store import Store, note_history, projects
from knowledge.store.folder import when_free, write_atomically
from knowledge.store.locks import locked
from knowledge.store.note_history import Origin
from knowledge.store.note_snapshots import Version
from knowledge.store.search import GLOBAL
from snapshot.errors import UserError
from snapshot.text import decode, well_formed

LONGEST_PIN = 2000

_COARSEST_CLOCK = 2 * 10**9  # nanoseconds; within one tick of a file system's clock, two writes get the same time
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Stamp(NamedTuple):
    """Tells that a file changed without reading it. The time of change also moves when an editor sets `mtime` back."""

    size: int
    modified: int
    changed: int

    def proof(self) -> str:
        """What to remember before reading the file. Empty, which proves nothing, while a write could go unnoticed."""
        is_settled = abs(time.time_ns() - max(self.modified, self.changed)) > _COARSEST_CLOCK
        return f"{self.size}-{self.modified}-{self.changed}" if is_settled else ""


class Notebook:
    """The notes of a project, or with None the global ones. Hold `lock()` from reading a note to writing it."""

    def __init__(self, store: Store, project: str | None) -> None:
        self.store, self.project = store, project
        self.namespace, self.scope = project or GLOBAL, "project" if project else "global"
        self.folder = store.folder / "memory" / (_folder_name(project) if project else "global")

    def lock(self) -> AbstractContextManager[None]:
        """Holds across threads and processes. Not re-entrant."""
        return locked(self.store.folder / "memory.lock", seconds=60)

    def pins(self) -> list[str]:
        """What pinned.md lists now, without code or credentials."""
        return pins_in(self.read(PINNED) or "")

    def stamps(self) -> dict[str, Stamp]:
        """Every note, by its path. Hidden files and links are not notes."""
        return dict(_walk(str(self.folder), ""))

    def read_bytes(self, note: str) -> bytes | None:
        try:
            file = self._file(note)
            data = when_free(file.read_bytes) if file.is_file() else None
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return None
        except OSError as error:
            raise UserError("cannot_read", f"Cannot read {self.folder / note}: {error.strerror}.", 500) from error
        if data is not None:
            self._keep(note, data, "found")
        return data

    def read(self, note: str) -> str | None:
        """The text with "\\n" line ends, whatever its encoding. None when it is missing or is not text."""
        return text_of(self.read_bytes(note))

    def write_bytes(self, note: str, data: bytes, *, durable: bool = True, origin: Origin = "generated") -> None:
        file = self._file(note)
        if not file.parent.is_dir():
            try:
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise UserError("cannot_write", f"Cannot write {file}: {error.strerror}.", 507) from error
        write_atomically(file, data, durable=durable)
        self._keep(note, data, origin)

    def rewrite(self, note: str, change: Callable[[str], str], origin: Origin = "generated") -> None:
        """Keeps the note's byte order mark and line ends. A missing note is "", and stays missing if that comes back.

        Editors do not take our lock, so `change` runs again when the note was saved meanwhile.
        """
        while True:
            old = self.read_bytes(note)
            text = text_of(old or b"")
            if text is None:
                raise UserError("not_text", f"{self.folder / note} is not text, so it was left alone.", 409)
            if (changed := change(text)) == text:
                return
            if self.read_bytes(note) == old:
                # A new note from evidence could be written again, so it is spared the flush.
                is_durable = old is not None or origin != "generated"
                self.write_bytes(note, _encoded_like(old or b"", changed), durable=is_durable, origin=origin)
                return

    def add_item(self, note: str, title: str, item: str) -> None:
        """Add a line to a list, and leave the rest as it is."""
        self.rewrite(note, lambda text: (text or blank_note(title)).removesuffix("\n") + f"\n- {item}\n")

    def delete(self, note: str) -> None:
        when_free(lambda: self._file(note).unlink(missing_ok=True))
        with self.store.write() as db:
            note_history.set_known(db, self.namespace, {note: None})

    def erase(self) -> None:
        """Delete every note. The snapshots and the index go with the project's row in the store."""
        with self.lock():
            if self.folder.is_symlink():
                self.folder.unlink()
            elif self.folder.exists():
                shutil.rmtree(self.folder)

    def _keep(self, note: str, data: bytes, origin: Origin) -> None:
        if note == PROGRESS:
            return
        digest = digest_of(data)
        with self.store.read() as db:
            if origin == "found" and note_history.latest_digest(db, self.namespace, note) == digest:
                return
        with self.store.write() as db:
            if self.project and self.project not in projects.tracked(db):  # it is being forgotten
                return
            note_history.add(db, self.namespace, note, digest, data, origin)
            if origin != "found":
                note_history.set_known(db, self.namespace, {note: Version(digest, "")})

    def _file(self, note: str) -> Path:
        """A link could lead into a project, which must be neither written to nor copied into memory."""
        file = self.folder
        for part in note.split("/"):
            file = file / part
            if os.path.islink(file):
                raise UserError("bad_note_name", f"{file} is a link. Notes must be plain files.", 409)
        return file


def blank_note(title: str) -> str:
    return f"{markdown.front_matter({'title': title})}# {markdown.inert(title)}\n\n"


def text_of(data: bytes | None) -> str | None:
    text = None if data is None else decode(data)
    return text and well_formed(text)


def digest_of(data: bytes, size: int = 16) -> str:
    return blake2b(data, digest_size=size).hexdigest()


def _encoded_like(old: bytes, text: str) -> bytes:
    mark, encoding = next((found for found in _MARKS.items() if old.startswith(found[0])), (b"", "utf-8"))
    return mark + (text.replace("\n", "\r\n") if "\r\n".encode(encoding) in old else text).encode(encoding)


def _folder_name(project: str) -> str:
    digest = safe_name(project).rpartition("~")[2]
    return f"{safe_name(PurePath(project).name).partition('~')[0]}-{digest}"


def _walk(folder: str, prefix: str) -> Iterator[tuple[str, Stamp]]:
    try:
        entries = list(os.scandir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        name = entry.name
        if name.startswith(".") or well_formed(name) != name:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, f"{prefix}{name}/")
        elif name.lower().endswith(".md") and entry.is_file(follow_symlinks=False):
            try:
                status = entry.stat()
            except FileNotFoundError:  # an editor is replacing it
                continue
            yield prefix + name, Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)
