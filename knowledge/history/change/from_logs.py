"""A session's net change from its logs alone, for where git cannot tell."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from knowledge.history.change.logged_edits import LoggedEdit, is_huge, logged_edits, text_on_disk
from knowledge.history.change.replay import replay
from knowledge.history.change.shapes import ChangeFile, FileLines
from knowledge.history.patches import PatchReader
from knowledge.store.database import Connection
from knowledge.store.timeline import Event
from platforms.digest.edits import Edit
from platforms.turns.attribution import NetChange, Projects, attribute
from snapshot.git.cache import Kept
from snapshot.line_diff import line_marks
from snapshot.paths import is_secret


class LoggedFile(NamedTuple):
    file: ChangeFile
    read_lines: Callable[[], FileLines]
    old_hash: str = ""  # of the text that it began with


class _Outcome(NamedTuple):
    """What is kept of a replay."""

    is_unchanged: bool
    is_whole: bool
    is_partial: bool
    additions: int
    deletions: int
    old_hash: str
    new_hash: str


class LoggedFiles:
    """Keeps each file's counts, so that its patches are read again only when it changes or its lines are wanted."""

    def __init__(self) -> None:
        self._outcomes = Kept[_Outcome](10_000)

    def of(
        self, db: Connection, projects: Projects, project: str, events: Sequence[Event], known: Container[str]
    ) -> list[LoggedFile]:
        """What the turns left changed, but for the `known` paths."""
        steps, by_path = logged_edits(db, projects, project, [event.event_id for event in events if event.files])
        patches = PatchReader(db, steps)
        folder = next((event.worktree for event in reversed(events) if event.files), None) or project
        found = []
        for net in attribute(steps, project, projects).get(project, []):
            if net.path in known:
                continue
            history = by_path[net.path]
            moves = [each.change.moved_from for each in history if each.change.moved_from]
            origin = projects.relative(project, moves[0]) if moves else None
            if is_secret(folder, net.path) or (origin and is_secret(folder, origin)):
                found.append(_without_lines(net, "sensitive", history))
            elif is_huge(history):
                found.append(_without_lines(net, "too_large", history))
            elif logged := self._replayed(net, history, patches, folder):
                logged.file.moved_from = origin
                found.append(logged)
        return [*found, *(each for each in _seen_on_disk(events, by_path) if each.file.path not in known)]

    def _replayed(
        self, net: NetChange, history: list[LoggedEdit], patches: PatchReader, folder: str
    ) -> LoggedFile | None:
        """None if the file ended as it began."""

        @cache
        def edits() -> list[Edit]:
            return [each.read(patches) for each in history]

        @cache
        def read_lines() -> FileLines:
            text_now = "" if net.status == "deleted" else text_on_disk(folder, net.path)
            old, new, is_whole = replay(edits(), text_now) if history else ([], [], False)
            is_lost = not is_whole and _lack_lines(edits()) and (net.status == "deleted" or not (old or new))
            return FileLines([], [], "unknown") if is_lost else FileLines(old, new, is_whole=is_whole)

        key = _replay_key(Path(folder, net.path), history)
        if (outcome := self._outcomes.get(key)) is None:
            if read_lines().gap:
                return _without_lines(net, "unknown", history)
            self._outcomes.put(key, outcome := _outcome(read_lines(), edits()))
        if outcome.is_unchanged and net.status == "modified":
            return None
        status = "modified" if net.status == "written" and outcome.is_whole else net.status
        counts = (outcome.additions, outcome.deletions)
        file = ChangeFile(net.path, status, *counts, outcome.new_hash, partial=outcome.is_partial)
        return LoggedFile(file, read_lines, outcome.old_hash)


def _replay_key(file: Path, history: list[LoggedEdit]) -> Hashable:
    """It differs once there is another edit, a fuller record of one, or another text on disk."""
    try:
        status = file.stat()
        on_disk = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    except (OSError, ValueError):  # it is gone, or a log gave it a name that no file can have
        on_disk = None
    edits = ((step.log, step.key, change.status, change.digest) for step, change, _ in history)
    return file, on_disk, _hash(repr(list(edits)))


def _lack_lines(edits: list[Edit]) -> bool:
    return not edits or any(edit.hunks is None or edit.status == "written" for edit in edits)


def _outcome(lines: FileLines, edits: list[Edit]) -> _Outcome:
    marks = line_marks(lines.old, lines.new)
    return _Outcome(
        is_unchanged=lines.old == lines.new,
        is_whole=lines.is_whole,
        is_partial=not lines.is_whole and _lack_lines(edits),
        additions=marks.count("+"),
        deletions=marks.count("-"),
        old_hash=_hash("\n".join(lines.old)),
        new_hash=_hash("\n".join(lines.new)),
    )


def _without_lines(net: NetChange, gap: str, history: list[LoggedEdit]) -> LoggedFile:
    """The stored counts add up every edit, so they are the net change only if there was just one."""
    counts = (net.additions, net.deletions) if len(history) == 1 else (None, None)
    content_hash = _hash(" ".join(each.step.key for each in history))
    file = ChangeFile(net.path, net.status, *counts, content_hash, partial=True)
    return LoggedFile(file, lambda: FileLines([], [], gap))


def _seen_on_disk(events: Sequence[Event], logged: Container[str | None]) -> Iterator[LoggedFile]:
    seen: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for event in events:
        for file in event.files:
            if file.evidence == "disk" and file.path not in logged:
                seen[file.path].append((file.status, event.event_id))
    for path, history in seen.items():
        first, last = history[0][0], history[-1][0]
        if (first, last) != ("added", "deleted"):
            status = last if last == "deleted" else "added" if first == "added" else "modified"
            unknown = ChangeFile(path, status, None, None, _hash(history[-1][1]), partial=True)
            yield LoggedFile(unknown, lambda: FileLines([], [], "unknown"))


def _hash(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=20).hexdigest()
