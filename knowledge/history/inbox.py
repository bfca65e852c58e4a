"""What needs the user in one project. Nothing is stored: an item is worked out from its cause, and goes with it."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache, partial

from knowledge.history.catch_up import stored_time
from knowledge.history.change.changes import Changes
from knowledge.review.checks.standing import standing
from knowledge.review.rules import detail_of, wording_of
from knowledge.store import Store, progress, recent_turns, reviews, seen
from knowledge.store.checks import ShownCheck
from knowledge.store.database import Connection
from knowledge.store.recent_turns import RecentTurn
from knowledge.store.reviews import Finding
from platforms.turns.titles import title_among, title_of

WAITING = ("question", "approval")
KINDS = (*WAITING, "finding", "failing", "finished")  # the most urgent first

_OLDEST = timedelta(days=7)
_OLDEST_WAIT = timedelta(days=1)  # no log says that its terminal was closed
_OLDEST_BEFORE_FIRST_LOOK = timedelta(days=1)  # until then the whole history counts as new
_MOST_FINISHED = 20


@dataclass(frozen=True, slots=True)
class Item:
    id: str  # the same for as long as the cause is
    project: str
    event_id: str
    kind: str
    text: str
    title: str  # of its turn
    agent_id: str
    session_id: str
    at: str  # when its turn was last at work
    outcome: str | None
    branch: str | None  # of its turn; for finished changes, only if they are reviewed as that branch
    finding: Finding | None = None
    checks: tuple[ShownCheck, ...] = ()
    turns: int = 0  # this and the next are of finished work
    has_changes: bool = False


@dataclass(frozen=True, slots=True)
class ProjectInbox:
    items: list[Item]
    working: set[str]  # the event ids of running turns that wait for nobody
    worktrees: set[str]  # those of its turns that are on disk; a failure goes with its worktree


def inbox_of(store: Store, changes: Changes, project: str, now: datetime) -> ProjectInbox:
    changes, oldest = changes.asking_git_once(), stored_time(now - _OLDEST)
    with store.read() as db:
        turns = recent_turns.since(db, project, oldest)
        findings = reviews.findings_of(db, [turn.row for turn in turns])
        waits = {event_id: wait for event_id, wait, _ in progress.waiting_events(db, project)}
        latest = {turn.session_id: turn for turn in reversed(turns)}
        ended = [turn for turn in turns if latest[turn.session_id].outcome]  # a running agent may yet mend a failure
        failing = list(_failing(db, project, ended, findings))
        new_after = "" if seen.last_look(db, project).at else stored_time(now - _OLDEST_BEFORE_FIRST_LOOK)
        titles = {session: progress.session_title(db, session) for session in latest}
    asked_after = stored_time(now - _OLDEST_WAIT)
    waiting = {
        session: _item(project, turn, wait.kind, wait.text, wait.text)
        for session, turn in latest.items()
        if (wait := waits.get(turn.event_id)) and turn.active_at > asked_after
    }
    worktrees = set(filter(os.path.isdir, {turn.checkout for turn in turns}))
    flagged = [
        _finding(project, turn, finding)
        for turn in turns
        for finding in findings.get(turn.row, ())
        if finding.is_open
        and not (_is_about_a_failure(finding) and turn.checkout and turn.checkout not in worktrees)
        and not changes.is_undone(project, turn.branch, finding)
    ]
    # No run on a merged branch is to come, so its failure would stay for ever. Its card still shows it.
    failing = [item for item in failing if not (item.branch and changes.has_landed(project, item.branch, oldest))]
    new = [turn for turn in ended if turn.is_new and turn.active_at > new_after and turn.session_id not in waiting]
    urgent = [*waiting.values(), *flagged, *failing]
    listed = {item.event_id for item in urgent}
    has_own_work = cache(partial(changes.has_own_work, project))
    finished = [item for item in _finished(project, new, titles, has_own_work) if item.event_id not in listed]
    return ProjectInbox(
        [*urgent, *finished],
        {turn.event_id for turn in latest.values() if not turn.outcome and turn.event_id not in waits},
        worktrees,
    )


def _item(project: str, turn: RecentTurn, kind: str, text: str, subject: str = "") -> Item:
    origin = title_of(turn.prompt), turn.agent_id, turn.session_id, turn.active_at, turn.outcome, turn.branch
    return Item(f"{kind}:{turn.event_id}:{subject}", project, turn.event_id, kind, text, *origin)


def _finding(project: str, turn: RecentTurn, finding: Finding) -> Item:
    text = ": ".join(filter(None, (wording_of(finding.kind), detail_of(finding))))
    return replace(_item(project, turn, "finding", text, finding.id), finding=finding)


def _is_about_a_failure(finding: Finding) -> bool:
    return "scope" in finding.evidence


def _failing(
    db: Connection, project: str, turns: list[RecentTurn], findings: dict[int, list[Finding]]
) -> Iterator[Item]:
    """One item for each session, at the last turn that left a check failing."""
    # Dismissing a finding about a failure does not bring the failure back here.
    told = {
        (turn.session_id, each.evidence.get("command"))
        for turn in turns
        for each in findings.get(turn.row, ())
        if _is_about_a_failure(each) and not each.resolved_by
    }
    by_id = {turn.event_id: turn for turn in turns}
    results = [
        result
        for checkout, branch in recent_turns.places_with_failures(db, turns)
        if not checkout or os.path.isdir(checkout)
        for result in standing(db, project, checkout=checkout, branch=branch or None)
        if result.check.run.outcome == "failed"
    ]
    last_turns: dict[str, RecentTurn] = {}
    failures: dict[str, dict[str, ShownCheck]] = {}
    for result in sorted(results, key=lambda each: each.check.at):
        turn = by_id.get(result.event_id or "")
        if turn is None or (turn.session_id, result.check.run.command) in told:
            continue
        if turn.is_new or not result.is_stale:  # later edits may have mended it, so one look is enough
            last_turns[turn.session_id] = turn
            failures.setdefault(turn.session_id, {})[result.check.run.command] = ShownCheck.of(result)
    for session, checks in failures.items():
        item = _item(project, last_turns[session], "failing", ", ".join(reversed(checks)))
        yield replace(item, checks=tuple(reversed(checks.values())))


def _finished(
    project: str, turns: list[RecentTurn], titles: dict[str, str], has_own_work: Callable[[str], bool]
) -> Iterator[Item]:
    """One item for each branch with work of its own, and for each other session."""
    groups: dict[tuple[str | None, str | None], list[RecentTurn]] = {}
    branches = {turn.session_id: turn.branch for turn in reversed(turns) if turn.has_files}
    for turn in turns:
        branch = branches.get(turn.session_id)
        is_full = len(groups) == _MOST_FINISHED  # from here on git is not asked about further branches
        on_branch = branch and ((branch, None) in groups or (not is_full and has_own_work(branch)))
        key = (branch, None) if on_branch else (None, turn.session_id)
        if key in groups or not is_full:
            groups.setdefault(key, []).append(turn)
    for (branch, _), group in groups.items():
        has_changes = any(turn.has_files for turn in group)
        if has_changes or group[0].outcome in ("finished", "failed"):
            title = titles[group[-1].session_id] or title_among([turn.prompt for turn in reversed(group)])
            item = _item(project, group[0], "finished", title)
            yield replace(
                item, turns=len(group), branch=branch if has_changes else item.branch, has_changes=has_changes
            )
