"""What a turn loosened by writing a file whole, as with `cat >`, which leaves no patch in the log."""

from collections.abc import Iterator

from knowledge.review.context import ReviewContext
from knowledge.review.loosening import runs_around
from knowledge.store.review_queue import ReviewedTurn
from platforms.digest import digest
from platforms.digest.gates import configured_check
from platforms.digest.suite import is_test_path
from platforms.turns.check_history import Checked
from platforms.turns.edit_notes import Loosened
from snapshot.languages import traits_of


def loosened_tests(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Loosened]:
    """The tests that it loosened, by a patch or by writing their file whole."""
    yield from (edit for edit in turn.trace.edits.loosened if not edit.check)
    for path in turn.trace.overwritten:
        if not configured_check(path) and (is_test_path(path) or traits_of(path).has_inline_tests):
            yield from _by_overwriting(path, turn, context)


def loosened_settings(turn: ReviewedTurn, context: ReviewContext) -> Iterator[Loosened]:
    """The hooks that it skipped, and the settings that it loosened by a patch or by writing their file whole."""
    yield from (edit for edit in turn.trace.edits.loosened if edit.check)
    for path in filter(configured_check, turn.trace.overwritten):
        yield from _by_overwriting(path, turn, context)


def _by_overwriting(path: str, turn: ReviewedTurn, context: ReviewContext) -> Iterator[Loosened]:
    """The file is read from the log and from git, so only if it was written while a failure stood."""
    writes = (write for write in _writes(path, turn) if runs_around(write, turn, context, lambda run: True))
    write = next(writes, None)
    if write is None:
        return
    edit = context.sources.overwrite(turn, path, _committed_text(path, turn, context))
    if edit is None:
        return
    patch = digest(edit)
    for each in patch.loosened:
        yield write._replace(kind=each.kind, name=each.name, line=each.line, check=each.check)
    if len(patch.tests_removed) > len(patch.tests_added):
        yield from (write._replace(kind="assertion_removed", name=name) for name in patch.tests_removed)


def _writes(path: str, turn: ReviewedTurn) -> Iterator[Loosened]:
    """Each write of the file, placed among the turn's checks. The caller fills in what it loosened."""
    checks = 0
    for entry in turn.trace.history:
        if isinstance(entry, Checked):
            checks += 1
        elif entry.path == path:
            yield Loosened(path, kind="", name="", line=None, check="", at=entry.at, checks_before=checks)


def _committed_text(path: str, turn: ReviewedTurn, context: ReviewContext) -> str | None:
    """The file as git held it when the turn began, unless the session had changed it since that commit."""
    committed = context.committed(turn)
    if committed is None or any(path in each.files and each.active_at > committed.at for each in context.earlier(turn)):
        return None
    return committed.text_of(path)
