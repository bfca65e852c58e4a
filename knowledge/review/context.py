"""What a rule may look at besides the turn itself."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path

from graph.system import build_system
from graph.system.changes import SystemChange
from graph.system.model import System
from graph.uses import Definition
from graph.uses.broken import Checkout
from knowledge.review.committed import Committed, committed_before
from knowledge.review.current_code import CurrentCode
from knowledge.review.excludes import personal_excludes
from knowledge.review.forbidden_imports import Forbidden
from knowledge.review.import_changes import ResolvedImportChange
from knowledge.review.import_history import ImportHistory
from knowledge.store import checks, import_rules, review_queue
from knowledge.store.database import Connection
from knowledge.store.review_queue import ReviewedTurn
from knowledge.store.review_results import StoredFinding, findings_of
from platforms.digest.edits import Edit
from platforms.turns.check_history import Checked
from snapshot.errors import UserError
from snapshot.git.ignore import IgnoreRules, Patterns
from snapshot.paths import safe_path
from snapshot.source import read_unredacted


@dataclass(frozen=True, slots=True)
class Sources:
    """How a review reads the project's code and the turns' patches. The defaults are for a batch that cannot."""

    code: Callable[[], CurrentCode]
    checkout: Callable[[Path], Checkout | None] = lambda folder: None
    removals: Callable[[ReviewedTurn, "ReviewContext"], Mapping[str, list[Definition]]] = lambda turn, context: {}
    # The net edit of a file that a turn overwrote. It is given the file's old text, in case no log shows that.
    overwrite: Callable[[ReviewedTurn, str, str | None], Edit | None] = lambda turn, path, old: None
    # What a turn did to the application. None means that it cannot tell, and then the turn keeps what it had.
    system_changes: Callable[[ReviewedTurn], list[SystemChange] | None] = lambda turn: None


class ReviewContext:
    """What the reviews of one batch share. The costly parts are made on first use, since most turns need none."""

    def __init__(self, db: Connection, project: str, turns: Sequence[ReviewedTurn], sources: Sources) -> None:
        self.db = db  # of the transaction that is open
        self.project, self.sources = project, sources
        self.root = Path(project)
        # These are by the row id of a turn, and complete before a rule runs.
        self.turns = {turn.row: turn for turn in turns}  # the batch, and the earlier turns that were looked up
        self.stored = findings_of(db, list(self.turns))  # as the last review left them
        self.import_changes: dict[int, list[ResolvedImportChange]] = {}
        self.import_errors: dict[int, Exception] = {}
        self._texts: dict[tuple[str, str], str | None] = {}
        self._committed = lru_cache(maxsize=1)(committed_before)  # several rules ask about the same turn

    def folder_of(self, turn: ReviewedTurn) -> Path:
        """The checkout that it worked in. Once its worktree is gone, its work can only be in the project's own."""
        folder = Path(turn.trace.checkout or self.root)
        return folder if folder.is_dir() else self.root

    def is_as_left(self, turn: ReviewedTurn, path: str, is_gone: bool) -> bool:
        """False for a file that has since come back to the turn's checkout, or has since gone."""
        return os.path.lexists(self.folder_of(turn) / path) != is_gone

    def text_today(self, turn: ReviewedTurn, path: str) -> str | None:
        """A file of the turn's checkout. It is "" if the file has gone, and None if it is never opened, like `.env`."""
        key = (turn.trace.checkout, path)
        if key not in self._texts:
            try:
                self._texts[key] = read_unredacted(safe_path(self.folder_of(turn), path))
            except UserError as error:
                self._texts[key] = "" if error.code == "file_not_found" else None
        return self._texts[key]

    def committed(self, turn: ReviewedTurn) -> Committed | None:
        """This asks git, so it is only for a turn that may have a finding."""
        return self._committed(self.folder_of(turn), turn.occurred_at)

    def raised_before(self, turn: ReviewedTurn, kind: str) -> list[StoredFinding]:
        """A rule that looks at today's code keeps these, so that they are shown as resolved and do not just vanish."""
        return [old for old in self.stored.get(turn.row, ()) if old.kind == kind]

    def import_changes_in(self, turn: ReviewedTurn) -> list[ResolvedImportChange]:
        """Raises if they could not be worked out, so that a rule does not take the turn to have none."""
        if error := self.import_errors.get(turn.row):
            raise error
        return self.import_changes.get(turn.row, [])

    @cached_property
    def code(self) -> CurrentCode:
        return self.sources.code()

    @cached_property
    def system(self) -> System:
        return build_system(self.code.snapshot, self.code.resolver)

    @cached_property
    def import_history(self) -> ImportHistory:
        stored = review_queue.import_changes(self.db, self.project, without=self.import_changes)
        fresh = (change.as_stored() for changes in self.import_changes.values() for change in changes)
        return ImportHistory(self.code, [*stored, *fresh])

    @cached_property
    def forbidden(self) -> list[Forbidden]:
        return list(map(Forbidden, import_rules.load(self.db, self.project)))

    def is_ignored(self, path: str) -> bool:
        """Whether git would leave the file out."""
        return any(rules.covers(path) for rules in self._ignore_rules)

    @cached_property
    def _ignore_rules(self) -> tuple[IgnoreRules, Patterns]:
        return IgnoreRules(self.root), personal_excludes(self.root)

    def earlier(self, turn: ReviewedTurn) -> Iterator[ReviewedTurn]:
        """The turns before it in its session, the nearest first."""
        for row in review_queue.earlier_in_session(self.db, self.project, turn):
            if row not in self.turns:
                self.turns[row] = review_queue.by_row(self.db, row)
            yield self.turns[row]

    def recent_prompts(self, turn: ReviewedTurn, count: int = 4) -> list[str]:
        """The turn's prompt, then those before it in its session."""
        return [turn.prompt, *(each.prompt for each in islice(self.earlier(turn), count - 1))]

    def replies_since(self, turn: ReviewedTurn, check: Checked) -> str:
        """What the agent said from the check to the end of the turn."""
        return "\n".join([*review_queue.step_texts(self.db, turn.row, "reply", check.at), turn.reply])

    def replies(self, turn: ReviewedTurn) -> list[str]:
        """All that the agent said in the turn."""
        return review_queue.step_texts(self.db, turn.row, "reply")

    def commands_since(self, turn: ReviewedTurn, at: str) -> list[str]:
        return review_queue.step_texts(self.db, turn.row, "command", at)

    def later(self, sort_key: str, watched: Sequence[str]) -> Iterator[ReviewedTurn]:
        return review_queue.later_turns(self.db, self.project, sort_key, watched)

    def first_covering(self, check: Checked, after: str = "") -> ReviewedTurn | None:
        """The first turn that has ended and whose pass covers the check, after it ran and after the time `after`."""
        reached = f"{max(check.at, after)}_{checks.END}"
        while found := checks.first_covering(self.db, self.project, check, reached):
            turn = review_queue.by_event_id(self.db, self.project, found.result.event_id or "")
            if turn and turn.is_completed:
                return turn
            reached = found.position
        return None

    def changed_on_disk(self, turn: ReviewedTurn) -> set[str]:
        return review_queue.changed_on_disk(self.db, turn.row)
