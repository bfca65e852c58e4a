"""One run of a check, and whether one run checks all that another did."""

import posixpath
from dataclasses import dataclass, fields
from pathlib import PurePosixPath
from typing import Any, Literal

from snapshot.patterns import lazy

CheckKind = Literal["tests", "build", "lint", "types"]
CheckOutcome = Literal["passed", "failed", "unknown"]

# The runner of a script or task whose output did not show which tool it started.
PACKAGE_SCRIPT, TASK = "package script", "task"

JAVASCRIPT = frozenset(
    {"jest", "vitest", "mocha", "ava", "jasmine", "tap", "uvu", "node", "bun", "deno", "karma", "eslint", "biome"}
    | {"oxlint", "tsc", "vite", "next", "webpack", "esbuild", "rollup", "tsup", "svelte-check", "docusaurus", "vp"}
)
_FORMATTERS = frozenset({"prettier", "ruff format", "black", "isort", "gofmt", "rustfmt", "clang-format"})
_FORMAT_CHECK = lazy(r"fmt|format|prettier|black|isort|pint|cs-fixer")
_COMPILE_FIRST = frozenset({"go", "cargo", "maven", "gradle", "dotnet", "swift", "xcodebuild"})
_INCLUDES = {("pytest", "unittest"), ("golangci-lint", "go vet")}
_EVERYDAY_SUITES = ("", "unit")
_SEARCH_UPWARDS = ("mise ", "just ", "task ", "rake ")  # for their tasks, which then run alike from any subfolder


@dataclass(frozen=True, slots=True)
class CheckRun:
    kind: CheckKind
    outcome: CheckOutcome
    runner: str = TASK  # the tool, such as "pytest" or "tsc"
    folder: str = ""  # absolute; empty when it is not known
    selection: tuple[str, ...] = ()  # paths from `folder`, and filters, which start with "-"; none for everything
    command: str = ""  # its own part of the command line, fit to be stored
    suite: str = ""  # what a script's name narrows it to, such as "e2e" for `test:e2e`
    is_one_package: bool = False  # it does not reach the packages in folders below its own
    passed: int | None = None  # tests
    failed: int | None = None  # tests, or a linter's or compiler's errors
    failed_names: tuple[str, ...] = ()  # the first few tests or rules
    failed_files: tuple[str, ...] = ()  # the first few, as printed
    by_hook: bool = False  # a commit or a push started it
    ended_well: bool = False  # the whole script passed, with any checks in it that printed nothing
    is_formatter: bool = False  # no check ran, but a formatter that leaves it nothing to find
    wrote_after: bool = False  # the same command then changed code

    @property
    def scope(self) -> tuple[str, str, str, str, tuple[str, ...]]:
        """The same for runs that check the same things."""
        return self.kind, self.runner, self.folder, self.suite, self.selection

    @property
    def is_format_check(self) -> bool:
        return self.kind == "lint" and _FORMAT_CHECK.search(f"{self.runner} {self.suite}") is not None

    def to_json(self) -> dict[str, Any]:
        """Leaves out the fields that have their default."""
        return {name: value for name, default in _DEFAULTS if (value := getattr(self, name)) != default}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "CheckRun":
        values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()}
        return cls(**values)


_DEFAULTS = [(field.name, field.default) for field in fields(CheckRun)]


def covers(wider: CheckRun, narrower: CheckRun) -> bool:
    """Whether one run checks all that another did. Outcomes and branches are the caller's to compare."""
    is_repeat = bool(wider.command) and (wider.command, wider.folder) == (narrower.command, narrower.folder)
    if is_repeat and wider.ended_well:
        return True  # a script may name a tool only when that fails
    if wider.kind != narrower.kind:
        return _compiles(wider, narrower) and not _filters(wider) and _has_places(wider, narrower)
    return all(test(wider, narrower) for test in (_has_runner, _has_suite, _has_filters, _has_places))


