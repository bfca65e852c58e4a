"""`check`: the standing checks and open findings of a checkout, with an exit code for a hook. It runs no check."""

import argparse

from knowledge.history.verdict import Finding, Verdict, verdict
from knowledge.review.checks.wording import distinct, state
from knowledge.review.coverage import coverage
from knowledge.review.rules import detail_of, wording_of
from web.cli.common import add_common_options, caught_up, checkout_of, show

_ADVICE = "A failure stands until an agent's run of that check passes. Findings can be dismissed on the page."


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_options(parser)


def run(arguments: argparse.Namespace) -> int:
    with caught_up(arguments.project) as (observer, project):
        root = checkout_of(arguments.project, observer.projects())
        found = verdict(observer.store, observer.changes, project, root)
    show(arguments, found, _told(found))
    return 0 if found.ok else 1


def _told(found: Verdict) -> str:
    place = f"{found.branch} in {found.folder}" if found.branch else found.folder
    if not (found.turns or found.checks):
        return f"No agent's turn was observed for {place}, so nothing is known of it."
    lines = [place, f"Checks: {coverage(found.checks)}"]
    lines += [f"  {state(check)}: {check.command}" for check in distinct(found.checks)]
    lines += [f"Open findings: {len(found.findings) or 'none'}", *map(_finding, found.findings)]
    return "\n".join(lines if found.ok else [*lines, _ADVICE])


def _finding(finding: Finding) -> str:
    detail = detail_of(finding)
    return f"  {wording_of(finding.kind)}{f': {detail}' if detail else ''} (turn {finding.event_id})"
