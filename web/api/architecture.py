"""The map: components and their edges, exports, revisions and their history."""

from typing import Any

from graph.components import Label
from graph.components.architecture import imports_behind
from graph.layout import Layout, lay_out
from graph.layout.export import Look, to_mermaid, to_svg
from graph.layout.surroundings import Surroundings, surroundings
from knowledge.history.change.shapes import Subject
from knowledge.history.revisions import KEPT_REVISIONS, Revision, Revisions
from knowledge.map.earlier import view_at
from knowledge.map.layouts import forget_places, layout_of
from knowledge.map.picture import captions, labels_at_rest
from knowledge.map.project_map import ProjectMap, View
from knowledge.map.sides import Sides, sides_of_change
from knowledge.model import ModelError
from snapshot.errors import UserError
from snapshot.facts import Coverage
from snapshot.redact.redactor import redact
from snapshot.text import well_formed
from web.api.exchange import Document, Request, fields_of

_MOST_IMPORTS = 200
_MOST_SHOWN = 80
_LABEL = ("name", "note", "text", "tone")


def whole(request: Request) -> object:
    observer, project = request.observer, request.project
    if not request.flag("wait", True) and observer.map_job.scanning(project):
        return _not_yet(request)
    current = observer.maps.current(project)
    view = _view(request, current)
    sides = _sides(request, view)
    is_plan = not view.trail and not view.earlier
    authored = {group.id for group in current.plan.groups if group.authored and is_plan}
    authored -= {label.id for label in current.plan.labels if label.name}
    components = [
        {
            **fields_of(part),
            "can_open": part.id in view.openable,
            "named_by_model": part.id in authored,
            "label": current.plan.label_of(part.id) if is_plan else None,
        }
        for part in view.level.components
    ]
    shown = {"revision": view.earlier or current.revision, "components": components, "edges": view.level.edges}
    revisions = _revisions(request)
    if request.flag("incorporated"):  # this list grows with the history, so it is sent only on request
        shown["incorporated_events"] = revisions.incorporated_events()
    return {
        "architecture": shown,
        "glossary": revisions.glossary(),
        "layout": _layout(request, view, sides),
        "shown": _show(request),
        "captions": sides.after if sides else captions(current.system),
        "sides": sides and {name: getattr(sides, name) for name in ("folders", "cut", "holders", "before")},
        "unread_languages": current.system.unread_languages,
        "trail": [{"id": part.id, "name": part.name} for part in view.trail],
        "used_from_outside": view.used_from_outside,
        "latest_revision": current.revision,
        "reading_route": view.reading_route,
        "languages": current.languages,
        "coverage": current.snapshot.coverage,
        "architecture_job": _job(request),
        "scanning": False,
    }


def edge(request: Request) -> object:
    view = _view(request)
    ends = request.text("source"), request.text("target")
    sides = _sides(request, view)
    link = (sides.around if sides else _surroundings(request, view)).evidence(ends)
    if link and not any((edge.source, edge.target) == ends for edge in view.level.edges):
        return {"imports": [], "lines": link.lines[:_MOST_IMPORTS], "total": len(link.lines)}
    source, target = map(view.component, ends)
    found = [] if view.earlier else imports_behind(source, target, view.survey.links)
    imports = [{"from": one.source, "to": one.target, "line": one.line} for one in found[:_MOST_IMPORTS]]
    return {"imports": imports, "total": len(found)}


def export(request: Request) -> object:
    kind, view = request.choice("format", ("svg", "mermaid")), _view(request)
    stem = "-".join(["architecture", *(part.id for part in view.trail)])
    title = " / ".join([view.survey.snapshot.root.name, *(part.name for part in view.trail)])
    layout = _layout(request, view, _sides(request, view))
    system = request.observer.maps.current(request.project).system
    labels = _labels(request) or labels_at_rest(title, layout, view.level.components, system)
    if kind == "mermaid":
        return Document("text/plain; charset=utf-8", to_mermaid(layout, labels).encode(), f"{stem}.mmd")
    return Document("image/svg+xml", to_svg(layout, labels).encode(), f"{stem}.svg")


def revise(request: Request) -> object:
    observer, project = request.observer, request.project
    full = request.choice("mode", ("full", "incremental"), "incremental") == "full"
    before = observer.maps.current(project).revision
    try:
        revised, error = observer.revision_job.revise_now(project, "full" if full else "incremental")
        if full:
            forget_places(observer.store, project)
    finally:
        observer.hub.publish(project, "map")
        observer.scheduler.wake("map", "revision")
    return {"revision": revised.revision, "changed": revised.revision != before, "model_error": _cause(error)}


def restore(request: Request) -> object:
    return _revise_by_hand(request, back_to=request.integer("revision", lowest=1))


