"""Polls databases that hold many logs. Each is watched as one file, and asked about its logs only when it changed."""

import os
from dataclasses import dataclass, field

from platforms.base import Agent, Stamp
from platforms.readers.formats import UnknownFormatError
from platforms.readers.polled_log import UNSETTLED_NS, Log
from snapshot.errors import UserError

_BUSY_LOOKS = 6  # a database that keeps changing while its logs do not is opened at only one look in this many


@dataclass(eq=False, slots=True)
class _Database:
    path: str
    agent: Agent
    stamp: Stamp | None = None
    listed_ns: int = 0
    logs: dict[str, Stamp] = field(default_factory=dict)
    other_writes: int = 0  # the looks that found it changed since one of its logs last did

    def needs_listing(self, stamp: Stamp) -> bool:
        """Call it once for each look, with the stamp that the file has now."""
        if stamp == self.stamp:
            return abs(self.listed_ns - stamp.modified_ns) < UNSETTLED_NS
        self.other_writes += 1
        return self.other_writes <= _BUSY_LOOKS or self.other_writes % _BUSY_LOOKS == 0


class DatabasePoller:
    def __init__(self, logs: dict[str, Log], unreadable: dict[str, str]) -> None:
        """Both dictionaries are shared with the poller of files. This one adds and removes only its own entries."""
        self._logs, self._unreadable = logs, unreadable
        self._databases: dict[str, _Database] = {}  # by real path
        self.unknown_tables: dict[str, tuple[Agent, str]] = {}  # by path, with a sentence on what is unknown

    def adopt(self, path: str, agent: Agent) -> None:
        self._databases.setdefault(os.path.realpath(path), _Database(path, agent))

    def look(self, now_ns: int) -> list[Log]:
        """The logs that appeared, changed or vanished since the last look."""
        changed = []
        for database in self._databases.values():
            stamps = self._list_logs(database, now_ns)
            if stamps is not None and stamps != database.logs:  # most writes to an editor's database concern no chat
                changed += self._update_logs(database, stamps)
        return changed

    def _list_logs(self, database: _Database, now_ns: int) -> dict[str, Stamp] | None:
        """The stamp of each log in it, or None if it has not changed or cannot be read."""
        reader = database.agent.reader
        try:
            stamp = reader.stamp(database.path)
            if not database.needs_listing(stamp):
                return None
            database.stamp, database.listed_ns = stamp, now_ns
            stamps, tables = reader.logs_in(database.path), reader.unknown_tables(database.path)
        except FileNotFoundError:
            database.stamp, stamps, tables = None, {}, []
        except (OSError, UserError) as error:
            if isinstance(error, UnknownFormatError) and stamp.size:  # an empty file is still being set up
                self.unknown_tables[database.path] = database.agent, error.message
            self._unreadable[database.path] = getattr(error, "strerror", None) or str(error)
            return None
        self._unreadable.pop(database.path, None)
        if tables:
            self.unknown_tables[database.path] = database.agent, f"They are: {', '.join(tables)}."
        else:
            self.unknown_tables.pop(database.path, None)
        return stamps

    def _update_logs(self, database: _Database, stamps: dict[str, Stamp]) -> list[Log]:
        changed = []
        for path in database.logs | stamps:
            log = self._logs.setdefault(path, Log(path, database.agent, None))
            if log.stamp != stamps.get(path):
                log.stamp = stamps.get(path)
                changed.append(log)
            if log.stamp is None:
                del self._logs[path]
        database.logs, database.other_writes = stamps, 0
        return changed
