"""Tells open pages what changed. A slow page costs a bounded backlog and never holds up a job."""

import itertools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

BACKLOG = 200
_ABOUT_TURNS = frozenset({"turn", "sessions", "catch_up", "resync"})


class Notice(NamedTuple):
    name: str  # "turn", "map", "status", "resync", ...
    key: str = ""  # which one; for "turn", its event_id


class Subscription:
    def __init__(self, project: str) -> None:
        self.project = project
        self._waiting: dict[Notice, None] = {}  # an ordered set, so a burst about one turn is one notice
        self._arrived = threading.Condition()

    def offer(self, notice: Notice) -> None:
        with self._arrived:
            if len(self._waiting) >= BACKLOG:
                self._waiting = {Notice("resync"): None}
            self._waiting[notice] = None
            self._arrived.notify()

    def take(self, seconds: float) -> list[Notice]:
        """What has arrived, after waiting at most `seconds` for something to."""
        with self._arrived:
            self._arrived.wait_for(lambda: self._waiting, seconds)
            notices, self._waiting = list(self._waiting), {}
        return notices


class Hub:
    def __init__(self) -> None:
        self._subscriptions: list[Subscription] = []
        self._next_version = itertools.count(1)
        self._versions: dict[str | None, int] = {}

    def publish(self, project: str | None, name: str, key: str = "") -> None:
        """Tell the pages that watch `project`, or all pages. Call it after the change has been committed."""
        if name in _ABOUT_TURNS:
            self._versions[project] = next(self._next_version)
        for subscription in self._subscriptions.copy():
            if project in (None, subscription.project):
                subscription.offer(Notice(name, key))
            elif name in _ABOUT_TURNS:
                subscription.offer(Notice("inbox"))  # it spans all projects

    def turns_version(self, project: str) -> int:
        """Rises when the project's turns change, or what the user did with them."""
        return max(self._versions.get(project, 0), self._versions.get(None, 0))

    def projects_on_show(self) -> set[str]:
        return {subscription.project for subscription in self._subscriptions.copy()}

    @contextmanager
    def subscribe(self, project: str) -> Iterator[Subscription]:
        subscription = Subscription(project)
        self._subscriptions.append(subscription)
        try:
            yield subscription
        finally:
            self._subscriptions.remove(subscription)
