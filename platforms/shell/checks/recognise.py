"""Make the runs of checks in one command line out of what it names, how its parts ended and what it printed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from platforms.shell.arguments import names
from platforms.shell.checks import reports as printed
from platforms.shell.checks.not_run import never_started, was_misdirected
from platforms.shell.checks.reports import Report
from platforms.shell.checks.run import JAVASCRIPT, PACKAGE_SCRIPT, TASK, CheckKind, CheckOutcome, CheckRun
from platforms.shell.checks.runners import runs_tests
from platforms.shell.checks.scope import folder_of, selection_of, suite_of
from platforms.shell.checks.tools import NamedCheck, may_start_checks, named_check, starts_hooks
from platforms.shell.checks.verdicts import may_check, verdict
from platforms.shell.display import shown
from platforms.shell.flow import LocatedCommand
from platforms.shell.output import Output
from platforms.shell.parser import Command, commands_in, parse
from snapshot.patterns import lazy
from snapshot.redact.redactor import redact

_NOT_STARTED = (126, 127)
_OUTCOMES: dict[bool | None, CheckOutcome] = {True: "passed", False: "failed", None: "unknown"}
_SHOWS_FILES = names("cat head tail less bat grep rg sed")
_LOG_FILE = lazy(r"\.(?:log|out|output|txt)$")
# How tmux and its like are asked for what another terminal shows.
_SHOWS_TERMINAL = lazy(
    r"(?:^| )(?:capture(?:-pane|p)?|(?:dump|read)-screen|get-text|hardcopy|scrollback|peek|(?:pane|agent) read)(?: |$)"
)
_EVERY_PACKAGE = lazy(r"\b(?:turbo|nx|lerna|workspaces?)\b| (?:-r|-ws|--recursive|--filter|-F|-b|--build)\b")
_LONGEST_COMMAND = 200


def checks_of(steps: Sequence[LocatedCommand], output: Output, exit_code: int | None) -> dict[Command, list[CheckRun]]:
    able = [step for step in steps if may_check(step.command) and step.status.ran is not False]
    if not able:
        return {}
    typed = {step.command: output.as_typed(step.command) for step in able}
    able = [step._replace(command=typed[step.command]) if step.command.is_remote else step for step in able]
    found = {
        step.command: list(_named_runs(step, output, exit_code)) for step in able if step.command in output.named_checks
    }
    carriers = [step for step in able if may_start_checks(step.command.argv) and not step.in_background]
    if carriers and not _shows_old_log(steps):
        known = [run for runs in found.values() for run in runs]
        # With several, the one that failed is where the output ends, and one that names no check may start any.
        step = max(carriers, key=lambda one: (one.status.ok is False, one.command not in found, one.status.ran is True))
        found[step.command] = [*_unnamed_runs(step, output, known), *found.get(step.command, ())]
    return {command: found[original] for command, original in typed.items() if original in found}


def stored_test_run(command: str, outcome: CheckOutcome, wrote_after: bool) -> CheckRun:
    """A run of which only the command line and the outcome were kept."""
    tests = [part for part in commands_in(parse(command)) if runs_tests(part.argv)]
    run = _scoped(tests[-1], None) if tests else CheckRun("tests", outcome, command=command[:_LONGEST_COMMAND])
    return replace(run, outcome=outcome, wrote_after=wrote_after)


def _scoped(command: Command, folder: str | None) -> CheckRun:
    wrappers = [word.text for word in command.typed[: -len(command.words)]]
    if any(text.startswith("--directory") for text in wrappers):  # as in `uv run --directory api pytest`
        folder = folder_of(wrappers, folder)
    return scope_of(command.argv, " ".join(word.raw for word in command.words), folder)


@lru_cache(maxsize=512)  # agents repeat their commands
def scope_of(argv: tuple[str, ...], typed: str, start: str | None) -> CheckRun:
    folder, hook, named = folder_of(argv, start), starts_hooks(argv), named_check(argv)
    text = f"git {hook}" if hook else shown(typed)[:_LONGEST_COMMAND]
    if named is None:
        picks = selection_of(argv, NamedCheck(("tests",), TASK), folder)
        return CheckRun("tests", "unknown", TASK, folder, _cleaned(picks), text, by_hook=bool(hook))
    is_javascript = named.runner == PACKAGE_SCRIPT or named.runner in JAVASCRIPT
    picks = _cleaned(selection_of(argv, named, folder))
    is_one_package = is_javascript and not picks and not _EVERY_PACKAGE.search(typed)
    return CheckRun(named.kinds[0], "unknown", named.runner, folder, picks, text, suite_of(named), is_one_package)


def _cleaned(picks: Sequence[str]) -> tuple[str, ...]:
    return tuple(redact(pick, wary=True)[:_LONGEST_COMMAND] for pick in picks)


def _named_runs(step: LocatedCommand, output: Output, exit_code: int | None) -> Iterator[CheckRun]:
    named = output.named_checks[step.command]
    if not (outcome := _outcome(step, named, output, exit_code)):
        return
    run = replace(_scoped(step.command, step.folder), outcome=outcome)
    reports = output.verdicts.reports(step.command)
    if not named.is_script:
        yield _detailed(run, reports, output)
    else:
        yield from _script_runs(step, run, reports, output)
    if step.status.ok:
        yield from (replace(run, kind=kind, ended_well=True) for kind in named.kinds[1:])


def _script_runs(step: LocatedCommand, run: CheckRun, reports: list[Report], output: Output) -> Iterator[CheckRun]:
    """A run for each tool that the script is seen to have started."""
    verdicts = output.verdicts
    others = [report for report in verdicts.everything if report.kind != run.kind and report.is_telling]
    if step.command.argv[-1] == "check" and others and not any(report.is_telling for report in reports):
        return  # in this project `make check` runs no tests
    run = replace(run, ended_well=run.outcome == "passed" and verdict(others) is True)
    if run.is_one_package and _EVERY_PACKAGE.search(output.text[:300]):
        run = replace(run, is_one_package=False)
    runners = dict.fromkeys(report.runner for report in reports if report.runner and report.is_telling)
    if not runners and len(verdicts.rivals(step.command)) == 1:
        runners = dict.fromkeys(tool.runner for tool in verdicts.echoed if tool.kinds[0] == run.kind)
    if not runners:
        failed_kinds = {report.kind for report in (*reports, *others) if report.passed is False and report.runner}
        is_linters_fault = (run.kind, run.outcome) == ("tests", "failed") and failed_kinds == {"lint"}
        yield _detailed(replace(run, outcome="unknown") if is_linters_fault else run, reports, output)
    is_explained = any(report.passed is False and report.runner for report in (*reports, *others))
    for runner in runners:
        own = [report for report in reports if report.runner == runner]
        is_innocent = run.outcome == "failed" and is_explained and own and verdict(own)
        yield _detailed(replace(run, runner=runner, outcome="passed" if is_innocent else run.outcome), own, output)


def _outcome(step: LocatedCommand, named: NamedCheck, output: Output, exit_code: int | None) -> CheckOutcome | None:
    passed, said = step.status.ok, output.check_passed(step.command)
    if said is None and not passed and _never_started(step, output, exit_code):
        return None
    # Go, Ruff and tsc report a path that does not exist as they would a real failure.
    is_unproven = said is None or (not said and named.runner in ("go", "ruff", "tsc"))
    if not passed and is_unproven and was_misdirected(output.text):
        return None
    if said is None and named.kinds[0] == "tests" and output.says_no_tests:
        return None
    if passed and said is False and named.is_script and _ends_in_failure(output.verdicts.reports(step.command)):
        return "failed"  # a wrapper lost the exit code
    if passed and named.runner == "gofmt" and ".go" in output.text:  # it lists files and exits with 0
        return "failed" if len(output.named_checks) == 1 else "unknown"
    if passed is None:
        passed = said if said is not None else output.echoed_success(step.command)
    if passed is None and (not step.status.ran or step.in_background):
        return None
    if passed is None and exit_code == 0 and output.verdicts.is_silent_pass(step.command):
        return "passed"
    return _OUTCOMES[passed]


def _ends_in_failure(reports: list[Report]) -> bool:
    return (
        bool(reports) and reports[-1].passed is False and (not reports[-1].line or bool(printed.count(reports, False)))
    )


def _never_started(step: LocatedCommand, output: Output, exit_code: int | None) -> bool:
    if step.status.ok is False and exit_code in _NOT_STARTED:
        return True
    return never_started(output.text) or (exit_code != 1 and output.lacks_program(step.command))


def _unnamed_runs(step: LocatedCommand, output: Output, known: list[CheckRun]) -> Iterator[CheckRun]:
    """The checks that only the output shows."""
    taken = {run.kind for run in known} | {one.kinds[0] for one in output.named_checks.values() if not one.is_script}
    if any(run.runner in ("go", "go vet", "cargo", "clippy") for run in known):
        taken.add("build")  # a compiler's errors are why that run failed
    groups: dict[tuple[CheckKind, str], list[Report]] = {}
    for report in output.verdicts.everything:
        if report.kind not in taken and (report.is_telling or (report.kind, report.runner) in groups):
            groups.setdefault((report.kind, report.runner), []).append(report)
    if step.status.ok:
        for tool in output.verdicts.echoed:
            if tool.kinds[0] not in taken:
                groups.setdefault((tool.kinds[0], tool.runner), [])
    ended_well = bool(groups and step.status.ok and all(map(verdict, groups.values())))
    failed_kinds = {kind for (kind, runner), own in groups.items() if runner and verdict(own) is False}
    for (kind, runner), own in groups.items():
        if not runner and kind in failed_kinds:
            continue  # the task failed because its tool did
        passed = verdict(own)
        if kind == "lint" and passed is False and step.status.ok and not _ends_in_failure(own):
            continue  # a script that lists complaints and succeeds only gives advice
        if passed and output.verdicts.may_hide_failure(step.command, runner):
            passed = None
        base = _scoped(step.command, step.folder)
        run = replace(base, kind=kind, runner=runner or TASK, outcome=_OUTCOMES[passed])
        yield _detailed(replace(run, ended_well=ended_well), own, output)


def _detailed(run: CheckRun, reports: list[Report], output: Output) -> CheckRun:
    passed = printed.count(reports, True) if run.kind == "tests" else None
    if run.outcome != "failed":
        return run if passed is None else replace(run, passed=passed)
    text = output.verdicts.lines
    names_found, files = printed.failed_names(text), printed.failed_files(text)
    return replace(
        run, passed=passed, failed=printed.count(reports, False), failed_names=names_found, failed_files=files
    )


def _shows_old_log(steps: Sequence[LocatedCommand]) -> bool:
    """Whether a part of the command line prints another terminal, or a log that no other part wrote."""
    written = {redirect.target.text for step in steps for redirect in step.command.redirects}
    written.update(text for step in steps if step.command.program == "tee" for text in step.command.argv)
    for command in (step.command for step in steps):
        if command.program == "gh" and command.argv[1:2] == ("run",):
            return True
        if _SHOWS_TERMINAL.search(" ".join(text for text in command.argv[1:5] if " " not in text)):
            return True
        if command.program in _SHOWS_FILES and any(_LOG_FILE.search(text) for text in set(command.argv) - written):
            return True
    return False
