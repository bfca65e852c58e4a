"""The tables that are left when a project's migrations and schema scripts are applied in order."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from graph.system.index import FactIndex
from graph.system.model import Table
from snapshot.patterns import lazy
from snapshot.system_facts import Migration, TableChange

_DIALECT = lazy(r"(?<![a-z])(postgres|pg(?![a-z])|mysql|mariadb|sqlite|h2|hsql|mssql|sqlserver|oracle|cockroach)")
_VERSION = lazy(r"(\d+(?:[._-]\d+)*)")
_NUMBER = lazy(r"\d+")
_RAILS_DUMPS = ("schema.rb", "db/structure.sql")  # what all the migrations come to


def migrated_tables(index: FactIndex) -> list[Table]:
    """A table comes once for each app and dialect that makes it."""
    histories: dict[tuple[str, str], list[tuple[str, TableChange]]] = defaultdict(list)
    depths = _depths(index)
    for path, change in sorted(index.all(TableChange), key=lambda found: (depths.get(found[0], 0), _order(found[0]))):
        # A numbered file is a step of its folder's history, whatever dialect its title mentions.
        folder, _, name = path.lower().rpartition("/")
        is_step = path in depths or _NUMBER.search(name[:2])
        named = _DIALECT.search(folder) or (not is_step and _DIALECT.search(name))
        histories[index.home(path), named[1] if named else ""].append((path, change))
    tables: list[tuple[str, Table]] = []
    gone: set[tuple[str, str]] = set()
    for (home, dialect), history in histories.items():
        shared = histories.get((home, ""), []) if dialect else []
        if shared and not any(change.action == "create" for _, change in history):
            history = shared + history
        dumped = [step for step in history if step[0].endswith(_RAILS_DUMPS)]
        left = _applied(dumped or history)
        tables += ((home, table) for table in left.values())
        # The dialects of an app mirror each other, and the step that removes a table may be legible in only one.
        made = {change.table.lower() for _, change in history if dialect and change.action == "create"}
        gone |= {(home, name) for name in made - left.keys()}
    return [table for home, table in tables if (home, table.name.lower()) not in gone]


def with_columns(table: Table, columns: Iterable[str]) -> Table:
    """Adds those that it lacks. A spelling that differs only in case or underscores is the same column."""
    known = {spelling(column): column for column in table.columns}
    for column in columns:
        known.setdefault(spelling(column), column)
    return replace(table, columns=tuple(known.values()))


def spelling(name: str) -> str:
    return name.lower().replace("_", "")


def _applied(history: list[tuple[str, TableChange]]) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    for path, change in history:
        key, named = change.table.lower(), {column.lower() for column in change.columns}
        if change.action == "create":
            tables.setdefault(key, Table(change.table, (), path, change.line))
        if (table := tables.get(key)) is None:
            continue
        if change.action in ("create", "add_columns"):
            tables[key] = with_columns(table, change.columns)
        elif change.action == "drop_columns":
            tables[key] = replace(table, columns=tuple(name for name in table.columns if name.lower() not in named))
        elif change.action == "rename_column":
            columns = (change.new_name if name.lower() in named else name for name in table.columns)
            tables[key] = replace(table, columns=tuple(columns))
        else:
            del tables[key]
            if change.action == "rename":
                tables[change.new_name.lower()] = replace(table, name=change.new_name)
    return tables


def _depths(index: FactIndex) -> dict[str, int]:
    """For each file whose migration names those that it follows, its place in their order."""
    migrations = index.all(Migration)
    try:
        order = TopologicalSorter({each.name: each.follows for _, each in migrations}).static_order()
        places = {name: place for place, name in enumerate(order)}
    except CycleError:  # a half-edited history, for which the files' names must do
        places = {}
    return {path: places.get(each.name, 0) for path, each in migrations}


def _order(path: str) -> list[tuple[str, list[int]]]:
    """Versions compare as numbers, so that V2 comes before V2_1 and V10."""
    parts = [*_VERSION.split(path), ""]
    return [
        (text, list(map(int, _NUMBER.findall(version)))) for text, version in zip(parts[::2], parts[1::2], strict=True)
    ]
