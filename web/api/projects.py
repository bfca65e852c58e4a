"""Finding, tracking and forgetting projects, and asking why one shows nothing."""

from knowledge.pipeline import project_choices, project_removal
from knowledge.pipeline.discovery import discover
from knowledge.pipeline.doctor import diagnose
from knowledge.pipeline.folder_picker import browse, pasted_folder
from snapshot.errors import UserError
from web.api.exchange import Request


def folders(request: Request) -> object:
    return browse(request.text("path", ""))


def discovery(request: Request) -> object:
    return discover(request.observer, request.flag("refresh"))


def doctor(request: Request) -> object:
    return diagnose(request.observer, request.project, request.flag("refresh"))


def track(request: Request) -> object:
    return {"project": request.observer.track(str(pasted_folder(request.text("path"))))}


def ignore(request: Request) -> object:
    path, ignored = request.text("path"), request.flag("ignored", True)
    return {"path": project_choices.set_ignored(request.observer.store, path, ignored), "ignored": ignored}


def untrack(request: Request) -> object:
    project_removal.untrack(request.observer, project := _known_project(request))
    return {"untracked": project}


def forget(request: Request) -> object:
    project = _known_project(request)
    if not request.flag("confirm"):
        raise UserError("unconfirmed", f"Forgetting {project} cannot be undone. Send 'confirm': true to go on.")
    return {"forgotten": project, "turns_kept_in": project_removal.forget(request.observer, project)}


def _known_project(request: Request) -> str:
    return project_choices.known_project(request.observer.store, request.text("path"))
