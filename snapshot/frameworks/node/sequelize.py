"""Sequelize's models, and the steps of its migrations."""

from collections.abc import Iterator

from snapshot.frameworks.base import SourceFile
from snapshot.frameworks.node.decorators import classes
from snapshot.frameworks.node.script import Expression, Script, Step, script_of
from snapshot.frameworks.table_names import plural, snake_case
from snapshot.patterns import lazy
from snapshot.system_facts import SystemFact, Table, TableChange

_MODEL = lazy(r"(?<![\w$])[\w$]++\.(?:init|define)[(<]")
_CHANGE = lazy(r"(?<=\.)(?:(?:create|drop|rename)Table|(?:add|remove|rename)Column)\(")
_BELONGS_TO = lazy(r"(?<![\w$])[\w$]++\.belongsTo\(")
_BELONGS_TO_MANY = lazy(r"(?<=\.)belongsToMany\(")
_CLASS = lazy(r"\bclass (\w++)")

_Options = dict[str, Expression]


def read(source: SourceFile) -> Iterator[SystemFact]:
    script = script_of(source)
    for owner, step, *_ in (chain for chain in script.chains(_MODEL) if chain[1:]):
        is_defined = step.name == "define"
        attributes, options = (script.fields(step.argument(index + is_defined)) for index in (0, 1))
        model = script.literal(step.argument(0) if is_defined else options.get("modelName", [])) or owner.name
        if model in ("super", "this"):
            model = "".join(_CLASS.findall(script.code, 0, owner.start)[-1:])
        if attributes and (is_defined or "sequelize" in options):
            columns = {key: script.fields(value) for key, value in attributes.items() if not key.startswith("...")}
            keys: dict[str, _Options] = {
                key: {} for key in _foreign_keys(script, owner.name, model) if key not in columns
            }
            yield _table(script, model, script.line(owner.start), columns | keys, options)
    for each in classes(script) if "sequelize-typescript" in source.text else ():
        if table := each.decorators.get("Table"):
            marked = [member for member in each.members if "Column" in member.decorators]
            columns = {member.name: script.fields(member.decorators["Column"].argument(0)) for member in marked}
            yield _table(script, each.name, each.line, columns, script.fields(table.argument(0)))
    yield from _link_tables(script)
    for step, *_ in script.chains(_CHANGE):
        if not script.is_in_down_step(step.start):
            yield from _change(script, step)


def _foreign_keys(script: Script, *names: str) -> Iterator[str]:
    for owner, step, *_ in (chain for chain in script.chains(_BELONGS_TO) if chain[1:]):
        if owner.name in ("this", *names) and step.argument(0):
            options = script.fields(step.argument(1))
            given = options.get("foreignKey", [])
            other = script.literal(options.get("as", [])) or step.argument(0)[-1].text
            yield script.literal(script.fields(given).get("name", given)) or f"{other}Id"


def _link_tables(script: Script) -> Iterator[Table]:
    """Each side of a relation gives its own key, and the join adds up the columns of one table."""
    for step, *_ in script.chains(_BELONGS_TO_MANY):
        options = script.fields(step.argument(1))
        if name := script.literal(options.get("through", [])):
            keys = [script.literal(options.get(key, [])) for key in ("foreignKey", "otherKey")]
            keys += [] if script.written(options.get("timestamps", [])) == "false" else ["createdAt", "updatedAt"]
            yield Table(name, script.line(step.start), tuple(filter(None, keys)))


def _table(script: Script, model: str, line: int, attributes: dict[str, _Options], options: _Options) -> Table:
    def option(key: str) -> str:
        return script.written(options.get(key, []))

    spelled = snake_case if option("underscored") == "true" else str
    columns = [script.literal(given.get("field", [])) or spelled(name) for name, given in attributes.items()]
    if not any("primaryKey" in given for given in attributes.values()):
        columns.insert(0, "id")
    if option("timestamps") != "false":
        stamps = ["createdAt", "updatedAt", *["deletedAt"] * (option("paranoid") == "true")]
        kept = (stamp for stamp in stamps if option(stamp) != "false" and stamp not in attributes)
        columns += (script.literal(options.get(stamp, [])) or spelled(stamp) for stamp in kept)
    default = model if option("freezeTableName") == "true" else spelled(plural(model))
    return Table(script.literal(options.get("tableName", [])) or default, line, tuple(dict.fromkeys(columns)), model)


def _change(script: Script, step: Step) -> Iterator[TableChange]:
    table, second, third = (script.literal(step.argument(index)) or "" for index in range(3))
    line = script.line(step.start)
    if not table:
        return
    if step.name == "createTable":
        given = script.fields(step.argument(1)).items()
        columns = (script.literal(script.fields(value).get("field", [])) or key for key, value in given)
        yield TableChange("create", table, line, tuple(name for name in columns if not name.startswith("...")))
    elif step.name == "dropTable":
        yield TableChange("drop", table, line)
    elif second and step.name == "renameTable":
        yield TableChange("rename", table, line, new_name=second)
    elif third and step.name == "renameColumn":
        yield TableChange("rename_column", table, line, (second,), third)
    elif second and step.name in ("addColumn", "removeColumn"):
        yield TableChange("add_columns" if step.name == "addColumn" else "drop_columns", table, line, (second,))
