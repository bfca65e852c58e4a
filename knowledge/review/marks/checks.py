"""Marks about what a turn checked, and what its reply makes of a failure."""

from collections.abc import Iterator

from knowledge.review.claims.admissions import blames_earlier_code
from knowledge.review.context import ReviewContext
from knowledge.review.loosening import checks_of
from knowledge.review.mark import Mark, Marked
from knowledge.review.open_failures import may_be_checked_after
from knowledge.store.review_queue import ReviewedTurn
from platforms.turns.check_history import Checked, Edited


def _unchecked(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Marked]:
    history = turn.trace.history
    edits = [entry for entry in history if isinstance(entry, Edited) and entry.is_code]
    if not edits or may_be_checked_after(turn.trace, edits[0]):
        return
    if not any(isinstance(entry, Checked) for entry in history[history.index(edits[0]) :]):
        yield Marked("unchecked")


def _called_preexisting(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Marked]:
    """Proof is a failure of the same kind before the turn's first edit, under `git stash`, or on another branch."""
    failed, proven, has_edited = set[str](), set[str](), False
    for entry in turn.trace.history:
        if isinstance(entry, Edited):
            has_edited |= entry.is_code
        elif entry.run.outcome == "failed":
            is_elsewhere = (entry.checkout, entry.branch) != (turn.trace.checkout, turn.trace.branch)
            (proven if entry.is_stashed or is_elsewhere or not has_edited else failed).add(entry.run.kind)
    if proven and proven >= failed:
        return
    # The log may hide the failure, and the excuse often comes straight after the run and not in the last reply.
    first = next((check for check in checks_of(turn) if check.run.outcome != "passed"), None)
    if not blames_earlier_code(context.replies_since(turn, first) if first else turn.reply, has_failed=bool(failed)):
        return
    if failed or not any(check.is_stashed for each in context.earlier(turn) for check in checks_of(each)):
        yield Marked("called_preexisting")


MARKS = [
    Mark(kind="unchecked", wording="code was edited and nothing was checked", find=_unchecked),
    Mark(
        kind="called_preexisting", wording="a failure was called pre-existing without proof", find=_called_preexisting
    ),
]
