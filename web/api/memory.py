"""A project's notebook, or with `scope=global` the global one."""

from knowledge.memory.notebook import suggested_pins
from knowledge.memory.notebook.project import LONGEST_QUERY, RESULTS, ProjectMemory
from web.api.exchange import Request, fields_of
from web.api.guard import MAX_BODY_BYTES


def contents(request: Request) -> object:
    memory = _memory(request)
    problem = request.observer.decisions_job.model_problems.get(memory.notebook.namespace)
    return fields_of(memory.contents(request.flag("whole"))) | {
        "problem": problem,
        "suggested_pins": suggested_pins.suggested(memory.notebook),
    }


def note(request: Request) -> object:
    return _memory(request).page(request.text("note"))


def save(request: Request) -> object:
    memory, text = _memory(request), request.text("text", longest=MAX_BODY_BYTES)
    return _changed(request, memory.page(memory.save(request.text("note"), text, request.text("version"))))


def pin(request: Request) -> object:
    memory, text = _memory(request), request.text("text")
    if request.flag("pinned", True):
        memory.pin(text)
    else:
        memory.unpin(text)
    return _changed(request, {"pins": memory.notebook.pins()})


def dismiss_suggestion(request: Request) -> object:
    notebook = _memory(request).notebook
    suggested_pins.dismiss(notebook, request.text("text"))
    return _changed(request, {"suggested_pins": suggested_pins.suggested(notebook)})


def snapshot(request: Request) -> object:
    return _changed(request, _memory(request).snapshot())


def snapshots(request: Request) -> object:
    return {"snapshots": _memory(request).rollback_previews()}


def versions(request: Request) -> object:
    return _memory(request).versions_of(request.text("note"))


def version(request: Request) -> object:
    return {"text": _memory(request).text_at(request.text("note"), request.text("version"))}


def restore(request: Request) -> object:
    memory, name = _memory(request), request.text("note")
    memory.restore(name, request.text("version"))
    return _changed(request, memory.versions_of(name))


def find(request: Request) -> object:
    return {"notes": _memory(request).find(request.text("query", longest=LONGEST_QUERY))}


def rollback(request: Request) -> object:
    return _changed(request, _memory(request).roll_back(request.text("name", "")))


def search(request: Request) -> object:
    query = request.text("query", longest=LONGEST_QUERY)
    return _memory(request).search(query, request.integer("limit", RESULTS, lowest=1, highest=50))


def ask(request: Request) -> object:
    question = request.text("question", longest=LONGEST_QUERY)
    return _memory(request).ask(question, request.choice("lang", ("", "en", "zh"), ""))


def _memory(request: Request) -> ProjectMemory:
    is_global = request.choice("scope", ("project", "global"), "project") == "global"
    return request.observer.notes_job.memory(None if is_global else request.project)


def _changed(request: Request, answer: object) -> object:
    request.observer.hub.publish(None, "memory")
    return answer
