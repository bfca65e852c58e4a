"""The steps of Liquibase's XML change logs."""

from collections.abc import Iterator

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.languages.lexer import LineIndex
from snapshot.patterns import lazy
from snapshot.system_facts import TableAction, TableChange

_ACTIONS: dict[str, TableAction] = {
    "createTable": "create",
    "dropTable": "drop",
    "renameTable": "rename",
    "addColumn": "add_columns",
    "dropColumn": "drop_columns",
    "renameColumn": "rename_column",
}
_NOT_APPLIED = lazy(r"(?s)<!--.*?(?:-->|\Z)|<rollback[^<>/]*+>.*?(?:</rollback>|\Z)")
_STEP = lazy(r"(?s)<((?:create|drop|rename)Table|(?:add|drop|rename)Column)\b([^<>]*+)>(?:(?<=/>)|(.*?)(?:</\1>|\Z))")
_ATTRIBUTE = lazy(r"""\b(\w++)\s*+=\s*+["']([^"']*+)""")
_COLUMN = lazy(r"""<column\b[^<>]*?\bname\s*+=\s*+["'](\w++)""")


def _read(source: SourceFile) -> Iterator[TableChange]:
    text = _NOT_APPLIED.sub(lambda found: "\n" * found[0].count("\n"), source.text)
    lines = LineIndex(text)
    for step in _STEP.finditer(text):
        given, line = dict(_ATTRIBUTE.findall(step[2])), lines.line_at(step.start())
        table = given.get("tableName") or given.get("oldTableName")
        named = given.get("columnName") or given.get("oldColumnName")
        columns = (named,) if named else tuple(_COLUMN.findall(step[3] or ""))
        new_name = given.get("newTableName") or given.get("newColumnName", "")
        if table and (new_name or not step[1].startswith("rename")):
            yield TableChange(_ACTIONS[step[1]], table, line, columns, new_name)


LIQUIBASE = Framework("Liquibase", (".xml",), ("<databaseChangeLog",), _read)
