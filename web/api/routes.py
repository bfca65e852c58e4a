"""Every route, in one table. A handler's module is loaded when first asked for, which keeps a start cheap."""

from importlib import import_module

from snapshot.errors import UserError
from web.api.exchange import Handler

ROUTES: dict[tuple[str, str], str] = {
    ("GET", "/"): "assets.page",
    ("GET", "/api/status"): "status.status",
    ("GET", "/api/settings"): "status.settings",
    ("POST", "/api/settings"): "status.change_settings",
    ("GET", "/api/doctor"): "projects.doctor",
    ("GET", "/api/folders"): "projects.folders",
    ("GET", "/api/discovery"): "projects.discovery",
    ("POST", "/api/projects/track"): "projects.track",
    ("POST", "/api/projects/ignore"): "projects.ignore",
    ("POST", "/api/projects/untrack"): "projects.untrack",
    ("POST", "/api/projects/forget"): "projects.forget",
    ("GET", "/api/events"): "events.page",
    ("GET", "/api/event"): "events.one",
    ("GET", "/api/events/stream"): "stream.stream",
    ("GET", "/api/sessions"): "events.sessions",
    ("POST", "/api/sessions/hide"): "events.hide_session",
    ("GET", "/api/sessions/resume"): "transcript.resume",
    ("GET", "/api/transcript"): "transcript.transcript",
    ("POST", "/api/findings/dismiss"): "findings.dismiss",
    ("POST", "/api/findings/seen"): "findings.seen",
    ("GET", "/api/findings/kinds"): "findings.kinds",
    ("POST", "/api/findings/silence"): "findings.silence",
    ("POST", "/api/marks/raise"): "findings.raise_mark",
    ("GET", "/api/diff"): "catch_up.diff",
    ("GET", "/api/why"): "catch_up.why",
    ("GET", "/api/search"): "catch_up.search",
    ("GET", "/api/catch_up"): "catch_up.summary",
    ("GET", "/api/catch_up/report"): "catch_up.markdown",
    ("GET", "/api/catch_up/cards"): "catch_up.new_work",
    ("GET", "/api/catch_up/walk"): "catch_up.walk",
    ("POST", "/api/catch_up/seen"): "catch_up.mark_seen",
    ("GET", "/api/branches"): "change.branches",
    ("GET", "/api/change"): "change.whole",
    ("GET", "/api/change/description"): "description.of_change",
    ("GET", "/api/change/diff"): "change.diff",
    ("GET", "/api/change/lines"): "change.lines",
    ("POST", "/api/change/viewed"): "remarks.mark_viewed",
    ("GET", "/api/comments"): "remarks.listing",
    ("POST", "/api/comments"): "remarks.add",
    ("POST", "/api/comments/edit"): "remarks.edit",
    ("POST", "/api/comments/resolve"): "remarks.resolve",
    ("POST", "/api/comments/delete"): "remarks.delete",
    ("GET", "/api/system"): "system.whole",
    ("GET", "/api/map"): "architecture.whole",
    ("GET", "/api/map/edge"): "architecture.edge",
    ("GET", "/api/map/export"): "architecture.export",
    ("POST", "/api/architecture/revise"): "architecture.revise",
    ("GET", "/api/architecture/history"): "architecture.history",
    ("GET", "/api/architecture/changes"): "architecture.changes",
    ("POST", "/api/context"): "context.fold",
    ("GET", "/api/file_tree"): "files.tree",
    ("GET", "/api/file_search"): "files.search",
    ("GET", "/api/file_guide"): "files.guide",
    ("GET", "/api/file_code"): "files.code",
    ("POST", "/api/knowledge/explain"): "learning.explain",
    ("GET", "/api/knowledge/bank"): "learning.bank",
    ("GET", "/api/knowledge/reading_level"): "learning.reading_level",
    ("POST", "/api/knowledge/reading_level"): "learning.set_reading_level",
    ("GET", "/api/models"): "models.overview",
    ("POST", "/api/models"): "models.save",
    ("POST", "/api/models/activate"): "models.activate",
    ("POST", "/api/models/delete"): "models.delete",
    ("POST", "/api/models/test"): "models.test",
    ("POST", "/api/models/pause"): "models.pause",
    ("GET", "/api/models/last_request"): "models.last_request",
    ("POST", "/api/backfill"): "models.backfill",
    ("GET", "/api/reading_steps"): "models.reading_steps",
    ("POST", "/api/reading_steps"): "models.ask_for_reading_steps",
    ("GET", "/api/memory"): "memory.contents",
    ("GET", "/api/memory/note"): "memory.note",
    ("POST", "/api/memory/note"): "memory.save",
    ("POST", "/api/memory/pin"): "memory.pin",
    ("POST", "/api/memory/snapshot"): "memory.snapshot",
    ("POST", "/api/memory/rollback"): "memory.rollback",
    ("GET", "/api/memory/search"): "memory.search",
    ("POST", "/api/memory/ask"): "memory.ask",
    ("GET", "/api/brief"): "brief.brief",
    ("GET", "/api/brief/tag"): "brief.tag",
    ("POST", "/api/brief/tag"): "brief.choose",
}


def handler_for(method: str, path: str) -> Handler:
    if name := ROUTES.get((method, path)):
        module, function = name.split(".")
        handler: Handler = getattr(import_module(f"web.api.{module}"), function)
        return handler
    if methods := [other for other, route in ROUTES if route == path]:
        raise UserError("wrong_method", f"Use {' or '.join(methods)} for {path}.", 405)
    raise UserError("not_found", f"There is no route {path}.", 404)
