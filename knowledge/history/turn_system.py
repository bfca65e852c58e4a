"""What a turn did to the application. Its files' texts come from its patches, which are read from the log again."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from graph.system.changes import SystemChange
from graph.system.resources import resources_imported
from knowledge.history.change.logged_edits import edits_reader, text_on_disk
from knowledge.history.change.net_system import Files, Sides, may_matter, read_file, sides_of, system_changes
from knowledge.history.change.replay import replay
from knowledge.map.project_map import ProjectMap
from knowledge.review.impact import system_of
from knowledge.review.import_changes import old_paths
from knowledge.store import review_queue
from knowledge.store.database import Connection
from knowledge.store.review_queue import ReviewedTurn
from platforms.digest.edits import Edit
from platforms.digest.patches import between
from platforms.turns.attribution import Projects
from platforms.turns.checkouts import OWN
from snapshot.frameworks import concerns_a_framework
from snapshot.paths import is_secret
from snapshot.system_facts import Alias

# Each turn costs a reading of its patches and two joins, so a long history is not gone through at a start.
_LATEST_TURNS = 50
_MOST_FILES = 100  # of one turn


class _Texts(NamedTuple):
    old: str | None  # None where there was no such file
    new: str | None


class TurnSystems:
    """Serves one batch of reviews, and holds the texts only that long."""

    def __init__(self, db: Connection, projects: Callable[[], Projects], project: str, current: ProjectMap) -> None:
        self._db, self._load_projects, self._project, self._current = db, projects, project, current
        self._edits: dict[int, Callable[[str], list[Edit]]] = {}
        self._texts: dict[tuple[int, str], _Texts | None] = {}
        self._sides: dict[int, dict[str, Sides]] = {}
        self._read = cache(read_file)  # one turn's new text is the next one's old text

    def changes_of(self, turn: ReviewedTurn) -> list[SystemChange] | None:
        """None where it cannot be known, or was not looked into."""
        if self.age_of(turn) is None or not (changed := self._sides_of(turn)):
            return None
        return system_changes(self._current, changed, lambda: self._others(turn))

    def age_of(self, turn: ReviewedTurn) -> int | None:
        """How many later turns changed files. None for a turn too old to be read again."""
        return self._ages.get(turn.row) if turn.files else None

    @cached_property
    def _ages(self) -> dict[int, int]:
        rows = review_queue.latest_with_files(self._db, self._project, _LATEST_TURNS)
        return {row: age for age, row in enumerate(rows)}

    @cached_property
    def _latest(self) -> list[ReviewedTurn]:
        """The oldest first."""
        return [review_queue.by_row(self._db, row) for row in reversed(self._ages)]

    @cached_property
    def _projects(self) -> Projects:
        return self._load_projects()

    def _around(self, turn: ReviewedTurn) -> tuple[list[ReviewedTurn], list[ReviewedTurn]]:
        """The earlier and the later turns in its checkout, each with the nearest first."""
        same = [other for other in self._latest if other.trace.checkout == turn.trace.checkout]
        earlier = [other for other in reversed(same) if other.sort_key < turn.sort_key]
        return earlier, [other for other in same if other.sort_key > turn.sort_key]

    def _others(self, turn: ReviewedTurn) -> Files:
        """Later turns are undone. The map is of the project's own checkout, so a worktree's earlier turns are added."""
        earlier, later = self._around(turn)
        ahead = [] if turn.trace.checkout == OWN else earlier
        files = {path: sides.new for other in reversed(ahead) for path, sides in self._sides_of(other).items()}
        return files | {path: sides.old for other in reversed(later) for path, sides in self._sides_of(other).items()}

    def _sides_of(self, turn: ReviewedTurn) -> dict[str, Sides]:
        if turn.row not in self._sides:
            found = self._sides[turn.row] = {}
            moves = old_paths(turn)
            paths = [path for path in turn.files if path not in moves.values() and self._has_cue(turn, path)]
            for path in paths if len(paths) <= _MOST_FILES else ():
                texts = self.texts_of(turn, path)
                if texts and path in moves:
                    # What a moved file held is seldom logged, so it is taken to have moved whole.
                    pairs = {moves[path]: _Texts(texts.old or texts.new, None), path: _Texts(None, texts.new)}
                else:
                    pairs = {path: texts} if texts else {}
                found |= {name: sides for name, each in pairs.items() if (sides := sides_of(name, *each, self._read))}
        return self._sides[turn.row]

    def _has_cue(self, turn: ReviewedTurn, path: str) -> bool:
        """Whether the file has a part in the application today, or may have had. The last turn is always read."""
        file = self._current.snapshot.files.get(path)
        if not may_matter(path):
            return False
        if file is None or turn.trace.checkout != OWN:
            return concerns_a_framework(path)
        is_last = self.age_of(turn) == 0
        return (
            is_last
            or not file.language
            or path in turn.trace.imports_removed
            or any(not isinstance(fact, Alias) for fact in file.facts.system)
            or bool(resources_imported(file.facts.imports))
            or bool(system_of(turn))
            or path in self._handler_files
        )

    @cached_property
    def _handler_files(self) -> set[str]:
        return {route.handler_file for route in self._current.system.routes}

    def texts_of(self, turn: ReviewedTurn, path: str) -> _Texts | None:
        key = (turn.row, path)
        if key not in self._texts:
            self._texts[key] = None if is_secret(self._project, path) else self._replayed(turn, path)
        return self._texts[key]

    def overwrite_of(self, turn: ReviewedTurn, path: str, old: str | None) -> Edit | None:
        """The net edit of a file that the turn wrote whole. `old` is what it held, if the logs do not show that."""
        texts = self.texts_of(turn, path)
        if texts and texts.old and texts.new:
            return between(path, texts.old, texts.new)
        edits = self._edits_of(turn, path)
        if not old or not edits:
            return None
        replayed = replay([Edit(path, "modified", [], old), *edits], None)
        return between(path, old, "\n".join(replayed.new)) if replayed.is_whole else None

    def _replayed(self, turn: ReviewedTurn, path: str) -> _Texts | None:
        edits, status = self._edits_of(turn, path), turn.files[path]
        if path in turn.trace.moves:
            edits = [edit for edit in edits if edit.status == "modified"]
            if not edits:
                text = self._text_after(turn, path)
                return None if text is None else _Texts(text, text)
        if not edits:
            return None
        texts = replay(edits, None)
        if not texts.is_whole:
            texts = replay(edits, "" if status == "deleted" else self._text_after(turn, path))
        if not texts.is_whole and (written := self._last_written(turn, path)):
            texts = replay([Edit(path, "modified", [], written), *edits], None)
        if not texts.is_whole:
            return None
        old, new = ("".join(f"{line}\n" for line in side) for side in (texts.old, texts.new))
        return _Texts(None if status == "added" and not old else old, None if status == "deleted" else new)

    def _text_after(self, turn: ReviewedTurn, path: str) -> str | None:
        """What the next turn to change the file began with, or else what is on disk."""
        for later in self._around(turn)[1]:
            if path in later.files:
                texts = self.texts_of(later, path)
                return texts.old if texts else None
        return text_on_disk(self._project if turn.trace.checkout == OWN else turn.trace.checkout, path)

    def _last_written(self, turn: ReviewedTurn, path: str) -> str | None:
        """For a file that was overwritten or removed unseen: what the turn before left, if its log shows all of it."""
        earlier = next((other for other in self._around(turn)[0] if path in other.files), None)
        edits = self._edits_of(earlier, path) if earlier else ()
        texts = replay(edits, None) if edits else None
        return "".join(f"{line}\n" for line in texts.new) if texts and texts.is_whole else None

    def _edits_of(self, turn: ReviewedTurn, path: str) -> Sequence[Edit]:
        if turn.row not in self._edits:
            self._edits[turn.row] = edits_reader(self._db, self._projects, self._project, turn.event_id)
        return self._edits[turn.row](path)
