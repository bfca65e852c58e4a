"""Review a batch of turns: lay their imports on the map, apply the rules, and see what later turns resolved."""

import json
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from knowledge.review.context import Court
from knowledge.review.impact import structure_of
from knowledge.review.import_changes import baseline_of, rewiring, touches_imports
from knowledge.review.rules import RULES
from knowledge.store.review_queue import ImportChange, Pending, StoredFinding, Subject

_MOST_FINDINGS = 10  # of one kind in one turn
_RULE_FOR = {rule.kind: rule for rule in RULES}


class Verdict(NamedTuple):
    turn: Subject  # with its new baseline and structure
    imports: list[ImportChange]
    findings: list[StoredFinding]


def review(turns: Sequence[Subject], court: Court) -> list[Verdict]:
    """The verdicts that need saving. Most turns have nothing to say, and had nothing before."""
    for turn in turns:
        if touches_imports(turn) or turn.structure != "{}":
            _rewire(turn, court)
    verdicts = []
    for turn in turns:
        if turn.row in court.rewired:
            changes = court.rewired[turn.row]
            turn.structure = json.dumps(
                structure_of(changes, turn.sort_key, court.ground, court.past) if changes else {}
            )
        findings = _findings(turn, court) if turn.is_completed else []
        if turn.row in court.rewired or findings != court.stored.get(turn.row, []):
            verdicts.append(Verdict(turn, court.fresh.get(turn.row, []), findings))
    return verdicts


def resolver_of(pending: Pending, court: Court) -> str | None:
    """The event id of the later turn that resolved the finding."""
    finding = pending.finding
    turn = _RULE_FOR[finding.kind].resolver(finding, court.later(pending.sort_key, finding.watched), court)
    return turn.event_id if turn else None


def _rewire(turn: Subject, court: Court) -> None:
    if turn.provisional and turn.trace.overwritten:
        turn.baseline = baseline_of(turn, court.ground)
    changes = court.rewired[turn.row] = rewiring(turn, court.ground)
    court.fresh[turn.row] = [ImportChange(turn.sort_key, c.source, c.target, c.before, c.after) for c in changes]


def _findings(turn: Subject, court: Court) -> list[StoredFinding]:
    findings = []
    for rule in RULES:
        for alarm in list(rule.find(turn, court))[:_MOST_FINDINGS]:
            key = blake2b(f"{turn.event_id}\n{rule.kind}\n{alarm.subject}".encode(), digest_size=8).hexdigest()
            findings.append(StoredFinding(key, rule.kind, rule.severity, alarm.evidence, alarm.path, alarm.watched))
    return findings
