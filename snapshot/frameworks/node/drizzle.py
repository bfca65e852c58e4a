"""The tables that Drizzle declares."""

from collections.abc import Iterator

from snapshot.frameworks.base import SourceFile, constant
from snapshot.frameworks.matches import in_code
from snapshot.frameworks.node.script import Expression, Script, is_function, script_of
from snapshot.frameworks.node.urls import texts
from snapshot.patterns import lazy
from snapshot.system_facts import COLUMN_CASE, Constant, Ref, SystemFact, Table, Unresolved

_TABLE = lazy(r"(?<![\w$])(?:(?:pg|mysql|sqlite|singlestore|create)Table|table)(?:\.withRLS)?\(")
_CREATOR = lazy(r"(\w++) = [\w.]*TableCreator\(")
_SHARED_COLUMNS = lazy(r"\bexport const (\w++) = (?=\{\s*+\w++: [\w.]++\()")
_SNAKE_CASE = lazy(r"""\bcasing: ["']snake_case|new SnakeNamingStrategy\(""")
_NAMED = lazy(r"(\w++) = (?:\w++\.)?\Z")


def read(source: SourceFile) -> Iterator[SystemFact]:
    script = script_of(source)
    for creator in _CREATOR.finditer(script.code):
        yield Constant(creator[1], texts(script, script.expression_at(creator.end()))[0].partition("{}")[0])
    for shared in _SHARED_COLUMNS.finditer(script.code):
        columns = tuple(_columns(script, script.expression_at(shared.end())))
        yield Table("", script.line(shared.start()), columns, shared[1])
    for chain in script.chains(_TABLE):
        step = next((each for each in chain if each.arguments), chain[0])
        name, line = script.literal(step.argument(0)), script.line(step.start)
        model = _NAMED.search(script.code[max(chain[0].start - 80, 0) : chain[0].start])
        if name and step.argument(1):
            prefix = "" if step is not chain[0] or step.name == "table" else constant(script.ref_of([step.name]), "")
            columns, bases = tuple(_columns(script, step.argument(1))), _imported_columns(script, step.argument(1))
            yield Table(prefix + name, line, columns, model[1] if model else "", bases)
        elif model and step.argument(1):
            yield Unresolved("table", line, model[1])


def read_casing(source: SourceFile) -> Iterator[Constant]:
    return (Constant(COLUMN_CASE, "snake") for _ in in_code(_SNAKE_CASE, source))


def _fields(script: Script, given: Expression) -> dict[str, Expression]:
    """Of an object, or of `(t) => ({ ... })`."""
    return script.fields(script.statements.tokens(given[-1]) if is_function(given) else given)


def _imported_columns(script: Script, given: Expression) -> tuple[Ref, ...]:
    spread = (value for key, value in _fields(script, given).items() if key.startswith("..."))
    return tuple(script.ref(value) for value in spread if value and value[0].text in script.imported)


def _columns(script: Script, given: Expression, may_spread: bool = True) -> Iterator[str]:
    for key, value in _fields(script, given).items():
        if not key.startswith("..."):
            builder = next((step for step in script.chain(script.value(value)) if step.arguments is not None), None)
            yield (script.literal(builder.argument(0)) if builder else None) or key
        elif may_spread:
            yield from _columns(script, value, may_spread=False)
