"""Describe a component by what it does in the application: its routes, pages, commands, tables and calls."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from graph.components.architecture import Component, Fact
from graph.components.survey import Survey
from graph.system.model import Route, System, Table

_MOST_FACTS = 2
_MOST_SUBJECTS = 3
_ENGLISH = {
    "routes": "{} route",
    "pages": "{} page",
    "commands": "{} command",
    "tables": "Defines {} table",
    "uses_tables": "Uses {} table",
    "calls": "Calls {} route",
}


def described(component: Component, system: System, survey: Survey) -> Component:
    """With its facts for a summary, if it has any."""
    found = (fact for fact in _facts(set(component.files), system, survey) if fact.count)
    facts = tuple(found)[:_MOST_FACTS]
    return replace(component, facts=facts, summary=" ".join(map(_in_english, facts))) if facts else component


def _facts(files: Collection[str], system: System, survey: Survey) -> Iterator[Fact]:
    routes = [route for route in system.routes if (route.handler_file or route.file) in files]
    api = [route for route in routes if route.kind == "api"]
    yield Fact("routes", len(api), _subjects(api))
    yield Fact("pages", len({route.path for route in routes if route.kind == "page"}))
    yield Fact("commands", sum(command.file in files for command in system.commands))
    yield Fact("tables", sum(table.file in files for table in system.tables))
    yield Fact("uses_tables", _tables_used(files, system.tables, survey))
    yield Fact("calls", len({(call.method, call.path) for call in system.calls if call.file in files}))


def _subjects(routes: Sequence[Route]) -> tuple[str, ...]:
    """The commonest first words of the paths, if those cover at least half of the routes."""
    firsts = (next(filter(_is_subject, route.path.split("/")), "") for route in routes)
    common = Counter(filter(None, firsts)).most_common(_MOST_SUBJECTS)
    return tuple(word for word, _ in common) if 2 * sum(count for _, count in common) >= len(routes) else ()


def _is_subject(segment: str) -> bool:
    return segment[:1].isalpha() and segment not in ("api", "rest") and not segment.removeprefix("v").isdigit()


def _tables_used(files: Collection[str], tables: Sequence[Table], survey: Survey) -> int:
    """Those of other components whose model these files import by name."""
    if not tables:
        return 0
    imports = [imported for path in files if survey.links.get(path) for imported in survey.files[path].facts.imports]
    names = {name for imported in imports for name in (*imported.names, imported.module.rpartition(".")[2])}
    reached = {link.target for path in files for link in survey.links.get(path, ())}
    reached |= {link.target for path in reached for link in survey.links.get(path, ())}  # through an index file
    outside = (table for table in tables if table.file in reached and table.file not in files)
    return sum(_model_of(table, survey) in names for table in outside)


def _model_of(table: Table, survey: Survey) -> str:
    symbols = survey.files[table.file].facts.symbols
    return next((one.name for one in symbols if one.start <= table.line <= (one.end or one.start)), table.name)


def _in_english(fact: Fact) -> str:
    text = _ENGLISH[fact.kind].format(fact.count) + "s" * (fact.count != 1)
    if not fact.names:
        return f"{text}."
    *others, last = fact.names
    return f"{text} for {', '.join(others)}{' and ' * bool(others)}{last}."
