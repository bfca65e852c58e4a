"""The steps of Alembic's migrations, for tables that no model declares."""

import ast
from collections.abc import Iterator

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.python.syntax import argument, assigned, last_name, parse, string
from snapshot.system_facts import Migration, SystemFact, TableChange


def _read(source: SourceFile) -> Iterator[SystemFact]:
    statements = parse(source.text)
    values = {name: value for name, value in map(assigned, statements) if value}
    if not (name := string(values.get("revision"))) or "down_revision" not in values:
        return
    yield Migration(name, tuple(filter(None, map(string, ast.walk(values["down_revision"])))))
    for function in statements:
        if isinstance(function, ast.FunctionDef) and function.name.startswith("upgrade"):
            yield from _steps(function, "")


def _steps(node: ast.AST, batch: str) -> Iterator[TableChange]:
    """Inside `with op.batch_alter_table(batch)`, a step does not name its table."""
    if isinstance(node, ast.With) and isinstance(opened := node.items[0].context_expr, ast.Call):
        batch = string(argument(opened, "table_name", 0)) or batch
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.Call):
            yield from _steps(child, batch) if isinstance(child, ast.stmt) else ()
        elif batch:
            yield from _step(child, batch, child.args)
        elif table := string(argument(child, "table_name", 0)):
            yield from _step(child, table, child.args[1:])


def _step(call: ast.Call, table: str, given: list[ast.expr]) -> Iterator[TableChange]:
    action, line, first = last_name(call), call.lineno, string(given[0]) if given else None
    if action in ("create_table", "add_column"):
        columns = (each for each in given if isinstance(each, ast.Call) and last_name(each) == "Column")
        names = tuple(filter(None, (string(argument(column, "name", 0)) for column in columns)))
        yield TableChange("create" if action == "create_table" else "add_columns", table, line, names)
    elif action == "drop_table":
        yield TableChange("drop", table, line)
    elif first and action == "rename_table":
        yield TableChange("rename", table, line, new_name=first)
    elif first and action == "drop_column":
        yield TableChange("drop_columns", table, line, (first,))
    elif first and (renamed := string(argument(call, "new_column_name"))):
        yield TableChange("rename_column", table, line, (first,), renamed)


ALEMBIC = Framework("Alembic", (".py",), ("down_revision",), _read)
