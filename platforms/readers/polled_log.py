"""A log as the pollers know it."""

from dataclasses import dataclass

from platforms.base import Agent, Stamp

UNSETTLED_NS = 2 * 10**9  # what changed this shortly before a look could change again within one tick of its clock


@dataclass(eq=False, slots=True)
class Log:
    path: str
    agent: Agent
    stamp: Stamp | None  # None once it is gone
    wanted: bool = False  # it concerns a tracked project, so it is watched more closely

    @property
    def modified_at(self) -> float:
        return self.stamp.modified_ns / 1e9 if self.stamp else 0.0
