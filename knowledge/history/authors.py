"""Find the turn that last wrote each line. This uses stored hashes, so it works after the log is gone."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from knowledge.history.line_matching import writers
from knowledge.store import Store, timeline, turns, writes
from knowledge.store.database import Connection
from platforms.turns.attribution import Projects
from platforms.turns.steps import Change, Step
from snapshot.errors import UserError
from snapshot.paths import SafePath
from snapshot.source import read_unredacted
from snapshot.text import split_lines

_MAX_FILE_BYTES = 4 * 2**20


@dataclass(frozen=True, slots=True)
class Author:
    event_id: str
    agent_id: str
    session_id: str
    occurred_at: str
    request_text: str
    title: str


@dataclass(frozen=True, slots=True)
class Blame:
    start: int
    lines: list[str | None]  # the event id for each line from `start`; None where no observed turn wrote it
    turns: dict[str, Author]


class Write(NamedTuple):
    order: tuple[str, str, int, int]  # time, turn, step, and place within the step
    event_id: str
    change: Change
    step: Step
    cwd: str


def blame(store: Store, projects: Projects, file: SafePath, start: int, end: int) -> Blame:
    """The file's root is a project, or a worktree of one."""
    project, _ = projects.locate(file.root.as_posix()) or (str(file.root), "")
    lines = split_lines(read_unredacted(file, _MAX_FILE_BYTES))
    if start < 1 or end < start:
        raise UserError("bad_range", "Lines count from 1." if start < 1 else "The start must come before the end.")
    if start > max(len(lines), 1):
        raise UserError("bad_range", f"{file.relative} has {len(lines)} lines, so there is no line {start}.")
    with store.read() as db:
        history = list(writes_to(db, projects, project, file.relative))
        found = writers(lines, [write.change.digest for write in history])[start - 1 : end]
        event_ids = [None if index is None else history[index].event_id for index in found]
        events = [timeline.require(db, project, event_id) for event_id in dict.fromkeys(event_ids) if event_id]
    authors = [Author(e.event_id, e.agent_id, e.session_id, e.occurred_at, e.request_text, e.title) for e in events]
    return Blame(start, event_ids, {author.event_id: author for author in authors})


def writes_to(
    db: Connection, projects: Projects, project: str, path: str, among: Container[str] | None = None
) -> Iterator[Write]:
    """The writes to a file under each name it has had, from the newest back to when it was last deleted.

    `among` holds the event ids of the only turns that count.
    """
    loaded: set[int] = set()
    waiting = _load(db, project, path, loaded, among)
    renamed_in = None
    while waiting:
        write = waiting.pop()
        change, target = write.change, projects.relative(project, write.change.path)
        if target is None or not PurePosixPath(path).is_relative_to(target):
            continue
        if change.status == "deleted":
            if write.order[:3] != renamed_in:  # otherwise it is the other half of the rename
                return
        elif target == path:
            yield write
        if change.moved_from:
            if not (origin := projects.relative(project, change.moved_from)):
                return
            path, renamed_in = origin + path.removeprefix(target), write.order[:3]
            waiting += (older for older in _load(db, project, path, loaded, among) if older.order < write.order)
            waiting.sort(key=lambda older: older.order)


def _load(db: Connection, project: str, path: str, loaded: set[int], among: Container[str] | None) -> list[Write]:
    """Every write, oldest first, of the turns that touched the file or a folder above it and are not yet loaded."""
    names = [path, *map(str, PurePosixPath(path).parents)]
    fresh = [turn for turn in writes.turns_changing(db, project, names) if turn.id not in loaded]
    fresh = [turn for turn in fresh if among is None or turn.event_id in among]
    loaded.update(turn.id for turn in fresh)
    found = [
        Write((step.at, turn.sort_key, number, place), turn.event_id, change, step, turn.cwd)
        for turn in fresh
        for number, step in enumerate(turns.steps_of(db, turn.id))
        for place, change in enumerate(step.evidence.changes if step.evidence else ())
    ]
    return sorted(found, key=lambda write: write.order)
