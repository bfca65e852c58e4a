"""The application: its apps, routes, tables and what lies outside."""

from web.api.exchange import Request, fields_of


def whole(request: Request) -> object:
    system = request.observer.maps.current(request.project).system
    links = [
        {"from": link.source, "to": link.target, "kind": link.kind, "places": link.places} for link in system.links
    ]
    return {**fields_of(system), "links": links}
