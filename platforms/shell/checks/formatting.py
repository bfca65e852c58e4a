"""The format checks that a command makes pass, by running the formatter itself."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from platforms.shell.arguments import names
from platforms.shell.checks.recognise import scope_of
from platforms.shell.checks.run import CheckRun
from platforms.shell.checks.tools import named_check, runs_nothing
from platforms.shell.flow import follow
from platforms.shell.output import Output
from platforms.shell.parser import commands_in, parse
from snapshot.patterns import lazy

_CUES = ("fmt", "format", "prettier", "black", "isort", "pint")
_NAMES_FORMATTER = lazy(rf"(?:{'|'.join(_CUES)})(?<!--format)(?:$|[\s:;&-])")
_SCRIPT = lazy(r"(format|fmt)(?:[:-](?:fix|write))?")
_WRITES = names("--write -w -i")
_PRINT_UNLESS_TOLD = names("prettier gofmt clang-format")
_ONLY_SHOWS = names("--diff --dry-run")


def may_format(command: str) -> bool:
    """The cheap test that spares most commands a second parse."""
    return any(map(command.__contains__, _CUES)) and _NAMES_FORMATTER.search(command) is not None


@lru_cache(maxsize=256)  # agents repeat their commands
def formatted_scopes(command: str, cwd: str, exit_code: int | None) -> tuple[CheckRun, ...]:
    """For each formatter that ended well, the check that covers the same files, as passed."""
    return tuple(_formatted_scopes(command, cwd, exit_code))


def _formatted_scopes(command: str, cwd: str, exit_code: int | None) -> Iterator[CheckRun]:
    chains = parse(command)
    for step in follow(chains, cwd, exit_code, Output("", list(commands_in(chains)))):
        argv = step.command.argv
        if not step.status.ok or runs_nothing(step.command.program) or named_check(argv) or _ONLY_SHOWS & {*argv}:
            continue
        plain = [text for text in argv if text not in _WRITES]
        as_script = tuple(f"{found[1]}:check" if (found := _SCRIPT.fullmatch(text)) else text for text in plain)
        for checking in ((*plain, "--check"), as_script):
            named = named_check(checking)
            if named and (named.runner not in _PRINT_UNLESS_TOLD or _WRITES & {*argv}):
                typed = " ".join(word.raw for word in step.command.words)
                yield replace(scope_of(checking, typed, step.folder), outcome="passed", is_formatter=True)
                break
