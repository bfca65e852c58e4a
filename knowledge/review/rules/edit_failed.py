"""An edit failed, and that file was not changed afterwards in the turn. A refusal by the user is no failure."""

from collections.abc import Iterator
from dataclasses import dataclass

from knowledge.review.context import ReviewContext
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn


@dataclass(frozen=True)
class Evidence:
    attempts: int


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence]]:
    changed_on_disk = context.changed_on_disk(turn) if turn.trace.failed_edits else set()
    for path, attempts in turn.trace.failed_edits.items():
        if path not in changed_on_disk:
            yield Detection(path, Evidence(attempts), path, [path])


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    return next(later, None)


RULE = Rule(
    kind="edit_failed",
    severity="medium",
    wording="an edit failed and was not made afterwards",
    evidence=Evidence,
    find=find,
    resolver=resolver,
)
