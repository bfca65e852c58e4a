"""Whether a checkout has a failed check or an open finding."""

from dataclasses import dataclass
from pathlib import Path

from knowledge.history.change.changes import Changes
from knowledge.history.checkouts import place_of
from knowledge.review.checks.standing import standing
from knowledge.store import Store, checkouts, reviews
from knowledge.store.checks import ShownCheck
from knowledge.store.reviews import Finding

__all__ = ["Finding", "Verdict", "verdict"]


@dataclass(frozen=True, slots=True)
class Verdict:
    ok: bool  # no check stands as failed, and no finding is open
    folder: str
    branch: str | None
    turns: int
    checks: list[ShownCheck]
    findings: list[Finding]


def verdict(store: Store, changes: Changes, project: str, root: Path) -> Verdict:
    """`root` is the project's folder, or its like in a worktree."""
    changes, place = changes.asking_git_once(), place_of(store, project, root)
    with store.read() as db:
        turns = checkouts.turns_in(db, project, place)
        results = standing(db, project, checkout=place.checkout, branch=place.branch)
        findings = [finding for finding in reviews.open_findings(db, project) if finding.event_id in turns]
    findings = [finding for finding in findings if not changes.is_undone(project, place.branch, finding)]
    checks = list(map(ShownCheck.of, changes.checks_now(project, root, results)))
    ok = not findings and all(check.outcome != "failed" for check in checks)
    return Verdict(ok, str(root), place.branch, len(turns), checks, findings)
