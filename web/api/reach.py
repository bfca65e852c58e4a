"""What leads to a change, and where a route leads. Both are worked out on request, from today's code."""

from graph.system.changes import route_name
from graph.uses.reach import reach_of
from graph.uses.trace import trace_of
from snapshot.errors import UserError
from web.api.change import subject_of
from web.api.exchange import Request


def of_change(request: Request) -> object:
    """Of a turn, a branch or a session."""
    if event_id := request.text("event_id", ""):
        symbols = request.timeline.require(event_id).impact.symbols
    else:
        symbols = request.observer.changes.of(request.project, subject_of(request)).impact.symbols
    current = request.observer.maps.current(request.project)
    return reach_of(symbols, current.snapshot, current.system, current.uses)


def trace(request: Request) -> object:
    name, current = request.text("name"), request.observer.maps.current(request.project)
    route = next((route for route in current.system.routes if route_name(route) == name), None)
    if route is None:
        raise UserError("unknown_route", f"The project has no route {name}. Name one as in GET /api/items/{{id}}.", 404)
    return trace_of(route, current.snapshot, current.system, current.uses)
