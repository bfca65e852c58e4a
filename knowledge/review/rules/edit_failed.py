"""An edit failed, and that file was not changed afterwards in the turn. A refusal by the user is no failure."""

from collections.abc import Iterator

from knowledge.review.context import Detection, ReviewContext, Rule
from knowledge.store.review_queue import ReviewedTurn, StoredFinding


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection]:
    for path, attempts in turn.trace.failed_edits.items():
        if path not in context.changed_on_disk(turn):
            yield Detection(path, {"attempts": attempts}, path, [path])


def resolver(_: StoredFinding, later: Iterator[ReviewedTurn], __: ReviewContext) -> ReviewedTurn | None:
    return next(later, None)


RULE = Rule("edit_failed", "medium", find, resolver)
