"""Totals of tokens and cost."""

from knowledge.history.usage.totals import GROUPINGS, totals
from snapshot.errors import UserError
from web.api.events import filter_of
from web.api.exchange import Request


def grouped(request: Request) -> object:
    groupings = request.text("by", "day").split(",")
    if not set(groupings) <= set(GROUPINGS):
        raise UserError("bad_parameter", f"The parameter 'by' must be one or more of {', '.join(GROUPINGS)}.")
    components = request.observer.maps.current(request.project).components if "component" in groupings else ()
    names = {component.id: component.name for component in components}
    return totals(request.observer.store, request.project, filter_of(request), groupings, names)
