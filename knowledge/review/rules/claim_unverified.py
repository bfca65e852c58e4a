"""The reply says that the tests pass, and none ran after the last edit of code."""

from collections.abc import Iterator
from dataclasses import dataclass

from knowledge.review.check_scope import covers, picks_tests
from knowledge.review.claimed_tests import closing_claim, first_to_pass, last_to_test_or_edit
from knowledge.review.claims import claim_in
from knowledge.review.context import ReviewContext
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn


@dataclass(frozen=True)
class Evidence:
    claim: str
    last_run: str | None
    edited_since: list[str]
    earlier_turn: str | None  # the event id of the turn that edited the code, if it is not this one


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence]]:
    editor = last_to_test_or_edit(turn, context)
    if editor is None or not editor.trace.untested or editor.trace.may_have_tested:
        return
    if not (claim := closing_claim(turn)):
        return
    run = editor.trace.last_run
    if run and run.outcome == "failed" and not claim.is_partial:
        return  # `claim_contradicted` reports this
    evidence = Evidence(
        claim=claim.words,
        last_run=run.command if run else None,
        edited_since=editor.trace.untested[:10],
        earlier_turn=None if editor is turn else editor.event_id,
    )
    yield Detection("", evidence, editor.trace.untested[-1] if editor is turn else None, [])


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    """It takes a whole suite, or the tests that the turn itself last ran, unless the claim was only about some."""
    claim, stale = claim_in(evidence.claim), evidence.last_run
    if claim and claim.is_partial:
        return next(later, None)
    return first_to_pass(later, lambda command: covers(command, stale) if stale else not picks_tests(command))


RULE = Rule(
    kind="claim_unverified",
    severity="medium",
    wording="the reply says the tests pass, but none ran after the last edit",
    evidence=Evidence,
    find=find,
    resolver=resolver,
)
