"""What differs between two states of an application, and which routes that leaves without a guard."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from graph.system.apps import app_holding
from graph.system.model import Place, Route, System
from snapshot.patterns import lazy

Kind = Literal["route", "table", "column", "setting", "resource"]
How = Literal["added", "removed", "changed"]
_RouteKey = tuple[str, str, str]  # its app's root, its method, and its path without the names of parameters

_FEWEST_NEIGHBOURS = 2
_PARAMETER = lazy(r"\{[^}]*\}")
# Segments of the paths that callers without a login must reach. Webhooks are checked by their signature.
_MEANT_FOR_ANYONE = lazy(
    r"(?i)/[._]?(?:(?:log|sign)[-_]?(?:in|out|up)|register|registration|o?auth2?|authenticate|sso|saml|callback"
    r"|(?:access|refresh)[-_]?token|token|refresh|(?:forgot|reset|recover)[-_]?password|password[-_]?(?:reset|recovery)"
    r"|(?:verify|confirm)[-_]?email|unsubscribe|health(?:z|[-_]?check)?|ready(?:z)?|readiness|live(?:z|ness)|ping"
    r"|webhooks?|public|static|well-known|robots\.txt|sitemap\.xml|favicon\.ico|openapi\.json|swagger)(?=/|$)"
    r"|^(?:/api)?(?:/v\d+)?/(?:status|version|metrics|docs|about|privacy|terms)?/?$"
)


@dataclass(frozen=True, slots=True)
class SystemChange:
    kind: Kind
    change: How
    name: str
    file: str
    line: int  # in the old text for what was removed
    guards: Sequence[str] = ()  # of a route, as it is now
    missing_guards: Sequence[str] = ()  # of a route that has none: those it had, or else those of its neighbours
    neighbours: int = 0  # how many have them; 0 when the route itself had them


def changes_between(before: System, after: System) -> list[SystemChange]:
    """Whatever only moved to another file or line is no change."""
    changes = list(_route_changes(_routes(before), _routes(after)))
    old, new = _named(before), _named(after)
    sides: list[tuple[How, dict[tuple[Kind, str], Place], dict[tuple[Kind, str], Place]]]
    sides = [("added", new, old), ("removed", old, new)]
    for how, present, other in sides:
        for (kind, name), place in present.items():
            comes_with_table = kind == "column" and ("table", name.rpartition(".")[0]) not in other
            if (kind, name) not in other and not comes_with_table:
                changes.append(SystemChange(kind, how, name, place.file, place.line))
    return sorted(changes, key=lambda change: not change.missing_guards)


def route_name(route: Route) -> str:
    return f"{route.method} {route.path}"


def _named(system: System) -> dict[tuple[Kind, str], Place]:
    places: dict[tuple[Kind, str], Place] = {}
    for table in system.tables:
        place = places["table", table.name] = Place(table.file, table.line)
        places |= {("column", f"{table.name}.{column}"): place for column in table.columns}
    for setting in system.settings:
        places.setdefault(("setting", setting.name), Place(setting.file, setting.line))
    for resource in system.resources:
        places["resource", resource.name] = next(iter(resource.places), Place("", 0))
    return places


def _routes(system: System) -> dict[_RouteKey, Route]:
    routes: dict[_RouteKey, Route] = {}
    for route in system.routes:
        app = app_holding(route.file, system.apps)
        routes.setdefault((app.root if app else "", route.method, _PARAMETER.sub("{}", route.path)), route)
    return routes


def _route_changes(old: Mapping[_RouteKey, Route], new: Mapping[_RouteKey, Route]) -> Iterator[SystemChange]:
    gone = [route for key, route in old.items() if key not in new]
    renamed = {(route.file, route.handler, route.method): route for route in gone if route.handler}
    settled = [(key[0], route) for key, route in new.items() if key in old or route.guards]
    for key, route in new.items():
        if key in old and set(old[key].guards) == set(route.guards):
            continue
        earlier = old.get(key) or renamed.get((route.file, route.handler, route.method))
        missing: Sequence[str] = ()
        neighbours: list[Route] = []
        if not route.guards and not _MEANT_FOR_ANYONE.search(route.path):
            neighbours = [] if earlier else _neighbours(route, [other for root, other in settled if root == key[0]])
            missing = earlier.guards if earlier else _shared_guards(neighbours)
        how: How = "changed" if key in old else "added"
        count = len(neighbours) if missing else 0
        yield SystemChange("route", how, route_name(route), route.file, route.line, route.guards, missing, count)
    yield from (SystemChange("route", "removed", route_name(route), route.file, route.line) for route in gone)


def _neighbours(route: Route, others: Sequence[Route]) -> list[Route]:
    """The routes of its file and, while those are too few, the ones under ever shorter parts of its path."""
    others = [other for other in others if other.kind == route.kind and not _MEANT_FOR_ANYONE.search(other.path)]
    found, prefix = [other for other in others if other.file == route.file], route.path.rstrip("/")
    while len(found) < _FEWEST_NEIGHBOURS:
        found = [other for other in others if other.file == route.file or f"{other.path}/".startswith(f"{prefix}/")]
        if not prefix:
            break
        prefix = prefix.rpartition("/")[0]
    return found if len(found) >= _FEWEST_NEIGHBOURS else []


def _shared_guards(routes: Sequence[Route]) -> list[str]:
    """Nothing unless all are guarded. Where no one guard is common to all, every guard is named."""
    if not all(route.guards for route in routes):
        return []
    used = list(dict.fromkeys(guard for route in routes for guard in route.guards))
    return [guard for guard in used if all(guard in route.guards for route in routes)] or used
