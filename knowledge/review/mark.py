"""What a mark is: a true, usual fact about a turn. It informs, and never counts as needing a look."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from knowledge.review.context import ReviewContext
from knowledge.store.review_queue import ReviewedTurn


@dataclass(frozen=True)
class Marked:
    """One occurrence of a mark. Those of one kind in a turn are joined into one chip."""

    kind: str
    detail: str | None = None  # a name such as a branch, a package or a lint rule; never code, and never translated
    path: str | None = None  # the project's file whose diff shows it


@dataclass(frozen=True, kw_only=True)
class Mark:
    kind: str
    version: int = 1  # raise it when the mark's results change, and every stored turn is reviewed again
    wording: str  # an English clause for reports and search
    # It is None for a mark that a rule, or another mark's `find`, yields.
    find: Callable[[ReviewedTurn, ReviewContext], Iterable[Marked]] | None = None
