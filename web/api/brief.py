"""A session's hand-over brief, and its tags."""

from knowledge.memory.brief import tags
from knowledge.memory.brief.hand_over import hand_over
from web.api.exchange import Request


def brief(request: Request) -> object:
    observer, project = request.observer, request.project
    budget = request.integer("budget", request.settings["memory.token_budget"], lowest=1)
    session = request.text("session_id", "")
    memory = hand_over(observer.maps, observer.changes, project, session, observer.models)
    return memory.build_context_summary(budget)


def tag(request: Request) -> object:
    return {"event_id": tags.turn_of(request.observer.store, request.project, request.integer("tag")).event_id}


def choose(request: Request) -> object:
    project, choice = request.project, request.choice("choice", tags.CHOICES)
    tags.choose(request.observer.store, project, {request.integer("tag"): choice})
    return {"choice": choice}
