"""The "commits" job: ties the repository's commits to turns. Git is asked only when a branch moved or a turn ended."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from knowledge.pipeline.hub import Hub
from knowledge.pipeline.jobs.logs import tracked_projects
from knowledge.pipeline.rotation import Rotation
from knowledge.pipeline.scheduler import Busy, Pause
from knowledge.store import Store, commits, projects
from snapshot.git.folders import common_folder, git_folder
from snapshot.git.repository import Repository
from snapshot.git.runner import GitError

POLL_SECONDS = 3.0
_MOST_COMMITS = 300
_BATCH = 25
_IN_ROTATION = 4
_log = logging.getLogger("topocode")


class _Stamp(NamedTuple):
    serial: int  # of the last turn that ended
    branches: list[int]  # empty outside a repository


class CommitsJob:
    def __init__(self, store: Store, hub: Hub, logs_are_read: Callable[[], bool]) -> None:
        self._store, self._hub, self._logs_are_read = store, hub, logs_are_read
        self._done: dict[str, _Stamp] = {}
        self._rotation = Rotation(hub, _IN_ROTATION)

    def step(self) -> Pause:
        if not self._logs_are_read():
            return Busy()
        with self._store.read() as db:
            serials = {project: commits.last_ended_serial(db, project) for project in projects.tracked(db)}
        done_up_to = {project: stamp.serial for project, stamp in self._done.items()}
        for project in self._rotation.visit(serials, lambda project: done_up_to.get(project) != serials[project]):
            stamp = _Stamp(serials[project], list(_branch_stamps(Path(project))))
            if stamp.serial and stamp.branches and self._done.get(project) != stamp:
                try:
                    if self._tie_some(project):
                        self._done.pop(project, None)  # so that the next step comes back to it
                        return 0
                except GitError as error:  # turns keep the commits that their logs show
                    _log.debug("Commits were not tied to turns: %s", error)
            self._done[project] = stamp
        return POLL_SECONDS

    def _tie_some(self, project: str) -> bool:
        """True if more are waiting."""
        with self._store.read() as db:
            first = commits.first_turn_at(db, project)
        repository = Repository.find(Path(project))
        if repository is None or first is None:
            return False
        live = repository.commits(since=datetime.fromisoformat(first).timestamp() - 1, limit=_MOST_COMMITS)
        since = live[-1].committed_at + 1 if len(live) == _MOST_COMMITS else 0
        with self._store.write() as db:
            if project not in projects.tracked(db):
                return False
            commits.reopen_for_changed_turns(db, project)
            changed = commits.drop_rewritten(db, project, [commit.sha for commit in live], since)
            examined = commits.examined(db, project)
        waiting = [commit for commit in reversed(live) if commit.sha not in examined]
        if waiting:
            from knowledge.history.commit_ties import CommitTies  # most starts find no new commit

            finder = CommitTies(self._store, tracked_projects(self._store), project, repository, live)
            found = list(map(finder.of, waiting[:_BATCH]))
            with self._store.write() as db:
                for ties in found:
                    commits.tie(db, project, ties)
                    changed.update(ties.turns)
        for event_id in changed:
            self._hub.publish(project, "turn", event_id)
        return len(waiting) > _BATCH


def _branch_stamps(project: Path) -> Iterator[int]:
    """Git moves a branch by renaming a file, which changes the time of its folder."""
    top = next((each for each in (project, *project.parents) if os.path.lexists(each / ".git")), None)
    if top is None:
        return
    git = common_folder(top) or git_folder(top)
    for path in (git / "packed-refs", git / "reftable", *(Path(each[0]) for each in os.walk(git / "refs/heads"))):
        with suppress(OSError):  # a repository has only some of these
            yield os.stat(path).st_mtime_ns
