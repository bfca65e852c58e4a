"""The tables of TypeORM's entities, by its default naming strategy."""

from collections.abc import Iterator

from snapshot.frameworks.base import SourceFile
from snapshot.frameworks.node.decorators import Decorated, classes
from snapshot.frameworks.node.script import Script, Step, script_of
from snapshot.frameworks.table_names import snake_case
from snapshot.system_facts import SystemFact, Table


def read(source: SourceFile) -> Iterator[SystemFact]:
    script = script_of(source)
    for entity in classes(script):
        columns = tuple(dict.fromkeys(filter(None, (_column(script, member) for member in entity.members))))
        marked = entity.decorators.get("Entity")
        name = ""
        if marked:
            name = script.literal(marked.argument(0)) or _option(script, marked, "name") or snake_case(entity.name)
        if marked or columns:
            yield Table(name, entity.line, columns, entity.name, (script.ref(entity.base),) if entity.base else ())
        for member in entity.members:
            if name and "JoinTable" in member.decorators and "ManyToMany" in member.decorators:
                yield from _join_table(script, entity.name, name, member)


def _option(script: Script, step: Step, key: str) -> str | None:
    return next(filter(None, (script.literal(script.fields(each).get(key, [])) for each in step.arguments or ())), None)


def _column(script: Script, member: Decorated) -> str | None:
    if "OneToMany" in member.decorators:
        return None
    if joined := member.decorators.get("JoinColumn"):
        return _option(script, joined, "name") or f"{member.name}Id"
    if "ManyToOne" in member.decorators:
        return f"{member.name}Id"
    column = next((step for name, step in member.decorators.items() if name.endswith("Column")), None)
    return (_option(script, column, "name") or member.name) if column and column.name != "VirtualColumn" else None


def _join_table(script: Script, model: str, table: str, member: Decorated) -> Iterator[Table]:
    """Its default name holds the other entity's table, which is taken to be named as this one is."""
    step, target = member.decorators["JoinTable"], member.decorators["ManyToMany"].argument(0)
    if not target:
        return
    other = snake_case(script.literal(target) or target[-1].text)
    other = other if table == snake_case(model) else other.removesuffix("_entity")
    options = script.fields(step.argument(0))
    columns = []
    for key, side in (("joinColumn", table), ("inverseJoinColumn", other)):
        first, *rest = side.split("_")
        default = f"{first}{''.join(map(str.capitalize, rest))}Id"
        columns.append(script.literal(script.fields(options.get(key, [])).get("name", [])) or default)
    name = _option(script, step, "name") or f"{table}_{snake_case(member.name)}_{other}"
    yield Table(name, member.line, tuple(columns))
