"""Connects the store, the jobs and the hub. The server, the commands and MCP all work through one `Observer`."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from knowledge.map.cache import MapCache, ProjectMap
from knowledge.model import Models
from knowledge.pipeline import log_visit
from knowledge.pipeline.hub import Hub
from knowledge.pipeline.jobs.aliases import AliasesJob
from knowledge.pipeline.jobs.all_logs import AllLogsJob
from knowledge.pipeline.jobs.analysis import AnalysisJob
from knowledge.pipeline.jobs.commits import CommitsJob
from knowledge.pipeline.jobs.data_folder import DataFolderJob
from knowledge.pipeline.jobs.decisions import DecisionsJob
from knowledge.pipeline.jobs.logs import LogsJob, tracked_projects
from knowledge.pipeline.jobs.map import MapJob
from knowledge.pipeline.jobs.notes import NotesJob
from knowledge.pipeline.jobs.review import ReviewJob
from knowledge.pipeline.jobs.revision import RevisionJob
from knowledge.pipeline.problem import Code, Problem
from knowledge.pipeline.scheduler import Scheduler
from knowledge.revision import Reviser
from knowledge.store import Store, projects
from snapshot.errors import UserError
from snapshot.paths import folded, real_path

if TYPE_CHECKING:
    from knowledge.explanations import Explainer
    from knowledge.history.change.changes import Changes
    from knowledge.map.guides import Guides
    from knowledge.pipeline.inbox import Inbox


class Observer:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.hub = Hub()
        self.scheduler = Scheduler()
        self.models = Models(store)
        self.logs_job = LogsJob(store, self.hub, self.turns_changed)
        self.aliases_job = AliasesJob(store, self.logs_job, self.projects_changed)
        self.scheduler.add("logs", self.aliases_job.step)
        self.all_logs_job = AllLogsJob(store, lambda: self.scheduler.wake("all_logs"))
        self.scheduler.add("all_logs", self.all_logs_job.step)
        self.maps = MapCache(store)
        self.reviser = Reviser(self.maps)
        self.map_job = MapJob(self.maps, self.reviser, self.hub, self._map_changed)
        self._may_have_changed: set[str] = set()  # projects that the map job has yet to hear about
        self.scheduler.add("map", self.map_job.step)
        self.review_job = ReviewJob(self.maps, self.hub, lambda: self.logs_job.caught_up)
        self.scheduler.add("review", self.review_job.step, wakes=("notes",))
        self.scheduler.add("commits", CommitsJob(store, self.hub, lambda: self.logs_job.caught_up).step)
        self.analysis_job = AnalysisJob(self.maps, self.models, self.hub, lambda: self.logs_job.caught_up)
        self.scheduler.add("analysis", self.analysis_job.step)
        self.revision_job = RevisionJob(self.maps, self.reviser, self.models, self.hub, self._is_read)
        self.scheduler.add("revision", self.revision_job.step)
        self.notes_job = NotesJob(
            self.maps,
            self.models,
            self.hub,
            self._is_read,
            lambda: self.scheduler.busy("map", "review"),
            self.scheduler.wake,
        )
        self.scheduler.add("notes", self.notes_job.step)
        self.decisions_job = DecisionsJob(store, self.models, self.hub)
        self.scheduler.add("decisions", self.decisions_job.step)
        self.data_folder_job = DataFolderJob(store, self.aliases_job.between_steps)
        self.data_folder_job.on_rebuilt.append(self._start_over)
        self.scheduler.add("data_folder", self.data_folder_job.step)

    # These features are loaded on first use, to keep the start quick.

    @cached_property
    def explainer(self) -> "Explainer":
        from knowledge.explanations import Explainer

        return Explainer(self.maps, self.models, lambda: tracked_projects(self.store))

    @cached_property
    def changes(self) -> "Changes":
        from knowledge.history.change.changes import Changes

        return Changes(self.maps, lambda: tracked_projects(self.store))

    @cached_property
    def inbox(self) -> "Inbox":
        from knowledge.pipeline.inbox import Inbox

        return Inbox(self.store, self.hub, self.changes)

    @cached_property
    def guides(self) -> "Guides":
        from knowledge.map.guides import Guides

        return Guides()

    def start(self) -> None:
        self.scheduler.start()

    def stop(self, seconds: float = 0) -> None:
        self.scheduler.stop(seconds)
        self.logs_job.release()

    def catch_up(self) -> None:
        """For commands: read what is new in the logs, unless a running server is doing so."""
        if self.logs_job.acquire():
            try:
                self.scheduler.drain("logs", "review")
            finally:
                self.logs_job.release()

    def projects(self) -> list[str]:
        with self.store.read() as db:
            return projects.tracked(db)

    def track(self, folder: str) -> str:
        """Observe a folder from now on, history included. Returns its real path, which names the project."""
        given = Path(folder).expanduser().absolute()
        if not given.is_dir():
            raise UserError("no_such_folder", f"There is no folder at {given}.", 404)
        real = real_path(given)
        if real.is_relative_to(self.store.folder):
            raise UserError("data_folder", f"{given} is TopoCode's own data folder, not a project.")
        with self.store.write() as db:
            # A project that is stored under another spelling keeps it, and with it its history.
            alike = (known for known in projects.known(db) if folded(known) == folded(str(real)))
            project = next((known for known in alike if real_path(known) == real), str(real))
            projects.track(db, project)
            projects.add_aliases(db, project, [] if ".." in given.parts else [str(given)])
        self.projects_changed()
        return project

    def projects_changed(self) -> None:
        """Call after the tracked projects or the settings have changed."""
        self.aliases_job.look_again()
        self.scheduler.wake()
        self.hub.publish(None, "status")

    def models_changed(self) -> None:
        """Call after an endpoint was saved, chosen, removed, paused or resumed."""
        self.analysis_job.retry_failed()
        self.revision_job.retry_failed()
        self.scheduler.wake()
        self.hub.publish(None, "status")

    def turns_changed(self, changed: Iterable[tuple[str, str]]) -> None:
        """Push these (project, event_id) pairs to the pages, and wake the jobs that follow events."""
        for project, event_id in changed:
            self.hub.publish(project, "turn", event_id)
            self._may_have_changed.add(project)
        # Old turns change no file, so while history is read the map follows only the disk.
        while self._may_have_changed and self.logs_job.caught_up:
            if self.map_job.expect_change(self._may_have_changed.pop()):
                self.scheduler.wake("map")
        self.scheduler.wake("review", "notes", "commits")
        if self.models.identity:
            self.scheduler.wake("analysis", "revision")

    def _map_changed(self, project: str, old: ProjectMap | None, new: ProjectMap) -> None:
        if old:
            self.review_job.join_disk_changes(project, old.snapshot, new.snapshot)
        self.scheduler.wake("review")

    def _start_over(self) -> None:
        """The store is new and empty, so no job may rely on what it remembers of the old one."""
        self.logs_job.release()  # its next step takes the lock in the new folder
        self.all_logs_job.start_over()
        self.map_job.start_over()
        self.review_job.start_over()
        self.notes_job.start_over()
        self.projects_changed()
        self.hub.publish(None, "resync")

    def _is_read(self, project: str) -> bool:
        return self.logs_job.caught_up and not self.map_job.scanning(project)

    def problems(self) -> list[str]:
        return [problem.message for problem in self.coded_problems()]

    def coded_problems(self) -> list[Problem]:
        """What is wrong right now, for the page to show."""
        store = self.store
        damaged = f"The database was damaged. It is kept as {store.set_aside}; a new one was begun."
        gone = [f"The project folder {path} is missing." for path in self.projects() if not Path(path).is_dir()]
        by_code: dict[Code, Sequence[str | None]] = {
            "database": [damaged] if store.set_aside else [],
            "settings": [store.settings.problem],
            "models": [self.models.problem],
            "folder": gone,
            "data_folder": [self.data_folder_job.problem],
            "job": self.scheduler.problems,
            "map": self.map_job.problems,
            "review": self.review_job.problems,
            "log": log_visit.problems(store),
        }
        found = [Problem(code, message) for code, messages in by_code.items() for message in messages if message]
        return found + self.logs_job.problems
