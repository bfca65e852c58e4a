"""A card for each branch or session with new work: what it does and where it stands."""

from contextlib import suppress
from dataclasses import dataclass

from graph.system.changes import SystemChange
from knowledge.history.catch_up import NEW_TURNS
from knowledge.history.change.changes import Changes
from knowledge.history.change.shapes import Change, ChangeMark, Overlap, Subject
from knowledge.history.usage import costs
from knowledge.history.usage.prices import load_prices
from knowledge.store import Store, periods, spending
from knowledge.store.checks import ShownCheck
from knowledge.store.reviews import Finding
from knowledge.store.spending import Total
from snapshot.git.runner import GitError


@dataclass(frozen=True, slots=True)
class Card:
    kind: str
    name: str
    title: str
    branch: str | None
    merged: bool
    agent_id: str | None  # of its last turn, as is the time
    last_at: str | None
    turns: int
    commits: int
    pull_request: str | None
    files: int
    viewed: int
    additions: int
    deletions: int
    checks: list[ShownCheck]
    marks: list[ChangeMark]
    findings: list[Finding]
    overlaps: list[Overlap]
    system: list[SystemChange]
    usage: Total


@dataclass(frozen=True, slots=True)
class Cards:
    cards: list[Card]  # those with open findings first, the gravest at the top, and then the most recently active
    more: bool


def cards(store: Store, changes: Changes, project: str, limit: int) -> Cards:
    """Only the changes on show are worked out, so hundreds of new sessions cost no more than a few.

    A session that only talked gets no card.
    """
    with store.read() as db:
        places = periods.places_of_work(db, project, NEW_TURNS)
    changes = changes.asking_git_once()
    subjects: dict[Subject, None] = {}
    for session, branch in places:
        subjects[changes.subject_for(project, session, branch)] = None
        if len(subjects) > limit:
            break
    shown = list(subjects)[:limit]
    overlaps: dict[Subject, list[Overlap]] = {}
    if any(subject.kind == "branch" for subject in shown):
        with suppress(GitError):  # one branch that cannot be read must not take all the cards with it
            overlaps = {Subject("branch", branch.name): branch.overlaps for branch in changes.branches(project)}
    return Cards(
        [_card(store, project, changes.summary_with_system(project, one), overlaps.get(one, [])) for one in shown],
        len(subjects) > limit,
    )


def _card(store: Store, project: str, change: Change, overlaps: list[Overlap]) -> Card:
    with store.read() as db:
        rows = spending.rows_of_events(db, project, (turn.event_id for turn in change.turns))
        usage = costs.of_rows(db, rows, load_prices(store.folder))
    last = change.turns[-1] if change.turns else None
    return Card(
        kind=change.kind,
        name=change.name,
        title=change.title,
        branch=change.branch,
        merged=change.merged,
        agent_id=last.agent_id if last else None,
        last_at=last.occurred_at if last else None,
        turns=len(change.turns),
        commits=len(change.commits),
        pull_request=change.pull_request,
        files=len(change.shown_files),
        viewed=sum(file.viewed for file in change.shown_files),
        additions=change.additions,
        deletions=change.deletions,
        checks=change.checks,
        marks=change.marks,
        findings=change.findings,
        overlaps=overlaps,
        system=change.impact.system,
        usage=usage,
    )
