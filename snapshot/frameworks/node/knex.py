"""The steps of Knex's migrations."""

import re
from collections.abc import Iterator

from snapshot.frameworks.base import SourceFile
from snapshot.frameworks.node.script import Script, Step, script_of
from snapshot.patterns import lazy
from snapshot.system_facts import TableChange

_CHANGE = lazy(r"(?<=\.)(?:(?:create|drop|rename|alter)Table(?:If(?:Not)?Exists)?|table)\(")
_COLUMN_TYPE = lazy(
    r"(?:big)?(?:[iI]ncrements|[iI]nteger)|(?:tiny|small|medium|big)int|string|text|float|double|decimal|boolean"
    r"|date|date[tT]ime|time|timestamp|binary|enum?|jsonb?|uuid|geometry|geography|point|specificType"
)
_BUILDER = lazy(r"(?:function\s*+\w*+\s*+)?\(?\s*+(\w++)")


def read(source: SourceFile) -> Iterator[TableChange]:
    script = script_of(source)
    for step, *_ in script.chains(_CHANGE) if ".schema" in source.text else ():
        table, line = script.literal(step.argument(0)), script.line(step.start)
        if not table or script.is_in_down_step(step.start):
            continue
        if step.name.startswith("drop"):
            yield TableChange("drop", table, line)
        elif step.name.startswith("rename"):
            yield TableChange("rename", table, line, new_name=script.literal(step.argument(1)) or table)
        elif callback := step.argument(1):
            if step.name.startswith("create"):
                yield TableChange("create", table, line)
            if builder := _BUILDER.match(script.written(callback).removeprefix("async ")):
                calls = re.compile(rf"\b{builder[1]}\s*+\.\w++\(")
                for call in calls.finditer(script.code, step.start, callback[-1].end):
                    for column in script.chain(script.expression_at(call.start()))[1:2]:
                        yield from _columns(script, table, column)


def _columns(script: Script, table: str, step: Step) -> Iterator[TableChange]:
    line = script.line(step.start)
    names = tuple(
        filter(None, (script.literal(each) for given in step.arguments or () for each in script.elements(given)))
    )
    if step.name == "timestamps":
        is_camel = script.written(step.argument(2)) == "true"
        yield TableChange(
            "add_columns", table, line, ("createdAt", "updatedAt") if is_camel else ("created_at", "updated_at")
        )
    elif step.name in ("dropColumn", "dropColumns"):
        yield TableChange("drop_columns", table, line, names)
    elif step.name == "renameColumn" and len(names) == 2:
        yield TableChange("rename_column", table, line, names[:1], names[1])
    elif _COLUMN_TYPE.fullmatch(step.name) and (names or step.name.endswith("ncrements")):
        yield TableChange("add_columns", table, line, names[:1] or ("id",))
