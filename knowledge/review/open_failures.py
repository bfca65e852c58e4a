"""The failed checks that a turn can be held to. One that the log leaves in doubt raises no finding."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from knowledge.review.context import ReviewContext
from knowledge.store.review_queue import ReviewedTurn
from platforms.shell.checks.run import PACKAGE_SCRIPT, TASK, CheckRun
from platforms.shell.checks.tools import runs_nothing
from platforms.shell.parser import commands_in, parse
from platforms.turns.check_history import Checked, Edited, Entry, entry_from_json, last_results, same_place
from platforms.turns.trace import Trace
from snapshot.patterns import lazy

_PYTEST_USAGE_ERROR = 4
_FIXES_OR_GENERATES = lazy(r"(?i)(?<!pre)fix(?!ture)|phpcbf|generate|codegen|build_runner|(?:check|lint) .*--write")
_FORMATS = lazy(r"(?i)(?<!--)format|fmt|spotlessApply|--write")
_IGNORE_LAYOUT = ("go", "go vet", "cargo", "clippy")  # runners
_PYFLAKES_RULE = lazy(r"F\d{3}")  # none of them is about layout
_AROUND_NAME = lazy(r"^.*(?:::|~)|[*^$]|:\d++$")  # as in `a.py::one`, `Name~One`, `^One$` and `a_spec.rb:12`


class Failure(NamedTuple):
    check: Checked
    exit_code: int | None
    edited_since: list[str]
    earlier: list[Entry]  # what the turn did before it


def open_failures(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Failure]:
    """The latest first."""
    trace = turn.trace
    checks = [entry for entry in trace.history if isinstance(entry, Checked)]
    if not any(check.run.outcome == "failed" for check in checks):
        return
    for check in reversed(last_results(checks)):
        if check.run.outcome != "failed" or check.checkout != trace.checkout or may_be_checked_after(trace, check):
            continue
        if check.run.kind == "tests" and check.run.failed == 0 and check.run.passed:
            continue  # every test that ran passed, and others could not start
        if check.run.is_format_check or _may_be_fixed_by_a_tool(check, turn, context):
            continue  # what mends these leaves no edit in the log
        at = trace.history.index(check)
        later, exit_code = trace.history[at + 1 :], check.exit_code
        never_started = exit_code == _PYTEST_USAGE_ERROR and "pytest" in check.run.command
        if not never_started and not _may_be_mended(check, later) and not _was_scratch(check.run, trace):
            edited = dict.fromkeys(e.path for e in later if isinstance(e, Edited) and _may_mend(e, check))
            yield Failure(check, exit_code, list(edited), trace.history[:at])


def may_be_checked_after(trace: Trace, entry: Entry) -> bool:
    """Whether something that may have run any check, unseen, came later."""
    return bool(trace.may_have_checked_at) and trace.may_have_checked_at >= entry.at


def first_to_pass(scope: list[Any], context: ReviewContext) -> ReviewedTurn | None:
    """The first later turn whose pass covers the check that a finding's evidence holds."""
    check = entry_from_json(scope)
    return context.first_covering(check) if isinstance(check, Checked) else None


def _may_mend(edit: Edited, check: Checked) -> bool:
    """White space and configuration mend a linter's complaints as often as code does."""
    return same_place(edit, check) and (edit.is_code or check.run.kind != "tests")


def _may_be_fixed_by_a_tool(check: Checked, turn: ReviewedTurn, context: ReviewContext) -> bool:
    """Whether a fixer or generator ran after it, or a formatter where the fault may be one of layout."""
    if check.run.kind == "tests":
        return False
    lines = (line for line in context.commands_since(turn, check.at) if check.run.command not in line)
    commands = (command for line in lines for command in commands_in(parse(line)))
    tools = [" ".join(each.argv) for each in commands if each.program != "git" and not runs_nothing(each.program)]
    if any(map(_FIXES_OR_GENERATES.search, tools)):
        return True
    return _may_be_layout(check.run) and any(map(_FORMATS.search, tools))


def _may_be_layout(failed: CheckRun) -> bool:
    names_a_real_fault = any(map(_PYFLAKES_RULE.fullmatch, failed.failed_names))
    return failed.kind != "types" and failed.runner not in _IGNORE_LAYOUT and not names_a_real_fault


def _was_scratch(run: CheckRun, trace: Trace) -> bool:
    """It ran, or failed in, a file that the turn made and removed again."""
    named = (*run.selection, *run.failed_files)
    return any(path.endswith(name.partition("::")[0]) for path in trace.discarded for name in named)


def _may_be_mended(failed: Checked, later: list[Entry]) -> bool:
    """It was run again with an outcome that the log does not show, or all that failed in it has since passed."""
    run = failed.run
    checks = (each for each in later if isinstance(each, Checked) and not each.is_stashed and same_place(each, failed))
    reruns = [each.run for each in checks if each.run.kind == run.kind]
    if any(rerun.outcome == "unknown" for rerun in reruns):
        return True
    passes = [rerun for rerun in reruns if rerun.outcome == "passed"]
    if run.runner in (TASK, PACKAGE_SCRIPT) and any(_is_whole_of(each, run) for each in passes):
        return True  # a script that fails early does not show which tool it starts
    passes = [each for each in passes if each.runner == run.runner]
    failed_tests = run.failed_names if run.kind == "tests" else ()
    if not failed_tests and not run.failed_files:
        return bool(passes) and any(isinstance(each, Edited) for each in later)
    shows_its_folder = any("/" in name for name in run.failed_files)
    has_a_package_passed = not all(map(_picks_tests, passes))
    if run.kind == "tests" and has_a_package_passed and not shows_its_folder:
        return True  # the failure may have been in that package
    return _selects_all(passes, failed_tests) or _selects_all(passes, run.failed_files)


def _picks_tests(run: CheckRun) -> bool:
    return any(pick.startswith("--name") or "::" in pick for pick in run.selection)


def _selects_all(runs: list[CheckRun], names: tuple[str, ...]) -> bool:
    """A run selects by a path, by `file::test`, or by a filter such as `--name=^a$|^b$`."""
    alternatives = (part for run in runs for pick in run.selection for part in pick.rpartition("=")[2].split("|"))
    picks = [_AROUND_NAME.sub("", part) for part in alternatives]
    return bool(names) and all(any(pick in name for pick in picks) for name in names)


def _is_whole_of(run: CheckRun, failed: CheckRun) -> bool:
    return not run.selection and (run.folder, run.suite) == (failed.folder, failed.suite)
