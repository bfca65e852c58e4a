"""The server's own state: its status and its settings."""

from knowledge import __version__
from knowledge.pipeline.folder_picker import pasted_folder
from knowledge.store import logs, reviews
from platforms.agents.registry import AGENTS
from web.api import models
from web.api.exchange import Request


def status(request: Request) -> object:
    observer = request.observer
    idle = observer.scheduler.idle  # first, so that the figures below are final when it is true
    with observer.store.read() as db:
        skipped_lines = logs.skipped_lines(db)
        unseen_findings = reviews.unseen_counts(db)
    return {
        "version": __version__,
        **models.state(observer.models),
        "idle": idle,
        "demo": observer.store.demo_home is not None,
        "projects": observer.projects(),
        "skipped_lines": skipped_lines,
        "unseen_findings": unseen_findings,
        "scan": observer.logs_job.progress,
        "agents": {agent.id: agent.name for agent in AGENTS},
        "problems": observer.problems(),
    }


def settings(request: Request) -> object:
    return request.observer.store.settings.all()


def change_settings(request: Request) -> object:
    """The body maps names of settings to their new values."""
    changes = {name: value for name, value in request.parameters.items() if name != "project"}
    if isinstance(scope := changes.get("discovery_scope"), str):
        changes["discovery_scope"] = scope.strip() and str(pasted_folder(scope).resolve())
    request.observer.store.settings.update(changes)
    request.observer.projects_changed()
    return settings(request)
