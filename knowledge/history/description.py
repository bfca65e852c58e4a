"""A change as the description of a pull request. It tells what is there now, and no work that was undone."""

from dataclasses import dataclass
from typing import get_args

from knowledge.history.change.shapes import Change, ChangeFile
from knowledge.history.markdown import code, count, section, text
from knowledge.history.report_lines import check_lines, finding_line, system_line
from knowledge.review.marks import mark_wording
from platforms.shell.checks.run import CheckKind
from snapshot.text import shorten

_LONGEST_TITLE = 100
_MOST_ITEMS = 20
_MOST_FILES = 100
_LIMITS = "Checks and findings come from the agents' logs. They do not judge whether the code is right."


@dataclass(frozen=True, slots=True)
class Description:
    title: str
    markdown: str  # with the title as its heading


def describe(change: Change) -> Description:
    asked = [turn.task for turn in change.turns if turn.files and not turn.undone]
    undone = {turn.event_id for turn in change.turns if turn.undone}
    commits = [commit for commit in change.commits if not (commit.turns and undone.issuperset(commit.turns))]
    subjects = [commit.subject for commit in commits]
    # Subjects are written for reviewers, but they tell the whole change only once all of it is committed.
    told = subjects if subjects and not change.uncommitted else asked + [c.subject for c in commits if not c.turns]
    told = list(dict.fromkeys(filter(None, told)))
    title = shorten(told[0] if told and change.files else change.branch or change.title, _LONGEST_TITLE)
    if not change.files:
        return Description(title, f"## {text(title)}\n\nNo file differs.")
    parts = [
        f"## {text(title)}",
        _headline(change),
        _section("What it does", [_item(line) for line in told]),
        _section("In the application", list(map(system_line, change.impact.system))),
        _section("Effects", _effects(change)),
        _section("Checks", _checks(change)),
        _section("Open findings", list(map(finding_line, change.findings))),
        section("Files", list(map(_file, change.shown_files[:_MOST_FILES])), len(change.shown_files)),
        _LIMITS,
    ]
    return Description(title, "\n\n".join(filter(None, parts)))


def _headline(change: Change) -> str:
    against = f" against {code(change.base)}" if change.kind == "branch" and change.base else ""
    files = count(len(change.shown_files), "file")
    sentences = [f"{files} changed{against}, +{change.additions} -{change.deletions}."]
    if change.uncommitted:
        sentences.append(f"{count(change.uncommitted, 'file')} not committed yet.")
    if change.partial:
        sentences.append("The logs tell only part of this change.")
    return " ".join(sentences)


def _checks(change: Change) -> list[str]:
    missing = [kind for kind in get_args(CheckKind) if all(check.kind != kind for check in change.checks)]
    return check_lines(change.checks) + ([f"Not run: {', '.join(missing)}"] if missing else [])


def _effects(change: Change) -> list[str]:
    impact = change.impact
    lines = [f"Adds the package {code(name)}" for name in impact.packages_added]
    lines += [f"Makes {code(one['from_name'])} depend on {code(one['to_name'])}" for one in impact.dependencies_added]
    return lines + [mark_wording(mark.kind).capitalize() for mark in change.marks if mark.paths]


def _file(file: ChangeFile) -> str:
    lines = file.as_moved or file
    counts = [f"{sign}{number}" for sign, number in (("+", lines.additions), ("-", lines.deletions)) if number]
    status = f"moved from {code(file.moved_from)}" if file.as_moved and file.moved_from else file.status
    notes = [status] * (status != "modified") + ["generated"] * file.generated + ["binary"] * file.binary
    return " ".join([code(file.path), *counts, *([f"({', '.join(notes)})"] if notes else [])])


def _section(title: str, items: list[str]) -> str:
    return section(title, items[:_MOST_ITEMS], len(items))


def _item(line: str) -> str:
    """At the start of an item, `-`, `+` or `1.` would begin another list."""
    return text(line) if line[0].isalpha() else f"“{text(line)}”"
