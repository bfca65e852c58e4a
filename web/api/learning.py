"""Learning: explain a selection, browse the knowledge bank, and choose a reading level."""

from knowledge.bank import load_bank
from knowledge.explain.selection import LONGEST_QUESTION, LONGEST_TEXT, Origin, Selection
from knowledge.memory.notebook import profile
from knowledge.model import language_for
from snapshot.errors import UserError
from web.api.exchange import Request

_MOST_FILES = 12


def explain(request: Request) -> object:
    selection = _selection(request)
    if request.flag("cache_only"):
        return request.observer.explainer.look_up(selection)
    return request.observer.explainer.ask(selection, refresh=request.flag("refresh"))


def forget(request: Request) -> object:
    request.observer.explainer.forget(_selection(request))
    return {"forgotten": True}


def bank(request: Request) -> object:
    """Every entry, or with `q` those that fit, best first."""
    query = request.text("q", "", longest=LONGEST_TEXT)
    entries, language = load_bank().search(query) if query else load_bank().entries, _language(request, query)
    return {"entries": [entry.to_json(language) for entry in entries]}


def concept_files(request: Request) -> object:
    """The project's source files that use a concept of the bank, best first."""
    entry = load_bank().entry(request.text("id"))
    if entry is None:
        raise UserError("unknown_concept", "The knowledge bank has no entry with that id.", 404)
    survey = request.observer.maps.current(request.project).survey
    paths = load_bank().files_using(entry, (survey.files[path] for path in survey.sources))
    return {"files": paths[:_MOST_FILES], "total": len(paths)}


def reading_level(request: Request) -> object:
    return {"reading_level": profile.reading_level(request.observer.store)}


def set_reading_level(request: Request) -> object:
    profile.set_reading_level(request.observer.store, request.choice("reading_level", tuple(profile.READING_LEVELS)))
    return reading_level(request)


def _selection(request: Request) -> Selection:
    text, question = request.text("text", longest=LONGEST_TEXT), request.text("question", "", LONGEST_QUESTION)
    origin = Origin(request.text("event_id", ""), _file(request), request.text("component", ""))
    return Selection.of(request.project, text, question, _language(request, question or text), origin)


def _language(request: Request, sample: str) -> str:
    """`lang` may name a region too, as in "zh-CN". Without it, the setting or the sample decides."""
    given = request.text("lang", "").lower().replace("_", "-").partition("-")[0]
    if given not in ("", "en", "zh"):
        raise UserError("bad_parameter", "The parameter 'lang' must be one of en, zh.")
    return given or language_for(request.settings["language"], sample)


def _file(request: Request) -> str:
    try:
        return request.file().relative if request.text("file", "") else ""
    except UserError as error:
        if error.code not in ("file_not_found", "not_a_file"):
            raise
        return ""  # a deleted file and a folder have guides too, but no facts
