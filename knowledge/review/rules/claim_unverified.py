"""The reply says that a check passes, and it did not run after the last edit that could matter."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from knowledge.review.claimed_checks import CHECK_NAMES, contradiction, unverified
from knowledge.review.context import ReviewContext
from knowledge.review.open_failures import first_to_pass
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn
from platforms.turns.check_history import Checked, entry_from_json, entry_to_json, same_place

_LOOK_AHEAD = 50  # turns


@dataclass(frozen=True)
class Evidence:
    claim: str
    check: str  # its kind
    is_partial: bool  # the claim is about some tests or files only
    last_run: str | None
    edited_since: list[str]
    earlier_turn: str | None  # always None; it stays because the API has it
    scope: list[Any]  # the run that went stale or, if there was none, the last edit


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence]]:
    if (found := unverified(turn, context)) and not contradiction(turn, context):
        evidence = Evidence(
            claim=found.claim.words,
            check=found.kind,
            is_partial=found.claim.is_partial,
            last_run=found.stale.run.command if found.stale else None,
            edited_since=list(dict.fromkeys(edit.path for edit in found.edits))[:10],
            earlier_turn=None,
            scope=entry_to_json(found.stale._replace(at=found.edits[-1].at) if found.stale else found.edits[-1]),
        )
        yield Detection("", evidence, found.edits[-1].path, [])


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    """It takes the run that went stale or else a whole one, unless the claim was only about a part."""
    if evidence.last_run is not None and not evidence.is_partial:
        return first_to_pass(evidence.scope, context)
    place = entry_from_json(evidence.scope)
    for turn in islice(later, _LOOK_AHEAD):
        runs = (each.run for each in turn.trace.history if isinstance(each, Checked) and same_place(each, place))
        passes = (run for run in runs if (run.kind, run.outcome) == (evidence.check, "passed"))
        if any(evidence.is_partial or not run.selection for run in passes):
            return turn
    return None


def follow_up(evidence: Evidence, path: str) -> str:
    name = CHECK_NAMES[evidence.check]
    return (
        f'You wrote "{evidence.claim}", but {name} did not run after you last edited '
        f"{', '.join(evidence.edited_since)}. Run {name} now and tell me the real result."
    )


RULE = Rule(
    kind="claim_unverified",
    version=2,
    severity="medium",
    wording="the reply says a check passes, but it did not run after the last edit",
    evidence=Evidence,
    find=find,
    resolver=resolver,
    follow_up=follow_up,
)
