"""What a project uses outside itself, each with the lines that prove it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from graph.system.apps import app_holding, compose_files, package_prefixes
from graph.system.index import FactIndex
from graph.system.model import App, Place, Resource, Setting
from snapshot import system_facts as facts
from snapshot.facts import Import
from snapshot.paths import folder_of
from snapshot.patterns import lazy
from snapshot.resources import BY_IMAGE, BY_PACKAGE, BY_SETTING_WORD, NAMES, SQL_DATABASES

# A setting proves a resource only when it says where that is or how to get in.
_CONNECTING_WORDS = ("URL", "URI", "HOST", "SERVER", "DSN", "WEBHOOK", "BUCKET", "BROKERS", "SERVERS", "KEY", "TOKEN")
# Laravel ships these files with settings and aliases for all that it could use.
_LISTS_EVERY_DRIVER = lazy(r"(?:^|/)config/(?:app|database|cache|queue|logging|mail|filesystems|services)\.php$")


def find_resources(index: FactIndex, apps: Sequence[App], settings: Sequence[Setting]) -> tuple[Resource, ...]:
    places: dict[str, list[Place]] = defaultdict(list)
    names: dict[str, list[str]] = defaultdict(list)
    for resource, place in (*_imported(index), *_named(index, apps)):
        places[resource].append(place)
    for setting in settings:
        words = setting.name.upper().replace(".", "_").split("_")
        for resource in {BY_SETTING_WORD[word] for word in words if word in BY_SETTING_WORD}:
            names[resource].append(setting.name)
            if words[-1] in _CONNECTING_WORDS and not all(_LISTS_EVERY_DRIVER.search(at.file) for at in setting.places):
                places[resource] += setting.places
    if any(app.kind != "library" for app in apps):  # a library's containers serve its tests
        for path, services in compose_files(index.snapshot):
            for service in services.values():
                if resource := resource_in_image(service.get("image", "")):
                    places[resource].append(Place(path, service["line"]))
    elif len(places.keys() & SQL_DATABASES) > 1:
        return ()  # a library with a driver for each database supports them, and runs on none
    return tuple(
        Resource(resource, NAMES.get(resource, resource), tuple(dict.fromkeys(found)), tuple(names[resource]))
        for resource, found in sorted(places.items())
    )


def resource_in_image(image: str) -> str:
    return BY_IMAGE.get(image.rpartition("/")[2], "")


def resources_imported(imports: Iterable[Import]) -> set[str]:
    """Those whose drivers or SDKs these name. One may yet turn out to be a module of the project's own."""
    return {_resource_in_package(each.module, each.names) for each in imports} - {""}


def _imported(index: FactIndex) -> Iterator[tuple[str, Place]]:
    for path, file in index.snapshot.files.items():
        for imported in file.facts.imports if file.role == "source" else ():
            resource = _resource_in_package(imported.module, imported.names)
            if resource and not (index.resolver.targets(path, imported) or _LISTS_EVERY_DRIVER.search(path)):
                yield resource, Place(path, imported.line)


@lru_cache(maxsize=4096)
def _resource_in_package(module: str, names: tuple[str, ...]) -> str:
    spellings = (*package_prefixes(module), *(f"{module}{joint}{name}" for name in names for joint in (".", "::")))
    return next((BY_PACKAGE[name] for name in spellings if name in BY_PACKAGE), "")


def _named(index: FactIndex, apps: Sequence[App]) -> Iterator[tuple[str, Place]]:
    for path, fact in index.all(facts.ResourceUse):
        file, app = index.snapshot.files[path], app_holding(path, apps)
        is_app_manifest = app and app.kind != "library" and folder_of(path) == app.root and not file.language
        if file.role in ("source", "asset") or is_app_manifest:
            yield fact.resource, Place(path, fact.line)
