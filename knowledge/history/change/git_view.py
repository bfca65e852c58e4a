"""One look at a project's repository, which a request shares between all the changes that it reads."""

import os
from collections.abc import Container, Hashable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path

from knowledge.history.change.compared import Compared
from knowledge.history.change.shapes import Change, ChangeCommit, ChangeFile, FileLines
from knowledge.store.timeline import Event
from platforms.paths.spelling import path_key
from snapshot.git.cache import GitCache
from snapshot.git.comparison import ChangedFile, Comparison
from snapshot.git.repository import Commit, Repository, Worktree
from snapshot.git.squashes import was_squashed
from snapshot.paths import is_sensitive
from snapshot.redact.redactor import redact
from snapshot.text import well_formed


class GitView:
    def __init__(self, repository: Repository, cache: GitCache) -> None:
        self.repository, self._cache = repository, cache
        self.refs = repository.refs()
        self._comparisons: dict[Hashable, Comparison] = {}

    @cached_property
    def worktrees(self) -> list[Worktree]:
        return self.repository.worktrees()

    def worktree_on(self, branch: str) -> Worktree | None:
        return next((each for each in self.worktrees if each.branch == branch), None)

    def worktree_at(self, folder: str | Path) -> Worktree | None:
        """The innermost one that holds the folder."""
        by_top = {path_key(os.path.realpath(each.top)): each for each in self.worktrees}
        key = path_key(os.path.realpath(folder))
        return next((by_top[key[:depth]] for depth in range(len(key), 0, -1) if key[:depth] in by_top), None)

    def base_of(self, tip: str) -> str | None:
        """The merge base with the default branch."""
        tips = self.refs.default_tips
        key = (self.repository.top, tip, tips)
        return self._cache.merge_bases.get_or_make(key, lambda: self.repository.merge_base(tip, *tips) or "") or None

    def compare(self, base: str | None, target: str | Worktree) -> Comparison:
        if (base, target) not in self._comparisons:
            self._comparisons[base, target] = Comparison(self.repository, base, target, self._cache)
        return self._comparisons[base, target]

    def is_on_default(self, base: str, target: str | Worktree, since: int) -> bool:
        """Whether the default branch holds all that `target` changed. `since` is the time of its last commit."""
        own, tips = self.compare(base, target), tuple(tip for tip in self.refs.default_tips if tip != base)
        landed = [self.compare(base, tip).entries for tip in tips]
        if any(own.entries.items() <= entries.items() for entries in landed):
            return True
        if not any(own.entries.keys() <= entries.keys() for entries in landed):
            return False
        key = (self.repository.top, base, tips, since, *own.entries.items())
        return self._cache.squashed.get_or_make(
            key, lambda: was_squashed(self.repository, own, since, tips, partial(self.compare, base))
        )

    def compared(
        self, change: Change, events: list[Event], target: str | Worktree, only: Container[str] | None = None
    ) -> Compared:
        """Gives the change the files that differ from its base commit."""
        comparison = self.compare(change.base_commit, target)
        changed = {file.path: file for file in comparison.files if only is None or file.path in only}
        change.files = list(map(_file, changed.values()))
        if isinstance(target, Worktree):
            change.worktree = str(target.folder)
            is_at_base = change.base_commit == target.head or target.head is None
            committed = {} if is_at_base else self.compare(change.base_commit, target.head or "").entries
            for file in change.files:
                file.uncommitted = committed.get(file.path) != comparison.entries[file.path]
        _pair_moves(change.files, changed, events)

        def read_lines(paths: Sequence[str]) -> dict[str, FileLines]:
            once_secret = {file.path for file in change.files if file.moved_from and is_sensitive(file.moved_from)}
            gaps = {path: "sensitive" if path in once_secret else changed[path].unreadable for path in paths}
            found = comparison.lines(path for path in paths if not gaps[path])
            lines = {path: FileLines(each.old, each.new, marks=each.marks) for path, each in found.items()}
            return {path: lines.get(path) or FileLines([], [], gaps[path] or "missing") for path in paths}

        return Compared(change, events, read_lines, {path: (path, f.old, f.new) for path, f in changed.items()})


def shown_commits(commits: Iterable[Commit], events: Sequence[Event]) -> list[ChangeCommit]:
    """`commits` come newest first, and are shown the other way round."""
    tied: dict[str, list[str]] = {}
    for event in events:
        for commit in event.commits:
            tied.setdefault(commit.sha[:7] if commit.sha else commit.subject, []).append(event.event_id)
    return [
        ChangeCommit(each.sha, well_formed(redact(each.subject)), tied.get(each.sha[:7]) or tied.get(each.subject, []))
        for each in commits
    ][::-1]


def _file(file: ChangedFile) -> ChangeFile:
    content_hash = file.new.id if file.new else "deleted"
    return ChangeFile(
        file.path, file.status, file.additions, file.deletions, content_hash, binary=file.unreadable == "binary"
    )


def _pair_moves(files: Sequence[ChangeFile], changed: dict[str, ChangedFile], events: Sequence[Event]) -> None:
    """A file has moved if it has a deleted file's contents, or one turn deleted the only other file of its name."""
    deleted = [file for file in files if file.status == "deleted"]
    by_contents = {old.id: file for file in deleted if (old := changed[file.path].old) and file.deletions != 0}
    by_name: dict[str, list[ChangeFile]] = {}
    for file in deleted:
        by_name.setdefault(file.path.rpartition("/")[2], []).append(file)
    turns = [{file.path for file in event.files} for event in events] if deleted else []
    for file in (file for file in files if file.status == "added"):
        origin, named = by_contents.get(file.content_hash), by_name.get(file.path.rpartition("/")[2], [])
        if origin is None and len(named) == 1 and any({file.path, named[0].path} <= paths for paths in turns):
            origin = named[0]
        if origin and not origin.moved_to:
            file.moved_from, origin.moved_to = origin.path, file.path
