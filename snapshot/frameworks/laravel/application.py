"""A Laravel application's Artisan commands, its queued jobs, and the resources that its configuration chooses."""

import re
from collections.abc import Iterator

from snapshot.frameworks.base import Framework, SourceFile
from snapshot.frameworks.matches import in_code
from snapshot.patterns import lazy
from snapshot.resources import BY_DIALECT, NAMES
from snapshot.system_facts import Command, ResourceUse

_COMMAND = lazy(r"""(?:protected \$signature\s*+=|Artisan::command\(|#\[Signature\()\s*+["']([\w:-]++)""")
_JOB = lazy(r"\bclass (\w++)[^{;]{0,200}?\bShouldQueue\b")
_DEFAULT_DRIVER = lazy(r"""^ {4}'(?:default|driver)'\s*+=>\s*+(?:env\('\w++',\s*+)?'(\w++)'""", re.MULTILINE)
_DRIVERS = {"pgsql": "postgres", "sqlsrv": "sqlserver"}
_CHOOSE_A_DRIVER = ("database", "cache", "queue", "session", "mail", "filesystems", "broadcasting", "scout")


def _read_commands(file: SourceFile) -> Iterator[Command]:
    yield from (Command(match[1], line) for match, line in in_code(_COMMAND, file))
    yield from (Command(match[1], line, "job") for match, line in in_code(_JOB, file))


def _read_default_driver(file: SourceFile) -> Iterator[ResourceUse]:
    """These files list every driver that Laravel has, so only the default one counts."""
    for match, line in in_code(_DEFAULT_DRIVER, file):
        if (resource := _DRIVERS.get(match[1]) or BY_DIALECT.get(match[1], match[1])) in NAMES:
            yield ResourceUse(resource, line)


LARAVEL_APPLICATION = (
    Framework("Laravel", (".php",), ("$signature", "Artisan::command(", "#[Signature", "ShouldQueue"), _read_commands),
    Framework("Laravel", tuple(f"config/{name}.php" for name in _CHOOSE_A_DRIVER), (), _read_default_driver),
)
