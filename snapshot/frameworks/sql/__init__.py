"""SQL, in files of its own and in the strings of any language: how it changes tables, and which it reads or writes."""

from collections.abc import Iterator

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.sql.statements import changes_in, uses_in
from snapshot.languages import likely_spans_of
from snapshot.languages.lexer import LineIndex
from snapshot.patterns import lazy
from snapshot.system_facts import SystemFact, TableChange, TableUse

_UNDO_FILE = lazy(
    r"(?i)(?:^|[/._-])(?:down|rollback|undo)\.sql$|\d\.undo\.|(?:^|/)(?:down|revert|rollback)/|/U[\d._]+__[^/]*$"
)
_UNDO_SECTION = lazy(r"(?im)^-- *(?:\+goose +|\+migrate +|migrate:|!|//@)(?:down|undo)|^-+ create above / drop below")
_DIRECTION = lazy(r"\b(?:([dD]own(?:grade|[A-Z\d_]\w*)?|Rollback(?=:))|[uU]p(?:grade|[A-Z\d_]\w*)?|Migrate) ?[(:=]")
_STARTS_SQL = lazy(
    r"""(?i)[a-z#]{0,3}["'`]+(?:\s|\\n|--[^\n]*+)*+"""
    r"(?:(?:create|alter|drop|rename)\s|(?:begin|pragma|do|set)\b|(?:select|insert|update|delete|with|replace)\s)"
)
_CONCATENATION = lazy(r"\s*+\+?\s*+|(?P<value> ?\+ ?[\w.()]++ ?\+\s*+)")
_QUOTES = lazy(r"""^[a-zA-Z#]{0,3}(\"\"\"|'''|["'`])|(\"\"\"|'''|["'`])#*\Z""")
_KEEPS_SCHEMA = lazy(r"(?i)migrat|schema|(?:db|database|sql|stor|repo|model|table|init|setup|main|app|server)[^/]*$")
_MARKS = (" TABLE ", "FROM ", "INSERT INTO", "UPDATE ", "create table", "alter table", "insert into", "select ")


def _read_script(file: SourceFile) -> Iterator[SystemFact]:
    if not _UNDO_FILE.search(file.path):
        undo = _UNDO_SECTION.search(file.text)
        yield from _facts(file.text[: undo.start()] if undo else file.text, 1, changes=True)


def _read_strings(file: SourceFile) -> Iterator[SystemFact]:
    line_at = LineIndex(file.text).line_at
    is_migration = "migrat" in file.path.lower()
    directions = list(_DIRECTION.finditer(file.text)) if is_migration else []
    seen = set()
    for start, sql in _sql_strings(file):
        direction = next((found for found in reversed(directions) if found.start() < start), None)
        for fact in _facts(sql, line_at(start), changes=not (direction and direction[1])):
            if isinstance(fact, TableUse):
                if is_migration or (fact.table, fact.access) in seen:
                    continue
                seen.add((fact.table, fact.access))
            elif not (_KEEPS_SCHEMA.search(file.path) or "not exists" in sql.lower()):
                continue  # such as a probe of what the database can do
            # Outside migrations, code that drops a table resets it or cleans up.
            elif fact.action == "drop" and not is_migration and "ALTER TABLE" not in file.text:
                continue
            yield fact


def _facts(sql: str, first_line: int, *, changes: bool) -> Iterator[TableChange | TableUse]:
    found = list(changes_in(sql, first_line))
    yield from (found if changes else []) if found else uses_in(sql, first_line)


def _sql_strings(file: SourceFile) -> Iterator[tuple[int, str]]:
    """Each string that starts like a statement, joined with those that are added to it."""
    text = file.text
    start, end, parts = 0, 0, list[str]()
    for span in likely_spans_of(file.path, text):
        if span.kind != "string":
            continue
        joint = _CONCATENATION.fullmatch(text, end, span.start) if parts else None
        if parts and not joint:
            yield start, "".join(parts)
            parts = []
        if parts or _STARTS_SQL.match(text, span.start, span.end):
            gap = ("{}" if joint["value"] else "") + "\n" * joint[0].count("\n") if joint else ""
            start, end = start if parts else span.start, span.end
            parts.append(gap + _unescaped(_QUOTES.sub("", text[span.start : end])))
    if parts:
        yield start, "".join(parts)


def _unescaped(text: str) -> str:
    return text.replace("\\n", " ").replace("\\t", " ").replace("\\", "")


SQL_SCRIPTS = Framework("SQL", (".sql",), (), _read_script)
SQL_STRINGS = Framework(
    "SQL in strings",
    (".go", ".rs", ".php", ".java", ".kt", ".py", ".js", ".mjs", ".ts"),
    _MARKS,
    _read_strings,
)
