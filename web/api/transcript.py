"""Routes for a turn's conversation, and for taking its session up again."""

from knowledge.history.transcript import STEPS_AT_ONCE, Transcript, Wanted, read_transcript, resume_of
from knowledge.pipeline.jobs.logs import tracked_projects
from web.api.exchange import Request


def transcript(request: Request) -> Transcript:
    wanted = Wanted(
        offset=request.integer("offset", 0),
        limit=request.integer("limit", STEPS_AT_ONCE, lowest=1, highest=STEPS_AT_ONCE),
        command=request.text("command", ""),
        file=request.text("file", ""),
        step=request.integer("step") if "step" in request.parameters else None,
    )
    store = request.observer.store
    return read_transcript(store, tracked_projects(store), request.project, request.text("event_id"), wanted)


def resume(request: Request) -> object:
    return {"command": resume_of(request.observer.store, request.project, request.text("session_id"))}
