"""The server's own state: its status and its settings."""

from functools import lru_cache
from time import monotonic

from knowledge.pipeline.folder_picker import pasted_folder
from knowledge.pipeline.observer import Observer
from knowledge.pipeline.status import Status, status_of
from web.api.exchange import Request


def status(request: Request) -> object:
    observer, scan = request.observer, request.observer.logs_job.progress
    if scan and scan.done:
        return _status_in_scan(observer, tuple(observer.projects()), int(monotonic()))
    return status_of(observer)


@lru_cache(maxsize=1)
def _status_in_scan(observer: Observer, projects: tuple[str, ...], second: int) -> Status:
    """Pages ask after every stretch of a scan, and the queries slow it. The last two arguments renew the answer."""
    return status_of(observer)


def settings(request: Request) -> object:
    return request.settings.all()


def change_settings(request: Request) -> object:
    """The body maps names of settings to their new values."""
    changes = {name: value for name, value in request.parameters.items() if name != "project"}
    if isinstance(scope := changes.get("discovery_scope"), str):
        changes["discovery_scope"] = scope.strip() and str(pasted_folder(scope).resolve())
    request.settings.update(changes)
    request.observer.projects_changed()
    return settings(request)
