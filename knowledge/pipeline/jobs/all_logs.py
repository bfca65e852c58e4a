"""The "all_logs" job: notes where every turn worked, also in logs that concern no tracked project.

It runs only when discovery or the doctor asks, and reads only what neither it nor the "logs" job has read before.
"""

import time
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path

from knowledge.pipeline import log_visit
from knowledge.pipeline.jobs.logs import Progress, log_roots, tracked_projects
from knowledge.store import Store, logs, turn_locations
from knowledge.store.logs import LogState
from platforms.readers.log_poller import LogPoller
from platforms.readers.mentions import Mentions
from platforms.readers.polled_log import Log
from platforms.turns.discovery import Nominator
from platforms.turns.versions import reading_version

EVERYWHERE = ("/",)

_STEP_SECONDS = 0.15


@dataclass(eq=False)
class _Round:
    """One pass over the logs, for those that mention these folders."""

    folders: tuple[str, ...]
    mentions: Mentions | None = None  # None until the logs have been listed
    known_folders: Sequence[str] = ()
    unread: Sequence[Log] = ()  # the newest first
    done: int = 0

    @property
    def finished(self) -> bool:
        return self.mentions is not None and self.done == len(self.unread)


class AllLogsJob:
    def __init__(self, store: Store, wake: Callable[[], None]) -> None:
        self._store, self._wake = store, wake
        self._round: _Round | None = None
        self.unreadable: dict[str, str] = {}  # folders of logs, with the cause

    def ask(self, folders: Sequence[str], refresh: bool = False) -> Progress | None:
        """Have the logs about these folders read. Returns how far that has come, or None when it is done."""
        current = self._round
        if current is None or current.folders not in (tuple(folders), EVERYWHERE) or (refresh and current.finished):
            current = self._round = _Round(tuple(folders))
            self._wake()
        return None if current.finished else Progress(current.done, len(current.unread))

    def start_over(self) -> None:
        """Call this after deleting from the cache, so that the next request reads those logs again."""
        self._round = None

    def step(self) -> float | None:
        current = self._round
        if current is None or current.finished:
            return None
        if current.mentions is None:
            self._list(current)
        else:
            self._read_some(current, current.mentions)
        return 0

    def _list(self, current: _Round) -> None:
        tracked, folders = tracked_projects(self._store), current.folders
        aliases = [name for name, real in tracked.spellings.items() if any(map(Path(real).is_relative_to, folders))]
        mentions = Mentions([*folders, *aliases], Nominator(folders, tracked).follow)
        poller = LogPoller(log_roots(self._store))
        poller.look(time.time())
        with self._store.write() as db:
            known = logs.summaries(db, "other_logs")
            others = poller.logs.keys() - turn_locations.timeline_logs(db)
            turn_locations.drop(db, known.keys() - others)

        def is_read(log: Log) -> bool:
            old = known.get(log.path)
            return old is not None and old.holds_for(log.stamp, reading_version(log.agent), mentions.fingerprint)

        unread = [log for log in poller.logs.values() if log.path in others and not is_read(log)]
        for log in unread:
            log.wanted = current.folders == EVERYWHERE  # so that it is read without being searched first
        current.known_folders = [*folders, *tracked.spellings]
        current.unread = sorted(unread, key=lambda log: log.modified_at, reverse=True)
        self.unreadable, current.mentions = poller.unreadable, mentions

    def _read_some(self, current: _Round, mentions: Mentions) -> None:
        visits: list[tuple[LogState | None, log_visit.Visit]] = []
        deadline = time.monotonic() + _STEP_SECONDS
        with self._store.read() as db:
            followed = turn_locations.timeline_logs(db)  # the "logs" job may have reached more of them meanwhile
            left = [log for log in current.unread[current.done :] if log.path not in followed]
            current.unread = [*current.unread[: current.done], *left]
            for log in left:
                assert log.stamp, "the poller looks only once, so every log has a stamp"
                before = logs.load(db, log.path, "other_logs")
                visit = log_visit.visit(log, log.stamp, copy(before), mentions, current.known_folders, paths_only=True)
                visits.append((before, visit))
                if not visit.finished or time.monotonic() > deadline:
                    break
        done = current.done
        with self._store.write() as db:
            for before, visit in visits:
                if logs.load(db, visit.log.path, "other_logs") != before:
                    break  # a command has read on, or a project was forgotten, so it is visited again
                turn_locations.save(db, visit.state, visit.reading)
                done += visit.finished
        current.done = done
