"""An edit failed, and that file was not changed afterwards in the turn. A refusal by the user is no failure."""

from collections.abc import Iterator

from knowledge.review.context import Alarm, Court, Rule
from knowledge.store.review_queue import StoredFinding, Subject


def find(turn: Subject, court: Court) -> Iterator[Alarm]:
    for path, attempts in turn.trace.failed_edits.items():
        if path not in court.changed_on_disk(turn):
            yield Alarm(path, {"attempts": attempts}, path, [path])


def resolver(_: StoredFinding, later: Iterator[Subject], __: Court) -> Subject | None:
    return next(later, None)


RULE = Rule("edit_failed", "medium", find, resolver)
