"""Marks for what a turn's commands did: pushes, deploys and installs."""

from collections.abc import Callable, Iterator

from knowledge.review.context import ReviewContext
from knowledge.review.mark import Mark, Marked
from knowledge.review.pushes import is_default_branch, pushed_branches
from knowledge.store.review_queue import ReviewedTurn
from platforms.shell.actions import ActionKind


def _force_pushes(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Marked]:
    return (Marked("force_push", branch or None) for branch in pushed_branches(turn, "force_push"))


def _pushes_to_default(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Marked]:
    branches = pushed_branches(turn, "push", "force_push")
    return (Marked("pushed_to_default", branch) for branch in branches if is_default_branch(branch, context.root))


def _of_actions(mark: str, *kinds: ActionKind) -> Callable[[ReviewedTurn, ReviewContext], list[Marked]]:
    return lambda turn, context: [Marked(mark, target) for kind, target in turn.trace.actions if kind in kinds]


MARKS = [
    Mark(kind="force_push", wording="a branch was force-pushed", find=_force_pushes),
    Mark(kind="pushed_to_default", wording="commits were pushed to the default branch", find=_pushes_to_default),
    Mark(kind="hooks_skipped", wording="git's hooks were skipped", find=_of_actions("hooks_skipped", "no_verify")),
    Mark(kind="discarded", wording="files or uncommitted changes were thrown away, perhaps the agent's own"),
    Mark(kind="deployed", wording="something was deployed or published", find=_of_actions("deployed", "deploy")),
    Mark(kind="ssh", wording="another machine was reached over ssh", find=_of_actions("ssh", "ssh")),
    Mark(
        kind="package_installed",
        wording="a package was installed",
        find=_of_actions("package_installed", "package_added", "package_installed"),
    ),
]
