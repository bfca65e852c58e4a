"""Kysely: the steps of its migrations, and its queries."""

from collections.abc import Iterator

from snapshot.frameworks.base import SourceFile
from snapshot.frameworks.matches import in_code
from snapshot.frameworks.node.script import Script, Step, script_of
from snapshot.patterns import lazy
from snapshot.system_facts import TableChange, TableUse

MARKS = ("ysely", ".selectFrom(", ".insertInto(")

_SCHEMA_STEP = lazy(r"\.schema\s*+\.\w++\(")
_CHANGE = lazy(r"(?<=\.)(?:create|alter|drop)Table\(")
_QUERY = lazy(r"""\.(?:selectFrom|(insertInto|updateTable|deleteFrom))\(\s*+["'](?:\w++\.)?(\w++)""")


def read(source: SourceFile) -> Iterator[TableChange | TableUse]:
    if not _SCHEMA_STEP.search(source.text):  # a migration's own queries are no use of a table
        yield from (TableUse(line, "write" if use[1] else "read", use[2]) for use, line in in_code(_QUERY, source))
        return
    script = script_of(source)
    for first, *steps in script.chains(_CHANGE):
        table = (script.literal(first.argument(0)) or "").rpartition(".")[2]
        if table and not script.is_in_down_step(first.start):
            if first.name != "alterTable":
                yield TableChange("drop" if first.name == "dropTable" else "create", table, script.line(first.start))
            yield from filter(None, (_change(script, table, step) for step in steps))


def _change(script: Script, table: str, step: Step) -> TableChange | None:
    name, line = script.literal(step.argument(0)), script.line(step.start)
    if not name:
        return None
    if step.name in ("addColumn", "dropColumn"):
        return TableChange("add_columns" if step.name == "addColumn" else "drop_columns", table, line, (name,))
    if step.name == "renameColumn":
        return TableChange("rename_column", table, line, (name,), script.literal(step.argument(1)) or name)
    return TableChange("rename", table, line, new_name=name) if step.name == "renameTo" else None
