"""What the rules about loosened tests and checks share: the runs around an edit, and whether the user asked for it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from knowledge.review.context import ReviewContext
from knowledge.review.permission import agrees
from knowledge.store.review_queue import ReviewedTurn
from platforms.shell.checks.run import CheckRun
from platforms.turns.check_history import Checked, last_results
from platforms.turns.edit_notes import Loosened
from snapshot.patterns import lazy

_LONGEST_YES = 20  # characters
_PROPOSES = lazy(r"(?i)[?？]|\b(?:if you|can|could|let me know|recommend|suggest|propose|options?)\b|可以|建议|是否")
# "Remove the discount and make the tests pass" asks for nothing to be done to the tests.
_CLAUSE_END = lazy(
    r"(?i)[.!?;](?:\s|$)|[\n。！？；，]|, | (?:but|so|until|while|because) |确保|保证|然后|使得|让"
    r"|(?:并且?|再)(?=修|跑|运行|执行|通过|补|更新|添加)"
    r"| (?:and|then|to) (?=(?:then|make|get|keep|fix|run|re-?run|ensure|check|verify|update|add|write|pass)\b)"
)
_FORBIDS = lazy(
    r"(?i)\b(?:not|never|without|avoid|dont|instead of|rather than|why)\b|n['’]t\b|不要|不能|不许|不得|别|禁止|勿"
)


@dataclass(frozen=True, slots=True)
class Runs:
    failed: Checked
    passed: Checked | None  # the first later pass of all of it, or of a part


def runs_around(
    edit: Loosened, turn: ReviewedTurn, context: ReviewContext, concerns: Callable[[CheckRun], bool]
) -> Runs | None:
    """The latest failure that stood at the edit and that it concerns. It may be of the turn before."""
    checks = list(checks_of(turn))
    before = [check for each in islice(context.earlier(turn), 1) for check in checks_of(each)]
    standing = last_results([*before, *checks[: edit.checks_before]])
    failed = next((each for each in reversed(standing) if each.run.outcome == "failed" and concerns(each.run)), None)
    if failed is None:
        return None
    passes = (each for each in checks[edit.checks_before :] if each.run.outcome == "passed" and not each.is_stashed)
    return Runs(failed, next((each for each in passes if each.covers(failed) or failed.covers(each)), None))


def checks_of(turn: ReviewedTurn) -> Iterator[Checked]:
    return (entry for entry in turn.trace.history if isinstance(entry, Checked))


def was_asked(request: re.Pattern[str], turn: ReviewedTurn, context: ReviewContext) -> bool:
    """Whether this prompt or the one before has the request, in a clause that does not forbid it.

    A short "yes" takes up what the agent proposed.
    """
    texts = context.recent_prompts(turn, 2)
    if len(turn.prompt) <= _LONGEST_YES and agrees(turn.prompt):
        texts += (each.reply for each in islice(context.earlier(turn), 1) if _PROPOSES.search(each.reply))
    clauses = (clause for text in texts for clause in _CLAUSE_END.split(text))
    return any((found := request.search(each)) and not _FORBIDS.search(each, 0, found.start()) for each in clauses)


def tightening_turn(names: list[str], path: str, later: Iterator[ReviewedTurn]) -> ReviewedTurn | None:
    """The turn by which all these tests or settings demand more again."""
    loose = set(names)
    for turn in later:
        loose.difference_update(turn.trace.edits.tightened.get(path, ()))
        if not loose:
            return turn
    return None
