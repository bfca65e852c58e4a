"""Review a batch of turns: lay their imports on the map, apply the rules, and see what later turns resolved."""

import json
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from knowledge.review.context import ReviewContext
from knowledge.review.impact import structure_of
from knowledge.review.import_changes import baseline_of, import_changes_of, touches_imports
from knowledge.review.rules import RULES
from knowledge.store.review_queue import ImportChange, ResolvableFinding, ReviewedTurn, StoredFinding

_MOST_FINDINGS = 10  # of one kind in one turn
_RULE_FOR = {rule.kind: rule for rule in RULES}


class Verdict(NamedTuple):
    turn: ReviewedTurn  # with its new baseline and structure
    imports: list[ImportChange]
    findings: list[StoredFinding]


def review(turns: Sequence[ReviewedTurn], context: ReviewContext) -> list[Verdict]:
    """The verdicts that need saving. Most turns have nothing to say, and had nothing before."""
    for turn in turns:
        if touches_imports(turn) or turn.structure != "{}":
            _resolve_imports(turn, context)
    verdicts = []
    for turn in turns:
        if turn.row in context.import_changes:
            changes = context.import_changes[turn.row]
            turn.structure = json.dumps(
                structure_of(changes, turn.sort_key, context.code, context.import_history) if changes else {}
            )
        findings = _findings(turn, context) if turn.is_completed else []
        if turn.row in context.import_changes or findings != context.stored.get(turn.row, []):
            verdicts.append(Verdict(turn, context.fresh.get(turn.row, []), findings))
    return verdicts


def resolver_of(pending: ResolvableFinding, context: ReviewContext) -> str | None:
    """The event id of the later turn that resolved the finding."""
    finding = pending.finding
    turn = _RULE_FOR[finding.kind].resolver(finding, context.later(pending.sort_key, finding.watched), context)
    return turn.event_id if turn else None


def _resolve_imports(turn: ReviewedTurn, context: ReviewContext) -> None:
    if turn.provisional and turn.trace.overwritten:
        turn.baseline = baseline_of(turn, context.code)
    changes = context.import_changes[turn.row] = import_changes_of(turn, context.code)
    context.fresh[turn.row] = [ImportChange(turn.sort_key, c.source, c.target, c.before, c.after) for c in changes]


def _findings(turn: ReviewedTurn, context: ReviewContext) -> list[StoredFinding]:
    findings = []
    for rule in RULES:
        for detection in list(rule.find(turn, context))[:_MOST_FINDINGS]:
            key = blake2b(f"{turn.event_id}\n{rule.kind}\n{detection.subject}".encode(), digest_size=8).hexdigest()
            findings.append(
                StoredFinding(key, rule.kind, rule.severity, detection.evidence, detection.path, detection.watched)
            )
    return findings
