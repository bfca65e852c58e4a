"""The map as it was at an earlier revision. Its boxes and arrows were kept; the lines behind the arrows were not."""

from graph.components import Level
from graph.components.architecture import Component, Edge, with_inferred
from knowledge.map.project_map import ProjectMap, View
from knowledge.store import Store, architecture


def view_at(store: Store, project: str, current: ProjectMap, revision: int) -> View:
    with store.read() as db:
        outline = architecture.require(db, project, revision).outline
        plan = architecture.plan_at(db, project, revision)
    edges = tuple(Edge(edge.source, edge.target, edge.weight) for edge in outline.edges)
    today = {component.id: component for component in current.components}
    written_today = {group.id for group in current.plan.labelled() if group.summary}
    components = []
    for rank, group in enumerate(sorted(plan.labelled(), key=lambda group: -len(group.files))):
        now = today.get(group.id)
        # What the code says of itself is known only for today's files.
        same = now if now and now.files == group.files and not group.summary and now.id not in written_today else None
        components.append(
            Component(
                id=group.id,
                name=group.name,
                layer=group.layer,
                summary=same.summary if same else group.summary,
                files=group.files,
                depends_on=tuple(edge.target for edge in edges if edge.source == group.id),
                blocks=same.blocks if same else (),
                kind=group.kind,
                home=group.home,
                app=current.survey.app_id_of(group.files) if group.layer != "alongside" else None,
                facts=same.facts if same else (),
                rank=now.rank if now else rank,
            )
        )
    level = Level(tuple(components), with_inferred(edges, plan.inferred, components))
    return View(current.survey, level, earlier=revision)
