"""The inbox of all tracked projects. A project's part is worked out again only after its turns have changed."""

import os
import threading
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from knowledge.history.change.changes import Changes
from knowledge.history.inbox import KINDS, WAITING, Item, ProjectInbox, inbox_of
from knowledge.pipeline.hub import Hub
from knowledge.store import Store, projects, seen

_KEPT_FOR = timedelta(minutes=10)  # items also age, and branches are merged, with no turn changing


@dataclass(frozen=True, slots=True)
class Listing:
    items: list[Item]  # by kind, and then the newest first
    working: int  # agents
    serial: int  # for marking as seen no more than was listed


class _Kept(NamedTuple):
    version: int
    at: datetime
    inbox: ProjectInbox


class Inbox:
    def __init__(self, store: Store, hub: Hub, changes: Changes) -> None:
        self._store, self._hub, self._changes = store, hub, changes
        self._kept: dict[str, _Kept] = {}
        self._lock = threading.Lock()  # several tabs ask at the same moment

    def listing(self) -> Listing:
        with self._store.read() as db:
            tracked, serial = projects.tracked(db), seen.latest_serial(db)
        with self._lock:
            self._kept = {project: self._current(project) for project in tracked}
            parts = [kept.inbox for kept in self._kept.values()]
        # A turn that worked in several projects asks its question once.
        unique = {
            (item.id, "" if item.kind in WAITING else item.project): item for part in parts for item in part.items
        }
        items = sorted(unique.values(), key=lambda item: (-KINDS.index(item.kind), item.at), reverse=True)
        return Listing(items, len({turn for part in parts for turn in part.working}), serial)

    def _current(self, project: str) -> _Kept:
        kept, version, now = self._kept.get(project), self._hub.turns_version(project), datetime.now(UTC)
        is_recent = kept and kept.version == version and abs(now - kept.at) < _KEPT_FOR
        if kept and is_recent and all(map(os.path.isdir, kept.inbox.worktrees)):
            return kept
        return _Kept(version, now, inbox_of(self._store, self._changes, project, now))
