"""What was and was not checked, so that a lack of findings is never read as "all is well"."""

from collections.abc import Sequence
from typing import get_args

from knowledge.review.checks.wording import summary
from knowledge.store.checks import ShownCheck
from platforms.shell.checks.run import CheckKind


def coverage(checks: Sequence[ShownCheck]) -> str:
    """As in "tests failed; lint passed (stale); not run: build, types"."""
    if not checks:
        return "no tests, build, lint or type check ran"
    missing = [kind for kind in get_args(CheckKind) if all(check.kind != kind for check in checks)]
    return summary(checks) + (f"; not run: {', '.join(missing)}" if missing else "")
