"""The edits that turns made to each file. Their patches are read from the log again, and only when asked for."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from knowledge.history.patches import PatchReader
from knowledge.store import turns, writes
from knowledge.store.database import Connection
from platforms.digest.edits import Edit
from platforms.turns.attribution import Projects
from platforms.turns.steps import Change, Step
from snapshot.errors import UserError
from snapshot.paths import safe_path
from snapshot.source import read_unredacted

_MAX_FILE_BYTES = 4 * 2**20
_MOST_REPLAYED_LINES = 50_000  # replaying holds several copies of each line in memory


class LoggedEdit(NamedTuple):
    step: Step
    change: Change
    cwd: str

    def read(self, patches: PatchReader) -> Edit:
        """It has no hunks if the log has no patch for it."""
        change = self.change
        edit = None if change.digest.additions is None else patches.edit(*self)
        return edit if isinstance(edit, Edit) and not change.moved_from else Edit(change.path, change.status)


def logged_edits(
    db: Connection, projects: Projects, project: str, event_ids: Sequence[str]
) -> tuple[list[Step], dict[str | None, list[LoggedEdit]]]:
    """The turns' steps, and their edits by path. Those outside the project are under None."""
    steps: list[Step] = []
    by_path: dict[str | None, list[LoggedEdit]] = defaultdict(list)
    for event_id in event_ids:
        turn = writes.turn_of(db, event_id)
        for step in turns.steps_of(db, turn.id):
            steps.append(step)
            for change in step.evidence.changes if step.evidence else ():
                by_path[projects.relative(project, change.path)].append(LoggedEdit(step, change, turn.cwd))
    return steps, by_path


def edits_reader(db: Connection, projects: Projects, project: str, event_id: str) -> Callable[[str], list[Edit]]:
    """Gives one turn's edits of a file, in order. A huge file's are left unread."""
    steps, by_path = logged_edits(db, projects, project, [event_id])
    patches = PatchReader(db, steps)

    def edits_of(path: str) -> list[Edit]:
        history = by_path.get(path, [])
        return [] if is_huge(history) else [each.read(patches) for each in history]

    return edits_of


def is_huge(history: list[LoggedEdit]) -> bool:
    digests = (each.change.digest for each in history)
    return sum((digest.additions or 0) + (digest.deletions or 0) for digest in digests) > _MOST_REPLAYED_LINES


def text_on_disk(folder: str, path: str) -> str | None:
    try:
        return read_unredacted(safe_path(Path(folder), path), _MAX_FILE_BYTES)
    except UserError:  # it is gone, binary or too large, and the patches must do
        return None
