"""Search the prompts, replies and paths of a project's turns."""

from dataclasses import dataclass

from knowledge.store import Store, search, timeline
from knowledge.store.search_words import bare_words, snippet
from knowledge.store.timeline import Event

_TITLE_CHARS = 200


@dataclass(frozen=True, slots=True)
class FoundTurn:
    event_id: str
    agent_id: str
    session_id: str
    occurred_at: str
    title: str  # the start of its prompt
    matched: str  # where the snippet is from: "prompt", "reply" or "path"
    snippet: str


def search_turns(store: Store, project: str, query: str, limit: int) -> list[FoundTurn]:
    """The turns that hold every word, the best first."""
    event_ids = search.find_events(store, project, query, limit)
    with store.read() as db:
        return [_found(event, query) for event_id in event_ids if (event := timeline.get(db, project, event_id))]


def _found(event: Event, query: str) -> FoundTurn:
    title = " ".join(event.request_text.split())[:_TITLE_CHARS]
    texts = [("prompt", event.request_text), ("reply", event.result_text), *(("path", f.path) for f in event.files)]
    snippets = [(where, shown) for where, text in texts if (shown := snippet(text, query))]
    words = bare_words(query.casefold())
    matched, shown = max(
        snippets, key=lambda one: sum(word in one[1].casefold() for word in words), default=("prompt", title)
    )
    return FoundTurn(event.event_id, event.agent_id, event.session_id, event.occurred_at, title, matched, shown)
