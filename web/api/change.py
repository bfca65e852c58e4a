"""A branch or a session as one change: its files, their net diffs, and its description."""

from knowledge.history.change.shapes import Subject
from knowledge.history.description import describe
from snapshot.errors import UserError
from snapshot.source import MAX_BLOCK_LINES
from web.api.exchange import Request

_MOST_FILES = 50
_MOST_CONTEXT = 100_000


def subject_of(request: Request) -> Subject:
    return Subject.of(request.text("branch", ""), request.text("session", ""))


def branches(request: Request) -> object:
    return {"branches": request.observer.changes.branches(request.project)}


def whole(request: Request) -> object:
    return request.observer.changes.of(request.project, subject_of(request))


def description(request: Request) -> object:
    return describe(request.observer.changes.of(request.project, subject_of(request)))


def diff(request: Request) -> object:
    """One `file`, or several `files` with a line for each."""
    several = request.text("files", "", longest=60_000)
    paths = several.split("\n") if several else [request.text("file")]
    if len(paths) > _MOST_FILES:
        raise UserError("bad_parameter", f"The parameter 'files' may name at most {_MOST_FILES} files.")
    context, is_whole = request.integer("context", 3, highest=_MOST_CONTEXT), request.flag("whole")
    found = request.observer.changes.diffs(request.project, subject_of(request), paths, context, is_whole)
    if not several and found[0].gap == "not_in_change":
        raise UserError("file_not_in_change", found[0].message or "", 404)
    return {"files": found} if several else found[0]


def lines(request: Request) -> object:
    start = request.integer("start", 1, lowest=1)
    end = min(request.integer("end", start + MAX_BLOCK_LINES - 1, lowest=start), start + MAX_BLOCK_LINES - 1)
    shown = request.observer.changes.shown_lines(request.project, subject_of(request), request.text("file"))
    return {"start": start, "lines": shown[start - 1 : end]}
