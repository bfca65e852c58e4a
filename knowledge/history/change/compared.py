"""The files that differ between the start and the end of a change, whether git or the logs told."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from knowledge.history.change.shapes import Change, ChangeFile, FileLines
from knowledge.store.timeline import Event
from snapshot.errors import UserError

LinesReader = Callable[[Sequence[str]], dict[str, FileLines]]


@dataclass(slots=True)
class Compared:
    change: Change  # with its files and what git knows, and nothing yet of turns
    events: list[Event]  # the oldest first
    read_lines: LinesReader  # both sides of any of its files; ask for many at once
    # For each path, a key that names it and stays the same as long as both of its sides do.
    versions: dict[str, Hashable] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)  # from each name that a turn gave up to the present one

    def file(self, path: str) -> ChangeFile:
        for file in self.change.files:
            if file.path == path:
                return file
        raise UserError("file_not_in_change", f"This {self.change.kind} does not change {path}.", 404)

    def lines(self, path: str) -> FileLines:
        return self.read_lines([self.file(path).path])[path]
