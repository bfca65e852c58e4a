"""The MCP tools that tell what TopoCode knows of a project. They answer in short text, and none calls a model."""

from collections.abc import Callable, Sequence
from pathlib import Path

from graph.components.architecture import Component
from graph.system.describe import listing, overview, part_in
from knowledge.history.authors import blame
from knowledge.history.change.shapes import Subject
from knowledge.history.checkouts import checkout_holding
from knowledge.history.remark_prompt import remark_prompt
from knowledge.history.remarks import ChangeRemarks
from knowledge.history.timeline import Event, Filter, Timeline
from knowledge.memory.brief.hand_over import hand_over
from knowledge.memory.notebook.project import ProjectMemory
from knowledge.pipeline.jobs.logs import tracked_projects
from knowledge.pipeline.observer import Observer
from knowledge.review.coverage import coverage
from snapshot.context.answer import fit
from snapshot.context.request import Limits
from snapshot.errors import UserError
from snapshot.paths import safe_path_from
from snapshot.text import shorten
from web.mcp.context_tools import Parameter, Tool
from web.mcp.symbol_tool import symbol_rows

_FILES_SHOWN = 8
_WORDS_WIDTH = 300


def architecture(observer: Observer, project: str, component: str = "", find: str = "") -> str:
    current = observer.maps.current(project)
    system, components = current.system, current.view.level.components
    chosen = _components_named(component, components) if component else components
    if find:
        within = part_in(system, {path for one in chosen for path in one.files}) if component else system
        found = [row for row in listing(within) if all(word in row.lower() for word in find.lower().split())]
        return _capped(observer, found, "rows") or "No route, table, setting or resource matches."
    rows = [] if component else overview(system)
    is_opened = bool(component) and len(chosen) == 1
    for one in chosen:
        rows.append(f"{one.id} ({one.name}; {one.layer}; files: {len(one.files)}) {one.summary}".rstrip())
        rows += [f"  depends on: {', '.join(one.depends_on)}"] * bool(one.depends_on)
        rows += [f"  {row}" for row in listing(part_in(system, set(one.files)))] if is_opened else []
        rows += [f"  {path}" for path in one.files] if is_opened else [f"  in: {_folders(one.files)}"]
    return _capped(observer, rows, "rows") or "The project has no source files."


def recent_turns(observer: Observer, project: str, limit: int = 10, path: str = "", before: str = "") -> str:
    file = Path(path)
    found = tracked_projects(observer.store).locate(file.as_posix()) if file.is_absolute() else None
    if found and found[0] == project:  # not looked for on disk, since a turn may have deleted it
        file = Path(found[1])
    wanted = Filter(file=file.as_posix() if file.parts else "", visible_only=True)
    timeline = Timeline(observer.store, project)
    page = timeline.events(wanted, limit, timeline.require(before).sort_key if before else "")
    turns = [_turn(event) for event in page.events]
    text, count = fit(turns, _budget(observer))
    if page.next or count < len(turns):
        text += f"\nFor earlier turns, pass before={page.events[max(count, 1) - 1].event_id}"
    hint = f" The path {path} is counted from the project's folder." if path else ""
    return text or f"No such turn has been observed.{hint}"


def why(observer: Observer, project: str, path: str, line: int) -> str:
    root = checkout_holding(Path(project, path), [project])
    is_worktree = tracked_projects(observer.store).locate(root.as_posix()) == (project, "")
    file = safe_path_from(root if is_worktree else Path(project), path)
    found = blame(observer.store, tracked_projects(observer.store), file, line, line)
    if not found.turns:
        return f"No observed turn is known to have written {file.relative}:{line}."
    event = Timeline(observer.store, project).require(next(iter(found.turns)))
    return f"{file.relative}:{line} was last written in this turn:\n{_turn(event, width=2000)}"


def symbol(observer: Observer, project: str, name: str, path: str = "") -> str:
    return _capped(observer, symbol_rows(observer, project, name, path), "rows")


def brief(observer: Observer, project: str, session: str = "", budget: int | None = None) -> str:
    return hand_over(observer.maps, observer.changes, project, session, None).build_context_summary(budget).text


def memory_search(observer: Observer, project: str, query: str) -> str:
    memory = ProjectMemory(observer.store, project, models=None, code=lambda: observer.maps.current(project))
    passages = [f"{one.path}:{one.line} {one.title}\n{one.text}\n" for one in memory.search(query).results]
    return _capped(observer, "\n".join(passages).splitlines(), "lines") or "Nothing in the notebook matches."


def remarks(observer: Observer, project: str, folder: Path, branch: str = "", session: str = "") -> str:
    changes = observer.changes
    subject = Subject.of(branch, session) if branch or session else changes.of_checkout(project, folder)
    if subject is None:
        return "No work has been observed in this checkout. Name a branch or a session."
    review = ChangeRemarks(observer.store, changes, project, subject)
    prompt = remark_prompt(review, review.open())
    return prompt or f"The {subject.kind} {subject.name} has no open remarks or findings."


