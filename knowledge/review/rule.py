"""What a rule is, and what it reports."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Generic, Literal, Protocol, TypeVar

from knowledge.review.context import ReviewContext
from knowledge.review.mark import Marked
from knowledge.store.review_queue import ReviewedTurn


class _Dataclass(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]


EvidenceT = TypeVar("EvidenceT", bound=_Dataclass)


@dataclass(frozen=True)
class Detection(Generic[EvidenceT]):
    key: str  # tells it from the rule's other findings in the turn; dismissals depend on it, so it must never change
    evidence: EvidenceT
    path: str | None  # the file whose diff shows it
    watched: list[str]  # a later turn that changes one of these may resolve it; if there are none, one whose tests pass


@dataclass(frozen=True, kw_only=True)
class Rule(Generic[EvidenceT]):
    kind: str
    version: int = 1  # raise it when the rule's results change, and every stored turn is reviewed again
    severity: Literal["high", "medium"]
    wording: str  # an English clause for reports, notes and briefs
    evidence: type[EvidenceT]  # its fields are stored, and sent to the page, as JSON
    # What it sees but is too usual to interrupt for, it yields as `Marked`.
    find: Callable[[ReviewedTurn, ReviewContext], Iterable[Detection[EvidenceT] | Marked]]
    # Takes the evidence, the path and the later turns that `watched` selects. Returns the one that resolves it.
    resolver: Callable[[EvidenceT, str, Iterator[ReviewedTurn], ReviewContext], ReviewedTurn | None]
    ends_with_restore: bool = False  # a later turn also resolves it by restoring its file with git
    follows_code: bool = False  # an open finding is judged again whenever the map changes, whoever changed it
    detail: Callable[[EvidenceT], str] | None = None  # what a report quotes in place of the path
    # Takes the evidence and the path. Returns the English prompt that the user can paste to the agent.
    follow_up: Callable[[EvidenceT, str], str] | None = None

    def read_evidence(self, stored: Mapping[str, object]) -> EvidenceT | None:
        """None when another version of the rule stored it with other fields."""
        return self.evidence(**stored) if stored.keys() == {field.name for field in fields(self.evidence)} else None
