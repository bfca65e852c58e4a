"""A project's turns and sessions, as the page, the commands and the MCP tools read them."""

import json
from dataclasses import dataclass, replace

from knowledge.history.usage import costs
from knowledge.history.usage.prices import load_prices
from knowledge.store import Store, change_turns, file_history, search, sessions, timeline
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
            found, following = timeline.page(db, self.project, wanted, min(limit, LARGEST_PAGE), before)
        return EventPage(self._priced(*found), following)

    def holding(self, words: str) -> str:
        """The turns that hold every word, as `Filter.among` takes them."""
        return json.dumps(search.find_events(self.store, self.project, words, _MOST_FOUND))

    def find(self, event_id: str) -> Event | None:
        with self.store.read() as db:
            event = timeline.get(db, self.project, event_id)
        return event and self._priced(event)[0]

    def require(self, event_id: str) -> Event:
        with self.store.read() as db:
            return self._priced(timeline.require(db, self.project, event_id))[0]

    def sessions(self, limit: int | None = None, before: str = "") -> SessionPage:
        """Without a limit, the page holds every session, and leaves out their usage, which takes too long to add up."""
        with self.store.read() as db:
            found, following = sessions.page(db, self.project, limit and min(limit, LARGEST_PAGE), before)
            if limit:
                prices = load_prices(self.store.folder)
                for index, session in enumerate(found):
                    rows = change_turns.of_session(db, self.project, session.session_id)
                    found[index] = replace(session, usage=costs.of_rows(db, rows, prices))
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

    def _priced(self, *events: Event) -> list[Event]:
        prices = load_prices(self.store.folder)
        for event in events:
            event.cost = costs.of_turn(event.usage.models, prices).cost if event.usage else None
        return list(events)
