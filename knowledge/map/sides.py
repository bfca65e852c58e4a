"""One picture for both sides of a turn or branch: today's, with whatever only one of the sides has.

Both are drawn from one layout, so flipping between them moves no box.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from graph.components import Level
from graph.components.architecture import Component, owners
from graph.components.words import capitalised, phrase
from graph.layout import Layout, lay_out
from graph.layout.placement import Link
from graph.layout.surroundings import ANY_SQL, APP, RESOURCE, Evidence, Line, Surroundings
from graph.system.apps import app_holding
from graph.system.changes import SystemChange, route_name
from graph.system.model import Place, Route, System, Table
from knowledge.map.picture import Caption, captions
from knowledge.map.project_map import ProjectMap
from knowledge.store.reviews import FileImport, Impact
from snapshot.languages import language_of
from snapshot.paths import folder_of
from snapshot.redact.redactor import redact
from snapshot.resources import NAMES, SQL_DATABASES
from snapshot.roles import role_of

FOLDER = "folder:"  # the prefix of the id of a part that today's map lacks

_MOST_FOLDERS = 5
_RESOURCE_IDS = {name: key for key, name in NAMES.items()}

Holder = Callable[[str], str | None]  # gives the id of a path's box


@dataclass(frozen=True)
class Sides:
    around: Surroundings  # with the resources and the arrows that today's picture lacks
    folders: list[Component]  # the parts that it lacks, each with the changed files only
    cut: list[Link]  # the dependencies that only Before has
    holders: dict[str, str | None]  # for the file of each changed route, table or setting
    before: dict[str, Caption]
    after: dict[str, Caption]

    def laid_over(self, today: Layout, level: Level) -> Layout:
        """Every box of today's layout stays drawn, in its row and column."""
        parts, edges = level
        drawn = [box.id for box in today.boxes] + [folder.id for folder in self.folders]
        return lay_out([*parts, *self.folders], edges, self.around, today.places, drawn)


def sides_of_change(current: ProjectMap, around: Surroundings, paths: Iterable[str], impact: Impact) -> Sides:
    folders = _absent_folders(current, paths)
    holder = _holder([*current.components, *folders])
    resources = _absent_resources(current.system, around, impact.system)
    added, removed = _by_link(impact.imports_added, holder), _by_link(impact.imports_removed, holder)
    cut = sorted(removed.keys() - added.keys() - _still_joined(current, impact.imports_removed, holder))

    today = {(edge.source, edge.target) for edge in current.view.level.edges}
    new = {(each["from"], each["to"]) for each in impact.dependencies_added}
    new |= {link for link in added if any(end.startswith(FOLDER) for end in link)}
    lines = added | {link: removed[link] for link in cut}
    links = {link: Evidence("imports", tuple(lines[link])) for link in lines if link in (new | set(cut)) - today}
    for key, change in resources.items():
        app = app_holding(change.file, current.system.apps)
        if user := holder(change.file) or (app and APP + app.id):
            links[user, key] = Evidence("uses", (Line(change.file, _line_of(change)),))

    frames = {each.id: APP + each.app for each in folders if each.app and APP + each.app in around.apps}
    around = replace(
        around,
        app_of={**around.app_of, **frames},
        resources=(*around.resources, *resources),
        links={**links, **around.links},
    )
    named = {key: Caption(one.name, (), places=(Place(one.file, _line_of(one)),)) for key, one in resources.items()}
    before = captions(_without(current.system, impact.system, "added")) | named
    after = captions(_without(current.system, impact.system, "removed")) | named
    return Sides(around, folders, cut, {change.file: holder(change.file) for change in impact.system}, before, after)


