"""Everything known about a project's code at one moment. It never changes, so threads share it freely."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from graph.components import Level, Plan, Survey, can_open, parts_of, realise
from graph.components.architecture import Component, Edge, OutsideUse, derive_edges, owners, with_inferred
from graph.components.duties import described
from graph.components.reading_order import Stop, reading_route
from graph.imports import ImportGraph, Resolver
from graph.system import build_system
from graph.system.model import System
from graph.uses import Uses
from graph.uses.words import FileWords
from knowledge.map.uses import uses_on_disk
from snapshot.errors import UserError
from snapshot.facts import Snapshot


@dataclass(frozen=True, eq=False)
class View:
    """One picture: the whole project, or the inside of the last component of `trail`."""

    survey: Survey
    level: Level
    trail: tuple[Component, ...] = ()
    system: System = field(default_factory=System)
    outside: tuple[Component, ...] = ()  # the components around the opened one, at each level of the trail
    earlier: int | None = None  # the revision that it shows, if that is not the latest
    _opened: dict[str, "View"] = field(default_factory=dict)

    @cached_property
    def reading_route(self) -> list[Stop]:
        return [] if self.earlier else reading_route(self.survey, self.level.components)

    @cached_property
    def used_from_outside(self) -> list[OutsideUse]:
        """The heaviest first. Ids are unique only within a picture, so outer components go by position here."""
        users = {f"#{index}": user for index, user in enumerate(self.outside) if user.layer != "alongside"}
        owner = {path: key for key, user in users.items() for path in user.files} | owners(self.level.components)
        edges = derive_edges(owner, self.survey.links) if users else ()
        inward = [edge for edge in edges if edge.source in users and edge.target not in users]
        uses = (OutsideUse(edge.target, users[edge.source].id, users[edge.source].name, edge.weight) for edge in inward)
        return sorted(uses, key=lambda use: -use.weight)

    @cached_property
    def openable(self) -> frozenset[str]:
        parts = () if self.earlier else self.level.components
        return frozenset(part.id for part in parts if can_open(part, self.survey))

    def component(self, component_id: str) -> Component:
        for component in self.level.components:
            if component.id == component_id:
                return component
        raise UserError("unknown_component", f"The map has no component {component_id} here.", 404)

    def inside(self, ids: Sequence[str]) -> "View":
        view = self
        for component_id in ids:
            component = view.component(component_id)
            if component.id not in view.openable:
                raise UserError("unknown_component", f"{component.name} is too small to have parts.", 404)
            if component.id not in view._opened:
                parts, edges = parts_of(component, self.survey)
                level = Level(tuple(described(part, self.system) for part in parts), edges)
                outside = (*view.outside, *(other for other in view.level.components if other is not component))
                view._opened[component.id] = View(self.survey, level, (*view.trail, component), self.system, outside)
            view = view._opened[component.id]
        return view


@dataclass(frozen=True, eq=False)
class ProjectMap:
    snapshot: Snapshot
    graph: ImportGraph
    survey: Survey
    plan: Plan  # the stored plan, carried over to this snapshot
    revision: int  # of the stored plan; 0 before the first
    version: int  # rises with every change, to a file or to the plan
    words: FileWords = field(default_factory=FileWords)  # those of unchanged files pass to the next map

    @cached_property
    def view(self) -> View:
        """Its edges include those that a model inferred."""
        groups = self.plan.labelled()
        plain, edges = realise(groups, self.survey)
        by_facts = {group.id for group in groups if not group.summary and group.layer != "alongside"}
        components = tuple(described(one, self.system) if one.id in by_facts else one for one in plain)
        level = Level(components, with_inferred(edges, self.plan.inferred, components))
        return View(self.survey, level, system=self.system)

    @property
    def components(self) -> tuple[Component, ...]:
        return self.view.level.components

    @property
    def edges(self) -> tuple[Edge, ...]:
        """Those that imports prove."""
        return tuple(edge for edge in self.view.level.edges if not edge.inferred)

    @cached_property
    def component_of(self) -> Mapping[str, str]:
        return self.plan.owners()

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.snapshot)

    @cached_property
    def uses(self) -> Uses:
        return uses_on_disk(self.snapshot, self.graph, self.resolver, self.words)

    @cached_property
    def system(self) -> System:
        return build_system(self.snapshot, self.resolver)

    @cached_property
    def languages(self) -> list[str]:
        """Of the source files, the most used first."""
        lines: Counter[str] = Counter()
        for path in self.survey.sources:
            file = self.snapshot.files[path]
            lines[file.language] += file.facts.lines
        return [language for language, _ in lines.most_common() if language]
