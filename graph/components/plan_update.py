"""Carry a plan over to a changed project without moving the files that stayed, until it no longer fits."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from graph.components.grouping import FEWEST, MOST
from graph.components.identity import moved_files, new_id
from graph.components.layers import Flow
from graph.components.naming import unique_name
from graph.components.new_plan import RESERVED_IDS, draw_groups, with_alongside
from graph.components.plan import Group, Plan
from graph.components.survey import Survey
from graph.components.words import roots_of, stem_of
from snapshot.facts import ProjectFile
from snapshot.paths import folder_of

_LEAST_DRIFT = 8
_DRIFT_SHARE = 0.4  # of the source files; past both, the groups are drawn afresh
_TOLERATED_SHARE = 2 / 3  # of the files; more than a fresh drawing allows, so that one new file redraws nothing
_TOLERATED_UPWARD = 0.2  # how much more of the imports may run upward than in fresh layers


def follow(plan: Plan, survey: Survey, before: Mapping[str, ProjectFile]) -> Plan:
    """The plan for the project as it is now. `before` holds the files as last seen, to recognise those that moved."""
    groups, drift = _carry_over(plan, survey, before)
    return replace(plan, groups=with_alongside(groups, survey), drift=drift)


def _carry_over(plan: Plan, survey: Survey, before: Mapping[str, ProjectFile]) -> tuple[list[Group], int]:
    planned, sources = {path for group in plan.main for path in group.files}, set(survey.sources)
    if planned == sources:
        return _settle_layers(plan.main, survey), plan.drift
    moves = moved_files(planned - sources, sources - planned, before, survey.files)
    kept = [
        replace(group, files=files)
        for group in plan.main
        if (files := tuple(sorted(sources.intersection(moves.get(path, path) for path in group.files))))
    ]
    fresh = draw_groups(survey.sources, survey, kept)
    if not kept:
        return fresh, 0
    groups = _take_in(_renamed(kept, fresh, set(moves.values())), fresh, survey)
    drift = plan.drift + len(planned ^ sources) - len(moves)
    outgrown = drift > max(_LEAST_DRIFT, _DRIFT_SHARE * len(sources)) or (
        _unbalanced(groups) and not _unbalanced(fresh)
    )
    if outgrown and not any(group.authored for group in kept):
        return fresh, 0
    return _settle_layers(groups, survey), drift


def _renamed(kept: list[Group], fresh: list[Group], moved: set[str]) -> list[Group]:
    """A group whose files mostly moved takes the name of their new place."""
    successors = {group.id: group for group in fresh}
    for index, group in enumerate(kept):
        if (new := successors.get(group.id)) and 2 * len(moved.intersection(group.files)) > len(group.files):
            others = [other.name for other in kept if other is not group]
            name = group.name if group.authored else unique_name(new.name, others)
            kept[index] = replace(group, name=name, home=new.home)
    return kept


def _take_in(kept: list[Group], fresh: list[Group], survey: Survey) -> list[Group]:
    """New files found a group where a fresh drawing gives them one of their own, and otherwise join one."""
    owner = Plan(tuple(kept)).owners()
    groups, joining = list(kept), {}
    for group in fresh:
        new = tuple(path for path in group.files if path not in owner)
        if new and survey.weight(new) >= survey.weight(group.files) > 0 and len(groups) < MOST:
            name = unique_name(group.name, [other.name for other in groups])
            ids = RESERVED_IDS.union(other.id for other in groups)
            groups.append(Group(new_id(name, ids), name, group.layer, new, group.home))
        else:
            peers = Counter(owner[path] for path in group.files if path in owner)
            joining.update(dict.fromkeys(new, peers))
    folders = _owners_by_folder(owner)
    owner |= {path: _place(path, peers, owner, folders, survey) for path, peers in joining.items()}
    return [
        replace(group, files=tuple(sorted([*group.files, *(path for path in joining if owner[path] == group.id)])))
        for group in groups
    ]


def _owners_by_folder(owner: Mapping[str, str]) -> dict[str, list[str]]:
    folders: dict[str, list[str]] = {}
    for path in owner:
        folders.setdefault(folder_of(path), []).append(path)
    return folders


def _place(
    path: str, peers: Counter[str], owner: Mapping[str, str], folders: Mapping[str, list[str]], survey: Survey
) -> str:
    """The group of the file's nearest neighbours; among several, by its name, its fresh peers and its imports."""
    neighbours = folders.get(folder_of(path), ())
    candidates = {owner[other] for other in neighbours} or set(peers) or set(owner.values())
    votes = Counter({name: 2 * count / peers.total() for name, count in peers.items()})
    if len(candidates) > 1:
        roots = roots_of(stem_of(path)).keys()
        votes.update(2 * [owner[other] for other in neighbours if roots & roots_of(stem_of(other)).keys()])
        votes.update({owner[link.target] for link in survey.links.get(path, ()) if link.target in owner})
    return max(sorted(candidates), key=votes.__getitem__)


def _unbalanced(groups: Sequence[Group]) -> bool:
    sizes = [len(group.files) for group in groups]
    return len(sizes) < FEWEST or max(sizes) > _TOLERATED_SHARE * sum(sizes)


def _settle_layers(groups: list[Group], survey: Survey) -> list[Group]:
    """Layers stay as they are unless the core has gone or the imports have plainly turned against them."""
    flow = Flow({group.id: group.files for group in groups}, survey)
    fresh, kept = flow.layers(), {group.id: group.layer for group in groups}
    is_sound = list(kept.values()).count("core") == 1 or any(group.authored for group in groups)
    if is_sound and flow.against(kept) <= flow.against(fresh) + _TOLERATED_UPWARD:
        return groups
    return [replace(group, layer=fresh[group.id]) for group in groups]
