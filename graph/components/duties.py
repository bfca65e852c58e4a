"""Describe a component by what it does in the application: its routes, pages, commands, tables and calls."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from graph.components.architecture import Component, Fact
from graph.system.model import Route, System, Table

_MOST_FACTS = 2
_MOST_SUBJECTS = 3
_ENGLISH = {
    "routes": "{} route",
    "pages": "{} page",
    "commands": "{} command",
    "tables": "Defines {} table",
    "uses_tables": "Uses {} table",
    "reads": "Reads {} table",
    "writes": "Writes {} table",
    "reads_and_writes": "Reads and writes {} table",
    "calls": "Calls {} route",
}


def described(component: Component, system: System) -> Component:
    """With its facts for a summary, if it has any."""
    found = (fact for fact in _facts(set(component.files), system) if fact.count)
    facts = tuple(found)[:_MOST_FACTS]
    return replace(component, facts=facts, summary=" ".join(map(_in_english, facts))) if facts else component


def _facts(files: Collection[str], system: System) -> Iterator[Fact]:
    routes = [route for route in system.routes if (route.handler_file or route.file) in files]
    api = [route for route in routes if route.kind == "api"]
    yield Fact("routes", len(api), _subjects(api))
    yield Fact("pages", len({route.path for route in routes if route.kind == "page"}))
    yield Fact("commands", sum(command.file in files for command in system.commands))
    yield Fact("tables", sum(table.file in files for table in system.tables))
    yield _table_use(files, system.tables)
    yield Fact("calls", len({(call.method, call.path) for call in system.calls if call.file in files}))


def _subjects(routes: Sequence[Route]) -> tuple[str, ...]:
    """The commonest first words of the paths, if those cover more than half of the routes."""
    firsts = (next(filter(_is_subject, route.path.split("/")), "").partition(".")[0] for route in routes)
    common = Counter(filter(None, firsts)).most_common(_MOST_SUBJECTS)
    return tuple(word for word, _ in common) if 2 * sum(count for _, count in common) > len(routes) else ()


def _is_subject(segment: str) -> bool:
    return segment[:1].isalpha() and segment not in ("api", "rest") and not segment.removeprefix("v").isdigit()


def _table_use(files: Collection[str], tables: Sequence[Table]) -> Fact:
    """Code that imports a table's model uses it, though only SQL shows whether it reads or writes."""
    accesses = [{use.access for use in table.uses if use.file in files} for table in tables if table.file not in files]
    count, kinds = sum(map(bool, accesses)), {access for found in accesses for access in found}
    if "model" in kinds:
        return Fact("uses_tables", count)
    return Fact("reads_and_writes" if len(kinds) > 1 else "writes" if "write" in kinds else "reads", count)


def _in_english(fact: Fact) -> str:
    text = _ENGLISH[fact.kind].format(fact.count) + "s" * (fact.count != 1)
    if not fact.names:
        return f"{text}."
    *others, last = fact.names
    return f"{text} for {', '.join(others)}{' and ' * bool(others)}{last}."
