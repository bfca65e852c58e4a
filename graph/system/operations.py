"""The routes that are generated from an OpenAPI file, which only the build or the running app would show."""

from collections import defaultdict
from collections.abc import Iterator

from graph.system.index import FactIndex
from snapshot.system_facts import OPENAPI_GUARD, OPERATION_BASE, Operation, Route, ServedOperations

Described = tuple[str, Operation]  # with its file


def declared_routes(index: FactIndex) -> Iterator[tuple[str, Route]]:
    """Every route with its file. Those that an OpenAPI file completes come last."""
    routes = index.all(Route)
    yield from ((path, route) for path, route in routes if not route.operation)
    by_name: dict[str, list[Described]] = defaultdict(list)
    for file, operation in index.all(Operation):
        by_name[_spelling(operation.name)].append((file, operation))
    for path, route in routes:
        for _, operation in _nearest(index, path, by_name[_spelling(route.operation)] if route.operation else [])[:1]:
            start = route.path.replace(OPERATION_BASE, operation.base)
            yield path, route._replace(method=operation.method, path=f"{start}/{operation.path}")
    for path, served in index.all(ServedOperations):
        named = [each for each in index.all(Operation) if f"/{each[0]}".endswith(f"/{served.file_name}".rstrip("/"))]
        for file, operation in _nearest(index, path, named):
            prefix = operation.base if served.prefix is None else served.prefix
            guards = (OPENAPI_GUARD,) if operation.is_secured else ()
            yield file, Route(operation.method, f"{prefix}/{operation.path}", operation.line, guards=guards)


def _nearest(index: FactIndex, path: str, operations: list[Described]) -> list[Described]:
    """Those of the app's own file, or else of the project's. None if it could be any of several files that differ."""
    own = [each for each in operations if index.home(each[0]) == index.home(path)] or operations
    by_file: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for file, operation in own:
        by_file[file].add((operation.method, operation.path))
    agree = all(routes == by_file[own[0][0]] for routes in by_file.values())
    return [each for each in own if agree and each[0] == own[0][0]]


def _spelling(name: str) -> str:
    """Generators turn `list-items` and `list_items` into `listItems`."""
    return "".join(filter(str.isalnum, name)).lower()
