"""A session's hand-over brief, and its tags."""

from knowledge.memory.brief import tags
from knowledge.memory.brief.application import about_application
from knowledge.memory.brief.session import SessionMemory
from web.api.exchange import Request


def brief(request: Request) -> object:
    observer, project = request.observer, request.project
    budget = request.integer("budget", request.settings["memory.token_budget"], lowest=1)
    session = request.text("session_id", "")
    about = about_application(observer.maps, project)
    memory = SessionMemory(observer.store, project, session, observer.models, about)
    return memory.build_context_summary(budget)


def tag(request: Request) -> object:
    return {"event_id": tags.turn_of(request.observer.store, request.project, request.integer("tag")).event_id}


def choose(request: Request) -> object:
    project, choice = request.project, request.choice("choice", tags.CHOICES)
    tags.choose(request.observer.store, project, {request.integer("tag"): choice})
    return {"choice": choice}
