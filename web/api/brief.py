"""A session's hand-over brief, and its tags."""

from knowledge.memory.brief.session import SessionMemory
from knowledge.store import briefs
from web.api.exchange import Request


def brief(request: Request) -> object:
    observer, project = request.observer, request.project
    budget = request.integer("budget", observer.store.settings["memory.token_budget"], lowest=1)
    with observer.store.read() as db:
        session = request.text("session_id", "") or briefs.latest_session(db, project)
    return SessionMemory(observer.store, project, session, observer.models).build_context_summary(budget)


def tag(request: Request) -> object:
    project = request.project
    with request.observer.store.read() as db:
        return {"event_id": briefs.event_of_tag(db, project, request.integer("tag"))}


def choose(request: Request) -> object:
    project, choice = request.project, request.choice("choice", briefs.CHOICES)
    with request.observer.store.write() as db:
        briefs.choose(db, project, request.integer("tag"), choice)
    return {"choice": choice}
