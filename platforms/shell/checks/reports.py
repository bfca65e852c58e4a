"""Find in a command's output what each tool reported."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from platforms.shell.checks.formats import FORMATS, Format
from platforms.shell.checks.run import CheckKind
from platforms.shell.checks.tools import NamedCheck, named_check, task_kind
from snapshot.patterns import lazy
from snapshot.redact.redactor import redact

# Task runners and Compose put the package's, the task's or the service's name before each line.
_PREFIX = r"(?!-)(?:[\w@/.-]++(?::[\w-]++| [\w-]++){1,2}: ++|[\w.-]++ ++\| ++|\[[\w:@/.-]++\] ++)"
_PREFIXED = lazy(rf"\n{_PREFIX}([^\n]*+)")
_ECHOED = lazy(r"\n(?:\$|>|task: \[\S++\]) ([a-z][^\n]{1,200})$", re.MULTILINE)
_FAILED_TASK = lazy(
    r"\n(?:error: (?:script \"|Recipe `)([\w:.-]++)[\"`] (?:exited|failed)|\[([\w:.-]++)\] ERROR task failed"
    r"|g?make(?:\[\d++\])?: \*\*\* \[(?:[^\]\n]{0,200}: )?([\w.-]++)\] Error"
    r"|npm error Lifecycle script `([\w:.-]++)` failed|task: Failed to run task \"([\w:.-]++))",
    re.MULTILINE,
)
_HOOK_RESULT = lazy(
    r"^(\w[^\n]{0,70}?)\.{3,}+(Passed|Failed)$(?:\n- hook id: (\S++))?((?:\n- [^\n]*+){0,3})", re.MULTILINE
)
_COUNTS = {
    True: lazy(r"(?<![\w.])(\d{1,7}) pass(?:ed|ing)?\b|(?:[Pp]assed:|[#ℹ] pass) ++(\d{1,7})"),
    False: lazy(
        r"(?<![\w.])(\d{1,7}) (?:fail(?:ed|ing|ures?)?|errors?|issues?)\b|(?:[Ff]ail\w++:|[#ℹ] fail) ++(\d{1,7})"
    ),
}
_FAILED_NAME = lazy(
    r"\n(?:(?:FAILED|ERROR) \S+?::(\S++)|--- FAIL: (\S++)|test (\S++) \.\.\. FAILED|(?:FAIL|ERROR): (\w++) \("
    r"|(?:\(fail\)|●|FAIL ++\S++ >) ([^\n\[]{1,120})|\[  FAILED  \] (\w++\.\w++)|Failed ([\w.]++) \["
    r"|\S++ (?:- )?(?:error )?([A-Z]{1,4}\d{3,5})\b)",
    re.MULTILINE,
)
_FAILED_FILE = lazy(
    r"\n(?:(?:FAILED|ERROR|FAIL|rspec|-->|Would reformat:) ++([\w./@-]{1,200}\.[a-z]{1,5})\b"
    r"|(?:\[ant:\w++\] )?(?:\[(?:ERROR|WARN)\] )?([\w./@-]{1,200}\.[a-z]{1,5})"
    r"(?::\d++[: ]|\(\d++,\d++\)|\n\d++:\d++ ++error)"  # the last is ESLint's heading
    r"|(?:error|warning|info) (?:- |• [^\n•]++• )([\w./@-]{1,200}\.dart):)",
    re.MULTILINE,
)
_HEAD, _TAIL = 2_000, 5_000  # characters that are searched of a long output
_COMMON_CHARACTERS = "FBOLPIERCTSA,[]()wvkyxb:-.hfgmupdclsnroiate\n "  # the rarest first
_MAX_NAMED = 8
_MAX_LINES = 200  # of one format


class Report(NamedTuple):
    """A line that shows how a check went."""

    at: int
    runner: str  # empty when many tools print it
    kind: CheckKind
    passed: bool | None  # None when a hook failed only because it rewrote files
    line: str
    is_telling: bool


def searchable(output: str) -> str:
    """The ends of an output as the functions here expect it: each line after a line break, with no indent.

    A pattern that starts with a line break is searched for much faster than one that starts with `^`. A line that
    seems to have a task's name before it is given both with and without that.
    """
    if len(output) > _HEAD + _TAIL:
        output = output[:_HEAD].rpartition("\n")[0] + "\n" + output[-_TAIL:].partition("\n")[2]
    text = "\n" + "\n".join(map(str.lstrip, output.split("\n")))
    return _PREFIXED.sub(lambda line: f"{line[0]}\n{line[1]}", text)


def reports_in(text: str, kind: CheckKind | None = None, runner: str | None = None) -> list[Report]:
    """In the order they were printed. Naming a kind or a runner spares the search for the others."""
    found = []
    for form in dict.fromkeys([form for rare, cue, form in _cues(kind, runner) if rare in text and cue in text]):
        for match in list(_pattern(form).finditer(text))[-_MAX_LINES:]:
            line = text[match.start() + 1 : match.end() + 120].partition("\n")[0]
            found.append(Report(match.start(), form.runner, form.kind, match["failed"] is None, line, form.is_telling))
    if runner is None:
        found += [report for report in (*_failed_tasks(text), *_hooks(text)) if kind in (None, report.kind)]
    return sorted(found, key=lambda report: report.at)


@cache
def _cues(kind: CheckKind | None, runner: str | None) -> list[tuple[str, str, Format]]:
    """Each cue comes after its rarest character, whose absence is found many times faster than a word's."""
    wanted = [form for form in FORMATS if kind in (None, form.kind) and (runner is None or form.runner in (runner, ""))]
    return [
        (min(cue, key=_COMMON_CHARACTERS.find), cue, form)
        for form in wanted
        for cue in ([form.cues] if form.cues == " | " else form.cues.split("|"))
    ]


