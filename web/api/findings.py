"""What the user does with findings and marks."""

from typing import Literal

from knowledge.review import triage
from snapshot.errors import UserError
from web.api.exchange import Request


def dismiss(request: Request) -> object:
    project, dismissed = request.project, request.flag("dismissed", True)
    event_id = triage.dismiss(request.observer.store, project, request.text("id"), dismissed)
    _announce(request, [event_id])
    return {"dismissed": dismissed}


def seen(request: Request) -> object:
    """Marks the findings in `ids`, or all of the project's."""
    project, ids = request.project, request.parameters.get("ids")
    if ids is not None and not (isinstance(ids, list) and all(isinstance(each, str) for each in ids)):
        raise UserError("bad_parameter", "The parameter 'ids' must be a list of ids of findings.")
    marked = triage.mark_seen(request.observer.store, project, None if ids is None else set(ids))
    _announce(request, marked.event_ids)
    return {"unseen": marked.unseen}


def kinds(request: Request) -> object:
    return triage.kinds(request.observer.store, request.project)


def silence(request: Request) -> object:
    return _choose(request, "silenced")


def raise_mark(request: Request) -> object:
    return _choose(request, "raised")


def _choose(request: Request, choice: Literal["raised", "silenced"]) -> object:
    triage.choose(request.observer.store, request.project, request.text("kind"), choice, request.flag(choice, True))
    request.observer.hub.publish(request.project, "resync")
    request.observer.hub.publish(None, "status")
    return kinds(request)


def _announce(request: Request, event_ids: list[str]) -> None:
    for event_id in event_ids:
        request.observer.hub.publish(request.project, "turn", event_id)
    if event_ids:
        request.observer.hub.publish(None, "status")
