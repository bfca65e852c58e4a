"""The ways into a project's code: its routes, pages and commands, each with the lines that it runs first."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from graph.system.changes import route_name
from graph.system.model import Route, System
from graph.uses import Definition, Uses
from graph.uses.declarations import Brackets
from graph.uses.parsed import CALLABLE_KINDS
from snapshot.facts import Snapshot


class Entry(NamedTuple):
    kind: str  # "route", "page" or "command"
    name: str
    file: str  # where it is declared
    line: int
    route: Route | None = None


def handler_of(route: Route, uses: Uses) -> Definition | None:
    """Its named handler. Failing that, the lines of its declaration, or the whole file of a page."""
    if route.handler and route.handler_file and (found := uses.find(route.handler_file, route.handler)):
        return found
    file = uses.parsed(route.handler_file or route.file)
    if file and (file.path != route.file or (route.kind == "page" and route.line <= 1)):
        return Definition(file.path, file.path.rpartition("/")[2], "file", 1, len(file.line_starts))
    return _declared_at(route.file, route.line, route_name(route), uses)


def lines_of(definition: Definition, uses: Uses) -> range:
    """With its decorators."""
    file = uses.parsed(definition.path)
    return range(file.first_line(definition) if file else definition.start, (definition.end or definition.start) + 1)


class Entries:
    """A file's entries are placed when that file is first asked about."""

    def __init__(self, snapshot: Snapshot, system: System, uses: Uses) -> None:
        self._snapshot, self._system, self._uses = snapshot, system, uses
        self._routes: dict[str, list[Route]] = defaultdict(list)
        for route in system.routes:
            self._routes[route.handler_file or route.file].append(route)
        self._placed: dict[str, list[tuple[range, Entry]]] = {}

    def at(self, path: str, line: int) -> list[Entry]:
        if path not in self._placed:
            found = [(code, entry) for code, entry in self._in(path) if code and code.path == path]
            self._placed[path] = [(lines_of(code, self._uses), entry) for code, entry in found]
        return [entry for lines, entry in self._placed[path] if line in lines]

    def _in(self, path: str) -> Iterator[tuple[Definition | None, Entry]]:
        for route in self._routes.get(path, ()):
            kind = "page" if route.kind == "page" else "route"
            yield handler_of(route, self._uses), Entry(kind, route_name(route), route.file, route.line, route)
        for command in (each for each in self._system.commands if each.file == path):
            entry = Entry("command", command.name, path, command.line)
            yield _declared_at(path, command.line, command.name, self._uses), entry
        file = self._snapshot.files.get(path)
        if file and file.role != "test" and (startup := file.facts.startup):
            yield Definition(path, path, "file", *startup), Entry("command", path, path, startup[0])


def request_pattern(route: Route) -> re.Pattern[str] | None:
    """Matches a request for the route as a test would write it. Tests often keep "/api/v1" in a constant."""
    path = re.sub(r"^(?:/(?:api|v\d+|\{\w+\})(?=/))+", "", route.path).rstrip("/")
    if not re.search(r"/\w", path):
        return None
    address = "[^/\"'`\\s]+".join(map(re.escape, re.split(r"\{[^}]*\}", path)))
    method = "" if route.method == "ANY" else rf"(?i:{re.escape(route.method)})\b[^/]{{0,80}}?"
    return re.compile(rf"{method}[\"'`}}](?:/api|/v\d+)*{address}/?[\"'`?]")


def _declared_at(path: str, line: int, name: str, uses: Uses) -> Definition | None:
    """The symbol that the line declares or decorates, or else the call that begins on it."""
    file = uses.parsed(path)
    if file is None:
        return None
    owner = file.owner(line)
    if owner and owner.kind in (*CALLABLE_KINDS, "class", "constant") and line <= file.line_at(file.name_end(owner)):
        return owner
    brackets, code = Brackets(file.source.code), file.source.code
    openings = (at for at in range(file.offset_of(line), file.offset_of(line + 1) - 1) if code[at] in "({")
    end = max((file.line_at(brackets.end_of(at)) for at in openings), default=line)
    return Definition(path, name, "function", line, end)