@cache
def _pattern(form: Format) -> re.Pattern[str]:
    # The failure's group comes last, so that a format may number groups of its own.
    failed, passed = ("|".join(lines) or "(?!)" for lines in (form.failed, form.passed))
    return re.compile(rf"\n(?:(?:{failed})(?P<failed>)|{passed})", re.MULTILINE)


def _failed_tasks(text: str) -> Iterator[Report]:
    if "failed" in text or "exited" in text or "***" in text or "Failed to run" in text:
        for found in _FAILED_TASK.finditer(text):
            task = found[found.lastindex or 0]
            if kind := "tests" if task == "check" and "***" in found[0] else task_kind(task):
                yield Report(found.start(), "", kind, False, "", task != "check")


def _hooks(text: str) -> Iterator[Report]:
    """The report of pre-commit, which has a line for each hook."""
    if "...Passed" in text or "...Failed" in text:
        for found in _HOOK_RESULT.finditer(text):
            title = found[1].lower().partition(" (")[0].replace("-", " ")
            tool = named_check((*title.split(), "--check")) or named_check((title.split()[0], "check"))
            kind = tool.kinds[0] if tool else task_kind(title) or task_kind(found[3] or "")
            passed = None if "files were modified" in found[4] else found[2] == "Passed"
            if kind or passed is False:
                yield Report(found.start(), tool.runner if tool else "", kind or "lint", passed, "", True)


def echoed_checks(text: str) -> list[NamedCheck]:
    """The tools that a script said it was starting. Some print nothing else when they pass."""
    if "$ " not in text and "> " not in text and "task: [" not in text:
        return []
    parts = [part.split() for line in _ECHOED.findall(text)[:20] for part in line.split("&&")]
    return [named for words in parts if words and (named := named_check(tuple(words))) and not named.is_script]


def count(reports: Sequence[Report], passed: bool) -> int | None:
    """How many passed, or failed, by the last line that says. Cargo prints a line for each target."""
    lines = [report.line for report in reports if "Test Files" not in report.line and "Suites" not in report.line]
    counts = [int(found[1] or found[2]) for line in lines if (found := _COUNTS[passed].search(line))]
    return None if not counts else sum(counts) if reports[0].runner == "cargo" else counts[-1]


def failed_names(text: str) -> tuple[str, ...]:
    return _first_few(_FAILED_NAME.finditer(text))


def failed_files(text: str) -> tuple[str, ...]:
    return _first_few(_FAILED_FILE.finditer(text))


def _first_few(matches: Iterator[re.Match[str]]) -> tuple[str, ...]:
    found = dict.fromkeys(match[match.lastindex or 0].strip()[:160] for match in matches)
    return tuple(redact(name, wary=True) for name in list(found)[:_MAX_NAMED])
