"""Active Record: the tables of `schema.rb` and of migrations, the models over them, and queries through those."""

from collections.abc import Iterator

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.rails.calls import UNKNOWN, Call, calls_in, parsed
from snapshot.frameworks.rails.names import class_ref
from snapshot.frameworks.table_names import plural, singular, snake_case
from snapshot.patterns import lazy
from snapshot.system_facts import Table, TableChange, TableUse

_MODEL = lazy(r"(?m)^[ \t]*+class ++([\w:]++) *+< *+([\w:]++)")
_TABLE_NAME = lazy(r"""self\.table_name *+= *+["':](?:#\{\w++\})?(\w++)""")
_ABSTRACT = lazy(r"abstract_class *+= *+true|primary_abstract_class")
_ROOTS = ("ApplicationRecord", "ActiveRecord::Base")
_QUERY = lazy(
    r"(?<![\w:])((?:::)?[A-Z]\w*+(?:::\w++)*+)\.(?:(create|insert|upsert|update|delete|destroy|find_or_create)"
    r"(?:_all|_by)?|find(?:_by\w*+|_each)?|where|all|first|last|order|joins|includes|pluck|count|exists)\b"
)
_NO_COLUMN = lazy(r"index|foreign_key|\w*constraint|change\w*|remove_\w+|rename_index|\w+\?")
# Calls that name a table first, as the calls inside `change_table` that do the same.
_IN_TABLE = {
    "add_column": "column",
    "add_reference": "references",
    "add_belongs_to": "references",
    "add_timestamps": "timestamps",
    "remove_column": "remove_column",
    "remove_columns": "remove",
    "remove_reference": "remove_references",
    "remove_timestamps": "remove_timestamps",
    "rename_column": "rename",
}


def _read_changes(source: SourceFile) -> Iterator[TableChange]:
    if "db/" in source.path:
        yield from (change for change in _changes(calls_in(source)) if UNKNOWN not in change.table)


def _changes(calls: list[Call]) -> Iterator[TableChange]:
    for call in calls:
        table, *rest = call.texts or [UNKNOWN]
        if call.name == "down" or (call.name == "def" and call.arguments == ["down"]):
            continue
        if call.name == "create_table":
            key = () if call.option("id") == "false" else tuple(call.listed("primary_key") or ["id"])
            yield TableChange("create", table, call.line, key)
        elif call.name == "create_join_table" and rest:
            keys = (f"{singular(table)}_id", f"{singular(rest[0])}_id")
            table = call.option("table_name", "_".join(sorted((table, rest[0]))))
            yield TableChange("create", table, call.line, keys)
        elif call.name == "drop_table":
            yield TableChange("drop", table, call.line)
        elif call.name == "rename_table" and rest:
            yield TableChange("rename", table, call.line, new_name=rest[0])
        elif call.name in _IN_TABLE:
            yield from _column_change(table, _IN_TABLE[call.name], rest, call)
        if call.name in ("create_table", "create_join_table", "change_table"):
            for inner in call.body:
                yield from _column_change(table, inner.name, inner.texts, inner) if inner.receiver else ()
        else:
            yield from _changes(call.body)


def _column_change(table: str, verb: str, names: list[str], call: Call) -> Iterator[TableChange]:
    kind = verb.removeprefix("remove_")
    if kind == "timestamps":
        names = ["created_at", "updated_at"]
    elif kind in ("references", "belongs_to"):
        endings = ("type", "id") if call.option("polymorphic", "false") != "false" else ("id",)
        names = [f"{name}_{ending}" for name in names for ending in endings]
    elif kind == "column":
        names = names[:1]
    elif _NO_COLUMN.fullmatch(verb):
        return
    columns = tuple(name for name in names if UNKNOWN not in name)
    if verb == "rename" and len(columns) == 2:
        yield TableChange("rename_column", table, call.line, columns[:1], columns[1])
    elif columns and verb != "rename":
        yield TableChange("drop_columns" if verb.startswith("remove") else "add_columns", table, call.line, columns)


def _read_models(source: SourceFile) -> Iterator[Table]:
    """A subclass of a model is stored in that model's table."""
    if "models/" not in source.path:
        return
    file = parsed(source)
    classes = list(_MODEL.finditer(file.code))
    for match, end in zip(classes, [*(each.start() for each in classes[1:]), len(file.code)], strict=False):
        model, body = match[1].rpartition(":")[2], source.text[match.end() : end]
        named, is_root = _TABLE_NAME.search(body), match[2].removeprefix("::") in _ROOTS
        name = named[1] if named else "" if _ABSTRACT.search(body) else plural(snake_case(model))
        bases = () if is_root or named else (class_ref(match[2]),)
        line = file.line_at(match.start(1))
        yield Table(name, line, model=model, bases=bases, subclasses="share", needs_base=bool(bases))


def _read_queries(source: SourceFile) -> Iterator[TableUse]:
    if "db/" in source.path or not _QUERY.search(source.text):
        return
    file, uses = parsed(source), dict[tuple[str, bool], TableUse]()
    for match in _QUERY.finditer(file.code):
        use = TableUse(file.line_at(match.start()), "write" if match[2] else "read", model=class_ref(match[1]))
        uses.setdefault((match[1], bool(match[2])), use)
    yield from uses.values()


ACTIVE_RECORD = (
    Framework("Active Record", (".rb",), ("ActiveRecord::Migration", "ActiveRecord::Schema"), _read_changes),
    Framework("Active Record", (".rb",), ("class ",), _read_models),
    Framework("Active Record", (".rb", ".rake"), (), _read_queries),
)
