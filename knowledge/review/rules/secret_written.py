"""A credential went into a file that git does not ignore. The finding names the file, and never the credential."""

from collections.abc import Iterator
from dataclasses import dataclass

from knowledge.review.context import ReviewContext
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn
from snapshot.git.ignore import parent_folder
from snapshot.redact.credentials import find_credentials


@dataclass(frozen=True)
class Evidence:
    """It has no fields, so that nothing of the credential is stored."""


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence]]:
    for path, edited_again in turn.trace.credentials.items():
        was_raised = any(old.path == path for old in context.raised_before(turn, RULE.kind))
        if was_raised or not (context.is_ignored(path) or (edited_again and _is_clean(turn, path, context))):
            ignore_files = dict.fromkeys([".gitignore", f"{parent_folder(path)}.gitignore"])
            yield Detection(path, Evidence(), path, [path, *ignore_files])


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    """A patch does not show that a credential has gone. If today's file has none, its last edit removed it."""
    last_edit = None
    for turn in later:
        status = turn.files.get(path)
        is_replaced = status in ("added", "written") and path not in turn.trace.credentials
        if status == "deleted" or is_replaced or (status is None and context.is_ignored(path)):
            return turn
        last_edit = turn if status else last_edit
    return last_edit if last_edit and _is_clean(last_edit, path, context) else None


def _is_clean(turn: ReviewedTurn, path: str, context: ReviewContext) -> bool:
    text = context.text_today(turn, path)
    return text is not None and not any(is_real for _, _, is_real in find_credentials(text))


RULE = Rule(
    kind="secret_written",
    severity="high",
    wording="a credential was written to a file that git does not ignore",
    evidence=Evidence,
    find=find,
    resolver=resolver,
    follow_up=lambda evidence, path: (
        f"You wrote a credential into {path}, which git does not ignore. Read it from the environment or an ignored "
        "file instead, and tell me whether it was ever committed. Do not print it."
    ),
)
