"""Routes for catching up: the summary, diffs, search of turns, and the author of a line."""

from dataclasses import replace

from knowledge.history import catch_up, report
from knowledge.history.authors import blame
from knowledge.history.cards import cards
from knowledge.history.diffs import turn_diff
from knowledge.history.search_turns import search_turns
from knowledge.history.timeline import Filter
from knowledge.pipeline.jobs.logs import tracked_projects
from snapshot.source import MAX_BLOCK_LINES
from web.api.events import FILTERS, filter_of
from web.api.exchange import Request


def summary(request: Request) -> catch_up.CatchUp:
    observer, project = request.observer, request.project
    mapped = observer.maps.peek(project)  # the sum does not wait for a first scan
    names = {component.id: component.name for component in mapped.components} if mapped else {}
    return catch_up.catch_up(observer.store, project, names, _wanted(request))


def count(request: Request) -> object:
    return catch_up.count(request.observer.store, request.project, _wanted(request))


def new_work(request: Request) -> object:
    observer = request.observer
    return cards(observer.store, observer.changes, request.project, request.integer("limit", 3, lowest=1, highest=1000))


def walk(request: Request) -> object:
    return catch_up.walk(request.observer.store, request.project, _wanted(request))


def _wanted(request: Request) -> Filter:
    """The filters of the list. With none, the new turns; `since` on its own is read as `report --since` is."""
    if FILTERS.intersection(request.parameters) - {"since"}:
        return replace(filter_of(request), visible_only=True)
    since = request.text("since", "")
    return catch_up.active_since(catch_up.parse_since(since) if since else None)


def markdown(request: Request) -> object:
    return {"markdown": report.markdown(summary(request))}


def mark_seen(request: Request) -> object:
    observer, project = request.observer, request.project
    if request.flag("undo"):
        changed = catch_up.undo_mark_seen(observer.store, project)
    else:
        changed = catch_up.mark_seen(observer.store, project, request.integer("serial", 2**53))
    for event_id in changed:
        observer.hub.publish(project, "turn", event_id)
    observer.hub.publish(project, "catch_up")
    observer.hub.publish(None, "status")
    return summary(request)


def diff(request: Request) -> object:
    store, event_id = request.observer.store, request.text("event_id")
    files = turn_diff(store, tracked_projects(store), request.project, event_id, request.text("file", ""))
    return {"event_id": event_id, "files": files}


def why(request: Request) -> object:
    store, start = request.observer.store, request.integer("start", 1, lowest=1)
    end = request.integer("end", start + MAX_BLOCK_LINES - 1, lowest=1)
    return blame(store, tracked_projects(store), request.file(), start, end)


def search(request: Request) -> object:
    query, limit = request.text("q", ""), request.integer("limit", 20, lowest=1, highest=100)
    return {"results": search_turns(request.observer.store, request.project, query, limit)}
