"""The arrows between apps, and from apps to resources. Each keeps the lines that it stands for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graph.system.apps import app_holding, built_folder, compose_files
from graph.system.index import FactIndex
from graph.system.model import App, Call, Link, LinkKind, Place, Resource
from graph.system.resources import resource_in_image


def find_links(
    index: FactIndex, apps: Sequence[App], resources: Sequence[Resource], calls: Sequence[Call]
) -> tuple[Link, ...]:
    def owner(path: str) -> str:
        app = app_holding(path, apps)
        return app.id if app else ""

    found: dict[tuple[str, str, LinkKind], list[Place]] = defaultdict(list)
    for call in calls:
        found[owner(call.file), call.route_file and owner(call.route_file), "http"].append(Place(call.file, call.line))
    for place, target in _imports(index) if len(apps) > 1 else ():
        found[owner(place.file), owner(target), "imports"].append(place)
    for resource in resources:
        for place in resource.places:
            # A compose file lists the resources of every app, so its own folder says nothing of who uses them.
            if len(apps) == 1 or "services" not in index.snapshot.files[place.file].facts.settings:
                found[owner(place.file), resource.id, "uses"].append(place)
    known = {resource.id for resource in resources}
    for folder, needed, place in _needed_services(index):
        if needed in known:
            found[owner(folder), needed, "uses"].append(place)
    return tuple(
        Link(source, target, kind, tuple(dict.fromkeys(places)))
        for (source, target, kind), places in sorted(found.items())
        if source and target and source != target
    )


def _imports(index: FactIndex) -> Iterator[tuple[Place, str]]:
    for path, file in index.snapshot.files.items():
        for imported in file.facts.imports if file.role == "source" else ():
            yield from ((Place(path, imported.line), target) for target in index.resolver.targets(path, imported))


def _needed_services(index: FactIndex) -> Iterator[tuple[str, str, Place]]:
    """The folder of each service that is built here, with each resource that it depends on."""
    for path, services in compose_files(index.snapshot):
        for service in services.values():
            for needed in (services.get(name, {}) for name in service.get("needs", ()) if "context" in service):
                if "image" in needed:
                    yield built_folder(path, service), resource_in_image(needed["image"]), Place(path, needed["line"])
