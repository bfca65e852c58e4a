"""Wires the store, the jobs and the hub into the one object that every front door is handed."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from knowledge.map.cache import Atlas, ProjectMap
from knowledge.map.guides import Guides
from knowledge.model import Models
from knowledge.pipeline.hub import Hub
from knowledge.pipeline.jobs.aliases import Placing
from knowledge.pipeline.jobs.all_logs import Census
from knowledge.pipeline.jobs.analysis import Analysing
from knowledge.pipeline.jobs.logs import Tailing
from knowledge.pipeline.jobs.map import Mapping
from knowledge.pipeline.jobs.notes import Remembering
from knowledge.pipeline.jobs.review import Reviewing
from knowledge.pipeline.jobs.revision import Revising
from knowledge.pipeline.scheduler import Crew
from knowledge.revision import Reviser
from knowledge.store import Store, projects
from snapshot.errors import UserError

if TYPE_CHECKING:
    from knowledge.explanations import Explainer


class Observer:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.hub = Hub()
        self.crew = Crew()
        self.models = Models(store)
        self.tailing = Tailing(store, self.hub, self.turns_changed)
        self.placing = Placing(store, self.tailing, self.projects_changed)
        self.crew.add("logs", self.placing.step)
        self.census = Census(store, lambda: self.crew.wake("census"))
        self.crew.add("census", self.census.step)
        self.atlas = Atlas(store)
        self.reviser = Reviser(self.atlas)
        self.guides = Guides()
        self.mapping = Mapping(self.atlas, self.reviser, self.hub, self._map_changed)
        self.crew.add("map", self.mapping.step)
        self.reviewing = Reviewing(self.atlas, self.hub, lambda: self.tailing.caught_up)
        self.crew.add("review", self.reviewing.step)
        self.analysing = Analysing(self.atlas, self.models, self.hub, lambda: self.tailing.caught_up)
        self.crew.add("analysis", self.analysing.step)
        self.revising = Revising(self.atlas, self.reviser, self.models, self.hub, self._is_read)
        self.crew.add("revision", self.revising.step)
        self.remembering = Remembering(
            self.atlas, self.models, self.hub, self._is_read, lambda: self.crew.busy("map", "review"), self.crew.wake
        )
        self.crew.add("notes", self.remembering.step)
        self.crew.add("decisions", self.remembering.mine)

    @cached_property
    def explainer(self) -> "Explainer":
        from knowledge.explanations import Explainer  # a start need not pay for it

        return Explainer(self.atlas, self.models)

    def start(self) -> None:
        self.crew.start()

    def stop(self, seconds: float = 0) -> None:
        self.crew.stop(seconds)
        self.tailing.release()

    def catch_up(self) -> None:
        """For commands: read what is new in the logs, unless a running server is doing so."""
        if self.tailing.acquire():
            try:
                self.crew.drain("logs", "review")
            finally:
                self.tailing.release()

    def projects(self) -> list[str]:
        with self.store.read() as db:
            return projects.tracked(db)

    def track(self, folder: str) -> str:
        """Observe a folder from now on, history included. Returns its real path, which names the project."""
        given = Path(folder).expanduser().absolute()
        if not given.is_dir():
            raise UserError("no_such_folder", f"There is no folder at {given}.", 404)
        real = given.resolve()
        if real.is_relative_to(self.store.folder):
            raise UserError("data_folder", f"{given} is TopoCode's own data folder, not a project.")
        with self.store.write() as db:
            projects.track(db, str(real))
            projects.add_aliases(db, str(real), [] if ".." in given.parts else [str(given)])
        self.projects_changed()
        return str(real)

    def projects_changed(self) -> None:
        """Call after the tracked projects or the settings have changed."""
        self.placing.look_again()
        self.crew.wake()
        self.hub.publish(None, "status")

    def models_changed(self) -> None:
        """Call after an endpoint was saved, chosen, removed, paused or resumed."""
        self.analysing.retry_failed()
        self.revising.retry_failed()
        self.crew.wake()
        self.hub.publish(None, "status")

    def turns_changed(self, changed: Iterable[tuple[str, str]]) -> None:
        """Push these (project, event_id) pairs to the pages, and wake the jobs that follow events."""
        for project, event_id in changed:
            self.hub.publish(project, "turn", event_id)
            if self.mapping.expect_change(project):
                self.crew.wake("map")
        self.crew.wake("review", "notes")
        if self.models.identity:
            self.crew.wake("analysis", "revision")

    def _map_changed(self, project: str, old: ProjectMap | None, new: ProjectMap) -> None:
        if old:
            self.reviewing.join_disk_changes(project, old.snapshot, new.snapshot)
        self.crew.wake("review")

    def _is_read(self, project: str) -> bool:
        return self.tailing.caught_up and not self.mapping.scanning(project)

    def problems(self) -> list[str]:
        """What is wrong right now, for the page to show."""
        store = self.store
        damaged = store.set_aside and f"The database was damaged. It is kept as {store.set_aside}; a new one was begun."
        gone = [f"The project folder {path} is missing." for path in self.projects() if not Path(path).is_dir()]
        jobs = [*self.crew.problems, *self.mapping.problems]
        return [problem for problem in (damaged, store.settings.problem, self.models.problem, *gone, *jobs) if problem]
