"""The system as lines of plain text, for an agent to read."""

from collections.abc import Container
from dataclasses import replace

from graph.system.model import System

_NAMES_SHOWN = 6


def part_in(system: System, paths: Container[str]) -> System:
    """What these files declare or use, each at its place among them."""
    settings = (
        replace(setting, file=places[0].file, line=places[0].line, places=places)
        for setting in system.settings
        if (places := tuple(place for place in setting.places if place.file in paths))
    )
    resources = (
        replace(resource, places=places)
        for resource in system.resources
        if (places := tuple(place for place in resource.places if place.file in paths))
    )
    return System(
        routes=tuple(route for route in system.routes if route.file in paths or route.handler_file in paths),
        tables=tuple(table for table in system.tables if table.file in paths),
        calls=tuple(call for call in system.calls if call.file in paths),
        settings=tuple(settings),
        resources=tuple(resources),
        unresolved=tuple(each for each in system.unresolved if each.file in paths),
        unread_languages=system.unread_languages,
    )


def overview(system: System) -> list[str]:
    """The apps and what they talk to. A lone library that talks to nothing has no lines."""
    rows = []
    for app in system.apps:
        links = [f"{link.target} ({link.kind})" for link in system.links if link.source == app.id]
        if links or app.kind != "library" or len(system.apps) > 1:
            about = "; ".join(filter(None, (app.kind, app.framework, app.root and f"in {app.root}/")))
            rows.append(f"App {app.id} ({about})" + f" -> {', '.join(links)}" * bool(links))
    declared = {
        "Routes": [f"{route.method} {route.path}" for route in system.routes],
        "Tables": [table.name for table in system.tables],
        "Settings": [setting.name for setting in system.settings],
    }
    for title, names in declared.items():
        if names:
            rows.append(
                f"{title} ({len(names)}): {', '.join(names[:_NAMES_SHOWN])}" + ", …" * (len(names) > _NAMES_SHOWN)
            )
    if system.unread_languages:
        rows.append(f"Imports are not read for: {', '.join(system.unread_languages)}")
    return rows


def listing(system: System) -> list[str]:
    """One line for each route, table, setting and resource, and for all that could not be followed."""
    return [
        *(
            f"route {each.method} {each.path} {each.file}:{each.line}"
            + f" guards: {', '.join(each.guards)}" * bool(each.guards)
            for each in system.routes
        ),
        *(f"table {each.name} ({', '.join(each.columns)}) {each.file}" for each in system.tables),
        *(f"setting {each.name} {each.file}:{each.line}" for each in system.settings),
        *(f"resource {each.name} {each.places[0].file}:{each.places[0].line}" for each in system.resources),
        *(f"unresolved {each.kind} {each.name} {each.file}:{each.line}" for each in system.unresolved),
    ]
