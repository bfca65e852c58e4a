"""Signs in a command's output that a check did not run at all."""

import re

from snapshot.patterns import lazy

_NEVER_STARTED = lazy(
    r"No module named '?(?:pytest|tox|nox|nose2|coverage|mypy|ruff|flake8|pylint|black|pyright)'?$|[Mm]issing script: "
    r"|No rule to make target .\w++.\.|Script not found |Command \"[\w:-]++\" not found|no task \S++ found"
    r"|does not contain recipe|error: no such command|no makefile found|^sh: (?:\d++: )?\S++ (?:command )?not found"
    r"|Failed to spawn: |Error: no test specified|can't open file '|could not determine executable to run"
    r"|unrecognized subcommand|unknown flag: |is not recognized as |Cannot connect to the Docker daemon"
    r"|service \S++ is not running|are not trusted|ERR_PNPM_\w*NO_SCRIPT|go: cannot find main module"
    r"|Could not read package\.json|could not find `Cargo\.toml`|This is not the tsc command",
    re.MULTILINE,
)
_NO_SUCH_TARGET = lazy(
    r"^stat \S++ (?:directory not found|no such file)|named files must be \.go files|does not contain package "  # Go
    r"|^pattern \./\S*+ |^FAIL\s++\./\S++ \[setup failed|matched no packages|no go files to analyze"
    r"|^mypy: can't read file |No files matching the pattern |E902 No such file|: error: unrecognized arguments: "
    r"|^error: (?:no test target named|package ID specification|unexpected argument)|error MSB1009: "
    r"|^error TS(?:505[78]|6053): ",
    re.MULTILINE,
)
_SHORT = 1500  # characters; a tool that gives up at once prints less
_NO_TESTS = ("no tests ran", "Ran 0 tests", "NO TESTS RAN", "No tests found", "No test files found", "No tests were")


def found_no_tests(output: str) -> bool:
    return any(sign in output for sign in _NO_TESTS)


def never_started(output: str) -> bool:
    """The tool, or the script or task that should start it, is missing."""
    return len(output) < _SHORT and _NEVER_STARTED.search(output) is not None


def was_misdirected(output: str) -> bool:
    """The tool was given a path or an option that does not exist, so its failure says nothing of the code."""
    return len(output) < _SHORT and "--- FAIL" not in output and _NO_SUCH_TARGET.search(output) is not None
