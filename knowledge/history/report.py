"""A catch-up as Markdown for a pull request."""

from knowledge.history.catch_up import CatchUp
from knowledge.history.markdown import code, count, section, text
from knowledge.history.net_files import NetFile
from knowledge.history.report_lines import check_lines, finding_line, system_line
from knowledge.review.coverage import coverage
from knowledge.review.marks import mark_wording
from knowledge.store.periods import PeriodTurn
from platforms.agents.registry import agent_named

_TESTS = {"passed": "last test run passed", "failed": "last test run failed", "unknown": "test outcome unknown"}
_OUTCOMES = {None: "still running", "finished": ""}
_FILES_PER_TURN = 5
_CHECKS = 10
_SYSTEM_CHANGES = 30
_LIMITS = "Findings come from fixed rules over the agents' logs. They do not judge whether the code is right."


def markdown(summary: CatchUp) -> str:
    totals = summary.totals
    title = f"## Agent work since {_time(summary.since)} UTC" if summary.since else "## Agent work so far"
    if summary.filtered:
        title = "## Agent work in the chosen turns"
    if not totals.turns:
        return f"{title}\n\nNo turns."
    prompts = {turn.event_id: _prompt(turn) for turn in summary.turns}
    findings = [f"{finding_line(one)} (turn: {prompts[one.event_id]})" for one in summary.findings]
    components = [f"**{text(one.name)}**: {count(one.files, 'file')}" for one in summary.components]
    marks = [f"{mark_wording(kind).capitalize()}: {count(turns, 'turn')}" for kind, turns in summary.marks.items()]
    folders = [f"{code(one.path + '/')} {one.status}" for one in summary.folders]
    sections = [
        section("Needs a look", findings, totals.findings),
        section("In the application", list(map(system_line, summary.system[:_SYSTEM_CHANGES])), len(summary.system)),
        _checked(summary),
        section("Marks", marks, len(marks)),
        section("Turns", [_turn(turn) for turn in summary.turns], totals.turns),
        section("Components", components, totals.components),
        section("Files", [_file(file) for file in summary.files], totals.files),
        section("Folders", folders, len(folders)),
    ]
    return "\n\n".join([title, _headline(summary), *filter(None, sections)])


def _headline(summary: CatchUp) -> str:
    totals = summary.totals
    files = count(totals.files, "file") if totals.files else "no files"
    where = f" in {count(totals.components, 'component')}" if totals.components else ""
    findings = f"**{count(totals.findings, 'open finding')}.**" if totals.findings else "No finding is open."
    return f"{count(totals.turns, 'turn')} changed {files}{where}. {findings} Checks: {coverage(summary.checks)}."


def _checked(summary: CatchUp) -> str:
    lines = check_lines(summary.checks)
    silenced = f" Silenced in this project: {', '.join(map(code, summary.silenced))}." if summary.silenced else ""
    listed = section("What was checked", lines[:_CHECKS] or ["No check shows in the logs."], len(lines))
    return f"{listed}\n\n{_LIMITS}{silenced}"


def _turn(turn: PeriodTurn) -> str:
    notes = [agent_named(turn.agent_id).name, _OUTCOMES.get(turn.outcome, turn.outcome), _TESTS.get(turn.tests)]
    line = f"{_time(turn.occurred_at)}: {_prompt(turn)} ({', '.join(filter(None, notes))})"
    names = [code(path) for path in turn.files[:_FILES_PER_TURN]]
    if len(turn.files) > len(names):
        names.append(f"and {len(turn.files) - len(names):,} more")
    return f"{line}\n  - {', '.join(names)}" if names else line


def _file(file: NetFile) -> str:
    counts = [f"{sign}{lines}" for sign, lines in (("+", file.additions), ("-", file.deletions)) if lines is not None]
    notes = [f"in {file.turns} turns"] if file.turns > 1 else []
    if file.status == "deleted":
        notes = ["(deleted)"]
    return " ".join([code(file.path), *counts, *notes, *(["(seen only on disk)"] if file.on_disk_only else [])])


def _prompt(turn: PeriodTurn) -> str:
    return text(turn.title) or "no prompt"


def _time(stored: str) -> str:
    return stored[: len("2026-01-31T14:00")].replace("T", " ")
