"""A project's turns and sessions, as the page, the commands and the MCP tools read them."""

import json
from dataclasses import dataclass

from knowledge.store import Store, file_history, search, sessions, timeline
from knowledge.store.file_history import FileTurn
from knowledge.store.sessions import Session
from knowledge.store.timeline import Event, Filter

__all__ = ["Event", "EventPage", "Filter", "SessionPage", "Timeline"]

LARGEST_PAGE = 500
_MOST_FOUND = 10_000


@dataclass(frozen=True, slots=True)
class EventPage:
    events: list[Event]
    next: str | None  # the `before` of the following page


@dataclass(frozen=True, slots=True)
class SessionPage:
    sessions: list[Session]
    next: str | None
    agents: list[str]  # of the whole project, the most recently active first


@dataclass(frozen=True)
class Timeline:
    store: Store
    project: str

    def events(self, wanted: Filter, limit: int, before: str = "") -> EventPage:
        with self.store.read() as db:
            return EventPage(*timeline.page(db, self.project, wanted, min(limit, LARGEST_PAGE), before))

    def holding(self, words: str) -> str:
        """The turns that hold every word, as `Filter.among` takes them."""
        return json.dumps(search.find_events(self.store, self.project, words, _MOST_FOUND))

    def find(self, event_id: str) -> Event | None:
        with self.store.read() as db:
            return timeline.get(db, self.project, event_id)

    def require(self, event_id: str) -> Event:
        with self.store.read() as db:
            return timeline.require(db, self.project, event_id)

    def sessions(self, limit: int | None = None, before: str = "") -> SessionPage:
        """Without a limit, the page holds every session."""
        with self.store.read() as db:
            found, following = sessions.page(db, self.project, limit and min(limit, LARGEST_PAGE), before)
            return SessionPage(found, following, sessions.agents(db, self.project))

    def set_hidden(self, session_id: str, hidden: bool) -> None:
        with self.store.write() as db:
            sessions.set_hidden(db, self.project, session_id, hidden)

    def turns_changing(self, path: str) -> list[FileTurn]:
        with self.store.read() as db:
            return file_history.of_file(db, self.project, path)

    def last_changed(self) -> dict[str, str]:
        """For each file that a turn changed, the time of the last such turn."""
        with self.store.read() as db:
            return file_history.last_changed(db, self.project)
