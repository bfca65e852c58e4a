"""The reply says that the tests pass, and none ran after the last edit of code."""

from collections.abc import Iterator

from knowledge.review.check_scope import covers, picks_tests
from knowledge.review.claimed_tests import closing_claim, first_to_pass, last_to_test_or_edit
from knowledge.review.claims import claim_in
from knowledge.review.context import Detection, ReviewContext, Rule
from knowledge.store.review_queue import ReviewedTurn, StoredFinding


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection]:
    if (turn.trace.last_run and not turn.trace.untested) or not (claim := closing_claim(turn)):
        return
    editor = last_to_test_or_edit(turn, context)
    if editor is None or not editor.trace.untested or editor.trace.may_have_tested:
        return
    run = editor.trace.last_run
    if run and run.outcome == "failed" and not claim.is_partial:
        return  # that is the graver `claim_contradicted`
    evidence = {
        "claim": claim.words,
        "last_run": run and run.command,
        "edited_since": editor.trace.untested[:10],
        "earlier_turn": None if editor is turn else editor.event_id,
    }
    yield Detection("", evidence, editor.trace.untested[-1] if editor is turn else None, [])


def resolver(finding: StoredFinding, later: Iterator[ReviewedTurn], _: ReviewContext) -> ReviewedTurn | None:
    """It takes a whole suite, or the tests that the turn itself last ran, unless the claim was only about some."""
    claim, stale = claim_in(finding.evidence["claim"]), finding.evidence["last_run"]
    if claim and claim.is_partial:
        return next(later, None)
    return first_to_pass(later, lambda command: covers(command, stale) if stale else not picks_tests(command))


RULE = Rule("claim_unverified", "medium", find, resolver)
