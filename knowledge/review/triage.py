"""What the user does with findings: dismissing them, marking them as seen, and choosing which kinds there are."""

from collections.abc import Collection
from dataclasses import dataclass

from knowledge.review.marks import MARKS
from knowledge.review.rules import RULES
from knowledge.store import Store, review_marks, reviews
from knowledge.store.review_marks import Choice
from snapshot.errors import UserError


@dataclass(frozen=True, slots=True)
class Seen:
    event_ids: list[str]  # the turns whose findings changed
    unseen: int  # the project's findings that are still unseen


@dataclass(frozen=True, slots=True)
class FindingKind:
    kind: str
    silenced: bool


@dataclass(frozen=True, slots=True)
class MarkKind:
    kind: str
    raised: bool


@dataclass(frozen=True, slots=True)
class Kinds:
    findings: list[FindingKind]
    marks: list[MarkKind]


def dismiss(store: Store, project: str, finding_id: str, dismissed: bool) -> str:
    """Returns the id of the finding's turn."""
    with store.write() as db:
        return reviews.dismiss(db, project, finding_id, dismissed)


def mark_seen(store: Store, project: str, finding_ids: Collection[str] | None) -> Seen:
    """Marks these findings, or with None all of the project's."""
    with store.write() as db:
        return Seen(reviews.mark_seen(db, project, finding_ids), reviews.unseen_counts(db)[project])


def kinds(store: Store, project: str) -> Kinds:
    with store.read() as db:
        silenced = review_marks.chosen_kinds(db, project, "silenced")
        raised = review_marks.chosen_kinds(db, project, "raised")
    return Kinds(
        [FindingKind(rule.kind, rule.kind in silenced) for rule in RULES],
        [MarkKind(mark.kind, mark.kind in raised) for mark in MARKS],
    )


def choose(store: Store, project: str, kind: str, choice: Choice, is_on: bool) -> None:
    """Raise a kind of mark or silence a kind of finding, for past turns too."""
    known = [mark.kind for mark in MARKS] if choice == "raised" else [rule.kind for rule in RULES]
    if kind not in known:
        raise UserError("bad_parameter", f"The parameter 'kind' must be one of {', '.join(known)}.")
    with store.write() as db:
        review_marks.choose(db, project, kind, choice, is_on)
