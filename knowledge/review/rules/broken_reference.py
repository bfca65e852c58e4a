"""A turn removed or renamed a symbol or a file, and the code in its checkout still uses it."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypedDict

from graph.uses import Definition
from graph.uses.broken import BrokenUse
from knowledge.review.context import ReviewContext
from knowledge.review.rule import Detection, Rule
from knowledge.store import review_queue
from knowledge.store.review_queue import ReviewedTurn

_MOST_USES = 20


class Place(TypedDict):
    path: str
    line: int


@dataclass(frozen=True)
class Evidence:
    names: list[str]  # empty when only the file itself is still imported
    kinds: list[str]  # of each name
    uses: list[Place]
    is_file_gone: bool
    turn: str  # the event id, which leads to the checkout


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence]]:
    stored = context.raised_before(turn, RULE.kind)
    found = {each.path or "": evidence for each in stored if (evidence := RULE.read_evidence(each.evidence))}
    for path, gone in context.sources.removals(turn, context).items():
        is_file_gone = turn.files[path] == "deleted"
        if uses := _broken(turn, path, gone, is_file_gone, context):
            used = [one for one in gone if any(use.name == one.name for use in uses)]
            places = [Place(path=user, line=line) for user, line in dict.fromkeys(use[:2] for use in uses)]
            names, kinds = [one.name for one in used], [one.kind for one in used]
            found[path] = Evidence(names, kinds, places[:_MOST_USES], is_file_gone, turn.event_id)
    for path, evidence in found.items():
        yield Detection(path, evidence, path, sorted({path, *(use["path"] for use in evidence.uses)}))


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    """Once no use is left: the last turn to change one of the files or, after the user's own edit, the turn itself."""
    turn = review_queue.by_event_id(context.db, context.project, evidence.turn)
    gone = [Definition(path, name, kind, 1, 1) for name, kind in zip(evidence.names, evidence.kinds, strict=True)]
    if turn is None or not context.root.is_dir():
        return None
    is_file_gone = evidence.is_file_gone
    if context.is_as_left(turn, path, is_file_gone) and _broken(turn, path, gone, is_file_gone, context):
        return None
    same = (other for other in later if other.trace.checkout == turn.trace.checkout)
    return next(iter(deque(same, maxlen=1)), turn)


def _broken(
    turn: ReviewedTurn, path: str, gone: list[Definition], is_file_gone: bool, context: ReviewContext
) -> list[BrokenUse]:
    if is_file_gone and context.is_ignored(path):
        return []
    checkout = context.sources.checkout(context.folder_of(turn))
    return checkout.broken_uses(path, gone) if checkout else []


def _follow_up(evidence: Evidence, path: str) -> str:
    gone = f"{', '.join(evidence.names)} in {path}" if evidence.names and not evidence.is_file_gone else path
    places = ", ".join(f"{use['path']}:{use['line']}" for use in evidence.uses)
    return f"You removed or renamed {gone}, but it is still used at {places}. Update those places, or put it back."


RULE: Rule[Evidence] = Rule(
    kind="broken_reference",
    severity="high",
    wording="something that was removed or renamed is still in use",
    evidence=Evidence,
    find=find,
    resolver=resolver,
    follows_code=True,
    detail=lambda evidence: ", ".join(evidence.names),
    follow_up=_follow_up,
)
