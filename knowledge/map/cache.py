"""The current map of each project. Any thread may ask; reading a map never waits for a later scan or a revision."""

import itertools
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from graph.components import Survey, follow
from graph.imports import link
from graph.imports.rank import rank_files
from graph.uses.words import FileWords
from knowledge.map.checkout import map_of_checkout
from knowledge.map.project_map import ProjectMap
from knowledge.store import Store, architecture, facts, file_history
from snapshot.facts import ProjectFile, Snapshot
from snapshot.selection import MAX_SNAPSHOT_FILES
from snapshot.take import take_snapshot

__all__ = ["MapCache", "ProjectMap"]

_CHANGED_FILE_BONUS = 10  # added to the rank of a file that a turn changed, so that a crowded snapshot has room for it


@dataclass
class _CachedMap:
    lock: threading.RLock = field(default_factory=threading.RLock)
    map: ProjectMap | None = None
    saved: Mapping[str, ProjectFile] = field(default_factory=dict)  # the facts that the store holds
    progress: tuple[int, int] = (0, 0)
    used_at: float = 0
    worktree: ProjectMap | None = None  # of the one that was last asked about


class MapCache:
    def __init__(self, store: Store, max_files: int = MAX_SNAPSHOT_FILES) -> None:
        self.store = store
        self._max_files = max_files
        self._cached: dict[str, _CachedMap] = {}
        self._versions = itertools.count(1)

    def peek(self, project: str) -> ProjectMap | None:
        """None until the first scan is done."""
        return self._entry(project).map

    def current(self, project: str) -> ProjectMap:
        """The latest map. The first call scans the project, or waits for the scan that is running."""
        entry = self._entry(project)
        entry.used_at = time.monotonic()
        if entry.map:
            return entry.map
        with entry.lock:
            return entry.map or self.refresh(project)

    def of_worktree(self, project: str, folder: Path | None) -> ProjectMap:
        """The code of a linked worktree as it is this moment; with no folder, the project's own map."""
        current, entry = self.current(project), self._entry(project)
        if folder is None:
            return current
        with entry.lock:
            known = entry.worktree if entry.worktree and entry.worktree.snapshot.root == folder else current
            entry.worktree = map_of_checkout(folder, known, self.store)
            return entry.worktree

    def used_at(self, project: str) -> float:
        """When `current` was last called for it, by the monotonic clock."""
        return self._entry(project).used_at

    def progress(self, project: str) -> tuple[int, int]:
        """How many files the latest scan has read, and of how many."""
        return self._entry(project).progress

    def refresh(self, project: str) -> ProjectMap:
        """Look at the disk again, and read only the files that changed."""
        entry = self._entry(project)
        with entry.lock:
            old = entry.map
            if old:
                known, revision, plan = old.snapshot.files, old.revision, old.plan
            else:
                with self.store.read() as db:
                    known = entry.saved = facts.load(db, project)
                    revision, plan = architecture.load(db, project)
            snapshot = self._scan(project, entry, known)
            if old and (snapshot.files, snapshot.coverage) == (known, old.snapshot.coverage):
                entry.map = replace(old, snapshot=snapshot)
            else:
                graph = link(snapshot)
                survey = Survey(snapshot, graph.links)
                plan = follow(plan, survey, known)
                words = old.words.of_unchanged(known, snapshot.files) if old else FileWords()
                entry.map = ProjectMap(snapshot, graph, survey, plan, revision, next(self._versions), words)
            if snapshot.files != entry.saved:
                with self.store.write() as db:
                    facts.save(db, project, snapshot.files, entry.saved)
                entry.saved = snapshot.files
            return entry.map

    def adopt(self, project: str, revised: ProjectMap) -> ProjectMap:
        """Show a plan that was just stored. The project may have changed while the plan was being made."""
        entry = self._entry(project)
        with entry.lock:
            latest = self.current(project)
            plan = revised.plan
            if latest.survey is not revised.survey:
                plan = follow(plan, latest.survey, revised.snapshot.files)
            if (plan, revised.revision) != (latest.plan, latest.revision):
                latest = entry.map = replace(latest, plan=plan, revision=revised.revision, version=next(self._versions))
            return latest

    def forget(self, project: str) -> None:
        """Free the memory of a project that is no longer tracked."""
        self._cached.pop(project, None)

    def _entry(self, project: str) -> _CachedMap:
        return self._cached.get(project) or self._cached.setdefault(project, _CachedMap())

    def _scan(self, project: str, entry: _CachedMap, known: Mapping[str, ProjectFile]) -> Snapshot:
        def report(done: int, total: int) -> None:
            entry.progress = (done, total)

        return take_snapshot(
            Path(project),
            known=known,
            max_files=self._max_files,
            exclude=self.store.settings["map.exclude"],
            skip_folders=[self.store.folder],
            rank=self._rank(project, entry, known) if len(known) >= self._max_files else None,
            progress=report,
        )

    def _rank(self, project: str, entry: _CachedMap, known: Mapping[str, ProjectFile]) -> dict[str, float]:
        """Which files to keep when not all fit. Those already on the map rank higher, so that the map is stable."""
        graph = entry.map.graph if entry.map else link(Snapshot(Path(project), known))
        rank = {path: score for path, score in rank_files(graph.links).items() if known[path].role == "source"}
        with self.store.read() as db:
            for path in file_history.last_changed(db, project):
                rank[path] = rank.get(path, 0) + _CHANGED_FILE_BONUS
        return rank
