"""Search the prompts, replies, paths, commits, commands and marks of a project's turns."""

from dataclasses import dataclass

from knowledge.review.marks import mark_wording
from knowledge.store import Store, review_marks, search, timeline
from knowledge.store.review_marks import TurnMark
from knowledge.store.search_words import bare_words, snippet
from knowledge.store.timeline import Event


@dataclass(frozen=True, slots=True)
class FoundTurn:
    event_id: str
    agent_id: str
    session_id: str
    occurred_at: str
    title: str
    matched: str  # where the snippet is from: "prompt", "reply", "path", "mark", "commit" or "command"
    snippet: str


def search_turns(store: Store, project: str, query: str, limit: int) -> list[FoundTurn]:
    """The turns that hold every word, the best first."""
    event_ids = search.find_events(store, project, query, limit)
    words = bare_words(query.casefold())

    def holds_the_words(mark: TurnMark) -> bool:
        return all(word in _mark_text(mark).casefold() for word in words)

    with store.read() as db:
        # A turn is indexed before its review gives it marks, so they are scanned.
        marked = review_marks.turns_with_mark(db, project, holds_the_words, limit) if words else []
        both = list(dict.fromkeys([*event_ids[: limit - min(len(marked), limit // 2)], *marked, *event_ids]))
        return [_found(event, query) for event_id in both[:limit] if (event := timeline.get(db, project, event_id))]


def _mark_text(mark: TurnMark) -> str:
    return " · ".join([mark_wording(mark.kind), *mark.details, mark.kind])


def _found(event: Event, query: str) -> FoundTurn:
    texts = [("prompt", event.request_text), ("reply", event.result_text), *(("path", f.path) for f in event.files)]
    texts += [("mark", _mark_text(mark)) for mark in event.marks]
    texts += [("commit", commit.subject) for commit in event.commits]
    texts += [("command", command["text"]) for command in event.commands]
    snippets = [(where, shown) for where, text in texts if (shown := snippet(text, query))]
    words = bare_words(query.casefold())
    matched, shown = max(
        snippets, key=lambda one: sum(word in one[1].casefold() for word in words), default=("prompt", event.title)
    )
    return FoundTurn(event.event_id, event.agent_id, event.session_id, event.occurred_at, event.title, matched, shown)
