"""The server's own state: its status and its settings."""

from knowledge.pipeline.folder_picker import pasted_folder
from knowledge.pipeline.status import status_of
from web.api.exchange import Request


def status(request: Request) -> object:
    return status_of(request.observer)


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