def label(request: Request) -> object:
    """A field that is left out stays as it is, and an empty one is taken back."""
    old = request.observer.maps.current(request.project).plan.label_of(request.text("component"))
    name, summary = request.text("name", old.name, longest=40), request.text("summary", old.summary, longest=240)
    name, summary = (" ".join(redact(text).split()) for text in (name, summary))
    return _revise_by_hand(request, label=Label(old.id, name, summary))


def _revise_by_hand(request: Request, back_to: int | None = None, label: Label | None = None) -> object:
    observer, project = request.observer, request.project
    before = observer.maps.current(project).revision
    revised = observer.reviser.revise(project, "incremental", back_to=back_to, label=label)
    observer.hub.publish(project, "map")
    observer.scheduler.wake("map")
    return {"revision": revised.revision, "changed": revised.revision != before}


def history(request: Request) -> object:
    revisions = _revisions(request).latest(request.integer("limit", 100, 1, KEPT_REVISIONS))
    return {
        "revisions": [
            {
                **_stamp(revision),
                "components": revision.outline.components,
                "edges": [{"source": e.source, "target": e.target, "weight": e.weight} for e in revision.outline.edges],
            }
            for revision in revisions
        ]
    }


def changes(request: Request) -> object:
    first, last = request.integer("from", lowest=1), request.integer("to", lowest=1)
    if first > last:
        raise UserError("bad_parameter", "The parameter 'from' must not be a later revision than 'to'.")
    found = _revisions(request).compare(first, last)
    ends = {"from": _stamp(found.before), "to": _stamp(found.after)}
    return {**ends, **fields_of(found.changes), "names": found.names, "turns": found.turns}


def _revisions(request: Request) -> Revisions:
    return Revisions(request.observer.store, request.project)


def _not_yet(request: Request) -> object:
    done, total = request.observer.maps.progress(request.project)
    return {
        "architecture": {"revision": 0, "components": [], "edges": []},
        "glossary": [],
        "layout": lay_out([], []),
        "shown": [],
        "captions": {},
        "sides": None,
        "unread_languages": [],
        "trail": [],
        "used_from_outside": [],
        "latest_revision": 0,
        "reading_route": [],
        "languages": [],
        "coverage": Coverage(total, done),
        "architecture_job": _job(request),
        "scanning": True,
    }


def _job(request: Request) -> dict[str, object]:
    observer, project = request.observer, request.project
    return {
        "busy": observer.reviser.busy(project),
        "pending": observer.map_job.pending(project) or observer.revision_job.pending(project),
        "error": _cause(observer.revision_job.error(project)),
    }


def _cause(error: ModelError | None) -> dict[str, str] | None:
    return {"code": error.code, "message": error.message} if error else None


def _inside(request: Request) -> list[str]:
    return [part for part in request.text("inside", "").split("/") if part]


def _view(request: Request, current: ProjectMap | None = None) -> View:
    current = current or request.observer.maps.current(request.project)
    revision = request.integer("revision", current.revision)
    if revision == current.revision:
        return current.view.inside(_inside(request))
    return view_at(request.observer.store, request.project, current, revision).inside(_inside(request))


def _surroundings(request: Request, view: View) -> Surroundings:
    """Routes and resources are known only as they are today, so an earlier revision gets just the apps."""
    if view.trail:
        return Surroundings()
    around = surroundings(request.observer.maps.current(request.project).system, view.level.components)
    return Surroundings(around.apps, around.app_of) if view.earlier else around


def _sides(request: Request, view: View) -> Sides | None:
    """Of the turn or branch that is asked for. Its impact speaks only of today's top level."""
    event_id, branch = request.text("event_id", ""), request.text("branch", "")
    if view.trail or view.earlier or not (event_id or branch):
        return None
    observer, project = request.observer, request.project
    change = request.timeline.require(event_id) if event_id else observer.changes.of(project, Subject.of(branch, ""))
    paths = [file.path for file in change.files]
    return sides_of_change(observer.maps.current(project), _surroundings(request, view), paths, change.impact)


def _layout(request: Request, view: View, sides: Sides | None) -> Layout:
    around, keep = _surroundings(request, view), not view.earlier
    today = layout_of(request.observer.store, request.project, view, around, _show(request), keep=keep)
    return sides.laid_over(today, view.level) if sides and (sides.folders or sides.around != around) else today


def _show(request: Request) -> list[str]:
    return [name for name in request.text("show", "").split(",") if name][:_MOST_SHOWN]


def _labels(request: Request) -> dict[str, Look]:
    try:
        given: Any = request.parameters.get("labels", {})
        return {key: Look(*(well_formed(label.get(name, "")) for name in _LABEL)) for key, label in given.items()}
    except (AttributeError, TypeError) as error:
        complaint = f"The parameter 'labels' must give each shape's {', '.join(_LABEL)} as text."
        raise UserError("bad_parameter", complaint) from error


def _stamp(revision: Revision) -> dict[str, object]:
    return {"revision": revision.revision, "revised_at": revision.revised_at, "mode": revision.mode}
