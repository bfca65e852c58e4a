"""A credential went into a file that git does not ignore. The finding names the file, and never the credential."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from knowledge.review.context import ReviewContext
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn
from snapshot.errors import UserError
from snapshot.git.ignore import parent_folder
from snapshot.paths import safe_path
from snapshot.redact.credentials import find_credentials
from snapshot.source import read_unredacted


@dataclass(frozen=True)
class Evidence:
    """It has no fields, so that nothing of the credential is stored."""


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence]]:
    for path, edited_again in turn.trace.credentials.items():
        # Once raised, it is resolved by the turn that hid or removed the credential, and does not just vanish.
        was_raised = any((old.kind, old.path) == (RULE.kind, path) for old in context.stored.get(turn.row, ()))
        if was_raised or not (context.is_ignored(path) or (edited_again and _is_clean(context.root, path))):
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
    return last_edit if last_edit and _is_clean(context.root, path) else None


def _is_clean(root: Path, path: str) -> bool:
    try:
        text = read_unredacted(safe_path(root, path))
    except UserError as error:  # files such as `.env` are never opened, so nothing clears them
        return error.code == "file_not_found"
    return not any(is_real for _, _, is_real in find_credentials(text))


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
