"""Follows the status files that some agents keep beside their logs, and notes on turns what they say."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from knowledge.store import Store, session_status
from platforms.base import Agent, SessionStatus, StatusFiles

_EVERY_SECONDS = 1


@dataclass
class _Source:
    files: StatusFiles
    folders: set[Path] = field(default_factory=set)
    stamps: dict[Path, tuple[int, int]] | None = None
    statuses: dict[str, SessionStatus] = field(default_factory=dict)
    named_up_to: int = 0  # the last turn that has been given its session's title


class StatusPoller:
    def __init__(self, store: Store, roots: Iterable[tuple[Agent, Path]]) -> None:
        self._store = store
        self._sources: dict[str, _Source] = {}
        for agent, root in roots:
            if agent.status_files:
                self._sources.setdefault(agent.id, _Source(agent.status_files)).folders.add(root.parent)
        self._due = 0.0

    def look(self, now: float, logs_went_on: bool) -> list[tuple[str, str]]:
        """Returns the project and id of each event that changed. A status may be written ahead of its log."""
        is_due = now >= self._due
        if is_due:
            self._due = now + _EVERY_SECONDS
        changed = []
        for agent, source in self._sources.items():
            if (is_due and _read_again(source)) or (logs_went_on and source.statuses):
                with self._store.write() as db:
                    turns = session_status.note_approvals(db, agent, source.statuses)
                    named, source.named_up_to = session_status.note_titles(
                        db, agent, source.statuses, source.named_up_to
                    )
                    changed += session_status.events_of(db, turns + named)
        return changed


def _read_again(source: _Source) -> bool:
    stamps = dict(_stamps(source))
    if stamps == source.stamps:
        return False
    try:
        source.statuses = source.files.read(list(stamps))
    except OSError:
        return False  # one went just now, and the next look will not list it
    source.stamps, source.named_up_to = stamps, 0
    return True


def _stamps(source: _Source) -> Iterator[tuple[Path, tuple[int, int]]]:
    for folder in filter(os.path.isdir, source.folders):  # most agents are not installed
        with suppress(OSError):  # these files come and go with the agent's processes
            for path in folder.glob(source.files.pattern):
                status = path.stat()
                yield path, (status.st_mtime_ns, status.st_size)
