"""The lines that a report of turns and the description of a change have in common."""

from collections.abc import Sequence

from graph.system.changes import SystemChange
from knowledge.history.markdown import code
from knowledge.review.checks.wording import distinct, state
from knowledge.review.rules import detail_of, wording_of
from knowledge.store.checks import ShownCheck
from knowledge.store.reviews import Finding

_VERBS = {"added": "Adds", "removed": "Removes", "changed": "Changes"}


def check_lines(checks: Sequence[ShownCheck]) -> list[str]:
    return [f"{state(check).capitalize()}: {code(check.command)}" for check in distinct(checks)]


def finding_line(finding: Finding) -> str:
    quoted = f" {code(detail)}" if (detail := detail_of(finding)) else ""
    return f"**{wording_of(finding.kind).capitalize()}.**{quoted}"


def system_line(change: SystemChange) -> str:
    line = f"{_VERBS[change.change]} the {change.kind} {code(change.name)}"
    if change.missing_guards or (change.change == "changed" and not change.guards):
        line += ", with no guard"
    elif change.guards:
        line += f", guarded by {', '.join(map(code, change.guards))}"
    place = f"{change.file}:{change.line}" if change.line and change.change != "removed" else change.file
    return f"{line} ({code(place)})" if place else line
