"""The branches that a turn pushed to."""

from pathlib import Path

from knowledge.store.review_queue import ReviewedTurn
from platforms.shell.actions import ActionKind
from snapshot.git.moves import remote_default_branch


def pushed_branches(turn: ReviewedTurn, *kinds: ActionKind) -> list[str]:
    """A push that names no branch is of the turn's own, which is "" when that is unknown too."""
    return [target or turn.trace.branch or "" for kind, target in turn.trace.actions if kind in kinds]


def is_default_branch(branch: str, root: Path) -> bool:
    """`main` and `master` always count, since the push may have gone to another repository."""
    return branch in ("main", "master") or branch == remote_default_branch(root)
