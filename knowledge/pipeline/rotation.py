"""Chooses the projects that a polling job looks at in one step, so that idling costs no more with many projects."""

import heapq
import itertools
from collections.abc import Callable, Collection, Iterator

from knowledge.pipeline.hub import Hub


class Rotation:
    def __init__(self, hub: Hub, idle_per_step: int) -> None:
        self._hub, self._idle_per_step = hub, idle_per_step
        self._visits = itertools.count(1)
        self._last_visit: dict[str, int] = {}

    def visit(self, projects: Collection[str], is_wanted: Callable[[str], bool]) -> Iterator[str]:
        """Those on show or wanted, and the few others that have waited longest. Each counts as visited once yielded."""
        chosen = self._hub.projects_on_show().union(filter(is_wanted, projects))
        idle = [project for project in projects if project not in chosen]
        chosen.update(heapq.nsmallest(self._idle_per_step, idle, lambda project: self._last_visit.get(project, 0)))
        for project in projects:
            if project in chosen:
                self._last_visit[project] = next(self._visits)
                yield project
