"""Follow the renames that the logs show. Git cannot see one whose file was edited too, or is new in the change."""

from collections.abc import Iterator, Sequence

from knowledge.history.change.compared import Compared
from knowledge.history.change.shapes import ChangeFile, FileLines, LineCounts
from knowledge.store import turns, writes
from knowledge.store.database import Connection
from platforms.turns.attribution import Projects
from snapshot.line_diff import line_marks
from snapshot.paths import is_sensitive


def follow_renames(db: Connection, projects: Projects, project: str, compared: Compared) -> None:
    files = {file.path: file for file in compared.change.files}
    added = [file for file in files.values() if file.status == "added"]
    renames = list(_logged_renames(db, projects, project, compared)) if added else []
    for file in added:
        for name in _earlier_names(file.path, renames):
            compared.renamed[name] = file.path
            origin = files.get(name)
            if origin and origin.status == "deleted" and not origin.moved_to and not file.moved_from:
                file.moved_from, origin.moved_to = name, file.path
            elif is_sensitive(name):  # this is what keeps its lines hidden
                file.moved_from = name


def count_as_moved(_: ChangeFile, lines: FileLines) -> LineCounts | None:
    """`lines` are read across moves."""
    marks = line_marks(lines.old, lines.new) if lines.is_moved else None
    return None if marks is None else LineCounts(marks.count("+"), marks.count("-"))


def _logged_renames(db: Connection, projects: Projects, project: str, compared: Compared) -> Iterator[tuple[str, str]]:
    """The old and the new name of each file or folder, the oldest first."""
    deleting = (event for event in compared.events if any(file.status == "deleted" for file in event.files))
    for event in deleting:
        for step in turns.steps_of(db, writes.turn_of(db, event.event_id).id):
            for change in step.evidence.changes if step.evidence else ():
                old = change.moved_from and projects.relative(project, change.moved_from)
                if old and (new := projects.relative(project, change.path)):
                    yield old, new


def _earlier_names(path: str, renames: Sequence[tuple[str, str]]) -> Iterator[str]:
    for old, new in reversed(renames):
        if f"{path}/".startswith(f"{new}/"):
            path = old + path.removeprefix(new)
            yield path
