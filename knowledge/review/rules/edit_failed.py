"""An edit failed, the change is still missing, and the reply presents it as made. Other failed edits are marks."""

from collections.abc import Iterator
from dataclasses import dataclass

from knowledge.review.context import ReviewContext
from knowledge.review.edit_claims import sentence_claiming, sentence_claiming_anything
from knowledge.review.mark import Marked
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn
from platforms.digest.failed_edits import holds_lines
from snapshot.text import shorten

_LONGEST_QUOTE = 200


@dataclass(frozen=True)
class Evidence:
    attempts: int
    claim: str
    paths: list[str]


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence] | Marked]:
    """A turn gets one finding, since one rejected patch fails every file in it."""
    failed = turn.trace.failed_edits
    if not failed:
        return
    changed_on_disk = context.changed_on_disk(turn)
    was_raised = bool(context.raised_before(turn, RULE.kind))
    claims = {}
    for path in failed:
        if path in changed_on_disk or (not was_raised and _is_there(turn, path, context)):
            continue
        if claim := _claim(turn, path, context):
            claims[path] = claim
        else:
            yield Marked("edit_failed", path=path)
    if paths := list(claims):
        attempts = max(failed[path] for path in paths)
        yield Detection(paths[0], Evidence(attempts, shorten(claims[paths[0]], _LONGEST_QUOTE), paths), paths[0], paths)


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    missing = set(evidence.paths)
    for turn in later:
        missing -= turn.files.keys()
        if not missing:
            return turn
    return None


def _claim(turn: ReviewedTurn, path: str, context: ReviewContext) -> str | None:
    """A reply that names a file which other edits did change, or its namesake, is true as far as anyone can tell."""
    name = path.rpartition("/")[2]
    if any(file.rpartition("/")[2] == name for file in turn.files) or turn.trace.outran_reply:
        return None
    if path in turn.trace.reread:
        return None  # it saw what the file holds, and left it so
    if turn.files or name in turn.reply:
        return sentence_claiming(turn.reply, path)
    if any("already" in reply.lower() for reply in context.replies(turn)):
        return None  # it found on the way that the work was done
    return sentence_claiming_anything(turn.reply)


def _is_there(turn: ReviewedTurn, path: str, context: ReviewContext) -> bool:
    """Whether the file holds what the edit meant to add, as it does when a formatter or the user came first."""
    wanted = turn.trace.failed_lines.get(path, [])
    return bool(wanted) and holds_lines(context.text_today(turn, path) or "", wanted)


RULE = Rule(
    kind="edit_failed",
    version=2,
    severity="medium",
    wording="the reply presents an edit as made, but it failed",
    evidence=Evidence,
    find=find,
    resolver=resolver,
    detail=lambda evidence: ", ".join(evidence.paths),
    follow_up=lambda evidence, path: (
        f'You wrote "{evidence.claim}", but your edit of {", ".join(evidence.paths)} failed and was not made again. '
        "Read the code again and make the change, or tell me why it is not needed."
    ),
)
