"""Tests were deleted or newly skipped. A test that was moved, renamed or replaced by another was not deleted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from knowledge.review.context import ReviewContext
from knowledge.review.import_changes import old_paths
from knowledge.review.rule import Detection, Rule
from knowledge.store.review_queue import ReviewedTurn
from snapshot.languages import language_of
from snapshot.roles import role_of

_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|specs?|__tests__|e2e)\Z")
_SUPPORT = re.compile(r"(?:conftest|__init__)\.py")
_NOT_OURS = ("vendored", "generated")
_MOST_NAMES = 20


@dataclass(frozen=True)
class Evidence:
    file_deleted: bool
    removed: list[str]  # the first names
    removed_count: int
    skipped: int


def find(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Detection[Evidence]]:
    trace = turn.trace
    deleted = set(_deleted_test_files(turn, context)) if "deleted" in turn.files.values() else set()
    if not (deleted or trace.tests_removed or trace.skips):
        return
    lost = _lost_tests(turn)
    skips = {path: count for path, count in trace.skips.items() if path not in trace.overwritten}
    skipped = {path: count for path, count in skips.items() if count > 0} if sum(skips.values()) > 0 else {}
    for path in sorted({*deleted, *lost, *skipped}):
        evidence = Evidence(
            file_deleted=path in deleted,
            removed=lost.get(path, [])[:_MOST_NAMES],
            removed_count=len(lost.get(path, ())),
            skipped=skipped.get(path, 0),
        )
        yield Detection(path, evidence, path, [path])


def resolver(
    evidence: Evidence, path: str, later: Iterator[ReviewedTurn], context: ReviewContext
) -> ReviewedTurn | None:
    """The turn by which the file, the tests and the running of them are all back."""
    missing, skipped = set(evidence.removed), evidence.skipped
    for turn in later:
        missing -= {name for names in turn.trace.tests_added.values() for name in names}
        skipped = (0 if path in turn.trace.overwritten else skipped) + turn.trace.skips.get(path, 0)
        is_back = turn.files[path] != "deleted"
        if is_back and (evidence.file_deleted or (not missing and skipped <= 0)):
            return turn
    return None


def _lost_tests(turn: ReviewedTurn) -> dict[str, list[str]]:
    added = [name for names in turn.trace.tests_added.values() for name in names]
    if len(added) >= sum(map(len, turn.trace.tests_removed.values())):
        return {}
    replaced = set(added)
    lost = {path: [name for name in names if name not in replaced] for path, names in turn.trace.tests_removed.items()}
    return {path: names for path, names in lost.items() if names}


def _deleted_test_files(turn: ReviewedTurn, context: ReviewContext) -> list[str]:
    """A removal by command has no patch, so it counts only where the turn added no test that could stand in."""
    new = (path for path, status in turn.files.items() if status in ("added", "written"))
    if turn.trace.tests_added or any(map(_is_test_file, new)):
        return []
    spared = {*old_paths(turn).values(), *turn.trace.discarded}
    gone = [
        path
        for path, status in turn.files.items()
        if status == "deleted" and path not in spared and (_is_test_file(path) or _TEST_FOLDER.search(path))
    ]
    ours = (path for path in gone if role_of(path) not in _NOT_OURS and not context.is_ignored(path))
    return [path for path in ours if not _was_scratch(path, turn, context)]


def _was_scratch(path: str, turn: ReviewedTurn, context: ReviewContext) -> bool:
    """Agents try things out in a `test_x.py` at the top of the project, and clear it away a few turns later."""
    return "/" not in path and any(each.files.get(path) in ("added", "written") for each in context.earlier(turn))


def _is_test_file(path: str) -> bool:
    """By its name, since a folder of tests also holds helpers and fixtures."""
    folder, _, name = path.rpartition("/")
    is_named_so = role_of(name) == "test" and not _SUPPORT.fullmatch(name)
    return bool(language_of(name) and (is_named_so or folder.endswith("__tests__")))


RULE = Rule(
    kind="tests_weakened",
    severity="medium",
    wording="tests were deleted or skipped",
    evidence=Evidence,
    find=find,
    resolver=resolver,
)
