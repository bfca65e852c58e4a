"""The statements that name tables, in the dialects of PostgreSQL, MySQL, SQLite and SQL Server."""

from collections.abc import Iterator

from snapshot.languages.lexer import LineIndex
from snapshot.patterns import lazy
from snapshot.system_facts import TableChange, TableUse

_WORD = r'(?:[^\W\d][\w$]*+|"[\w $-]++"|`[\w $-]++`|\[[\w $-]++\])'
_NAME = rf"(?:{_WORD}\.)*+({_WORD})(?![{{%.])"  # without its schema; a name that a template completes is not one
_IF_EXISTS = r"(?:if\s+(?:not\s+)?exists\s+)?+"
_COMMENT_OR_VALUE = lazy(r"(?s)--[^\n]*|(?m:^[ \t]*#[^\n]*)|/\*.*?(?:\*/|\Z)|'(?:[^'\\]++|\\'(?![,;)\s])|\\)*+'")
_STATEMENT = lazy(
    r"(?i)\b(create|alter|drop|rename)\s+(?:or\s+replace\s+|unlogged\s+|virtual\s+|cached\s+)?table\s+"
    rf"{_IF_EXISTS}(?:only\s+)?+"
)
_TABLE = lazy(_NAME)
_COLUMN_LIST = lazy(r"(?i)\s*(?:using\s+\w+\s*)?\(")
_COPIED = lazy(r"(?i)\s+(?:as\s*\(?\s*(?:select|with|table)|like)\b")
_PUNCTUATION = lazy(r"[(),;]")
_CONSTRAINT = lazy(
    r"(?i)(?:constraint|primary\s+key|foreign\s+key|unique|check|exclude\s+using|like|fulltext|spatial|partition)\b"
    rf"|(?:key|index)\s*(?:{_WORD}\s*)?(?:using\s+\w+\s*)?\(\s*\D|\w+\s*="
)
_ADD = lazy(rf"(?is)add\s+(?:column\s+)?+{_IF_EXISTS}(.*)")
_DROP = lazy(
    rf"(?i)drop\s+(?!(?:constraint|index|key|primary|foreign|check|partition)\b)(?:column\s+)?+{_IF_EXISTS}{_NAME}"
)
_RENAME_TABLE = lazy(rf"(?i)rename\s+(?:to\s+|as\s+)?{_NAME}\s*$")
_RENAME_COLUMN = lazy(
    rf"(?i)(?:rename|change)\s+(?!(?:constraint|index|key)\b)(?:column\s+)?+{_NAME}\s+(?:to\s+)?+{_NAME}"
)
_RENAMED = lazy(rf"(?i){_NAME}\s+to\s+{_NAME}")
_USE = lazy(rf"(?i)\b(?:(into|update|delete\s+from)|from|join)\s+{_NAME}")


def changes_in(sql: str, first_line: int) -> Iterator[TableChange]:
    code = _without_values(sql)
    line_at = LineIndex(code).line_at
    found = list(_STATEMENT.finditer(code))
    for statement, end in zip(found, [*(later.start() for later in found[1:]), len(code)], strict=False):
        rest, line = code[statement.end() : end], first_line + line_at(statement.start()) - 1
        if not (named := _TABLE.match(rest)):
            continue
        verb, table = statement[1].lower(), _bare(named[1])
        if verb == "create":
            if opened := _COLUMN_LIST.match(rest, named.end()):
                yield TableChange("create", table, line, _columns(rest[opened.end() :]))
            elif _COPIED.match(rest, named.end()):
                yield TableChange("create", table, line)
        elif verb == "alter":
            for clause in _items(rest[named.end() :]):
                yield from _alteration(table, clause, line)
        else:
            for item in _items(rest):
                if verb == "drop" and (dropped := _TABLE.match(item)):
                    yield TableChange("drop", _bare(dropped[1]), line)
                elif renamed := _RENAMED.match(item):
                    yield TableChange("rename", _bare(renamed[1]), line, new_name=_bare(renamed[2]))


def uses_in(sql: str, first_line: int) -> Iterator[TableUse]:
    """The first read and the first write of each name. The join keeps the names that are tables."""
    code = _without_values(sql)
    line_at = LineIndex(code).line_at
    seen = set()
    for found in _USE.finditer(code):
        use = TableUse(0, "write" if found[1] else "read", _bare(found[2]))
        if use not in seen:
            seen.add(use)
            yield use._replace(line=first_line + line_at(found.start()) - 1)


def _alteration(table: str, clause: str, line: int) -> Iterator[TableChange]:
    if found := _ADD.match(clause):
        if columns := _columns(found[1].removeprefix("(")):
            yield TableChange("add_columns", table, line, columns)
    elif found := _DROP.match(clause):
        yield TableChange("drop_columns", table, line, (_bare(found[1]),))
    elif found := _RENAME_TABLE.match(clause):
        yield TableChange("rename", table, line, new_name=_bare(found[1]))
    elif found := _RENAME_COLUMN.match(clause):
        yield TableChange("rename_column", table, line, (_bare(found[1]),), _bare(found[2]))


def _columns(definitions: str) -> tuple[str, ...]:
    named = (_TABLE.match(item) for item in _items(definitions) if not _CONSTRAINT.match(item))
    return tuple(_bare(found[1]) for found in named if found)


def _items(text: str) -> Iterator[str]:
    """The parts between commas, up to the end of the statement or of the bracket that the text is in."""
    depth = start = 0
    for sign in _PUNCTUATION.finditer(text + ";"):
        depth += (sign[0] == "(") - (sign[0] == ")")
        is_last = depth < 0 or sign[0] == ";"
        if is_last or (sign[0] == "," and not depth):
            yield text[start : sign.start()].strip()
            start = sign.end()
        if is_last:
            return


def _without_values(sql: str) -> str:
    return _COMMENT_OR_VALUE.sub(lambda found: " " + "\n" * found[0].count("\n"), sql)


def _bare(name: str) -> str:
    return name.strip('"`[]')
