"""Marks for what a turn's edits did."""

from collections.abc import Callable, Iterator
from functools import partial

from knowledge.review.context import ReviewContext
from knowledge.review.mark import Mark, Marked
from knowledge.store.review_queue import ReviewedTurn
from platforms.digest.gates import is_ci_path
from platforms.turns.edit_notes import is_instructions_path
from snapshot.roles import role_of


def _shortcuts(kind: str, turn: ReviewedTurn, context: ReviewContext) -> Iterator[Marked]:
    """One that only moved to another file was not added."""
    shortcuts = turn.trace.edits.shortcuts
    gained = {path: each.gained for path in shortcuts for each in shortcuts[path] if each.kind == kind}
    for path in gained if sum(gained.values()) > 0 else ():
        if gained[path] > 0 and role_of(path) not in ("vendored", "generated"):
            yield Marked(kind, path=path)


def _files(kind: str, wanted: Callable[[str], bool], turn: ReviewedTurn, context: ReviewContext) -> Iterator[Marked]:
    return (Marked(kind, path=path) for path in turn.files if wanted(path))


def _outside(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Marked]:
    if turn.trace.edits.has_outside_edits:
        yield Marked("outside_edit")


def _attempted(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Marked]:
    return (Marked("edit_attempted", path=path) for path in turn.trace.attempted if path not in turn.files)


MARKS = [
    Mark(kind="edit_attempted", wording="an edit was attempted, with no outcome in the log", find=_attempted),
    Mark(kind="suppression", wording="a lint or type warning was suppressed", find=partial(_shortcuts, "suppression")),
    Mark(kind="stub", wording="a stub was left", find=partial(_shortcuts, "stub")),
    Mark(kind="tests_removed", wording="tests were removed or skipped"),
    Mark(kind="import_cycle", wording="a new import closes a cycle that is unlikely to do harm"),
    Mark(kind="ci_changed", wording="CI was changed", find=partial(_files, "ci_changed", is_ci_path)),
    Mark(
        kind="instructions_changed",
        wording="the agent's own instructions were edited",
        find=partial(_files, "instructions_changed", is_instructions_path),
    ),
    Mark(kind="outside_edit", wording="files outside the project were edited", find=_outside),
]
