"""The routes that are generated from an OpenAPI file, which only the build or the running app would show."""

from collections import defaultdict
from collections.abc import Iterator

from graph.system.index import FactIndex
from snapshot.system_facts import OPENAPI_GUARD, OPERATION_BASE, Operation, Route, ServedOperations

Described = tuple[str, Operation]  # with its file


def declared_routes(index: FactIndex) -> Iterator[tuple[str, Route]]:
    """Every route with its file. Those that an OpenAPI file completes come last."""
    yield from ((path, route) for path, route in index.all(Route) if not route.operation)
    yield from _overridden(index)
    yield from _served_whole(index)


def _overridden(index: FactIndex) -> Iterator[tuple[str, Route]]:
    """The methods that are named after an operation."""
    by_name: dict[str, list[Described]] = defaultdict(list)
    for file, operation in index.all(Operation):
        by_name[_spelling(operation.name)].append((file, operation))
    for path, route in index.all(Route):
        if route.operation and (found := _nearest(index, path, by_name[_spelling(route.operation)])):
            _, operation = found[0]
            start = route.path.replace(OPERATION_BASE, operation.base)
            yield path, route._replace(method=operation.method, path=f"{start}/{operation.path}")


def _served_whole(index: FactIndex) -> Iterator[tuple[str, Route]]:
    for path, served in index.all(ServedOperations):
        named = [(file, each) for file, each in index.all(Operation) if served.file_name in ("", file.split("/")[-1])]
        for file, operation in _nearest(index, path, named):
            prefix = operation.base if served.prefix is None else served.prefix
            guards = (OPENAPI_GUARD,) if operation.is_secured else ()
            yield file, Route(operation.method, f"{prefix}/{operation.path}", operation.line, guards=guards)


def _nearest(index: FactIndex, path: str, operations: list[Described]) -> list[Described]:
    """Those of the app's own file, or else of the project's. None if it could be any of several files that differ."""
    own = [(file, each) for file, each in operations if index.home(file) == index.home(path)] or operations
    by_file: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for file, operation in own:
        by_file[file].add((operation.method, operation.path))
    first = next(iter(by_file), "")
    if any(routes != by_file[first] for routes in by_file.values()):
        return []
    return [(file, each) for file, each in own if file == first]


def _spelling(name: str) -> str:
    """Generators turn `list-items` and `list_items` into `listItems`."""
    return "".join(filter(str.isalnum, name)).lower()
