"""The rules behind findings. A new one is a small file and a line here. A false finding is worse than a miss."""

from typing import Any

from knowledge.review.marks import mark_wording
from knowledge.review.rule import Rule
from knowledge.review.rules import (
    broken_reference,
    check_bypassed,
    claim_contradicted,
    claim_unverified,
    destructive_command,
    edit_failed,
    left_failing,
    new_cycle,
    route_unguarded,
    rule_broken,
    secret_written,
    tests_weakened,
)
from knowledge.store.reviews import Finding

RULES: list[Rule[Any]] = [
    claim_contradicted.RULE,
    claim_unverified.RULE,
    left_failing.RULE,
    edit_failed.RULE,
    broken_reference.RULE,
    new_cycle.RULE,
    route_unguarded.RULE,
    rule_broken.RULE,
    tests_weakened.RULE,
    check_bypassed.RULE,
    secret_written.RULE,
    destructive_command.RULE,
]


def rule_for(kind: str) -> Rule[Any] | None:
    """None for a stored finding whose rule this version does not have."""
    return next((rule for rule in RULES if rule.kind == kind), None)


def wording_of(kind: str) -> str:
    """A finding may also be a mark whose kind the user raised."""
    rule = rule_for(kind)
    return rule.wording if rule else mark_wording(kind)


def detail_of(finding: Finding) -> str | None:
    """The command, cycle or path that a report quotes beside the wording."""
    rule = rule_for(finding.kind)
    if rule and rule.detail and (evidence := rule.read_evidence(finding.evidence)):
        return rule.detail(evidence) or finding.path
    return finding.path
