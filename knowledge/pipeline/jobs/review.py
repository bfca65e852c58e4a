"""The "review" job: impact and findings for each turn that changed, the newest first, a batch at a step."""

import os
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from graph.imports import Resolver
from knowledge.map.cache import MapCache, ProjectMap
from knowledge.pipeline.hub import Hub
from knowledge.pipeline.jobs.logs import tracked_projects
from knowledge.review import disk_changes, reviewer
from knowledge.review.context import ReviewContext
from knowledge.review.current_code import CurrentCode
from knowledge.store import disk_evidence, placements, projects, review_queue
from knowledge.store.database import Connection
from knowledge.store.review_queue import ReviewedTurn
from snapshot.errors import UserError
from snapshot.facts import Snapshot
from snapshot.git.ignore import parent_folder
from snapshot.languages import language_of

_BATCH = 1000
_PREVIEW = 30
_PREVIEW_SECONDS = 3.0


class ReviewJob:
    def __init__(self, maps: MapCache, hub: Hub, history_is_read: Callable[[], bool]) -> None:
        self._maps, self._store, self._hub, self._history_is_read = maps, maps.store, hub, history_is_read
        self._placed: dict[str, int] = {}  # the version of the map that each project's placements follow
        self._next_preview = time.monotonic() + _PREVIEW_SECONDS

    def step(self) -> float | None:
        """A turn is judged with the later ones undone, so until all are read the newest get only a preview."""
        is_preview = not self._history_is_read()
        if is_preview and time.monotonic() < self._next_preview:
            return None  # each stretch that is read wakes this job again
        self._next_preview = time.monotonic() + _PREVIEW_SECONDS
        with self._store.read() as db:
            tracked = projects.tracked(db)
        self._placed = {project: version for project, version in self._placed.items() if project in tracked}
        for project in tracked:
            self._follow_map(project, self._maps.peek(project))
        with self._store.read() as db:
            due = review_queue.projects_due(db)
        for project in due:
            self._review_some(project, is_preview)
        return 0 if due and not is_preview else None

    def join_disk_changes(self, project: str, old: Snapshot, new: Snapshot) -> None:
        """Give each file that changed between two scans to the turn that was running, if there was just one."""
        with self._store.write() as db:
            review_queue.confirm(db, project, old.taken_ns / 1e9)
        changes = disk_changes.changes_between(old, new)
        if not changes:
            return
        locate = tracked_projects(self._store).relative
        with self._store.write() as db:
            spans = disk_evidence.spans(db, project)
            shares: dict[disk_evidence.TurnTime, dict[str, str]] = {}
            for path, status, at in changes:
                if (turn := disk_changes.sole_turn(spans, at)) and locate(project, f"{project}/{path}") == path:
                    shares.setdefault(turn, {})[path] = status
            joined = [
                turn.event_id for turn, files in shares.items() if disk_evidence.add(db, project, turn.event, files)
            ]
        self._announce(project, joined)

    def _follow_map(self, project: str, current: ProjectMap | None) -> None:
        if current is None or self._placed.get(project) == current.version:
            return
        with self._store.write() as db:
            regrouped = placements.follow(db, project, current.component_of)
            if regrouped:
                _place_gone_files(db, project, current, None)
            repeated = review_queue.repeat(db, project, regrouped=regrouped)
        self._placed[project] = current.version
        self._announce(project, repeated)

    def _review_some(self, project: str, is_preview: bool) -> None:
        current = self._map_of(project)
        self._follow_map(project, current)
        with self._store.read() as db:
            turns = review_queue.due(db, project, _PREVIEW if is_preview else _BATCH)
        if current:
            with self._store.write() as db:
                _place_gone_files(db, project, current, [turn.row for turn in turns])
        for turn in turns:
            turn.provisional = current is None or turn.active_at > current.snapshot.taken_ns / 1e9
        with self._store.read() as db:
            context = ReviewContext(db, project, lambda: self._code(project, current))
            context.stored = review_queue.findings_of(db, [turn.row for turn in turns])
            verdicts = reviewer.review(turns, context)
        with self._store.write() as db:
            for verdict in verdicts:
                review_queue.save(db, *verdict)
            context.db = db
            resolved = self._resolve(db, project, turns, context)
            if not is_preview:
                review_queue.close(db, turns)
        self._announce(project, [*(verdict.turn.event_id for verdict in verdicts), *resolved])
        if resolved or context.stored or any(verdict.findings for verdict in verdicts):
            self._hub.publish(None, "status")  # which counts the unseen findings

    def _resolve(self, db: Connection, project: str, turns: list[ReviewedTurn], context: ReviewContext) -> list[str]:
        changed = []
        for pending in review_queue.pending(db, project, turns):
            if (resolver := reviewer.resolver_of(pending, context)) != pending.resolved_by:
                review_queue.resolve(db, pending.number, resolver)
                changed.append(pending.event_id)
        return changed

    def _map_of(self, project: str) -> ProjectMap | None:
        try:
            return self._maps.current(project)
        except UserError as error:
            if error.code != "project_missing":  # the observer reports that one, and the logs can still be judged
                raise
            return None

    def _code(self, project: str, current: ProjectMap | None) -> CurrentCode:
        with self._store.read() as db:
            file_histories, component_of = review_queue.file_histories(db, project), placements.of_project(db, project)
        if current is None:
            empty = Snapshot(Path(project), {})
            return CurrentCode(empty, {}, Resolver(empty), {}, {}, file_histories)
        names = {part.id: part.name for part in current.components if part.layer != "alongside"}
        return CurrentCode(current.snapshot, current.graph.links, current.resolver, component_of, names, file_histories)

    def _announce(self, project: str, event_ids: Iterable[str]) -> None:
        for event_id in event_ids:
            self._hub.publish(project, "turn", event_id)


def _place_gone_files(db: Connection, project: str, current: ProjectMap, events: Collection[int] | None) -> None:
    """Code that went before any map showed it is placed with its folder's files, if most are in one component."""
    missing = placements.missing(db, project, events)
    gone = [path for path in missing if language_of(path) and not os.path.lexists(f"{project}/{path}")]
    neighbours = {parent_folder(path): Counter[str]() for path in gone}
    for path, component in current.component_of.items() if gone else ():
        if parent_folder(path) in neighbours and language_of(path):
            neighbours[parent_folder(path)][component] += 1
    homes = {folder: part for folder, votes in neighbours.items() for part in votes if votes[part] > votes.total() / 2}
    placements.add(db, project, {path: home for path in gone if (home := homes.get(parent_folder(path)))})