def _components_named(name: str, components: Sequence[Component]) -> list[Component]:
    """An agent knows paths better than ids, so a file or folder stands for the components that hold it."""
    path = name.removeprefix("./").rstrip("/") + "/"
    named = [one for one in components if name in (one.id, one.name)]
    if found := named or [one for one in components if any(f"{file}/".startswith(path) for file in one.files)]:
        return found
    ids = ", ".join(one.id for one in components)
    raise UserError("unknown_component", f"The map has no component {name}; it has {ids or 'none'}.", 404)


def _turn(event: Event, width: int = _WORDS_WIDTH) -> str:
    files = [f"{file.status} {file.path}" + " (seen on disk)" * (file.evidence == "disk") for file in event.files]
    parts = {
        "asked": shorten(" ".join(event.request_text.split()), width),
        "said": shorten(" ".join(event.result_text.split()), width),
        "files": _some(files),
        "last test run": event.tests if event.tests != "none" else "",
        "checks": coverage([*event.failing_earlier, *event.checks]) if event.checks or event.files else "",
        "commits": _some([commit.subject for commit in event.commits]),
        "pull request": event.pull_request,
        "marks": ", ".join(mark.kind for mark in event.marks),
        "findings": ", ".join(finding.kind for finding in event.findings if finding.is_open),
    }
    state = (event.outcome or "still running") + ", rewound" * event.rewound
    state += ", went on in the next turn" * event.continued
    heading = f"{event.occurred_at} {event.agent_id}, {state}; turn {event.event_id}, session {event.session_id}"
    return "\n".join([heading, *(f"  {label}: {text}" for label, text in parts.items() if text)])


def _folders(files: tuple[str, ...]) -> str:
    folders = {path[: path.rfind("/") + 1] for path in files} - {""}
    tops = [folder for folder in folders if not any(f"{up.as_posix()}/" in folders for up in Path(folder).parents)]
    return _some(sorted(tops) + [path for path in files if "/" not in path])


def _some(items: list[str]) -> str:
    return ", ".join(items[:_FILES_SHOWN]) + f" and {len(items) - _FILES_SHOWN} more" * (len(items) > _FILES_SHOWN)


def _budget(observer: Observer) -> int:
    return Limits(max_tokens=observer.store.settings["context.max_tokens"]).budget


def _capped(observer: Observer, rows: list[str], things: str) -> str:
    text, count = fit(rows, _budget(observer))
    left_out = len(rows) - count
    return f"{text}\n… {left_out} more {things} are over the setting context.max_tokens." if left_out else text


KNOWLEDGE_TOOLS: dict[str, tuple[Callable[..., str], Tool]] = {
    "architecture": (
        architecture,
        Tool(
            "List the project's apps and components, with their layers and what each depends on.",
            (
                Parameter("component", str, "a component's id, or a path in it, to list its files"),
                Parameter("find", str, "words to find among routes, tables and settings; 'route' lists all routes"),
            ),
        ),
    ),
    "recent_turns": (
        recent_turns,
        Tool(
            "Tell what coding agents did here, newest first: prompt, reply, files, checks, marks and open findings.",
            (
                Parameter("limit", int, "how many turns; 10 by default"),
                Parameter("path", str, "only turns that changed this file or folder"),
                Parameter("before", str, "only turns before the one with this id"),
            ),
        ),
    ),
    "why": (
        why,
        Tool(
            "Name the turn and the prompt that last wrote a line.",
            (
                Parameter("path", str, "a file in the project", required=True),
                Parameter("line", int, "counted from 1", required=True),
            ),
        ),
    ),
    "symbol": (
        symbol,
        Tool(
            "Give a symbol's definition, its users, and the routes, pages, commands and tests that lead to it.",
            (
                Parameter("name", str, "such as total, Cart.total or cart.total", required=True),
                Parameter("path", str, "its folder, or a file that defines or imports it, to choose among namesakes"),
            ),
        ),
    ),
    "brief": (
        brief,
        Tool(
            "Give a session's hand-over brief, within a budget of tokens.",
            (
                Parameter("session", str, "an id from recent_turns; by default the latest, which may be your own"),
                Parameter("budget", int, "the most tokens to give"),
            ),
        ),
    ),
    "memory_search": (
        memory_search,
        Tool(
            "Search the project's notebook of decisions, conventions and pinned notes.",
            (Parameter("query", str, "a few words", required=True),),
        ),
    ),
    "remarks": (
        remarks,
        Tool(
            "Give the user's open review remarks, each with its place and code, and the open findings.",
            (
                Parameter("branch", str, "by default, the work of the checkout that you run in"),
                Parameter("session", str, "an id from recent_turns, in place of a branch"),
            ),
        ),
    ),
}
