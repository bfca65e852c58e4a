"""Rewinds in logs whose records form a tree: the conversation goes on from where an earlier prompt once did."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from platforms.base import Adapter
from platforms.turns.signals import Rewound

_MAX_FORKS = 100


@dataclass
class TreeAdapter(Adapter):
    leaf: str | None = None  # the latest record
    forks: list[list[str | None]] = field(default_factory=list)  # for each live turn: its prompt's parent, its id

    def follow(self, record_id: str | None, parent: str | None) -> Iterator[Rewound]:
        """Call with every record."""
        jumped, self.leaf = parent != self.leaf, record_id
        undone = next((index for index, fork in enumerate(self.forks) if fork[0] == parent), None) if jumped else None
        if undone is not None:
            yield Rewound(since=self.forks[undone][1])
            del self.forks[undone:]

    def note_prompt(self, turn: str, parent: str | None) -> None:
        self.forks = [*self.forks[-_MAX_FORKS:], [parent, turn]]
