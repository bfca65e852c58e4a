"""The MCP tool that gives a symbol's definition, users and reach."""

from collections.abc import Iterator
from pathlib import Path

from graph.uses import Definition
from graph.uses.reach import reach_of
from knowledge.explain.definitions import definitions_named
from knowledge.explain.names import bare
from knowledge.explain.symbol_details import details_of
from knowledge.map.project_map import ProjectMap
from knowledge.pipeline.jobs.logs import tracked_projects
from knowledge.pipeline.observer import Observer
from snapshot.errors import UserError
from snapshot.paths import safe_path_from
from snapshot.text import shorten

_MOST_SHOWN = 10


def symbol_rows(observer: Observer, project: str, name: str, path: str) -> list[str]:
    """Of namesakes the first is described, and the others are named."""
    current, projects = observer.maps.current(project), tracked_projects(observer.store)
    inside = path and (projects.relative(project, Path(project, path).as_posix()) or path)  # it may be a worktree's
    near = [safe_path_from(Path(project), inside).relative] if inside else []
    found = definitions_named(bare(name), current, near, most=_MOST_SHOWN + 2)
    if not found:
        raise UserError("unknown_symbol", f"The project defines no symbol named {name}. Try refs or grep.", 404)
    symbol, *others = found
    rows = [f"{symbol.kind} {symbol.name} at {symbol.path}:{symbol.start}-{symbol.end or symbol.start}"]
    if others:
        listed = [f"{one.name} at {one.path}:{one.start}" for one in others[:_MOST_SHOWN]]
        rows.append(f"namesakes (pass path to choose one): {', '.join(listed)}" + ", …" * (len(others) > len(listed)))
    if details := details_of(symbol, current, observer.store, projects):
        rows += [*details.signature.split("\n"), *filter(None, [details.doc])]
        if author := details.written_by:
            rows.append(
                f"last written in turn {author.event_id}: {shorten(' '.join(author.request_text.split()), 200)}"
            )
        shown = len(details.users)
        rows.append(f"users: {details.total_users}" + f", of which the first {shown}" * (shown < details.total_users))
        rows += (f"  {user.path}:{user.line} {user.symbol}".rstrip() for user in details.users)
    guesses = [f"{use.path}:{use.line}" for use in current.uses.uses_of(symbol) if not use.sure]
    rows += [f"may be used at {len(guesses)}: {', '.join(guesses[:_MOST_SHOWN])}"] if guesses else []
    return [*rows, *_reach(symbol, current)]


def _reach(symbol: Definition, current: ProjectMap) -> Iterator[str]:
    reach = reach_of({symbol.path: [symbol.name]}, current.snapshot, current.system, current.uses)
    yield "reach (static" + ("; stopped at its limit):" if reach.cut else "):")
    for kind in ("routes", "pages", "commands", "tests"):
        names = [one.name + " (may be)" * (not one.sure) for one in getattr(reach, kind)[:_MOST_SHOWN]]
        yield f"  {kind}: {reach.totals[kind]}" + (f" ({', '.join(names)})" if names else "")
