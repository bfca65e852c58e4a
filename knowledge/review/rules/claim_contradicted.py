"""The reply says that a check passes, and its last run failed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from knowledge.review.claimed_checks import CHECK_NAMES, contradiction
from knowledge.review.context import ReviewContext
from knowledge.review.open_failures import first_to_pass
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn
from platforms.turns.check_history import entry_to_json


@dataclass(frozen=True)
class Evidence:
    claim: str
    check: str  # its kind
    command: str
    exit_code: int | None
    failed: list[str]  # tests, rules or files
    edited_since: list[str]
    earlier_turn: str | None  # the event id of the turn that ran the check, if it is not this one
    scope: list[Any]  # what a later pass must cover


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence]]:
    if found := contradiction(turn, context):
        run = found.failure.check.run
        evidence = Evidence(
            claim=found.claim.words,
            check=run.kind,
            command=run.command,
            exit_code=found.failure.exit_code,
            failed=list(run.failed_names or run.failed_files),
            edited_since=found.failure.edited_since[:10],
            earlier_turn=None if found.turn is turn else found.turn.event_id,
            scope=entry_to_json(found.failure.check),
        )
        yield Detection("", evidence, None, [])


def follow_up(evidence: Evidence, path: str) -> str:
    return (
        f'You wrote "{evidence.claim}", but the last run of {CHECK_NAMES[evidence.check]} failed: '
        f"`{evidence.command}`. Run it again, fix what fails without weakening the check, and tell me the real result."
    )


RULE = Rule(
    kind="claim_contradicted",
    version=2,
    severity="high",
    wording="the reply says a check passes, but its last run failed",
    evidence=Evidence,
    find=find,
    resolver=lambda evidence, path, later, context: first_to_pass(evidence.scope, context),
    detail=lambda evidence: evidence.command,
    follow_up=follow_up,
)
