"""GORM: structs as tables, named by its conventions unless a tag or `TableName` says otherwise."""

from collections.abc import Iterator
from typing import Literal

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.chains import chains_in
from snapshot.frameworks.go.file import Field, GoFile, Struct, parsed
from snapshot.frameworks.table_names import plural, snake_case
from snapshot.patterns import lazy
from snapshot.system_facts import SystemFact, Table, TableUse

_TAG = lazy(r'\bgorm:"([^"]*)"')
_RETURNED_NAME = lazy(r'return "(?:\w+\.)?(\w+)"')
_MODEL_COLUMNS = ("id", "created_at", "updated_at", "deleted_at")
_RELATION_TAGS = ("foreignkey", "references", "many2many", "polymorphic", "constraint")
_COLUMN_TAGS = ("column", "type", "serializer")
_ACCESS: dict[str, Literal["read", "write", "model"]] = {
    **dict.fromkeys(("Create", "Save", "Update", "Updates", "UpdateColumn", "Delete", "FirstOrCreate"), "write"),
    **dict.fromkeys(("First", "Find", "Take", "Last", "Count", "Pluck", "Scan"), "read"),
}
_QUERY = lazy(r"\.(?:AutoMigrate|Model|Create|Delete|First|Find)\(")


def _read(source: SourceFile) -> Iterator[SystemFact]:
    file = parsed(source)
    named = {
        function.receiver.type: found[1]
        for function in file.functions
        if function.receiver
        and function.name.endswith(".TableName")
        and (found := _RETURNED_NAME.search(file.body_text(function)))
    }
    for struct in file.structs:
        yield from _tables(file, struct, named.get(struct.name, ""))
    yield from _uses(file)


def _tables(file: GoFile, struct: Struct, name: str) -> Iterator[Table]:
    columns: list[str] = []
    bases = []
    structs = {other.name: other for other in file.structs}
    for field in struct.fields:
        tags = _tags(field)
        if _is_model(field):
            columns += _MODEL_COLUMNS
        elif tags.get("-") in ("", "all") or field.name[:1].islower():
            continue
        elif "embeddedprefix" in tags and field.type in structs:
            columns += (tags["embeddedprefix"] + _column(inner) for inner in structs[field.type].fields)
        elif not field.name or "embedded" in tags:
            bases.append(field.type)
        elif "many2many" in tags:
            other = field.type.rpartition(":")[2]
            keys = struct.name, other if other != struct.name else field.name.removesuffix("s")
            yield Table(tags["many2many"], struct.line, tuple(f"{snake_case(key)}_id" for key in keys))
        elif not _is_relation(field, struct, structs):
            columns.append(_column(field))
    table = Table(name or plural(snake_case(struct.name)), struct.line, tuple(columns), struct.name, tuple(bases))
    if name:
        yield table
    elif any(_tags(field).keys() - {"column"} or _is_model(field) for field in struct.fields):
        # A `column` tag alone says nothing, since a struct that only holds a query's result has it too.
        yield table._replace(needs="key")
    else:
        yield table._replace(needs="use")


def _is_relation(field: Field, struct: Struct, structs: dict[str, Struct]) -> bool:
    tags, kind = _tags(field), field.type.rpartition(":")[2]
    if any(tag in tags for tag in _RELATION_TAGS):
        return True
    if any(tag in tags for tag in _COLUMN_TAGS) or kind[:1].islower():
        return False
    return field.is_list or field.type in structs or any(other.name == f"{field.name}ID" for other in struct.fields)


def _uses(file: GoFile) -> Iterator[TableUse]:
    for function in (function for function in file.functions if _QUERY.search(file.body_text(function))):
        for links in chains_in(file.source, file.source.inside(function.body)):
            known = [_ACCESS[link.name] for link in links if link.name in _ACCESS]
            # A query that names its table elsewhere fills a struct that only holds the result.
            is_named = any(link.name in ("Model", "Table", "Raw") for link in links)
            given_a_model = ("Model", "AutoMigrate", *(() if is_named else _ACCESS))
            for link in (link for link in links[1:] if link.name in given_a_model):
                for argument in link.arguments:
                    made = file.source.inside(argument[-1]) if argument[0].text == "new" else argument
                    if made is not argument or argument[-1].text == "{":
                        line = file.source.line_at(link.token.start)
                        yield TableUse(line, known[0] if known else "model", model=file.type_of(made))


def _is_model(field: Field) -> bool:
    return not field.name and field.type.endswith("gorm:Model")


def _column(field: Field) -> str:
    return _tags(field).get("column") or snake_case(field.name)


def _tags(field: Field) -> dict[str, str]:
    found = _TAG.search(field.tag)
    settings = (setting.partition(":") for setting in found[1].split(";")) if found else ()
    return {key.strip().lower(): value.strip() for key, _, value in settings}


GORM = Framework("GORM", (".go",), ("gorm", ".AutoMigrate("), _read)