def _absent_folders(current: ProjectMap, paths: Iterable[str]) -> list[Component]:
    """Folders of code that are not there today, and that lie beside folders which have a box."""
    parts = [part for part in current.components if part.layer != "alongside" and part.home is not None]
    parents = {folder_of(part.home or "") for part in parts if part.kind == "folder"}
    parents |= {part.home or "" for part in parts if part.kind == "files"}
    present = {folder for path in map(folder_of, current.snapshot.files) for folder in _upwards(path)}
    files: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        absent = [folder for folder in _upwards(folder_of(path)) if folder not in present]
        if absent and folder_of(absent[-1]) in parents and language_of(path) and role_of(path) == "source":
            files[absent[-1]].append(path)

    def part(home: str) -> Component:
        name, app = capitalised(phrase(redact(home.rpartition("/")[2]))), app_holding(f"{home}/", current.system.apps)
        return Component(
            FOLDER + home, name, "core", files=tuple(files[home]), kind="folder", home=home, app=app.id if app else None
        )

    return [part(home) for home in sorted(files, key=lambda home: (-len(files[home]), home))[:_MOST_FOLDERS]]


def _upwards(folder: str) -> list[str]:
    """A folder and those above it, without the project's own."""
    return [folder, *_upwards(folder_of(folder))] if folder else []


def _holder(parts: Sequence[Component]) -> Holder:
    """A file that is not there today goes with the nearest folder that has a box. So does a folder that Go imports."""
    owner, alongside = owners(parts), {part.id for part in parts if part.layer == "alongside"}
    homes = {part.home: part.id for part in parts if part.kind in ("folder", "files") and part.id not in alongside}

    @cache
    def holder(path: str) -> str | None:
        if path in owner:
            return None if owner[path] in alongside else owner[path]
        if language_of(path) and role_of(path) != "source":
            return None
        return next((homes[folder] for folder in (*_upwards(path), "") if folder in homes), None)

    return holder


def _by_link(imports: Iterable[FileImport], holder: Holder) -> dict[Link, list[Line]]:
    lines: dict[Link, list[Line]] = {}
    for each in imports:
        source, target = holder(each["from"]), holder(each["to"])
        if source and target and source != target:
            lines.setdefault((source, target), []).append(Line(each["from"], each.get("line") or 0))
    return lines


def _still_joined(current: ProjectMap, removed: Sequence[FileImport], holder: Holder) -> set[tuple[str | None, ...]]:
    """The pairs of boxes that other imports than these join today."""
    gone = {(each["from"], each["to"]) for each in removed}
    sources = {holder(source) for source, _ in gone}
    return {
        (holder(source), holder(target))
        for source, targets in current.graph.imports.items()
        if holder(source) in sources
        for target in targets
        if gone.isdisjoint([(source, target), (source, folder_of(target))])
    }


def _absent_resources(
    system: System, around: Surroundings, changes: Iterable[SystemChange]
) -> Mapping[str, SystemChange]:
    """By the id of the box that they need."""
    if not around.apps and all(app.kind == "library" for app in system.apps):
        return {}  # a library's picture has no resources
    drawn = set(around.resources)
    if RESOURCE + ANY_SQL in drawn:
        drawn |= {RESOURCE + database for database in SQL_DATABASES}
    changed = {RESOURCE + _RESOURCE_IDS.get(each.name, each.name): each for each in changes if each.kind == "resource"}
    return {key: change for key, change in changed.items() if key not in drawn}


def _line_of(change: SystemChange) -> int:
    """What was removed is at no line of today's text."""
    return 0 if change.change == "removed" else change.line


def _without(system: System, changes: Sequence[SystemChange], how: str) -> System:
    """One side's routes and tables, as far as counting them needs. Today may be either side, as for a worktree."""
    routes, tables = list(system.routes), list(system.tables)
    for each in changes:
        if each.kind == "route" and each.change != "changed":
            same = [route for route in routes if route.file == each.file and route_name(route) == each.name]
            routes = [route for route in routes if route not in same] if same else routes
            method, _, path = each.name.partition(" ")
            routes += [] if each.change == how else same or [Route(method, path, each.file, each.line)]
        elif each.kind == "table":
            tables = [table for table in tables if table.name != each.name]
            tables += [] if each.change == how else [Table(each.name, (), each.file)]
    return replace(system, routes=tuple(routes), tables=tuple(tables))
