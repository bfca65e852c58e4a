"""Files: the tree, search, the guide to one file, and its code."""

from graph import navigation
from graph.system.describe import part_in
from graph.uses import Uses
from knowledge.bank import load_bank
from snapshot.errors import UserError
from snapshot.guide import Guide
from snapshot.languages import language_of
from snapshot.roles import role_of
from snapshot.source import MAX_BLOCK_LINES, read_block
from web.api.exchange import Request, fields_of

_NO_TEXT = ("binary_file", "file_too_large")  # such a file still has a place, importers and a history


def tree(request: Request) -> object:
    project = request.project
    current = request.observer.maps.current(project)
    changed_at = request.timeline.last_changed()
    files = navigation.file_tree(current.snapshot, current.graph.imports, current.component_of)
    return {
        "files": [{**fields_of(file), "changed_at": changed_at.get(file.path)} for file in files],
        "coverage": current.snapshot.coverage,
    }


def search(request: Request) -> object:
    query = request.text("q", "", longest=200)
    hits = navigation.search(request.observer.maps.current(request.project).snapshot, query)
    return {"results": [{"path": hit.path, "symbol": hit.symbol and hit.symbol.name, "line": hit.line} for hit in hits]}


def guide(request: Request) -> object:
    found, refusal = _read_guide(request)
    path, project = found.path, request.project
    history = request.timeline.turns_changing(path)
    missing = refusal is not None and refusal.code == "file_not_found"
    if refusal and missing and not history:
        raise refusal
    current = request.observer.maps.current(project)
    # Resolved from the text just read, so that they agree with the symbols even before the map has caught up.
    imports = {target for imported in found.imports for target in current.resolver.targets(path, imported)}
    return {
        **fields_of(found),
        "role": current.snapshot.files.get(path, found).role,
        "component": current.component_of.get(path),
        "constants": [] if refusal or found.code_too_large else _constants(found, current.uses),
        "imports": sorted(imports),
        "imported_by": navigation.importers(current.graph.imports, path),
        "system": part_in(current.system, {path}),
        "history": history,
        "concepts": _concepts(found, request.text("lang", "en")),
        "worktree": None if missing else _worktree(request),
        "missing": missing,
        "unreadable": refusal.message if refusal and not missing else None,
    }


def code(request: Request) -> object:
    path, start = request.file(), request.integer("start", 1, lowest=1)
    return read_block(path, start, request.integer("end", start + MAX_BLOCK_LINES - 1, lowest=1))


def _read_guide(request: Request) -> tuple[Guide, UserError | None]:
    """For a missing or unreadable file, gives a guide made from its path alone, and the error."""
    try:
        return request.observer.guides.of(request.file()), None
    except UserError as error:
        if error.code not in ("file_not_found", *_NO_TEXT):
            raise
        path = request.file().relative if error.code in _NO_TEXT else request.text("file")
        return Guide(path, role_of(path), language_of(path), "", 0, None, (), ()), error


def _constants(found: Guide, uses: Uses) -> list[dict[str, object]]:
    """Top-level constants, variables and type aliases. They are no symbols, but a link may lead to one."""
    listed = {symbol.name for symbol in found.symbols}
    others = (one for one in uses.definitions(found.path) if one.name not in listed)
    return [{"name": one.name, "start": one.start, "end": one.end} for one in others]


def _worktree(request: Request) -> str | None:
    """The folder that the file is read from, if it is not the project's own."""
    root = str(request.file().root)
    return None if root == request.project else root


def _concepts(found: Guide, lang: str) -> list[dict[str, object]]:
    modules, names = (one.module for one in found.imports), (symbol.name for symbol in found.symbols)
    return [entry.to_json(lang) for entry in load_bank().for_file(found.path, modules, names)]
