"""What leads to a change, and where a route leads. Both are worked out on request, from today's code."""

from graph.system.changes import route_name
from graph.uses.reach import reach_of
from graph.uses.trace import trace_of
from knowledge.history.checkouts import linked_worktree
from snapshot.errors import UserError
from web.api.change import subject_of
from web.api.exchange import Request


def of_change(request: Request) -> object:
    """Of a turn, a branch or a session, in its worktree if it has one."""
    if event_id := request.text("event_id", ""):
        event = request.timeline.require(event_id)
        symbols, worktree = event.impact.symbols, event.worktree
    else:
        change = request.observer.changes.of(request.project, subject_of(request))
        symbols, worktree = change.impact.symbols, change.worktree
    code = request.observer.maps.of_worktree(request.project, linked_worktree(request.project, worktree))
    return reach_of(symbols, code.snapshot, code.system, code.uses)


def trace(request: Request) -> object:
    name, current = request.text("name"), request.observer.maps.current(request.project)
    route = next((route for route in current.system.routes if route_name(route) == name), None)
    if route is None:
        raise UserError("unknown_route", f"The project has no route {name}. Name one as in GET /api/items/{{id}}.", 404)
    return trace_of(route, current.snapshot, current.system, current.uses)
