"""Symbols across files: where one is defined, who uses it, and what the names on some lines mean."""

from collections.abc import Iterator

from graph.uses import Use, Uses
from knowledge.history.checkouts import linked_worktree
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
    """A file that is gone has none. That is no error, since old diffs ask for theirs."""
    try:
        path = request.file().relative
    except UserError as error:
        if error.code != "file_not_found":
            raise
        return {"names": []}
    start = request.integer("start", 1, lowest=1)
    end = request.integer("end", start + MAX_BLOCK_LINES - 1, lowest=start)
    maps, worktree = request.observer.maps, linked_worktree(request.project, request.text("worktree", ""))
    found = maps.of_worktree(request.project, worktree).uses.names_in(path, start, end)
    shown = _as_guides_show(found, maps.current(request.project).uses) if worktree else found
    return {"names": [_link(use) for use in shown]}


def _as_guides_show(found: list[Use], own: Uses) -> Iterator[Use]:
    """A guide shows the project's own file where there is one, so a link needs the symbol's place in that."""
    for use in found:
        file = own.parsed(use.target.path)
        if target := file.by_name.get(use.target.name) if file else use.target:
            yield use._replace(target=target)


def _link(use: Use) -> dict[str, object]:
    return {"line": use.line, "column": use.column, "text": use.text, "target": use.target._asdict(), "sure": use.sure}


def _places(uses: list[Use]) -> list[dict[str, object]]:
    lines = dict.fromkeys((use.path, use.line, use.within) for use in uses)
    return [{"path": path, "line": line, "symbol": within or None} for path, line, within in lines]