def _compiles(wider: CheckRun, narrower: CheckRun) -> bool:
    """Tests of a compiled language cannot pass unless the code builds."""
    if (wider.runner, narrower.runner) in (("clippy", "cargo"), ("go vet", "go")):
        return narrower.kind == "build"
    is_same_compiler = wider.runner == narrower.runner and wider.runner in _COMPILE_FIRST
    return is_same_compiler and (wider.kind, narrower.kind) == ("tests", "build")


def _has_runner(wider: CheckRun, narrower: CheckRun) -> bool:
    if wider.runner == narrower.runner or (wider.runner, narrower.runner) in _INCLUDES:
        return True
    if (narrower.runner, narrower.kind, narrower.outcome) == (TASK, "tests", "failed") and wider.runner != TASK:
        # The task stopped before any tool reported, and the tests were then run without it.
        return not wider.selection and wider.folder == narrower.folder
    if wider.runner == TASK:
        return wider.suite != "format" or narrower.runner in _FORMATTERS or narrower.suite == "format"
    if wider.runner == PACKAGE_SCRIPT:
        return narrower.runner == "prettier" if wider.suite == "format" else narrower.runner in JAVASCRIPT
    return narrower.runner == PACKAGE_SCRIPT and (
        wider.runner == "prettier" if narrower.suite == "format" else wider.runner in JAVASCRIPT
    )


def _has_suite(wider: CheckRun, narrower: CheckRun) -> bool:
    if wider.suite == narrower.suite or wider.suite == "all":
        return True
    if "format" in (wider.suite, narrower.suite):
        return not _FORMATTERS.isdisjoint((wider.runner, narrower.runner))
    if not wider.suite:
        return narrower.suite in _EVERYDAY_SUITES or wider.kind != "tests"
    # What `test:unit` holds is not known, but it is the usual way to run again a few tests that were run by hand.
    is_within = wider.suite == "unit" or any(wider.suite in pick for pick in narrower.selection)
    return (is_within or wider.kind != "tests") and not narrower.suite and bool(narrower.selection)


def _filters(run: CheckRun) -> dict[str, set[str]]:
    """Each option with its alternatives."""
    options: dict[str, set[str]] = {}
    for pick in run.selection:
        if pick.startswith("-"):
            option, _, value = pick.partition("=")
            options.setdefault(option, set()).update(value.replace(" or ", "|").split("|"))
    return options


def _has_filters(wider: CheckRun, narrower: CheckRun) -> bool:
    theirs = _filters(narrower)
    for option, values in _filters(wider).items():
        wanted = theirs.get(option, set())
        if option == "--name":
            wanted = wanted or {pick.partition("::")[2] for pick in narrower.selection if pick[0] != "-"}
            holds = bool(wanted) and all(any(_matches(value, name) for value in values) for name in wanted)
        elif option == "--package":
            folder_name = posixpath.basename(narrower.folder)
            holds = wanted <= values if wanted else any(posixpath.basename(name) == folder_name for name in values)
        else:
            holds = values <= wanted if option == "--skip" else values == wanted
        if not holds:
            return False
    return True


def _matches(pattern: str, name: str) -> bool:
    return pattern == name or (pattern in name and "not " not in name)


def _has_places(wider: CheckRun, narrower: CheckRun) -> bool:
    if wider.command == narrower.command and wider.command.startswith(_SEARCH_UPWARDS) and not wider.selection:
        return _lies_in(wider.folder, narrower.folder) or _lies_in(narrower.folder, wider.folder)
    is_placed = bool(wider.folder and narrower.folder)
    outer, inner = (_places(run, run.folder if is_placed else "/") for run in (wider, narrower))
    if wider.is_one_package and is_placed and (wider.folder != narrower.folder or "--package" in _filters(narrower)):
        return False
    return all(any(_lies_in(place, around) for around in outer) for place in inner)


def _places(run: CheckRun, folder: str) -> list[str]:
    paths = [pick for pick in run.selection if not pick.startswith("-")]
    return [posixpath.normpath(posixpath.join(folder, path)) for path in paths] or [folder]


def _lies_in(place: str, around: str) -> bool:
    if "*" in around and PurePosixPath(place).match(around):
        return True
    return place == around or place.startswith((around.rstrip("/") + "/", f"{around}::", f"{around}[", f"{around}."))
