"""Symbols across files: where one is defined, who uses it, and what the names on some lines mean."""

from graph.uses import Use
from snapshot.errors import UserError
from snapshot.source import MAX_BLOCK_LINES
from web.api.exchange import Request

MOST_USES = 2000


def symbol(request: Request) -> object:
    """With `line`, the name is a word on that line of the file, and the answer is about what it means there."""
    path, name, line = request.file().relative, request.text("name", longest=500), request.integer("line", 0)
    uses = request.observer.maps.current(request.project).uses
    meant = uses.definition_at(path, line, name) if line else None
    definition = meant.target if meant else uses.find(path, name)
    if definition is None:
        raise UserError("symbol_not_found", f"{path} neither defines nor imports {name}.", 404)
    found = uses.uses_of(definition)
    sure, unsure = (_places([use for use in found if use.sure is wanted]) for wanted in (True, False))
    return {
        "definition": definition._asdict(),
        "used_in": sure[:MOST_USES],
        "may_be_used_in": unsure[:MOST_USES],
        "total": len(sure),
    }


def names(request: Request) -> object:
    path, start = request.file().relative, request.integer("start", 1, lowest=1)
    end = request.integer("end", start + MAX_BLOCK_LINES - 1, lowest=start)
    found = request.observer.maps.current(request.project).uses.names_in(path, start, end)
    return {"names": [_link(use) for use in found]}


def _link(use: Use) -> dict[str, object]:
    return {"line": use.line, "column": use.column, "text": use.text, "target": use.target._asdict(), "sure": use.sure}


def _places(uses: list[Use]) -> list[dict[str, object]]:
    lines = dict.fromkeys((use.path, use.line, use.within) for use in uses)
    return [{"path": path, "line": line, "symbol": within or None} for path, line, within in lines]
