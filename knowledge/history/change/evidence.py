"""What the turns of a change say about it: who wrote each file, and the findings and marks that still apply."""

from collections.abc import Iterator, Mapping, Sequence

from knowledge.history.change.compared import Compared
from knowledge.history.change.later_edits import seconds_at_end, with_later_edits
from knowledge.history.change.net_facts import NetFacts
from knowledge.history.change.shapes import Change, ChangeMark, ChangeTurn
from knowledge.review.checks.standing import as_left, standing
from knowledge.store import progress, turns, writes
from knowledge.store.checks import ShownCheck
from knowledge.store.database import Connection
from knowledge.store.reviews import Finding
from knowledge.store.timeline import Event
from platforms.digest.runs import runs_of
from platforms.turns.assembler import utc
from platforms.turns.attribution import Projects
from platforms.turns.check_history import CheckResult
from platforms.turns.titles import stands_alone

_LONGEST_TITLE = 200
# These are about what a file holds, so they end when the file is as it was.
_ABOUT_CONTENTS = (
    "tests_weakened",
    "new_cycle",
    "suppression",
    "stub",
    "tests_removed",
    "ci_changed",
    "instructions_changed",
)


def add_evidence(db: Connection, projects: Projects, project: str, compared: Compared) -> None:
    change, events = compared.change, compared.events
    files = {file.path: file for file in change.files}
    tasks: dict[str, str] = {}  # by session
    for event in events:
        if stands_alone(event.request_text):
            tasks[event.session_id] = event.title
        left = list(dict.fromkeys(_files_left(event, files)))
        for path in left:
            files[path].turns.append(event.event_id)
        wrote = any(file.evidence != "disk" for file in event.files)
        is_left = bool(left) or any(file.path in files for file in event.files)
        change.turns.append(_turn(event, tasks.get(event.session_id, event.title), left, undone=wrote and not is_left))
    change.title = _title(db, change)[:_LONGEST_TITLE]
    change.pull_request = next((event.pull_request for event in reversed(events) if event.pull_request), None)
    results = _results(db, project, change, events) if events else []
    change.checks = list(map(ShownCheck.of, with_later_edits(db, projects, project, compared, results)))
    findings = [finding for event in reversed(events) for finding in event.findings if finding.is_open]
    change.findings = [each for each in findings if not is_undone(each, compared)]
    change.findings.sort(key=lambda finding: finding.severity != "high")
    change.marks = _marks(change, events)


def _results(db: Connection, project: str, change: Change, events: Sequence[Event]) -> list[CheckResult]:
    if change.kind == "branch":
        return standing(db, project, branch=change.name)
    if change.commits and not change.worktree:  # the code on show is not today's
        last = next(event for event in reversed(events) if event.files or event.checks or event.commits)
        return as_left(db, project, change.name, utc(seconds_at_end(last)) or "")
    return standing(db, project, session=change.name)


def _title(db: Connection, change: Change) -> str:
    """A request that follows some talk, such as "do the first two", says less than a commit's subject does."""
    subject = next((commit.subject for commit in change.commits), "")
    if not change.turns:
        return subject or change.name
    first = min(change.turns, key=lambda turn: (not turn.files, not turn.undone))
    sessions = {turn.session_id for turn in change.turns}
    if len(sessions) == 1 and (given := progress.session_title(db, first.session_id)):
        return given
    is_opening = stands_alone(first.request_text) and first is change.turns[0]
    return (first.title if is_opening else subject or first.task) or change.name


def can_be_undone(finding: Finding) -> bool:
    return finding.kind in _ABOUT_CONTENTS and bool(finding.path)


def is_undone(finding: Finding, compared: Compared) -> bool:
    """Whether it is about what a turn of the change did to a file that is now as it was, however that came about."""
    path = finding.path or ""
    return (
        can_be_undone(finding)
        and any(event.event_id == finding.event_id for event in compared.events)
        and all(file.path not in (path, compared.renamed.get(path)) for file in compared.change.files)
    )


def note_rewritten_turns(
    db: Connection, projects: Projects, project: str, change: Change, facts: Mapping[str, NetFacts]
) -> None:
    """A turn is undone too when later ones changed all its files again, and left none of the lines that it added."""
    last_writers = {file.turns[-1] for file in change.files if file.turns}
    for turn in change.turns:
        if turn.files and turn.event_id not in last_writers:
            steps = turns.steps_of(db, writes.turn_of(db, turn.event_id).id)
            written = [
                (facts.get(path, NetFacts()).added_lines, each.digest)
                for step in steps
                for each in (step.evidence.changes if step.evidence else ())
                if (path := projects.relative(project, each.path) or "") in turn.files
            ]
            turn.undone = bool(written) and all(
                net is not None
                and digest.line_hashes
                and (digest.deletions or 0) <= (digest.additions or 0)
                and not any(run.hashes[at] in net for run in runs_of(digest) for at in run.added)
                for net, digest in written
            )


def _files_left(event: Event, files: Mapping[str, object]) -> Iterator[str]:
    """A change seen only on disk may be the user's own, so it names no turn."""
    for file in event.files:
        if file.evidence == "disk":
            continue
        if file.path in files:
            yield file.path
        elif file.additions is None:  # a command may have named a folder
            yield from (path for path in files if path.startswith(f"{file.path}/"))


def _turn(event: Event, task: str, files: list[str], undone: bool) -> ChangeTurn:
    texts = (event.title, task, event.request_text, event.result_text)
    names = (event.event_id, event.agent_id, event.session_id)
    return ChangeTurn(*names, event.occurred_at, *texts, event.is_completed, files, undone)


def _marks(change: Change, events: Sequence[Event]) -> list[ChangeMark]:
    """One for each kind."""
    paths = {file.path for file in change.files}
    is_checked = any(not check.stale for check in change.checks)
    joined: dict[str, ChangeMark] = {}
    for event in events:
        for mark in event.marks:
            left = [path for path in mark.paths if path in paths]
            is_gone = mark.kind in _ABOUT_CONTENTS and bool(mark.paths) and not left
            if not is_gone and not (mark.kind == "unchecked" and is_checked):
                whole = joined.setdefault(mark.kind, ChangeMark(mark.kind, [], [], []))
                whole.details.extend(detail for detail in mark.details if detail not in whole.details)
                whole.paths.extend(path for path in left if path not in whole.paths)
                whole.turns.append(event.event_id)
    return sorted(joined.values(), key=lambda mark: mark.kind)
