"""The path from a route, through its handler and the functions that it calls, to tables and resources."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from graph.system.migrations import spelling
from graph.system.model import Route, System
from graph.uses import Definition, Use, Uses
from graph.uses.entries import handler_of, lines_of
from graph.uses.parsed import CALLABLE_KINDS
from snapshot.facts import Snapshot
from snapshot.resources import SQL_DATABASES
from snapshot.system_facts import TableUse

MOST_STEPS = 80
_NOT_RUN = ("class", "struct", "interface", "enum", "trait", "module", "namespace", "record", "object")


@dataclass(frozen=True, slots=True)
class TracedTable:
    name: str
    access: str  # "read", "write", or "model" when it is not known which


@dataclass(frozen=True, slots=True)
class TracedResource:
    id: str
    name: str


@dataclass
class Step:
    name: str
    file: str
    line: int
    parent: int | None  # the index of the step that leads to it
    sure: bool
    tables: list[TracedTable] = field(default_factory=list)
    resources: list[TracedResource] = field(default_factory=list)


@dataclass
class RouteTrace:
    route: Route
    steps: list[Step]  # each symbol once, under the first that leads to it
    tables: list[TracedTable]
    resources: list[TracedResource]
    cut: bool


def trace_of(route: Route, snapshot: Snapshot, system: System, uses: Uses) -> RouteTrace:
    return _Tracer(snapshot, system, uses).trace(route)


class _Tracer:
    def __init__(self, snapshot: Snapshot, system: System, uses: Uses) -> None:
        self._snapshot, self._system, self._uses = snapshot, system, uses

    def trace(self, route: Route) -> RouteTrace:
        handler = handler_of(route, self._uses)
        symbols = [handler] if handler else []
        steps = [Step(one.name, one.path, one.start, None, True) for one in symbols]
        is_cut = False
        for index, symbol in enumerate(symbols):
            step, lines = steps[index], lines_of(symbol, self._uses)
            names = self._uses.names_in(symbol.path, lines.start, lines.stop - 1)
            step.tables, step.resources = self._tables(symbol, lines, names), list(self._resources(symbol, lines))
            for target, sure in self._next(symbol, lines, names):
                if target not in symbols and len(symbols) == MOST_STEPS:
                    is_cut = True
                elif target not in symbols:
                    symbols.append(target)
                    steps.append(Step(target.name, target.path, target.start, index, sure and step.sure))
        tables = list({table.name: table for step in steps for table in step.tables}.values())
        resources = [resource for step in steps for resource in step.resources]
        databases = [TracedResource(one.id, one.name) for one in self._system.resources if one.id in SQL_DATABASES]
        resources += databases if tables and len(databases) == 1 else ()
        return RouteTrace(route, _without_values(steps, symbols), tables, list(dict.fromkeys(resources)), is_cut)

    def _next(self, symbol: Definition, lines: range, names: list[Use]) -> Iterator[tuple[Definition, bool]]:
        """A guess is followed only when it is the one guess. A class is not entered: its methods are, when called."""
        meanings = Counter((use.line, use.column) for use in names)
        for use in names:
            target, file = use.target, self._snapshot.files.get(use.target.path)
            is_inside = target.path == symbol.path and target.start in lines
            is_run = target.kind not in _NOT_RUN and not self._table_of(target)
            if is_run and not is_inside and meanings[use.line, use.column] == 1 and file and file.role != "test":
                yield target, use.sure
        for call in (each for each in self._system.calls if each.file == symbol.path and each.line in lines):
            for route in self._system.routes:
                is_called = (route.path, route.file) == (call.path, call.route_file)
                if is_called and route.method in (call.method, "ANY") and (handler := handler_of(route, self._uses)):
                    yield handler, True

    def _table_of(self, symbol: Definition) -> str | None:
        """The table that a model declares."""
        if symbol.kind in CALLABLE_KINDS:
            return None
        own = [table for table in self._system.tables if table.file == symbol.path]
        lines = lines_of(symbol, self._uses) if own else ()
        return next((table.name for table in own if table.line in lines), None)

    def _tables(self, symbol: Definition, lines: range, names: list[Use]) -> list[TracedTable]:
        file = self._snapshot.files.get(symbol.path)
        facts = file.facts.system if file else ()
        queries = [fact for fact in facts if isinstance(fact, TableUse) and fact.line in lines]
        known = {spelling(table.name): table.name for table in self._system.tables}
        found = [TracedTable(known[key], one.access) for one in queries if (key := spelling(one.table)) in known]
        access = {query.line: query.access for query in queries}
        for use in names:
            if table := self._table_of(use.target):
                found.append(TracedTable(table, access.get(use.line, "model")))
        told = {table.name for table in found if table.access != "model"}
        return [table for table in dict.fromkeys(found) if table.access != "model" or table.name not in told]

    def _resources(self, symbol: Definition, lines: range) -> Iterator[TracedResource]:
        """Those that its lines name, or whose package they use."""
        file = self._uses.parsed(symbol.path)
        if file is None:
            return
        words = set(re.findall(r"\w+", file.source.code[file.offset_of(lines.start) : file.offset_of(lines.stop)]))
        for resource in self._system.resources:
            places = {place.line for place in resource.places if place.file == symbol.path}
            imports = [each for each in file.source.facts.imports if each.line in places]
            modules = {each.module for each in imports}
            given = {name for name, each in file.bindings.items() if any(one.written in modules for one in each)}
            given.update(name for each in imports for name in each.names or re.split(r"\W", each.module)[-1:])
            if given & words or any(line in lines for line in places):
                yield TracedResource(resource.id, resource.name)


def _without_values(steps: list[Step], symbols: list[Definition]) -> list[Step]:
    """A constant or a type alias is a step only when it leads somewhere, as an injected dependency does."""
    needed: set[int | None] = {0}
    for index, step in reversed(list(enumerate(steps))):
        if index in needed or symbols[index].kind in CALLABLE_KINDS or step.tables or step.resources:
            needed |= {index, step.parent}
    places = {old: new for new, old in enumerate(index for index in range(len(steps)) if index in needed)}
    for step in steps:
        step.parent = None if step.parent is None else places.get(step.parent)
    return [steps[index] for index in places]
