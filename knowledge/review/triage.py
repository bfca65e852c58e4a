"""What the user does with findings: dismissing them, and marking them as seen."""

from collections.abc import Collection
from dataclasses import dataclass

from knowledge.store import Store, reviews


@dataclass(frozen=True, slots=True)
class Seen:
    event_ids: list[str]  # the turns whose findings changed
    unseen: int  # the project's findings that are still unseen


def dismiss(store: Store, project: str, finding_id: str, dismissed: bool) -> str:
    """Returns the id of the finding's turn."""
    with store.write() as db:
        return reviews.dismiss(db, project, finding_id, dismissed)


def mark_seen(store: Store, project: str, finding_ids: Collection[str] | None) -> Seen:
    """Marks these findings, or with None all of the project's."""
    with store.write() as db:
        return Seen(reviews.mark_seen(db, project, finding_ids), reviews.unseen_counts(db)[project])
