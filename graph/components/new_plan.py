"""Draw a plan afresh from the files, keeping the ids and the authored names of the plan before it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from graph.components.grouping import partition
from graph.components.identity import new_id, predecessors
from graph.components.layers import Flow
from graph.components.naming import name_clusters, unique_name
from graph.components.plan import Group, Plan
from graph.components.survey import Survey
from snapshot.facts import Role

ALONGSIDE: dict[Role, str] = {
    "test": "Tests",
    "docs": "Docs",
    "tooling": "Tooling",
    "asset": "Assets",
    "generated": "Generated",
    "vendored": "Vendored",
}
RESERVED_IDS = frozenset(name.lower() for name in ALONGSIDE.values())


def draw(survey: Survey, previous: Plan) -> Plan:
    groups = draw_groups(survey.sources, survey, previous.main)
    return replace(previous, groups=with_alongside(groups, survey), drift=0)


def draw_groups(files: Sequence[str], survey: Survey, previous: Sequence[Group] = ()) -> list[Group]:
    clusters = partition(files, survey)
    members = [cluster.files for cluster in clusters]
    continued = predecessors(members, previous)
    authored = [group.name for group in continued.values() if group.authored]
    ids = {*RESERVED_IDS, *(group.id for group in continued.values())}
    groups = []
    for index, (name, home) in enumerate(name_clusters(clusters, survey, authored)):
        old = continued.get(index)
        if old and old.authored:
            groups.append(replace(old, files=members[index], home=home))
        else:
            groups.append(Group(old.id if old else new_id(name, ids), name, "core", members[index], home))
            ids.add(groups[-1].id)
    layers = Flow({group.id: group.files for group in groups}, survey).layers()
    return [replace(group, layer=layers[group.id]) for group in groups]


def with_alongside(main: Sequence[Group], survey: Survey) -> tuple[Group, ...]:
    """The main groups, then one for each other role that the project has."""
    by_role: dict[Role, list[str]] = defaultdict(list)
    for path in sorted(survey.files):
        by_role[survey.files[path].role].append(path)
    groups = sorted(main, key=lambda group: group.id)
    for role, name in ALONGSIDE.items():
        if by_role[role]:
            taken = [group.name for group in groups]
            shown = unique_name(f"Other {name.lower()}" if name in taken else name, taken)
            groups.append(Group(name.lower(), shown, "alongside", tuple(by_role[role])))
    return tuple(groups)
