"""The tables of SQLAlchemy, Flask-SQLAlchemy and SQLModel."""

import ast
from collections.abc import Iterator
from typing import Literal, TypeGuard

from snapshot.frameworks.python.module import Module, python_framework
from snapshot.frameworks.python.syntax import argument, assigned, attributes, is_true, last_name, string
from snapshot.frameworks.table_names import snake_case
from snapshot.system_facts import Table, Unresolved

_COLUMNS = ("Column", "mapped_column")


def _read(module: Module) -> Iterator[Table | Unresolved]:
    for _, statement, _ in module.statements:
        call = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign | ast.Expr) else None
        if isinstance(call, ast.Call) and last_name(call) == "Table":
            columns = [string(argument(each, "name", 0)) for each in call.args if _is_column(each)]
            if columns and (name := string(call.args[0])):
                yield Table(name, call.lineno, tuple(filter(None, columns)))
    named: set[str] = set()
    for scope, node in module.classes:
        if not scope:
            yield from _model(module, node, named)


def _model(module: Module, node: ast.ClassDef, named: set[str]) -> Iterator[Table | Unresolved]:
    """`named` gathers the classes that have a table, which a subclass without one shares."""
    own = attributes(node)
    says_table = any(each.arg == "table" and is_true(each.value) for each in node.keywords)
    # Every annotated field of a SQLModel class is a column, in the table of whichever class inherits it.
    by_annotation = says_table or module.imports("sqlmodel")
    columns = tuple(filter(None, (_column(each, by_annotation) for each in node.body)))
    name = string(module.value(own.get("__tablename__"))) or ""
    is_flask = any(module.ref(base).endswith("db.Model") for base in node.bases)
    bases = tuple(module.ref(base) for base in node.bases)
    parent = next((base for base in bases if base in named), "")
    if not name and not is_true(own.get("__abstract__")) and "__table__" not in own:
        if "__tablename__" in own:
            yield Unresolved("table", node.lineno, node.name)
            return
        if says_table:
            name = node.name.lower()
        elif is_flask:
            name = snake_case(node.name)
    table = Table(name, node.lineno, columns, node.name, bases, names_subclasses="snake" if is_flask else _naming(node))
    if name and not says_table and (columns or not parent):  # a table that is joined to its parent's needs a key
        named.add(node.name)
        yield table._replace(subclasses="join", names_subclasses="")
    elif parent:
        yield table._replace(belongs_to=parent)
    elif name or columns or bases or table.names_subclasses:
        yield table


def _naming(node: ast.ClassDef) -> Literal["", "lower", "snake"]:
    """How a base's `__tablename__` method names tables, if it does so in one of the two usual ways."""
    method = next((each for each in node.body if getattr(each, "name", "") == "__tablename__"), None)
    returned = ast.unparse(method.body[-1]) if isinstance(method, ast.FunctionDef) else ""
    if returned == "return cls.__name__.lower()":
        return "lower"
    return "snake" if "snake" in returned and returned.endswith("(cls.__name__)") else ""


def _column(statement: ast.stmt, by_annotation: bool) -> str:
    if isinstance(statement, ast.FunctionDef):  # a mixin's column, made anew for each model
        is_declared = any(last_name(each) == "declared_attr" for each in statement.decorator_list)
        last = statement.body[-1]
        return statement.name if is_declared and isinstance(last, ast.Return) and _is_column(last.value) else ""
    name, value = assigned(statement)
    if isinstance(value, ast.Call) and last_name(value) in ("deferred", "column_property") and value.args:
        value = value.args[0]
    if isinstance(value, ast.Call) and last_name(value) == "Field":
        value = argument(value, "sa_column") or value
    if _is_column(value):
        return string(argument(value, "name")) or string(argument(value, "name", 0)) or name
    if not isinstance(statement, ast.AnnAssign) or name.startswith("_") or name == "model_config":
        return ""
    if last_name(statement.annotation) == "Mapped":
        return "" if isinstance(value, ast.Call) else name
    is_field = last_name(value) != "Relationship" and last_name(statement.annotation) != "ClassVar"
    return name if by_annotation and is_field else ""


def _is_column(node: ast.expr | None) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and last_name(node) in _COLUMNS


SQLALCHEMY = python_framework(
    "SQLAlchemy",
    ("sqlalchemy", "sqlmodel", "db.Column", "__tablename__"),
    _read,
    r"(?s)\A(?!.*\bdown_revision\b).*?(?:Column\(|mapped_column|Mapped\[|SQLModel|table=True|__tablename__)",
)
