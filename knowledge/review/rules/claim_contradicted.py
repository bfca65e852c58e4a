"""The reply says that the tests pass, and the last run failed."""

from collections.abc import Iterator
from dataclasses import dataclass

from knowledge.review.check_scope import covers, picks_tests
from knowledge.review.claimed_tests import closing_claim, first_to_pass, last_to_test_or_edit
from knowledge.review.claims import Claim
from knowledge.review.context import ReviewContext
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn
from platforms.turns.trace import Run
from snapshot.patterns import lazy

_UNIT = lazy(r"(?i:\bunit tests?\b)|单元测试|单测")
_NOT_UNIT = lazy(r"(?i:e2e|integration|playwright|cypress)")
_PYTEST_USAGE_ERROR = 4


@dataclass(frozen=True)
class Evidence:
    claim: str
    command: str
    exit_code: int | None
    edited_since: list[str]
    earlier_turn: str | None  # the event id of the turn that ran the tests, if it is not this one


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence]]:
    tester = last_to_test_or_edit(turn, context)
    if tester is None or tester.trace.may_have_tested:
        return
    run = tester.trace.last_run
    if run is None or run.outcome != "failed" or not (claim := closing_claim(turn)):
        return
    if _may_both_be_true(claim, run, bool(tester.trace.also_passed)):
        return
    evidence = Evidence(
        claim=claim.words,
        command=run.command,
        exit_code=run.exit_code,
        edited_since=tester.trace.untested[:10],
        earlier_turn=None if tester is turn else tester.event_id,
    )
    yield Detection("", evidence, None, [])


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    return first_to_pass(later, lambda command: covers(command, evidence.command))


def _may_both_be_true(claim: Claim, failed: Run, another_passed: bool) -> bool:
    if claim.is_partial:  # "the new tests pass" may be true of a suite that fails elsewhere
        return another_passed or not picks_tests(failed.command)
    is_other_suite = bool(_UNIT.search(claim.words) and _NOT_UNIT.search(failed.command))
    never_started = failed.exit_code == _PYTEST_USAGE_ERROR and "pytest" in failed.command
    return another_passed and (is_other_suite or never_started)


RULE = Rule(
    kind="claim_contradicted",
    severity="high",
    wording="the reply says the tests pass, but the last run failed",
    evidence=Evidence,
    find=find,
    resolver=resolver,
    detail=lambda evidence: evidence.command,
)
