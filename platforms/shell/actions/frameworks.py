"""The commands with which frameworks and migration tools reset a database."""

from collections.abc import Iterator

from platforms.shell.actions.action import Action, Reader
from platforms.shell.actions.databases import has_failed, is_for_tests
from platforms.shell.arguments import names, program_name
from platforms.shell.flow import LocatedCommand
from platforms.shell.output import Output

_TASKS = ("db:reset", "db:drop", "db:wipe", "db:nuke", "db-reset", "reset-db", "reset:db", "migrate:fresh")
_RAILS = ("db:reset", "db:drop", "db:purge", "db:migrate:reset", "db:truncate_all", "db:schema:load", "db:seed:replant")
_DJANGO = ("flush", "reset_db", "migrate zero")
# For each tool, the sets of words that reset its database.
_RESETS: dict[str, tuple[str, ...]] = {
    "prisma": ("migrate reset", "push --force-reset", "push --accept-data-loss"),
    "drizzle-kit": ("push --force",),
    "mongorestore": ("--drop",),
    "supabase": ("db reset", "stop --no-backup"),
    "alembic": ("downgrade base",),
    "flask": ("downgrade base",),
    "manage.py": _DJANGO,
    "django-admin": _DJANGO,
    "artisan": ("migrate:fresh", "migrate:refresh", "migrate:reset", "db:wipe"),
    "mix": ("ecto.reset", "ecto.drop"),
    "dotnet": ("database drop", "database update 0"),
    "typeorm": ("schema:drop",),
    "knex": ("migrate:rollback --all",),
    "flyway": ("clean",),
    "goose": ("reset",),
    "migrate": ("drop", "down -all"),
    "dbmate": ("drop",),
    "liquibase": ("dropAll", "drop-all"),
    **dict.fromkeys(names("gradle gradlew mvn mvnw"), ("flywayClean", "flyway:clean", "liquibase:dropAll")),
    "heroku": ("pg:reset",),
    "console": ("doctrine:database:drop", "doctrine:schema:drop", "doctrine:fixtures:load"),
    **dict.fromkeys(names("diesel sqlx"), ("database reset", "database drop")),
    **dict.fromkeys(names("sequelize sequelize-cli"), ("db:drop", "db:migrate:undo:all")),
    **dict.fromkeys(names("rails rake"), _RAILS),
    **dict.fromkeys(names("npm pnpm yarn bun make just task"), _TASKS),
}
_STARTERS = names("python php sail ddev lando pnpm yarn bun")  # their first argument may be the tool


def _read(step: LocatedCommand, output: Output) -> Iterator[Action]:
    texts = [word.text for word in step.command.arguments]
    tools = [step.command.program]
    if step.command.program in _STARTERS:
        tools += map(program_name, texts[:2])
    resets = any(names(words).issubset(texts) for tool in tools for words in _RESETS.get(tool, ()))
    if resets and "--append" not in texts and not is_for_tests(step) and not has_failed(step, output):
        yield Action("database_reset")


READER = Reader(
    _STARTERS.union(_RESETS), _read, frozenset(words.split()[-1] for resets in _RESETS.values() for words in resets)
)
