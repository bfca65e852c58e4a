"""A turn's claim that the tests pass, and the turns whose test runs support or refute it."""

from collections.abc import Callable, Iterator
from itertools import islice

from knowledge.review.claims import Claim, claim_in
from knowledge.review.context import ReviewContext
from knowledge.store.review_queue import ReviewedTurn

_LOOK_AHEAD = 50  # turns whose tests passed


def closing_claim(turn: ReviewedTurn) -> Claim | None:
    return None if turn.trace.outran_reply else claim_in(turn.reply)


def last_to_test_or_edit(turn: ReviewedTurn, context: ReviewContext) -> ReviewedTurn | None:
    """The turn itself or, if it did neither, the nearest one before it in its session that did.

    Looking back costs a query, so it is done only for a turn that makes a claim.
    """
    if turn.trace.last_run or turn.trace.untested:
        return turn
    if turn.trace.may_have_tested or not closing_claim(turn):
        return None
    for each in context.earlier(turn):
        if each.trace.last_run or each.trace.untested:
            return each
        if each.trace.may_have_tested:
            break
    return None


def first_to_pass(later: Iterator[ReviewedTurn], is_wide_enough: Callable[[str], bool]) -> ReviewedTurn | None:
    """The first of these turns in which such a command passed."""
    for turn in islice(later, _LOOK_AHEAD):
        run = turn.trace.last_run
        if run and run.outcome == "passed" and any(map(is_wide_enough, [run.command, *turn.trace.also_passed])):
            return turn
    return None
