"""A session's net change from its logs alone, for where git cannot tell."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from knowledge.history.change.replay import replay
from knowledge.history.change.shapes import ChangeFile, FileLines
from knowledge.history.diffs import is_secret
from knowledge.history.patches import PatchReader
from knowledge.store import turns, writes
from knowledge.store.database import Connection
from knowledge.store.timeline import Event
from platforms.digest.edits import Edit
from platforms.turns.attribution import NetChange, Projects, attribute
from platforms.turns.steps import Change, Step
from snapshot.errors import UserError
from snapshot.line_diff import diff_lines
from snapshot.paths import safe_path
from snapshot.source import read_unredacted

_MAX_FILE_BYTES = 4 * 2**20
_MOST_REPLAYED_LINES = 50_000  # replaying holds several copies of each line in memory


class LoggedFile(NamedTuple):
    file: ChangeFile
    lines: FileLines


class _Logged(NamedTuple):
    step: Step
    change: Change
    cwd: str


def logged_files(
    db: Connection, projects: Projects, project: str, events: Sequence[Event], known: Container[str] = ()
) -> list[LoggedFile]:
    """What the turns left changed, but for the `known` paths."""
    steps, by_path = _logged_changes(db, projects, project, [event.event_id for event in events if event.files])
    patches = PatchReader(db, steps)
    folder = next((event.worktree for event in reversed(events) if event.files), None) or project
    found = []
    for net in attribute(steps, project, projects).get(project, []):
        if net.path not in known:
            history = by_path[net.path]
            origin = next(
                (projects.relative(project, each.change.moved_from) for each in history if each.change.moved_from), None
            )
            if is_secret(folder, net.path) or (origin and is_secret(folder, origin)):
                found.append(_without_lines(net, "sensitive", history))
            elif logged := _replayed(net, history, patches, folder):
                logged.file.moved_from = origin
                found.append(logged)
    return [*found, *(each for each in _seen_on_disk(events, by_path) if each.file.path not in known)]


def edits_reader(db: Connection, projects: Projects, project: str, event_id: str) -> Callable[[str], list[Edit]]:
    """Gives one turn's edits of a file, in order, and reads only those from the log. A huge file's are left unread."""
    steps, by_path = _logged_changes(db, projects, project, [event_id])
    patches = PatchReader(db, steps)

    def edits_of(path: str) -> list[Edit]:
        history = by_path.get(path, ())
        lines = sum((each.change.digest.additions or 0) + (each.change.digest.deletions or 0) for each in history)
        return [_edit(patches, each) for each in history] if lines <= _MOST_REPLAYED_LINES else []

    return edits_of


def _logged_changes(
    db: Connection, projects: Projects, project: str, event_ids: Sequence[str]
) -> tuple[list[Step], dict[str | None, list[_Logged]]]:
    steps: list[Step] = []
    by_path: dict[str | None, list[_Logged]] = defaultdict(list)
    for event_id in event_ids:
        turn = writes.turn_of(db, event_id)
        for step in turns.steps_of(db, turn.id):
            steps.append(step)
            for change in step.evidence.changes if step.evidence else ():
                by_path[projects.relative(project, change.path)].append(_Logged(step, change, turn.cwd))
    return steps, by_path


def _replayed(net: NetChange, history: list[_Logged], patches: PatchReader, folder: str) -> LoggedFile | None:
    """None if the file ended as it began."""
    edits = [_edit(patches, each) for each in history]
    text_now = "" if net.status == "deleted" else text_on_disk(folder, net.path)
    old, new, is_whole = replay(edits, text_now) if edits else ([], [], False)
    partial = not is_whole and any(
        edit.hunks is None or edit.status == "written" for edit in edits or [Edit("", "deleted")]
    )
    if partial and (net.status == "deleted" or not (old or new)):
        return _without_lines(net, "unknown", history)
    if old == new and net.status == "modified":
        return None
    marks = [line[0] for line in diff_lines(old, new)]
    status = "modified" if net.status == "written" and is_whole else net.status
    file = ChangeFile(net.path, status, marks.count("+"), marks.count("-"), _hash("\n".join(new)), partial=partial)
    return LoggedFile(file, FileLines(old, new, is_whole=is_whole))


def _edit(patches: PatchReader, logged: _Logged) -> Edit:
    change = logged.change
    edit = None if change.digest.additions is None else patches.edit(*logged)
    return edit if isinstance(edit, Edit) and not change.moved_from else Edit(change.path, change.status)


def _without_lines(net: NetChange, gap: str, history: list[_Logged]) -> LoggedFile:
    """The stored counts add up every edit, so they are the net change only if there was just one."""
    counts = (net.additions, net.deletions) if len(history) == 1 else (None, None)
    content_hash = _hash(" ".join(each.step.key for each in history))
    return LoggedFile(ChangeFile(net.path, net.status, *counts, content_hash, partial=True), FileLines([], [], gap))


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
            yield LoggedFile(unknown, FileLines([], [], "unknown"))


def text_on_disk(folder: str, path: str) -> str | None:
    try:
        return read_unredacted(safe_path(Path(folder), path), _MAX_FILE_BYTES)
    except UserError:  # it is gone, binary or too large, and the patches must do
        return None


def _hash(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=20).hexdigest()
