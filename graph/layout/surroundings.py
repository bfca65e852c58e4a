"""What the picture shows beside components: the apps that hold them, the resources, and the links to both."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from graph.components.architecture import Component, owners
from graph.layout.placement import Link
from graph.system.apps import app_holding
from graph.system.model import App, Call, Resource, System
from snapshot.resources import SQL_DATABASES

# Prefixes of the ids of shapes that are no components. A component's id holds no colon.
APP, RESOURCE, GATHERED = "app:", "resource:", "smaller:"

ANY_SQL = "sql"

MOST_APPS, MOST_RESOURCES = 5, 5
_TOP_FIRST = ("web", "cli", "service", "worker", "library")


@dataclass(frozen=True, order=True)
class Line:
    """A line of code behind a link."""

    file: str
    line: int
    route: str = ""  # the method and path that it calls


@dataclass(frozen=True)
class Evidence:
    kind: str  # "http" or "uses"
    lines: tuple[Line, ...]

    @property
    def weight(self) -> int:
        """The routes that are called, or the lines that use a resource."""
        return len({line.route or line for line in self.lines})


@dataclass(frozen=True)
class Surroundings:
    apps: tuple[str, ...] = ()  # from the top down
    app_of: Mapping[str, str] = field(default_factory=dict)  # for a component, and for an app itself
    resources: tuple[str, ...] = ()
    links: Mapping[Link, Evidence] = field(default_factory=dict)
    undrawn: tuple[str, ...] = ()  # the names of the apps and resources that there is no room for

    @property
    def weights(self) -> dict[Link, int]:
        return {ends: link.weight for ends, link in self.links.items()}

    def links_among(self, drawn: Collection[str]) -> dict[Link, Evidence]:
        """Where no drawn part of an app uses a resource that it uses, the link leaves from the app's frame."""
        found = {ends: link for ends, link in self.links.items() if all(end in drawn for end in ends)}
        shown = {(self.app_of.get(source), target) for source, target in found}
        for source, target in self.links:
            frame = self.app_of.get(source)
            if frame and target in self.resources and (frame, target) not in shown:
                found[frame, target] = self._uses_by(frame, target)
        return found

    def evidence(self, ends: Link) -> Evidence | None:
        """What lies behind a link that is drawn, or could be."""
        return self.links.get(ends) or self.links_among(()).get(ends)

    def _uses_by(self, frame: str, resource: str) -> Evidence:
        own = (link for (part, used), link in self.links.items() if (self.app_of.get(part), used) == (frame, resource))
        return Evidence("uses", tuple(sorted(line for link in own for line in link.lines)))


def surroundings(system: System, components: Sequence[Component]) -> Surroundings:
    system = with_one_database(system)
    parts = [part for part in components if part.layer != "alongside"]
    by_id, outermost = {app.id: app for app in system.apps}, app_holding("", system.apps)
    homes = {part.id: home for part in parts if (home := by_id.get(part.app or "", outermost))}
    sizes = Counter(homes.values())
    has_server = any(app.kind in ("web", "service") for app in sizes)
    tools = {app for app in sizes if has_server and app.kind == "cli" and sizes[app] == 1}  # its one box says it all
    framed = [app for app in _framed(system, sizes) if app not in tools]
    if not framed and all(app.kind == "library" for app in system.apps):
        return Surroundings()  # a library's drivers are what it supports, not what it runs on
    app_of = {name: APP + app.id for name, app in homes.items() if app in framed}
    apps = tuple(APP + app.id for app in framed)
    resources = sorted(system.resources, key=_importance)[:MOST_RESOURCES]
    resource_ids = tuple(sorted(RESOURCE + resource.id for resource in resources))

    owner = owners(parts)
    lines: dict[tuple[str, str, str], set[Line]] = {}
    # A generated client has no box, so its calls leave from its app's frame.
    generated = (path for part in components if part.id == "generated" for path in part.files)
    callers = owner | {path: APP + app.id for path in generated if (app := app_holding(path, framed))}
    for call in system.calls:
        source, target = callers.get(call.file), owner.get(_serving_file(call, system))
        if source and target and source not in (target, app_of.get(target)):
            route = f"{call.method} {call.path}"
            lines.setdefault((source, target, "http"), set()).add(Line(call.file, call.line, route))
    for resource in resources:
        for at in resource.places:
            if at.file in owner:
                lines.setdefault((owner[at.file], RESOURCE + resource.id, "uses"), set()).add(Line(at.file, at.line))
    # What only a manifest or a compose file shows is drawn from the app's frame.
    joined = {target for _, target, _ in lines}
    for link in system.links:
        ends = APP + link.source, RESOURCE + link.target
        if link.kind == "uses" and ends[0] in apps and ends[1] in resource_ids and ends[1] not in joined:
            lines.setdefault((*ends, "uses"), set()).update(Line(at.file, at.line) for at in link.places)
    links = {(a, b): Evidence(kind, tuple(sorted(found))) for (a, b, kind), found in sorted(lines.items())}
    undrawn = [app.name for app in system.apps if framed and app not in (*framed, *tools) and app.kind != "library"]
    undrawn += [resource.name for resource in system.resources if resource not in resources]
    return Surroundings(apps, app_of | {app: app for app in apps}, resource_ids, links, tuple(undrawn))


def with_one_database(system: System) -> System:
    """An app with drivers for several SQL databases has one schema, and runs on whichever is set up."""
    databases = [resource for resource in system.resources if resource.id in SQL_DATABASES]
    users = Counter(link.source for link in system.links if link.target in SQL_DATABASES)
    if max(users.values(), default=0) < 2:
        return system
    places = tuple(dict.fromkeys(place for database in databases for place in database.places))
    any_of = Resource(ANY_SQL, "SQL", places)
    return replace(
        system,
        resources=(any_of, *(resource for resource in system.resources if resource not in databases)),
        links=tuple(replace(link, target=ANY_SQL) if link.target in SQL_DATABASES else link for link in system.links),
    )


def _serving_file(call: Call, system: System) -> str:
    """That of the handler, since Rails, Laravel and Django list their routes apart from what serves them."""
    is_same_app = app_holding(call.handler_file, system.apps) == app_holding(call.route_file, system.apps)
    return call.handler_file if call.handler_file and is_same_app else call.route_file


def _importance(resource: Resource) -> tuple[bool, int, str]:
    """A known product comes before a bare host name."""
    return "." in resource.name, -len(resource.places), resource.id


def _framed(system: System, sizes: Mapping[App, int]) -> list[App]:
    """A frame must tell something: that there are several apps, or that the only one serves or uses something."""
    if len(sizes) == 1 and not (system.routes or system.resources):
        return []
    if len(sizes) == 1 and system.routes:
        return list(sizes)
    worthy = [app for app in sizes if app.kind != "library" or (len(sizes) > 1 and sizes[app] > 2)]
    largest = sorted(worthy, key=lambda app: (app.kind == "library", -sizes[app], app.id))[:MOST_APPS]
    return sorted(largest, key=lambda app: (_TOP_FIRST.index(app.kind), app.id))
