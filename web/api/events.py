"""The timeline: events and their sessions."""

from datetime import UTC, datetime

from knowledge.history.timeline import Filter
from knowledge.review.impact import with_reach
from snapshot.errors import UserError
from web.api.exchange import Request

FILTERS = {
    *("agent", "session", "file", "path", "q", "component", "since", "until", "mark"),
    *("new", "findings", "dismissed", "changed", "visible"),
}


def filter_of(request: Request) -> Filter:
    words = request.text("q", "")
    return Filter(
        agent=request.text("agent", ""),
        session=request.text("session", ""),
        file=request.text("file", "").removeprefix("./").rstrip("/"),
        path_part=request.text("path", ""),
        among=words and request.timeline.holding(words),
        only_new=request.flag("new"),
        component=request.text("component", ""),
        since=_time(request, "since", "T00:00"),
        until=_time(request, "until", "T23:59:59.999"),
        with_findings=request.flag("findings"),
        with_dismissed=request.flag("dismissed"),
        mark=request.text("mark", ""),
        with_changes=request.flag("changed"),
        visible_only=request.flag("visible"),
    )


def page(request: Request) -> object:
    limit = request.integer("limit", 50, lowest=1)
    return request.timeline.events(filter_of(request), limit, request.text("before", ""))


def one(request: Request) -> object:
    """One event, with `impact.reach`. That depends on the current code, so it is worked out on request."""
    event = request.timeline.require(request.text("event_id"))
    if current := request.observer.maps.peek(request.project):
        changed = {file.path for file in event.files}
        event.impact = with_reach(event.impact, changed, current.snapshot, current.graph.links)
    return event


def sessions(request: Request) -> object:
    limit = request.integer("limit", lowest=1) if "limit" in request.parameters else None
    return request.timeline.sessions(limit, request.text("before", ""))


def hide_session(request: Request) -> object:
    project, hidden = request.project, request.flag("hidden", True)
    request.timeline.set_hidden(request.text("session_id"), hidden)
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
