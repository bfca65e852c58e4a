"""Review a batch of turns: resolve their imports, apply the rules, and see what later turns resolved.

An exception in one part of one turn's review is recorded as a failure. That part keeps its earlier result.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from hashlib import blake2b
from typing import Any, NamedTuple

from knowledge.review.context import ReviewContext
from knowledge.review.impact import structure_of, system_of
from knowledge.review.import_changes import baseline_of, import_changes_of, touches_imports
from knowledge.review.mark import Marked
from knowledge.review.marks import MARKS, mark_wording
from knowledge.review.restores import first_restoring
from knowledge.review.rule import Rule
from knowledge.review.rules import RULES, rule_for
from knowledge.store.review_marks import MARK
from knowledge.store.review_queue import ReviewedTurn
from knowledge.store.review_results import ResolvableFinding, ReviewResult, StoredFinding

# Raise it when the impact changes, or code that several rules share. Every stored turn is then reviewed again.
REVIEW_VERSION = 2

_MOST_FINDINGS = 10  # of one kind in one turn
_MOST_DETAILS = 12  # of one mark
_IMPACT = "the impact"


class Failure(NamedTuple):
    row: int  # of the turn
    part: str  # what failed, in words
    error: Exception


def version() -> str:
    """It changes when `REVIEW_VERSION` or the version of a rule or mark does, and when one is added or removed."""
    rules = sorted(f"{rule.kind}:{rule.version}" for rule in RULES)
    return " ".join([str(REVIEW_VERSION), *rules, *sorted(f"{MARK}:{mark.kind}:{mark.version}" for mark in MARKS)])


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
            structure = turn.structure
            self._update_structure(turn)
            findings = self._findings(turn) if turn.is_completed else []
            stored = self._context.stored.get(turn.row, ())
            if changes is not None or turn.structure != structure or _by_id(findings) != _by_id(stored):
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
                if turn is None and rule.ends_with_restore:
                    turn = first_restoring(self._context, pending.sort_key, finding.path or "")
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
        context, changes = self._context, self._context.import_changes.get(turn.row)
        if not turn.files and changes is None:
            return
        structure, system = json.loads(turn.structure), system_of(turn)
        structure.pop("system", None)
        if changes is not None:
            with self._isolated(turn.row, _IMPACT):
                structure = (
                    structure_of(changes, turn.sort_key, context.code, context.import_history) if changes else {}
                )
        with self._isolated(turn.row, "the changes to routes, tables and settings"):
            found = context.sources.system_changes(turn)
            system = system if found is None else found
        turn.structure = json.dumps(structure | ({"system": list(map(asdict, system))} if system else {}))

    def _findings(self, turn: ReviewedTurn) -> list[StoredFinding]:
        """Its marks too, since they are stored as findings are."""
        findings: list[StoredFinding] = []
        marked: list[Marked] = []
        stored, failures_before = self._context.stored.get(turn.row, ()), len(self.failures)
        for rule in RULES:
            try:
                findings += _apply(rule, turn, self._context, marked)
            except Exception as error:  # noqa: BLE001 - reported in the status, and the other rules go on
                self.failures.append(Failure(turn.row, _part(rule), error))
                findings += (old for old in stored if old.kind == rule.kind and old.severity != MARK)
        for mark in MARKS:
            try:
                marked += mark.find(turn, self._context) if mark.find else ()
            except Exception as error:  # noqa: BLE001 - reported in the status, and the other marks go on
                self.failures.append(Failure(turn.row, f"the mark {mark.kind}", error))
        # Any part may yield any mark, so after a failure all the earlier marks are kept.
        kept = [old for old in stored if old.severity == MARK] if len(self.failures) > failures_before else []
        return [*findings, *_by_id([*kept, *_joined(turn, marked)]).values()]

    @contextmanager
    def _isolated(self, row: int, part: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001 - reported in the status, and the rest of the review goes on
            self.failures.append(Failure(row, part, error))


def _apply(rule: Rule[Any], turn: ReviewedTurn, context: ReviewContext, marked: list[Marked]) -> list[StoredFinding]:
    """Adds to `marked` what the rule reports only as a mark."""
    findings = {}
    for found in rule.find(turn, context):
        if isinstance(found, Marked):
            marked.append(found)
            continue
        key = _id(turn, rule.kind, found.key)
        evidence = json.loads(json.dumps(asdict(found.evidence)))  # evidence that is not JSON must fail as this rule
        prompt = rule.follow_up(found.evidence, found.path or "") if rule.follow_up else _ask_why(rule.wording, [])
        findings[key] = StoredFinding(key, rule.kind, rule.severity, evidence, found.path, found.watched, prompt)
        if len(findings) == _MOST_FINDINGS:
            break
    return list(findings.values())


def _joined(turn: ReviewedTurn, marked: Sequence[Marked]) -> Iterator[StoredFinding]:
    """One stored mark for each kind."""
    for kind in dict.fromkeys(each.kind for each in marked):
        details = list(dict.fromkeys(each.detail for each in marked if each.kind == kind and each.detail))
        paths = list(dict.fromkeys(each.path for each in marked if each.kind == kind and each.path))
        evidence = {"details": details[:_MOST_DETAILS], "paths": paths[:_MOST_DETAILS]}
        prompt = _ask_why(mark_wording(kind), [*evidence["details"], *evidence["paths"]])
        yield StoredFinding(_id(turn, MARK, kind), kind, MARK, evidence, next(iter(paths), None), [], prompt)


def _ask_why(wording: str, names: Sequence[str]) -> str:
    """The follow-up of a kind that has none of its own."""
    named = f" ({', '.join(names)})" if names else ""
    return f"I noticed this in your work: {wording}{named}. Tell me why, and what it would take to put it right."


def _id(turn: ReviewedTurn, kind: str, key: str) -> str:
    return blake2b(f"{turn.event_id}\n{kind}\n{key}".encode(), digest_size=8).hexdigest()


def _by_id(findings: Sequence[StoredFinding]) -> dict[str, StoredFinding]:
    return {finding.id: finding for finding in findings}


def _part(rule: Rule[Any]) -> str:
    return f"the rule {rule.kind}"
