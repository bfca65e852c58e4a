"""Find the later turn that took a turn's edit of a file back with git, which leaves no patch to go by."""

from knowledge.review.context import ReviewContext
from knowledge.store import commits, turns, writes
from knowledge.store.review_queue import ReviewedTurn
from platforms.turns.steps import Step
from snapshot.patterns import lazy

_RESTORE = lazy(r"\bgit (?:-C \S++ )?(?:restore|checkout) ")
_NAMES_A_COMMIT = lazy(r" (?:--source[ =]|-s )(?!HEAD )|\bcheckout (?!HEAD |-)\S++ -- ")


def first_restoring(context: ReviewContext, sort_key: str, path: str) -> ReviewedTurn | None:
    """Once the edit is committed, only a restore from another commit takes it back."""
    for turn in context.later(sort_key, [path]):
        steps = turns.steps_of(context.db, writes.turn_of(context.db, turn.event_id).id)
        commands = [step.text for step in steps if _restores(step, path)]
        if commands and (
            any(map(_NAMES_A_COMMIT.search, commands))
            or not commits.any_between(context.db, context.project, turn.trace.checkout, sort_key, turn.sort_key)
        ):
            return turn
    return None


def _restores(step: Step, path: str) -> bool:
    changes = step.evidence.changes if step.evidence and step.kind == "command" else ()
    is_replaced = any(each.path.endswith(f"/{path}") and each.digest.additions is None for each in changes)
    return is_replaced and bool(_RESTORE.search(step.text))
