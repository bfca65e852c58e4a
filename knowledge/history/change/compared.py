"""The files that differ between the start and the end of a change, whether git or the logs told."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace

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

    def across_moves(self) -> "Compared":
        """The same, but a renamed file's old side is what it held under its old name."""
        origins = {file.moved_to: file.path for file in self.change.files if file.moved_to}

        def read_lines(paths: Sequence[str]) -> dict[str, FileLines]:
            moved = [path for path in paths if path in origins]
            lines = self.read_lines(list(dict.fromkeys([*paths, *(origins[path] for path in moved)])))
            for path in moved:
                before, now = lines[origins[path]], lines[path]
                if all(side.is_whole and not side.gap for side in (before, now)):
                    lines[path] = FileLines(before.old, now.new, is_moved=True)
            return {path: lines[path] for path in paths}

        both = {path: (self.versions[path], self.versions[origin]) for path, origin in origins.items()}
        return replace(self, read_lines=read_lines, versions={**self.versions, **both})
