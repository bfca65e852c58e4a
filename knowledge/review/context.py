"""What a rule is, what it may look at, and what it reports."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from knowledge.review.current_code import CurrentCode
from knowledge.review.excludes import personal_excludes
from knowledge.review.import_changes import ResolvedImportChange
from knowledge.review.import_history import ImportHistory
from knowledge.store import review_queue
from knowledge.store.database import Connection
from knowledge.store.review_queue import ImportChange, ReviewedTurn, StoredFinding
from snapshot.git.ignore import IgnoreRules, Patterns


class ReviewContext:
    """The setting of one batch of reviews. The costly parts are made when first needed, and most turns need none."""

    def __init__(self, db: Connection, project: str, load_code: Callable[[], CurrentCode]) -> None:
        self.db = db  # of the transaction that is open
        self._project, self._load_code = project, load_code
        self.root = Path(project)
        self.stored: dict[int, list[StoredFinding]] = {}  # by row id, as the last review left them
        self.import_changes: dict[
            int, list[ResolvedImportChange]
        ] = {}  # complete before `import_history` is first used
        self.fresh: dict[int, list[ImportChange]] = {}  # the same, as it will be stored

    @cached_property
    def code(self) -> CurrentCode:
        return self._load_code()

    @cached_property
    def import_history(self) -> ImportHistory:
        stored = review_queue.import_changes(self.db, self._project, without=self.fresh)
        return ImportHistory(self.code, [*stored, *(change for changes in self.fresh.values() for change in changes)])

    def is_ignored(self, path: str) -> bool:
        """Whether git would leave the file out."""
        return any(rules.covers(path) for rules in self._ignore_rules)

    @cached_property
    def _ignore_rules(self) -> tuple[IgnoreRules, Patterns]:
        return IgnoreRules(self.root), personal_excludes(self.root)

    def earlier(self, turn: ReviewedTurn) -> Iterator[ReviewedTurn]:
        """The turns before it in its session, the nearest first."""
        return review_queue.earlier_in_session(self.db, self._project, turn)

    def later(self, sort_key: str, watched: Sequence[str]) -> Iterator[ReviewedTurn]:
        return review_queue.later_turns(self.db, self._project, sort_key, watched)

    def changed_on_disk(self, turn: ReviewedTurn) -> set[str]:
        return review_queue.changed_on_disk(self.db, turn.row)


class Detection(NamedTuple):
    subject: str  # tells it from the rule's other alarms in the same turn
    evidence: dict[str, Any]
    path: str | None  # the file whose diff shows it
    watched: list[str]  # a later turn that changes one of these may resolve it; if there are none, one whose tests pass


@dataclass(frozen=True)
class Rule:
    kind: str
    severity: Literal["high", "medium"]
    find: Callable[[ReviewedTurn, ReviewContext], Iterable[Detection]]
    # Of the later turns that `watched` selects, the nearest first, the one that resolves the finding.
    resolver: Callable[[StoredFinding, Iterator[ReviewedTurn], ReviewContext], ReviewedTurn | None]
