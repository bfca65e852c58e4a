"""Make a plan from the files. A part that was there before keeps its id, its name and, where it can, its layer."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from graph.components.grouping import Place, divide, key_of, real_place
from graph.components.identity import moved_files, new_id, predecessors
from graph.components.layers import Flow
from graph.components.naming import names_for, unique_name
from graph.components.plan import Group, Plan
from graph.components.survey import Survey
from snapshot.facts import ProjectFile

# The files that do not shape the map, by role. A marker is an empty `__init__.py` that is all its part would hold.
_ALONGSIDE = {
    "test": "Tests",
    "docs": "Docs",
    "tooling": "Tooling",
    "asset": "Assets",
    "generated": "Generated",
    "vendored": "Vendored",
    "source": "Package markers",
}
_RESERVED_IDS = frozenset(new_id(name, ()) for name in _ALONGSIDE.values())
_LEAST_DRIFT = 8
_DRIFT_SHARE = 0.4  # of the source files; past both, the folders to open are chosen afresh
_TOLERATED_UPWARD = 0.2  # how much more of the imports may run upward than in fresh layers
_SAME_FILES = 0.8  # the share that two parts must have in common for a model's name to pass from one to the other


def draw(survey: Survey, previous: Plan) -> Plan:
    """Choose afresh which folders to open. A part that the user named stays a part."""
    labelled = {label.id for label in previous.labels}
    kept = _places([group for group in previous.main if group.id in labelled], survey)
    groups = groups_for(_with_code(divide(survey, kept), survey), survey, previous.main)
    return replace(previous, groups=_with_alongside(groups, survey), drift=0, restored=False)


def follow(plan: Plan, survey: Survey, before: Mapping[str, ProjectFile]) -> Plan:
    """The plan for the project as it is now. `before` holds the files as last seen, to recognise those that moved."""
    planned, sources = {path for group in plan.main for path in group.files}, set(survey.sources)
    moves = moved_files(planned - sources, sources - plan.owners().keys(), before, survey.files)
    old = [replace(group, files=tuple(moves.get(path, path) for path in group.files)) for group in plan.main]
    drift = plan.drift + len(planned - sources) + len(sources - plan.owners().keys()) - 2 * len(moves)
    is_outgrown = drift > max(_LEAST_DRIFT, _DRIFT_SHARE * len(sources)) and not any(group.authored for group in old)
    if not old or is_outgrown:
        return draw(survey, replace(plan, groups=tuple(old)))
    return replace(plan, groups=_carried_over(old, survey), drift=drift)


def restore(earlier: Plan, current: Plan, survey: Survey) -> Plan:
    """An earlier grouping and its names, over today's files. What the user wrote stays."""
    return Plan(_carried_over(earlier.main, survey), 0, earlier.inferred, current.labels, restored=True)


def groups_for(places: Sequence[Place], survey: Survey, previous: Sequence[Group] = ()) -> list[Group]:
    """Give each place an id, a name and a layer."""
    known = {key_of(group.kind, group.home or ""): group for group in previous if group.kind}
    keys = [key_of(place.kind, place.home) for place in places]
    same = {index: known[key] for index, key in enumerate(keys) if key in known}
    taken = {group.id for group in same.values()}
    unmatched = [() if index in same else place.files for index, place in enumerate(places)]
    continued = predecessors(unmatched, [group for group in previous if group.id not in taken])
    same |= {index: old for index, old in continued.items() if _keeps_name(old, places[index])}
    # One whose name was taken away keeps only its id.
    continued |= same
    same = {index: old for index, old in same.items() if old.name}
    fresh = [place for index, place in enumerate(places) if index not in same]
    names = iter(names_for(fresh, survey, [group.name for group in same.values()]))
    ids = {*_RESERVED_IDS, *taken, *(group.id for group in continued.values())}
    groups = []
    for index, (kind, home, files) in enumerate(places):
        if index in same:
            groups.append(replace(same[index], kind=kind, home=home, files=files))
        else:
            name = next(names)
            group_id = continued[index].id if index in continued else new_id(name, ids)
            ids.add(group_id)
            groups.append(Group(group_id, name, "core", files, home, kind=kind))
    layers = Flow({group.id: group.files for group in groups}, survey).layers()
    return [replace(group, layer=layers[group.id]) for group in groups]


def _carried_over(old: Sequence[Group], survey: Survey) -> tuple[Group, ...]:
    groups = groups_for(_with_code(divide(survey, _places(old, survey)), survey), survey, old)
    return _with_alongside(_settled(groups, old, survey), survey)


def _keeps_name(old: Group, place: Place) -> bool:
    """A folder that was renamed takes its new name, unless a model had named it."""
    shared = len(set(old.files) & set(place.files)) / len({*old.files, *place.files})
    return shared >= _SAME_FILES if old.authored else old.kind is None and shared == 1


def _places(groups: Sequence[Group], survey: Survey) -> list[Place]:
    """A group of format 1 counts only where it is a real folder or file."""
    found = (
        Place(group.kind, group.home or "", group.files) if group.kind else real_place(group.files, survey)
        for group in groups
        if group.files
    )
    return [place for place in found if place]


def _with_code(places: list[Place], survey: Survey) -> list[Place]:
    return [place for place in places if place.kind == "folder" or survey.weight(place.files)] or places


def _settled(groups: list[Group], old: Sequence[Group], survey: Survey) -> list[Group]:
    """The groups in the layers that they had, unless those no longer fit the imports."""
    fresh = {group.id: group.layer for group in groups}
    layers = fresh | {group.id: group.layer for group in old if group.id in fresh}
    if layers == fresh:
        return groups
    if any(group.layer == "core" and group.id in fresh for group in old):
        known = {group.id for group in old}
        layers |= {name: "collaborator" for name in fresh.keys() - known if fresh[name] == "core"}
    flow = Flow({group.id: group.files for group in groups}, survey)
    if "core" not in layers.values() or flow.against(layers) > flow.against(fresh) + _TOLERATED_UPWARD:
        return groups
    return [replace(group, layer=layers[group.id]) for group in groups]


def _with_alongside(main: Sequence[Group], survey: Survey) -> tuple[Group, ...]:
    """The main groups, then one for each other role that the project has."""
    by_role: dict[str, list[str]] = defaultdict(list)
    for path in sorted(survey.files.keys() - {path for group in main for path in group.files}):
        by_role[survey.files[path].role].append(path)
    groups = sorted(main, key=lambda group: group.id)
    for role, name in _ALONGSIDE.items():
        if by_role[role]:
            taken = [group.name for group in groups]
            shown = unique_name(f"Other {name.lower()}" if name in taken else name, taken)
            groups.append(Group(new_id(name, ()), shown, "alongside", tuple(by_role[role]), kind="role"))
    return tuple(groups)
