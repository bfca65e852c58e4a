"""The timeline: events and their sessions."""

from datetime import UTC, datetime

from knowledge.review.impact import reach_of
from knowledge.store import sessions as stored_sessions
from knowledge.store import timeline
from snapshot.errors import UserError
from web.api.exchange import Request


def page(request: Request) -> object:
    project, limit = request.project, min(request.integer("limit", 50, lowest=1), 500)
    wanted = timeline.Filter(
        agent=request.text("agent", ""),
        session=request.text("session", ""),
        file=request.text("file", "").removeprefix("./").rstrip("/"),
        component=request.text("component", ""),
        since=_time(request, "since", "T00:00"),
        until=_time(request, "until", "T23:59:59.999"),
        with_findings=request.flag("findings"),
        with_changes=request.flag("changed"),
        visible_only=request.flag("visible"),
    )
    with request.observer.store.read() as db:
        events, following = timeline.page(db, project, wanted, limit, request.text("before", ""))
    return {"events": events, "next": following}


def one(request: Request) -> object:
    """With `impact.reach`, which is of today's code and so is not kept."""
    project = request.project
    with request.observer.store.read() as db:
        event = timeline.require(db, project, request.text("event_id"))
    if current := request.observer.maps.peek(project):
        event.impact["reach"] = reach_of({file.path for file in event.files}, current.snapshot, current.graph.links)
    return event


def sessions(request: Request) -> object:
    project = request.project
    with request.observer.store.read() as db:
        return {"sessions": stored_sessions.of_project(db, project)}


def hide_session(request: Request) -> object:
    project, hidden = request.project, request.flag("hidden", True)
    with request.observer.store.write() as db:
        stored_sessions.set_hidden(db, project, request.text("session_id"), hidden)
    request.observer.hub.publish(project, "sessions")
    return {"hidden": hidden}


def _time(request: Request, name: str, time_of_day: str) -> str:
    """As the store writes times. One without a zone is in UTC, and a bare date takes `time_of_day`."""
    given = request.text(name, "")
    if not given:
        return ""
    try:
        moment = datetime.fromisoformat(given + time_of_day if len(given) <= len("2026-01-31") else given)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError) as error:
        raise UserError("bad_parameter", f"The parameter '{name}' must be a date or time in ISO 8601.") from error
    return moment.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"
