"""Share out what was printed among the commands that name a check, and say how each went by that alone."""

from collections.abc import Sequence
from functools import cached_property

from platforms.shell.arguments import names
from platforms.shell.checks.reports import Report, count, echoed_checks, reports_in, searchable
from platforms.shell.checks.run import CheckKind
from platforms.shell.checks.tools import NamedCheck, may_start_checks, named_check, runs_nothing
from platforms.shell.parser import Command
from snapshot.patterns import lazy

_ONE_SUMMARY = names("pytest unittest")  # others print one for each package, and a failure in any of them counts
_COUNTS_BOTH = names("pytest jest vitest rspec minitest dotnet pester")  # passes and failures share a line
_SILENT = names("tsc eslint go cc flake8 javac gofmt rustfmt shellcheck staticcheck py_compile ktlint") | {"go vet"}
_SEARCHES = names("grep egrep rg select-string findstr")
_KEEP_LINES = names("head tail cat tee")
_SEEKS_FAILURE = lazy(r"(?i)fail|error|test result|(?:^| )-v ")
_DROPS_PASSES = lazy(r"(?:e?grep|rg) -E?vE? \^?\(?ok\b(?!.*FAIL)")
_TROUBLE = lazy(r"(?<![-\w])(?<!\b0 )(?:[Ee]rrors?|ERR(?:OR)?|[Ff]ailed|FAIL|not found|No such|Killed|Diff in)\b")
_BARE_OK = lazy(r"(?m)^OK$")
_LINE_COUNT = lazy(r"\d{1,9}")
_OTHER_THAN_ECHO = lazy(r"(?m)^(?![$>] |\[\S++\] \$ |\(Bash completed|\(no output\))[^\S\n]*+\S")


class Verdicts:
    def __init__(self, text: str, commands: Sequence[Command], named: dict[Command, NamedCheck]) -> None:
        self._text, self._commands, self._named = text, commands, named
        self._reports: dict[Command, list[Report]] = {}

    @cached_property
    def lines(self) -> str:
        return searchable(self._text)

    @cached_property
    def everything(self) -> list[Report]:
        return reports_in(self.lines)

    @cached_property
    def echoed(self) -> list[NamedCheck]:
        return echoed_checks(self.lines)

    def reports(self, command: Command) -> list[Report]:
        """Those about the first kind of check that it names."""
        if command not in self._reports:
            self._reports[command] = self._share(command, self._candidates(self._named[command]))
        return self._reports[command]

    def _candidates(self, named: NamedCheck) -> list[Report]:
        kind = named.kinds[0]
        if not named.is_script:
            own = reports_in(self.lines, kind, named.runner)
            return [report for report in own if report.runner] or (own if len(self.peers(kind)) == 1 else [])
        taken = {other.runner for other in self._named.values() if kind in other.kinds}
        found = [report for report in self.everything if report.kind == kind and report.runner not in taken]
        shown = {report.runner for report in found if report.is_telling} | {tool.runner for tool in self.echoed} | {""}
        return [report for report in found if report.runner in shown] or (found if kind == "tests" else [])

    def peers(self, kind: CheckKind) -> list[Command]:
        return [command for command, named in self._named.items() if named.kinds[0] == kind]

    def rivals(self, command: Command) -> list[Command]:
        """The commands whose output looks like this one's, itself among them."""
        named = self._named[command]
        alike = [(peer, self._named[peer]) for peer in self.peers(named.kinds[0])]
        return [peer for peer, other in alike if other.runner == named.runner or (other.is_script and named.is_script)]

    def is_distinct(self, command: Command) -> bool:
        """Whether no other command could have printed its reports. A compiler's errors look alike under any verb."""
        return len(self._named) == 1 or any(
            report.is_telling and report.kind != "build" for report in self.reports(command)
        )

    def _share(self, command: Command, reports: list[Report]) -> list[Report]:
        rivals = self.rivals(command)
        if len(rivals) == 1:
            return reports
        ends = [at + 1 for at, one in enumerate(reports) if count([one], True) or count([one], False)]
        if len(ends) == len(rivals):
            place = rivals.index(command)
            return reports[[0, *ends][place] : ends[place]]
        if command is rivals[-1]:
            return reports[-1:]
        return reports if all(report.passed for report in reports) else []

    def passed(self, command: Command) -> bool | None:
        """None when the output does not say."""
        named, reports = self._named[command], self.reports(command)
        if not reports:
            return self._without_report(command, named)
        passed = verdict(reports)
        return None if passed and self.may_hide_failure(command, reports[-1].runner) else passed

    def _without_report(self, command: Command, named: NamedCheck) -> bool | None:
        if named.kinds[0] == "tests":
            if named.runner == "cargo" and "error: could not compile" in self._text:
                return False  # only here, since after a summary it is another command's error
            if named.runner == "go" and self._prints_only_failures(command):
                return None if _OTHER_THAN_ECHO.search(self._text) else True
            # `tail -1` leaves only this of unittest's summary.
            is_ok = named.runner == "unittest" and "Ran 0" not in self._text and _BARE_OK.search(self._text)
            return True if is_ok else None
        if named.is_script and any(not one.passed and one.is_telling for one in self.everything):
            return None if any(may_check(other) for other in self._commands if other is not command) else False
        return None

    def _prints_only_failures(self, command: Command) -> bool:
        following = self._following(command)
        return following is not None and _DROPS_PASSES.match(" ".join(following.argv)) is not None

    def is_silent_pass(self, command: Command) -> bool:
        """Whether a tool that only ever prints complaints printed none, where they would have been seen."""
        named, following = self._named[command], self._following(command)
        is_saved = any(one.operator.lstrip("12&") in (">", ">>") for one in command.redirects)
        if named.kinds[0] == "tests" or is_saved or (following and following.program not in _KEEP_LINES):
            return False
        tools = [tool for tool in self.echoed if tool.kinds == named.kinds] if named.is_script else [named]
        if tools and all(tool.runner in _SILENT for tool in tools):
            return not _TROUBLE.search(self._text)
        return not _OTHER_THAN_ECHO.search(self._text)

    def may_hide_failure(self, command: Command, runner: str) -> bool:
        """Whether a filter after it could have let through the passing lines only."""
        following = self._following(command)
        if following is None or runner in _COUNTS_BOTH:
            return False
        typed = " ".join(word.text for word in following.arguments)
        if following.program in _SEARCHES:
            return not _SEEKS_FAILURE.search(typed)
        if following.program != "head" or runner not in ("cargo", "go"):
            return False
        limit = _LINE_COUNT.search(typed)
        return self._text.rstrip("\n").count("\n") + 2 >= (int(limit[0]) if limit else 10)  # agents trim a blank line

    def _following(self, command: Command) -> Command | None:
        at = self._commands.index(command) + 1
        return self._commands[at] if at < len(self._commands) else None


def may_check(command: Command) -> bool:
    """The cheap test that spares most commands any search of their output."""
    return not runs_nothing(command.program) and bool(named_check(command.argv) or may_start_checks(command.argv))


def verdict(reports: Sequence[Report]) -> bool | None:
    last = {report.runner: report for report in reports}
    if any(report.passed is None for report in reports):
        return None
    deciding = [report for report in reports if report.runner not in _ONE_SUMMARY or report is last[report.runner]]
    return all(report.passed for report in deciding) and not any("Required test cov" in one.line for one in reports)
