"""The "review" job: impact and findings for each turn that changed, the newest first, a batch at a step."""

import logging
import os
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from knowledge.map.cache import MapCache, ProjectMap
from knowledge.pipeline.hub import Hub
from knowledge.pipeline.jobs.logs import tracked_projects
from knowledge.pipeline.scheduler import Pause, describe
from knowledge.review import disk_changes, reviewer
from knowledge.review.rules import RULES
from knowledge.store import disk_evidence, placements, projects, review_queue, review_results
from knowledge.store.database import Connection
from knowledge.store.review_queue import ReviewedTurn
from snapshot.errors import UserError
from snapshot.facts import Snapshot
from snapshot.git.ignore import parent_folder
from snapshot.languages import language_of
from snapshot.text import counted

_BATCH = 200  # turns, whose traces are all in memory at once
_PREVIEW = 30
_PREVIEW_SECONDS = 3.0
_RETRY_SECONDS = 30.0
_BIG_TURN = 100  # files
_WAIT_PER_FILE = 0.005  # seconds between two reviews of a big running turn, for each of its files
_FOLLOWING_CODE = [rule.kind for rule in RULES if rule.follows_code]

_log = logging.getLogger("topocode")


class ReviewJob:
    def __init__(self, maps: MapCache, hub: Hub, history_is_read: Callable[[], bool]) -> None:
        self._maps, self._store, self._hub, self._history_is_read = maps, maps.store, hub, history_is_read
        self._placed: dict[str, int] = {}  # the version of the map that each project's placements follow
        self._next_preview = time.monotonic() + _PREVIEW_SECONDS
        self._version_checked: set[str] = set()
        self._postponed: dict[int, float] = {}  # by row id, when a big running turn may be reviewed again
        self._project_errors: dict[str, str] = {}

    @property
    def problems(self) -> list[str]:
        with self._store.read() as db:
            failed = review_results.failed_parts(db)
        parts = [
            f"The review left out {part} for {counted(turns, 'turn')}, and will try again at the next start: {error}"
            for part, error, turns in failed
        ]
        return [*self._project_errors.values(), *parts]

    def start_over(self) -> None:
        """The store is new, so what was noted about the old one no longer holds."""
        self._placed, self._version_checked, self._postponed = {}, set(), {}

    def step(self) -> Pause:
        """A review needs all later turns, so until every log is read the newest turns get only a preview."""
        is_preview, now = not self._history_is_read(), time.monotonic()
        if is_preview and now < self._next_preview:
            return None  # each stretch that is read wakes this job again
        self._next_preview = now + _PREVIEW_SECONDS
        self._postponed = {row: until for row, until in self._postponed.items() if until > now}
        with self._store.read() as db:
            tracked = projects.tracked(db)
        self._placed = {project: version for project, version in self._placed.items() if project in tracked}
        self._version_checked.intersection_update(tracked)
        errors: dict[str, str] = {}
        for project in tracked:
            with self._isolated(project, errors):
                self._check_version(project)
                self._follow_map(project, self._maps.peek(project))
        with self._store.read() as db:
            due = review_queue.projects_due(db)
        reviewed = 0
        for project in due:
            with self._isolated(project, errors):
                reviewed += self._review_some(project, is_preview)
        if errors != self._project_errors:
            self._project_errors = errors
            self._hub.publish(None, "status")
        if reviewed and not is_preview:
            return 0
        return min((until - now for until in self._postponed.values()), default=_RETRY_SECONDS if errors else None)

    def join_disk_changes(self, project: str, old: Snapshot, new: Snapshot) -> None:
        """Give each file that changed between two scans to the turn that was running, if there was just one."""
        with self._store.write() as db:
            review_queue.confirm(db, project, old.taken_ns / 1e9)
        changes = disk_changes.changes_between(old, new)
        if not changes:
            return
        locate = tracked_projects(self._store).relative
        with self._store.write() as db:
            running = disk_evidence.spans(db, project)
            shares: dict[disk_evidence.TurnTime, dict[str, str]] = {}
            for path, status, at in changes:
                turn = disk_changes.sole_turn(running, at)
                if turn and locate(project, Path(project, path).as_posix()) == path:
                    shares.setdefault(turn, {})[path] = status
            joined = [
                turn.event_id for turn, files in shares.items() if disk_evidence.add(db, project, turn.event, files)
            ]
        self._announce(project, joined)

    @contextmanager
    def _isolated(self, project: str, errors: dict[str, str]) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001 - reported in the status and retried, and other projects go on
            errors[project] = f"The review of {project} failed and will retry: {describe(error)}"
            if errors[project] != self._project_errors.get(project):
                _log.error("%s", errors[project])

    def _check_version(self, project: str) -> None:
        if project not in self._version_checked:
            with self._store.write() as db:
                review_queue.enqueue_outdated(db, project, reviewer.version())
                review_queue.repeat_open(db, project, _FOLLOWING_CODE)  # the code may have changed since the last run
            self._version_checked.add(project)

    def _follow_map(self, project: str, current: ProjectMap | None) -> None:
        if current is None or self._placed.get(project) == current.version:
            return
        with self._store.write() as db:
            regrouped = placements.follow(db, project, current.component_of)
            if regrouped:
                _place_gone_files(db, project, current, None)
            repeated = review_queue.repeat(db, project, regrouped=regrouped)
            review_queue.repeat_open(db, project, _FOLLOWING_CODE)
        self._placed[project] = current.version
        self._announce(project, repeated)

    def _review_some(self, project: str, is_preview: bool) -> int:
        """Returns how many turns it took from the queue."""
        current = self._map_of(project)
        self._follow_map(project, current)
        with self._store.read() as db:
            turns = review_queue.due(db, project, _PREVIEW if is_preview else _BATCH, self._postponed)
        for turn in turns:
            turn.provisional = current is None or turn.active_at > current.snapshot.taken_ns / 1e9
            if not turn.is_completed and len(turn.files) > _BIG_TURN and not is_preview:
                self._postponed[turn.row] = time.monotonic() + len(turn.files) * _WAIT_PER_FILE
        # Without the project's files a second review would know less than the first. It follows when they are back.
        if reviewable := [turn for turn in turns if current or not turn.is_repeat]:
            self._review(project, current, reviewable, is_preview)
        if turns and not is_preview:
            with self._store.write() as db:
                review_queue.close(db, turns)
        return len(turns)

    def _review(self, project: str, current: ProjectMap | None, turns: list[ReviewedTurn], is_preview: bool) -> None:
        from knowledge.pipeline.review_batch import review_batch  # a start with nothing to review does not load it

        if current:
            with self._store.write() as db:
                _place_gone_files(db, project, current, [turn.row for turn in turns])
        outcome = review_batch(self._store, project, current, turns, is_preview)
        self._announce(project, outcome.changed)
        if outcome.changes_status:
            self._hub.publish(None, "status")

    def _map_of(self, project: str) -> ProjectMap | None:
        try:
            return self._maps.current(project)
        except UserError as error:
            if error.code != "project_missing":  # the observer reports that one, and the logs can still be judged
                raise
            return None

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
