"""What the discovery centre shows. Candidates are worked out on each call, so they always match the scope."""

import os
from dataclasses import dataclass

from knowledge.pipeline.folder_picker import pasted_folder
from knowledge.pipeline.jobs.logs import Progress, tracked_projects
from knowledge.pipeline.observer import Observer
from knowledge.store import projects, turn_locations
from knowledge.store.projects import Kept
from platforms.turns.discovery import Candidate, Nominator
from snapshot.errors import UserError


@dataclass(frozen=True, slots=True)
class Discovery:
    scope: list[str]
    problem: str | None  # with the scope, which is then empty
    scan: Progress | None  # while it is set, candidates may be missing
    candidates: list[Candidate]
    projects: list[Kept]
    ignored: list[str]


def discover(observer: Observer, refresh: bool = False) -> Discovery:
    """With `refresh`, look for what the logs have gained since the last time."""
    tracked, problem = tracked_projects(observer.store), None
    try:
        chosen = observer.store.settings["discovery_scope"]
        scope = [os.path.realpath(pasted_folder(chosen))] if chosen.strip() else sorted(tracked.names)
    except UserError as error:
        scope, problem = [], error.message
    scan = observer.all_logs_job.ask(scope, refresh) if scope else None
    with observer.store.read() as db:
        kept, ignored = projects.kept(db), projects.ignored(db)
        found = Nominator(scope, tracked).candidates(turn_locations.all_turns(db)) if scope else []
    settled = {*ignored, *(project.path for project in kept)}
    candidates = [candidate for candidate in found if candidate.path not in settled]
    return Discovery(scope, problem, scan, candidates, kept, ignored)
