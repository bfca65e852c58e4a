"""Signs in a command's output that a check did not run at all."""

import re

from snapshot.patterns import lazy

_NEVER_STARTED = lazy(
    r"No module named '?(?:pytest|tox|nox|nose2|coverage|mypy|ruff|flake8|pylint|black|pyright)'?$|[Mm]issing script: "
    r"|No rule to make target .\w++.\.|Script not found |Command \"[\w:-]++\" not found|no task \S++ found"
    r"|does not contain recipe|error: no such command|no makefile found|^sh: (?:\d++: )?\S++ (?:command )?not found"
    r"|Failed to spawn: |Error: no test specified|can't open file '|could not determine executable to run"
    r"|unrecognized subcommand|unknown flag: |is not recognized as |Cannot connect to the Docker daemon"
    r"|service \S++ is not running|are not trusted"
    r"|Could not read package\.json|could not find `Cargo\.toml`|This is not the tsc command",
    re.MULTILINE,
)
_NO_TESTS = ("no tests ran", "Ran 0 tests", "NO TESTS RAN", "No tests found", "No test files found", "No tests were")


def found_no_tests(output: str) -> bool:
    return any(sign in output for sign in _NO_TESTS)


def never_started(output: str) -> bool:
    """The tool, or the script or task that should start it, is missing."""
    return len(output) < 1500 and _NEVER_STARTED.search(output) is not None
