"""The tags of a brief, such as §12§. Each leads back to a turn, and the user can keep or drop its item."""

from collections.abc import Mapping

from knowledge.store import Store, briefs, timeline
from knowledge.store.briefs import CHOICES

__all__ = ["CHOICES", "choose", "turn_of"]


def turn_of(store: Store, project: str, tag: int) -> timeline.Event:
    with store.read() as db:
        return timeline.require(db, project, briefs.event_of_tag(db, project, tag))


def choose(store: Store, project: str, choices: Mapping[int, str]) -> None:
    """Saves a choice for each tag, or none of them if a tag is unknown."""
    with store.write() as db:
        for tag, choice in choices.items():
            briefs.choose(db, project, tag, choice)
