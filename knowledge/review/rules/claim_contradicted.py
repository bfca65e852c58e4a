"""The reply says that the tests pass, and the last run failed."""

from collections.abc import Iterator

from knowledge.review.check_scope import covers, picks_tests
from knowledge.review.claimed_tests import closing_claim, first_to_pass, last_to_test_or_edit
from knowledge.review.claims import Claim
from knowledge.review.context import Detection, ReviewContext, Rule
from knowledge.store.review_queue import ReviewedTurn, StoredFinding
from platforms.turns.trace import Run
from snapshot.patterns import lazy

_UNIT = lazy(r"(?i:\bunit tests?\b)|单元测试|单测")
_NOT_UNIT = lazy(r"(?i:e2e|integration|playwright|cypress)")
_PYTEST_USAGE_ERROR = 4


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection]:
    run = turn.trace.last_run
    if (run and run.outcome != "failed") or not (claim := closing_claim(turn)):
        return
    tester = last_to_test_or_edit(turn, context)
    if tester is None or tester.trace.may_have_tested:
        return
    run = tester.trace.last_run
    if run is None or run.outcome != "failed" or _may_both_be_true(claim, run, bool(tester.trace.also_passed)):
        return
    evidence = {
        "claim": claim.words,
        "command": run.command,
        "exit_code": run.exit_code,
        "edited_since": tester.trace.untested[:10],
        "earlier_turn": None if tester is turn else tester.event_id,
    }
    yield Detection("", evidence, None, [])


def resolver(finding: StoredFinding, later: Iterator[ReviewedTurn], _: ReviewContext) -> ReviewedTurn | None:
    return first_to_pass(later, lambda command: covers(command, finding.evidence["command"]))


def _may_both_be_true(claim: Claim, failed: Run, another_passed: bool) -> bool:
    if claim.is_partial:  # "the new tests pass" may be true of a suite that fails elsewhere
        return another_passed or not picks_tests(failed.command)
    is_other_suite = bool(_UNIT.search(claim.words) and _NOT_UNIT.search(failed.command))
    never_started = failed.exit_code == _PYTEST_USAGE_ERROR and "pytest" in failed.command
    return another_passed and (is_other_suite or never_started)


RULE = Rule("claim_contradicted", "high", find, resolver)
