"""Review a batch of turns: resolve their imports, apply the rules, and see what later turns resolved.

An exception in one part of one turn's review is recorded as a failure. That part keeps its earlier result.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from hashlib import blake2b
from itertools import islice
from typing import Any, NamedTuple

from knowledge.review.context import ReviewContext
from knowledge.review.impact import structure_of
from knowledge.review.import_changes import baseline_of, import_changes_of, touches_imports
from knowledge.review.rule import Rule
from knowledge.review.rules import RULES, rule_for
from knowledge.store.review_queue import ReviewedTurn
from knowledge.store.review_results import ResolvableFinding, ReviewResult, StoredFinding

# Raise it when the impact changes, or code that several rules share. Every stored turn is then reviewed again.
REVIEW_VERSION = 2

_MOST_FINDINGS = 10  # of one kind in one turn
_IMPACT = "the impact"


class Failure(NamedTuple):
    row: int  # of the turn
    part: str  # what failed, in words
    error: Exception


def version() -> str:
    """It changes when `REVIEW_VERSION` or a rule's version does, and when a rule is added or removed."""
    return " ".join([str(REVIEW_VERSION), *sorted(f"{rule.kind}:{rule.version}" for rule in RULES)])


class Reviewer:
    def __init__(self, context: ReviewContext) -> None:
        self._context = context
        self.failures: list[Failure] = []

    def review(self, turns: Sequence[ReviewedTurn]) -> list[ReviewResult]:
        """The results that need saving. Most turns have no import changes or findings, and had none before."""
        for turn in turns:
            if touches_imports(turn) or turn.structure != "{}":
                self._resolve_imports(turn)
        results = []
        for turn in turns:
            changes = self._context.import_changes.get(turn.row)
            if changes is not None:
                self._update_structure(turn)
            findings = self._findings(turn) if turn.is_completed else []
            if changes is not None or _by_id(findings) != _by_id(self._context.stored.get(turn.row, ())):
                imports = None if changes is None else [change.as_stored() for change in changes]
                results.append(ReviewResult(turn, imports, findings))
        return results

    def resolved_by(self, pending: ResolvableFinding) -> str | None:
        """The event id of the later turn that resolved the finding. One that no rule can read stays as it is."""
        finding, rule = pending.finding, rule_for(pending.finding.kind)
        if rule and (evidence := rule.read_evidence(finding.evidence)):
            with self._isolated(pending.row, _part(rule)):
                later = self._context.later(pending.sort_key, finding.watched)
                turn = rule.resolver(evidence, finding.path or "", later, self._context)
                return turn.event_id if turn else None
        return pending.resolved_by

    def _resolve_imports(self, turn: ReviewedTurn) -> None:
        context = self._context
        try:
            if turn.provisional and turn.trace.overwritten:
                turn.baseline = baseline_of(turn, context.code)
            context.import_changes[turn.row] = import_changes_of(turn, context.code)
        except Exception as error:  # noqa: BLE001 - reported in the status, and the other turns go on
            self.failures.append(Failure(turn.row, _IMPACT, error))
            context.import_errors[turn.row] = error

    def _update_structure(self, turn: ReviewedTurn) -> None:
        context, changes = self._context, self._context.import_changes[turn.row]
        with self._isolated(turn.row, _IMPACT):
            structure = structure_of(changes, turn.sort_key, context.code, context.import_history) if changes else {}
            turn.structure = json.dumps(structure)

    def _findings(self, turn: ReviewedTurn) -> list[StoredFinding]:
        findings: list[StoredFinding] = []
        for rule in RULES:
            try:
                findings += _apply(rule, turn, self._context)
            except Exception as error:  # noqa: BLE001 - reported in the status, and the other rules go on
                self.failures.append(Failure(turn.row, _part(rule), error))
                findings += (old for old in self._context.stored.get(turn.row, ()) if old.kind == rule.kind)
        return findings

    @contextmanager
    def _isolated(self, row: int, part: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001 - reported in the status, and the rest of the review goes on
            self.failures.append(Failure(row, part, error))


def _apply(rule: Rule[Any], turn: ReviewedTurn, context: ReviewContext) -> list[StoredFinding]:
    findings = {}
    for found in islice(rule.find(turn, context), _MOST_FINDINGS):
        name = f"{turn.event_id}\n{rule.kind}\n{found.key}"
        key = blake2b(name.encode(), digest_size=8).hexdigest()
        evidence = json.loads(json.dumps(asdict(found.evidence)))  # evidence that is not JSON must fail as this rule
        findings[key] = StoredFinding(key, rule.kind, rule.severity, evidence, found.path, found.watched)
    return list(findings.values())


def _by_id(findings: Sequence[StoredFinding]) -> dict[str, StoredFinding]:
    return {finding.id: finding for finding in findings}


def _part(rule: Rule[Any]) -> str:
    return f"the rule {rule.kind}"
