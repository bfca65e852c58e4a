"""Entity Framework: the classes that a context stores, the names of their tables, and queries."""

from collections.abc import Iterator

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.dotnet.classes import Class, attributes_in, first_argument, first_string, parsed
from snapshot.frameworks.matches import in_code
from snapshot.languages.braces import Source
from snapshot.patterns import lazy
from snapshot.system_facts import SystemFact, Table, TableChange, TableName, TableUse

_SET = lazy(r"DbSet<(?:[\w.]+\.)?(\w++)>\??\s++(\w++)\s*+(?:\{|=>)")
_CONFIGURED = lazy(
    r"""(?:\.Entity|EntityTypeBuilder)<(?:[\w.]+\.)?(\w\w++)>|\.ToTable\(\s*+(?:name: )?(?:"(\w++)"|nameof\((\w++))"""
)
_SNAPSHOT_ENTITY = lazy(r"(?ms)^( ++)modelBuilder\.Entity\(.*?(?=^\1\S|\Z)")
_SNAPSHOT_TABLE = lazy(r'\bb\.ToTable\("(\w++)"')
_SNAPSHOT_COLUMN = lazy(r'\bb\.Property<[^(\n]*+\("(\w++)"\)(?:[^;]*?\.HasColumnName\("(\w++)")?')
_QUERY = lazy(r"(?:ontext|[dD]b|ctx)\s*+\.(?:Set<(\w++)>\(\)|([A-Z]\w*+)(?![(<]))(\s*+\.(?:Add|Update|Remove))?")
_SCALAR = lazy(
    r"u?(?:int|long|short)|s?byte|bool|char|string|String|decimal|double|float|Guid|Uri|Date(?:Time|Only)\w*|Time\w+"
    r"|\w*(?:Status|State|Kind|Type|Level|Priority)"  # likely an enum, which is declared elsewhere
)


def _read_classes(file: SourceFile) -> Iterator[Table]:
    """Any class with properties may be an entity. It has no name until a context or `[Table]` gives it one."""
    source, classes = parsed(file)
    for owner in classes:
        marks = attributes_in(source, owner.declared.attributes)
        name = next((first_string(source, first_argument(given)) for mark, _, given in marks if mark == "Table"), "")
        columns = tuple(_columns(source, owner))
        if columns or (owner.bases and any(member.kind == "property" for member in owner.members)):
            yield Table(name, owner.line, columns, owner.name, owner.bases[:1])


def _columns(source: Source, owner: Class) -> Iterator[str]:
    names = {member.name.text for member in owner.members}
    for member in owner.members:
        if member.kind != "property" or "public" not in member.modifiers or "static" in member.modifiers:
            continue
        marks = {name: given for name, _, given in attributes_in(source, member.attributes)}
        before = [token.text for token in member.tokens if token.start < member.name.start and token.text not in "?["]
        is_settable = any(token.text in ("set", "init") for token in source.inside(member.rest[0]))
        is_stored = is_settable and "NotMapped" not in marks and f"{member.name.text}Id" not in names
        if is_stored and _SCALAR.fullmatch(before[-1]):
            yield first_string(source, first_argument(marks.get("Column", []))) or member.name.text


def _read_context(file: SourceFile) -> Iterator[TableName]:
    yield from (TableName(found[1], found[2], line, "set") for found, line in in_code(_SET, file))
    model = ""
    for found, line in in_code(_CONFIGURED, file):
        if found[1]:
            model = found[1]
        elif model:
            yield TableName(model, found[2] or found[3], line, "given")
            model = ""  # a further name is that of an owned type or a link table


def _read_snapshot(file: SourceFile) -> Iterator[TableChange]:
    """The snapshot that comes with migrations has every table as it is today, those of libraries too."""
    for entity in _SNAPSHOT_ENTITY.finditer(file.text):
        if table := _SNAPSHOT_TABLE.search(entity[0]):
            columns = tuple(given or name for name, given in _SNAPSHOT_COLUMN.findall(entity[0]))
            yield TableChange("create", table[1], file.text.count("\n", 0, entity.start()) + 1, columns)


def _read_queries(file: SourceFile) -> Iterator[SystemFact]:
    for found, line in in_code(_QUERY, file):
        yield TableUse(line, "write" if found[3] else "read", found[2] or "", found[1] or "")


ENTITY_FRAMEWORK = (
    Framework("Entity Framework", (".cs",), ("set;", "init;"), _read_classes),
    Framework("Entity Framework", (".cs",), ("DbSet<", ".ToTable("), _read_context),
    Framework("Entity Framework", ("ModelSnapshot.cs",), (), _read_snapshot),
    Framework("Entity Framework", (".cs",), ("EntityFrameworkCore", "DbContext"), _read_queries),
)
