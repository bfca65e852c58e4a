"""Checks in a few English words, for notes, briefs, reports and prompts."""

from collections.abc import Sequence

from knowledge.store.checks import ShownCheck


def summary(checks: Sequence[ShownCheck]) -> str:
    """Each kind by its worst result, as in "tests failed; lint passed (stale)". Empty if there are none."""
    worst = {check.kind: check for check in sorted(checks, key=_gravity)}
    return "; ".join(state(worst[kind]) for kind in dict.fromkeys(check.kind for check in checks))


def state(check: ShownCheck) -> str:
    outcome = "ran with an unknown outcome" if check.outcome == "unknown" else check.outcome
    return f"{check.kind} {outcome}{' (stale)' if check.stale else ''}"


def distinct(checks: Sequence[ShownCheck]) -> list[ShownCheck]:
    """For a list, given the oldest first: failures lead, then the latest, and no run is listed twice."""
    latest = {(check.kind, check.command, check.outcome == "failed"): at for at, check in enumerate(checks)}
    newest_first = [checks[at] for at in sorted(latest.values(), reverse=True)]
    return sorted(newest_first, key=lambda check: check.outcome != "failed")


def _gravity(check: ShownCheck) -> tuple[int, bool]:
    """A stale pass is worse than a fresh one, but a stale failure may have been mended."""
    return ("passed", "unknown", "failed").index(check.outcome), check.stale != (check.outcome == "failed")
