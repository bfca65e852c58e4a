"""The tables that Drizzle declares."""

from collections.abc import Iterator

from snapshot.frameworks.base import SourceFile
from snapshot.frameworks.node.script import Expression, Script, is_function, script_of
from snapshot.frameworks.node.urls import texts
from snapshot.patterns import lazy
from snapshot.system_facts import SystemFact, Table, Unresolved

_TABLE = lazy(r"(?<![\w$])(?:(?:pg|mysql|sqlite|singlestore|create)Table|table)\(")
_CREATOR = lazy(r"TableCreator\(")
_NAMED = lazy(r"(\w++) = (?:\w++\.)?\Z")


def read(source: SourceFile) -> Iterator[SystemFact]:
    script = script_of(source)
    creator = _CREATOR.search(script.code)
    spelling = texts(script, script.expression_at(creator.end()))[0] if creator else "{}"
    for step, *_ in script.chains(_TABLE):
        name, line = script.literal(step.argument(0)), script.line(step.start)
        model = _NAMED.search(script.code[max(step.start - 80, 0) : step.start])
        if name and step.argument(1):
            name = spelling.replace("{}", name) if step.name == "createTable" else name
            yield Table(name, line, tuple(_columns(script, step.argument(1))), model[1] if model else "")
        elif model and step.argument(1):
            yield Unresolved("table", line, model[1])


def _columns(script: Script, given: Expression, may_spread: bool = True) -> Iterator[str]:
    if is_function(given):  # `(t) => ({ ... })`
        given = script.statements.tokens(given[-1])
    for key, value in script.fields(given).items():
        if not key.startswith("..."):
            builder = next((step for step in script.chain(script.value(value)) if step.arguments is not None), None)
            yield (script.literal(builder.argument(0)) if builder else None) or key
        elif may_spread:
            yield from _columns(script, value, may_spread=False)
