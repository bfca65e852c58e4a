"""Laravel's tables: what `Schema` migrations do to them, their Eloquent models, and queries that name them."""

from collections.abc import Iterator, Sequence

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.chains import Link
from snapshot.frameworks.laravel.script import Script, argument, class_ref, first_parameter, script_of
from snapshot.frameworks.matches import in_code
from snapshot.frameworks.table_names import plural, snake_case
from snapshot.languages.braces import text_at
from snapshot.patterns import lazy
from snapshot.system_facts import SystemFact, Table, TableChange, TableUse, Unresolved

# The columns that a helper makes when it is given no name.
_DEFAULT_COLUMNS = {
    **dict.fromkeys(("timestamps", "nullableTimestamps", "datetimes"), ("created_at", "updated_at")),
    **dict.fromkeys(("softDeletes", "softDeletesDatetime"), ("deleted_at",)),
    **{name: (snake_case(name),) for name in ("id", "uuid", "ulid", "rememberToken", "ipAddress", "macAddress")},
}
_NO_COLUMN = lazy(r"(?i)drop.*|.*index|primary|unique|foreign|fulltext|comment|engine|charset|collation")
_CLASS = lazy(r"(abstract\s++)?\bclass\s++(\w++)\s++extends\s++([\w\\]++)")
_ELOQUENT = lazy(r"Illuminate\.(?:Database\.Eloquent\.(?:Model|Relations\.\w*Pivot)|Foundation\.Auth\.User)")
_TABLE_NAME = lazy(r"""(?:(?:protected|public)\s++\$table\s*+=|#\[Table\((?:name:)?)\s*+["'](\w++)["']""")
_IF_SQLITE = lazy(r"""\bif \([^{;]{0,200}?[^!=]===? *+["']sqlite["']\s*+\)\s*+\{""")
_QUERY = lazy(r"""DB::table\(\s*+["'](\w++)[^;]{0,1000}+""")
_WRITES = lazy(r"->(?:insert|update|upsert|delete|truncate|increment|decrement)\w*+\(")


def _read_migration(file: SourceFile) -> Iterator[SystemFact]:
    if "migrat" not in file.path.lower():
        return
    script = script_of(file)
    skipped = [range(start, (end or start) + 1) for name, _, start, end in file.facts.symbols if name.endswith(".down")]
    skipped += _sqlite_branches(script)
    pending = list(script.chains_on(("Schema",), script.tokens()))[::-1]
    while pending:
        link = pending.pop()[-1]
        if any(script.line_of(link) in lines for lines in skipped):
            continue
        if link.name in ("create", "table", "drop", "dropIfExists", "dropColumns", "rename"):
            yield from _schema_changes(script, link)
        elif link.arguments:  # such as `withoutForeignKeyConstraints`, which runs a closure
            pending += list(script.chains_on(("Schema",), link.arguments[-1]))[::-1]


def _sqlite_branches(script: Script) -> Iterator[range]:
    """Where SQLite gets steps of its own before an `else`, applying both would do the change twice."""
    for match in _IF_SQLITE.finditer(script.text):
        block = script.tokens(match.end() - 1)
        if text_at(block, 1) == "else":
            yield range(script.line_at(block[0].start), script.line_at(block[0].end))


def _schema_changes(script: Script, link: Link) -> Iterator[SystemFact]:
    table, line, second = script.string(argument(link, 0)), script.line_of(link), argument(link, 1)
    if not table:
        yield from [Unresolved("table", line)] if link.name == "create" else []
    elif link.name == "dropColumns":
        yield TableChange("drop_columns", table, line, tuple(script.strings(link)[1:]))
    elif link.name.startswith("drop"):
        yield TableChange("drop", table, line)
    elif link.name == "rename":
        yield TableChange("rename", table, line, new_name=script.string(second) or table)
    else:
        yield from [TableChange("create", table, line)] if link.name == "create" else []
        for links in script.chains_on((first_parameter(script, second),), second):
            yield from _column_changes(script, table, links)


def _column_changes(script: Script, table: str, links: Sequence[Link]) -> Iterator[TableChange]:
    link = links[0]
    names, line = script.strings(link), script.line_of(link)
    undone = link.name[4:5].lower() + link.name[5:] if link.name.startswith("drop") else ""
    if link.name == "renameColumn" and len(names) == 2:
        yield TableChange("rename_column", table, line, (names[0],), names[1])
    elif link.name == "rename" and names:
        yield TableChange("rename", table, line, new_name=names[0])
    elif link.name in ("dropColumn", "removeColumn", "dropConstrainedForeignId"):
        yield TableChange("drop_columns", table, line, tuple(names))
    elif columns := _columns(script, link._replace(name=undone or link.name)):
        yield TableChange("drop_columns" if undone else "add_columns", table, line, columns)


def _columns(script: Script, link: Link) -> tuple[str, ...]:
    name = script.string(argument(link, 1 if link.name in ("addColumn", "foreignIdFor") else 0))
    if _NO_COLUMN.fullmatch(link.name):
        return ()
    if name:
        return (f"{name}_type", f"{name}_id") if link.name.lower().endswith("morphs") else (name,)
    if model := script.class_in(argument(link, 0)):
        return (f"{snake_case(model.rpartition('.')[2])}_id",)
    return _DEFAULT_COLUMNS.get(link.name.removesuffix("Tz"), ())


def _read_model(file: SourceFile) -> Iterator[Table]:
    if "Eloquent" not in file.text and "Foundation\\Auth" not in file.text and "/Models/" not in file.path:
        return
    script = script_of(file)
    if not (found := _CLASS.search(script.code)):
        return
    is_abstract, model, line = found[1], found[2], script.line_at(found.start())
    parent = script.namespace.whole_name(found[3])
    given = next((match[1] for match, _ in in_code(_TABLE_NAME, file)), "")
    by_default = snake_case(model) if parent.endswith("Pivot") else plural(snake_case(model))
    name = "" if is_abstract else by_default
    if given and (_ELOQUENT.fullmatch(parent) or "/Models/" in file.path):
        yield Table(given, line, model=model, subclasses="share")
    elif _ELOQUENT.fullmatch(parent):
        yield Table("" if model in ("Model", "BaseModel") else name, line, model=model)
    elif not parent.startswith("Illuminate."):
        yield Table(name, line, model=model, bases=(class_ref(parent),), needs_base=True)


def _read_queries(file: SourceFile) -> Iterator[TableUse]:
    for match, line in in_code(_QUERY, file) if "migrat" not in file.path.lower() else ():
        yield TableUse(line, "write" if _WRITES.search(match[0]) else "read", match[1])


LARAVEL_TABLES = (
    Framework("Laravel", (".php",), ("Schema::",), _read_migration),
    Framework("Eloquent", (".php",), (" extends ",), _read_model),
    Framework("Laravel", (".php",), ("DB::table(",), _read_queries),
)
