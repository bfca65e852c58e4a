"""The optional model: its saved endpoints, what it has used, and what it is asked to do."""

import time

from knowledge.explain.reading_steps import ask_for_steps, kept_steps
from knowledge.model import LANGUAGE_NAMES, ModelError
from knowledge.model.endpoints import ROUTES, Endpoint
from knowledge.model.spending import last_sent, spending
from web.api.exchange import Request


def overview(request: Request) -> object:
    spent = spending(request.observer.store)
    return {
        "models": [endpoint.shown() for endpoint in request.observer.models.endpoints.all()],
        "paused": request.settings["model.paused"],
        "daily_calls": request.settings["model.daily_calls"],
        "calls_today": spent.capped_calls,
        "usage": {"today": spent.today, "total": spent.total},
    }


def save(request: Request) -> object:
    endpoint = _drafted(request)
    request.observer.models.endpoints.save(endpoint)
    request.observer.models_changed()
    return endpoint.shown()


def activate(request: Request) -> object:
    endpoints = request.observer.models.endpoints
    endpoint = endpoints.require(request.text("id"))
    if request.flag("active", True):
        endpoints.save(endpoint)
    else:
        endpoints.deactivate(endpoint.id)
    request.observer.models_changed()
    return overview(request)


def delete(request: Request) -> object:
    endpoints = request.observer.models.endpoints
    endpoints.delete(endpoints.require(request.text("id")).id)
    request.observer.models_changed()
    return overview(request)


def remove_key(request: Request) -> object:
    endpoints = request.observer.models.endpoints
    endpoints.remove_key(endpoints.require(request.text("id")).id)
    request.observer.models_changed()
    return overview(request)


def test(request: Request) -> object:
    """Test the endpoint that the fields describe, or else a saved one. A failed test is answered with 200."""
    models = request.observer.models
    endpoint = _drafted(request) if "base_url" in request.parameters else models.endpoints.require(request.text("id"))
    started = time.monotonic()
    try:
        models.test(endpoint)
    except ModelError as error:
        return {"ok": False, "code": error.code, "message": error.message}
    return {"ok": True, "seconds": round(time.monotonic() - started, 1)}


def pause(request: Request) -> object:
    request.settings.update({"model.paused": request.flag("paused", True)})
    request.observer.models_changed()
    return overview(request)


def last_request(request: Request) -> object:
    return {"request": last_sent(request.observer.store)}


def backfill(request: Request) -> object:
    queued = request.observer.analysis_job.backfill(request.project, request.integer("recent_rounds", lowest=1))
    request.observer.scheduler.wake("analysis", "decisions")
    return {"queued": queued}


def redo_analysis(request: Request) -> object:
    request.observer.analysis_job.redo(request.project, request.text("event_id"))
    request.observer.scheduler.wake("analysis")
    return {"queued": 1}


def cancel_revision(request: Request) -> object:
    return {"cancelled": request.observer.revision_job.cancel()}


def reading_steps(request: Request) -> object:
    """The saved reading steps for the file as it is now, or null. No model is called."""
    guide = request.observer.guides.of(request.file())
    return {"reading_steps": kept_steps(request.observer.store, request.project, guide, _language(request))}


def ask_for_reading_steps(request: Request) -> object:
    observer = request.observer
    guide = observer.guides.of(request.file())
    return {"reading_steps": ask_for_steps(observer.store, observer.models, request.project, guide, _language(request))}


def _language(request: Request) -> str:
    return request.choice("lang", tuple(LANGUAGE_NAMES), "en")


def _drafted(request: Request) -> Endpoint:
    return request.observer.models.endpoints.draft(
        request.text("base_url", longest=2000),
        request.text("model", longest=300),
        request.text("api_key", ""),
        request.choice("kind", tuple(ROUTES), "chat"),
        request.text("id", ""),
    )
