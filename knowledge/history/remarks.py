"""The user's remarks on a change, at the lines where they now stand."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Literal

from knowledge.history.change.changes import Changes
from knowledge.history.change.compared import Compared
from knowledge.history.change.shapes import FileLines, Subject
from knowledge.history.line_tracking import Place, State, follow, hashes_of
from knowledge.store import Store, remarks
from knowledge.store.remarks import Anchor, Side, StoredRemark
from knowledge.store.reviews import Finding
from snapshot.errors import UserError
from snapshot.git.moves import branch_created_at
from snapshot.line_diff import line_marks
from snapshot.redact.redactor import real_credentials


@dataclass(frozen=True, slots=True)
class Remark:
    id: str
    file: str
    side: Side  # "old" for removed lines, which are numbered as in the base
    line: int
    end_line: int
    state: State | Literal["restored"]  # of its lines; "restored" is for removed ones that are back
    text: str  # empty for a draft
    resolved: bool
    created_at: str

    @property
    def is_open(self) -> bool:
        return bool(self.text) and not self.resolved


class ChangeRemarks:
    """The remarks on one branch or session. It reads each file once, so make one for each request."""

    def __init__(self, store: Store, changes: Changes, project: str, subject: Subject) -> None:
        self.store, self.changes, self.project, self.subject = store, changes, project, subject
        self._files: dict[str, FileLines] = {}

    def add(self, path: str, side: Side, first_line: int, last_line: int, text: str | None) -> str:
        """Returns its id. With no text it is a draft, which follows its lines until `edit` gives it one."""
        if text is not None:
            _check(text)
        file = self._file(path)
        lines = _side_of(file, side)
        if file.gap:
            raise UserError("bad_range", f"The lines of {path} cannot be shown ({file.gap}), so none takes a remark.")
        if not 1 <= first_line <= last_line <= len(lines):
            raise UserError("bad_range", f"The {side} text of {path} has no line {last_line}; it has {len(lines)}.")
        if side == "old" and (kept := _kept_at(file, range(first_line - 1, last_line))):
            side, first_line, last_line = "new", kept.start + 1, kept.stop
        anchor = Anchor(path, side, first_line, last_line, hashes_of(_side_of(file, side)))
        with self.store.write() as db:
            return remarks.add(db, self.project, self.subject.key, anchor, text or "")

    def all(self) -> list[Remark]:
        """By file and line, with drafts and resolved ones."""
        with self.store.read() as db:
            stored = remarks.of_change(db, self.project, self.subject.key)
        placed = [_placed(one, *self._current(one.anchor)) for one in stored]
        return sorted(filter(self._belongs, placed), key=lambda remark: (remark.file, remark.line))

    def open(self) -> list[Remark]:
        """Those that an agent has yet to address."""
        return [remark for remark in self.all() if remark.is_open]

    @cached_property
    def findings(self) -> list[Finding]:
        """The open ones that still apply."""
        return self.changes.summarise(self.project, self.subject, self._compared).findings

    def lines(self, path: str, side: Side) -> list[str]:
        """Not redacted."""
        return _side_of(self._file(path), side)

    def is_numbered(self, remark: Remark) -> bool:
        """Where the logs hold only pieces of a file, a line's place among them is not its number in the file."""
        return remark.state == "gone" or self._file(remark.file).is_whole

    @cached_property
    def _compared(self) -> Compared:
        return self.changes.compare(self.project, self.subject).across_moves()

    @cached_property
    def _began(self) -> int:
        change = self._compared.change
        is_live_branch = change.kind == "branch" and change.source == "git"
        return branch_created_at(Path(self.project), change.name) if is_live_branch else 0

    def _belongs(self, remark: Remark) -> bool:
        """A remark on an earlier branch of the same name is left out, unless its lines are in this one too."""
        return remark.state == "current" or datetime.fromisoformat(remark.created_at).timestamp() >= self._began

    def _file(self, path: str) -> FileLines:
        if path not in self._files:
            self._files[path] = self._compared.lines(path)
        return self._files[path]

    def _current(self, anchor: Anchor) -> tuple[str, FileLines]:
        """The file's path after any rename, and its lines. A file that has left the change has none."""
        files = {file.path: file for file in self._compared.change.files}
        file = files.get(anchor.path) or files.get(self._compared.renamed.get(anchor.path, ""))
        if file is None:
            return anchor.path, FileLines([], [])
        path = file.moved_to if file.moved_to and anchor.side == "new" else file.path
        return path, self._file(path)


def edit(store: Store, project: str, remark_id: str, text: str) -> None:
    _check(text)
    with store.write() as db:
        remarks.set_text(db, project, remark_id, text)


def resolve(store: Store, project: str, remark_id: str, resolved: bool) -> None:
    with store.write() as db:
        remarks.set_resolved(db, project, remark_id, resolved)


def delete(store: Store, project: str, remark_id: str, deleted: bool) -> None:
    with store.write() as db:
        remarks.set_deleted(db, project, remark_id, deleted)


def _check(text: str) -> None:
    """A remark is kept exactly as typed, so one with a credential is refused instead of being redacted."""
    if not text.strip():
        raise UserError("bad_parameter", "A remark needs some text.")
    if real_credentials(text):
        raise UserError("credential_in_remark", "The remark holds a credential, which is never stored. Leave it out.")


def _side_of(file: FileLines, side: Side) -> list[str]:
    return file.old if side == "old" else file.new


def _kept_at(file: FileLines, old: range) -> range | None:
    """Where these lines of the old side are on the new one, or None if the change removes any of them."""
    marks = line_marks(file.old, file.new)
    if "-" in marks.replace("+", "")[old.start : old.stop]:
        return None
    kept = [at for at, mark in enumerate(marks.replace("-", "")) if mark == " "]
    before = marks.replace("+", "")[: old.start].count(" ")
    return range(kept[before], kept[before + len(old) - 1] + 1)


def _placed(stored: StoredRemark, path: str, file: FileLines) -> Remark:
    anchor = stored.anchor
    lines, made_on = _side_of(file, anchor.side), range(anchor.first_line - 1, anchor.last_line)
    place = follow(anchor.line_hashes, made_on, lines) if lines else Place(made_on, "gone")
    written = (stored.text, stored.resolved, stored.created_at)
    if anchor.side == "old" and place.state == "current" and (kept := _kept_at(file, place.lines)):
        return Remark(stored.id, path, "new", kept.start + 1, kept.stop, "restored", *written)
    return Remark(stored.id, path, anchor.side, place.lines.start + 1, place.lines.stop, place.state, *written)
