"""What the clients of databases were told to drop or empty."""

from collections.abc import Iterator

from platforms.shell.actions.action import Action, ActionKind, Reader
from platforms.shell.actions.disposable import is_throwaway
from platforms.shell.arguments import names, split_arguments
from platforms.shell.flow import LocatedCommand
from platforms.shell.output import Output
from platforms.shell.streams import text_into
from snapshot.patterns import lazy

_NAME = r"[\w.\"`\[\]]++"
_TEXT_OR_COMMENT = lazy(r"(?s)'[^']*+'|--\s[^\n]*+|/\*.*?(?:\*/|\Z)")
_STATEMENT = lazy(
    r"(?i)(?:^|[;\n])[ \t]*+(?:"
    rf"(?P<verb>drop|create)\s++(?:temp(?:orary)?\s++)?(?:table|database|schema)\s++(?:if\s++(?:not\s++)?exists\s++)?"
    rf"(?P<object>{_NAME})|truncate\s++(?:table\s++)?(?:only\s++)?(?P<truncated>{_NAME})"
    rf"|delete\s++from\s++(?P<deleted>{_NAME})(?:\s++where\s++(?:1 ?= ?1|true))?\s*+(?=;|\Z)"
    rf"|alter\s++table\s++{_NAME}\s++drop\s++column\s++(?:if\s++exists\s++)?(?P<column>{_NAME}))"
)
_RENAMED_TO = lazy(rf"(?i)\brename\s++to\s++({_NAME})")
_ROLLBACK = lazy(r"(?i)\brollback\s*+(?:;|\Z)")
_MONGO = lazy(
    r"\.dropDatabase\(|(?:\.(\w++)|getCollection\(['\"](\w++)['\"]\))\.(?:(drop)\(|(?:deleteMany|remove)\(\s*+\{\s*+\})"
)
_ORM_DROP = lazy(r"(?:\bdrop_table[( ]|Schema::drop(?:IfExists)?\()[:'\"](\w++)")
_IS_SCRIPT = lazy(r"[\s(]")
_USER_IN_ADDRESS = lazy(r"//[^/@]*+@")
_ERROR = lazy(
    r"(?im)^(?:psql:[^\n]{0,80})?(?:\(?error\b|fatal\b|parse error|runtime error|mongo\w*error|\w++: error)"
    r"|connection refused|could not connect|can't reach database|command not found|^Traceback|aborted|cancell?ed"
)
_CONSOLES = names("dbshell dbconsole runner tinker")
_CREDENTIAL_OPTIONS = names("-U --username -u --user -p --password -a")


def has_failed(step: LocatedCommand, output: Output) -> bool:
    """A pipe or a later command hides the exit code, and then only an error message tells."""
    return not step.status.ok and _ERROR.search(output.text) is not None


def is_for_tests(step: LocatedCommand) -> bool:
    """Whether the database, the container or a setting such as `RAILS_ENV=test` is named as a throwaway."""
    texts = [word.text for word in step.command.typed or step.command.words]
    return any(
        is_throwaway(_USER_IN_ADDRESS.sub("//", text))
        for before, text in zip(["", *texts], texts, strict=False)
        if before not in _CREDENTIAL_OPTIONS and not _IS_SCRIPT.search(text) and "node_modules/" not in text
    )


def _scripts(step: LocatedCommand) -> list[str]:
    texts = [word.text for word in step.command.arguments if _IS_SCRIPT.search(word.text)]
    return [*(text.partition("=")[2] if text.startswith("--") else text for text in texts), text_into(step) or ""]


def _bare(name: str) -> str:
    return name.rpartition(".")[2].strip('"`[]')


def _sql(step: LocatedCommand, output: Output) -> Iterator[Action]:
    script = _TEXT_OR_COMMENT.sub(" ", ";".join(_scripts(step)))
    statements = list(_STATEMENT.finditer(script))
    # A client that reads its input goes on after an error, and still exits with 0.
    if not statements or _ROLLBACK.search(script) or is_for_tests(step) or _all_failed(step, output):
        return
    rebuilt = set(map(_bare, _RENAMED_TO.findall(script)))  # SQLite alters a table by copying, dropping and renaming
    for found in statements:
        name = _bare(found["object"] or found["truncated"] or found["deleted"] or found["column"])
        if name not in rebuilt and not is_throwaway(name) and f'"{name}" does not exist' not in output.text:
            verb = "drop" if found["column"] else (found["verb"] or "").lower()
            yield Action("created" if verb == "create" else "database_dropped" if verb else "database_emptied", name)


def _framework_console(step: LocatedCommand, output: Output) -> Iterator[Action]:
    yield from _sql(step, output)
    for name in _ORM_DROP.findall(";".join(_scripts(step))):
        if not (is_throwaway(name) or is_for_tests(step) or has_failed(step, output)):
            yield Action("database_dropped", name)


def _all_failed(step: LocatedCommand, output: Output) -> bool:
    if any(line.startswith(("DROP ", "TRUNCATE TABLE", "DELETE ")) for line in output.text.splitlines()):
        return False
    return has_failed(step, output) or "ERROR: " in output.text


def _whole_database(step: LocatedCommand, output: Output) -> Iterator[Action]:
    operands = split_arguments(step.command.arguments, names("-h -p -U -u -O -T -E --host --port --username")).operands
    if operands and not is_for_tests(step) and not has_failed(step, output):
        creates = step.command.program == "createdb"
        yield Action("created" if creates else "database_dropped", operands[-1].text if operands[-1].literal else "")


def _redis(step: LocatedCommand, output: Output) -> Iterator[Action]:
    if not is_for_tests(step) and not has_failed(step, output) and "NOAUTH" not in output.text:
        yield Action("database_emptied", "Redis")


def _mongo(step: LocatedCommand, output: Output) -> Iterator[Action]:
    for found in _MONGO.finditer(";".join(_scripts(step))):
        name = found[1] or found[2] or ""
        kind: ActionKind = "database_emptied" if name and not found[3] else "database_dropped"
        if not (is_throwaway(name) or is_for_tests(step) or has_failed(step, output)):
            yield Action(kind, name)


READERS = (
    Reader(names("psql pgcli mysql mariadb sqlite3 duckdb sqlcmd clickhouse-client cockroach turso wrangler"), _sql),
    Reader(names("python manage.py rails php artisan sail"), _framework_console, _CONSOLES),
    Reader(names("dropdb createdb"), _whole_database),
    Reader(names("mysqladmin"), _whole_database, names("drop")),
    Reader(names("redis-cli valkey-cli"), _redis, names("FLUSHALL FLUSHDB flushall flushdb")),
    Reader(names("mongo mongosh"), _mongo),
)
