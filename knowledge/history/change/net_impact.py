"""What a change does to the map, from its net diff: nothing that came and went is in it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from graph.imports import Resolver
from knowledge.history.change.net_facts import NetFacts
from knowledge.history.change.shapes import ChangeFile
from knowledge.map.project_map import ProjectMap
from knowledge.store.reviews import Dependency, FileImport, Impact
from snapshot.facts import FileFacts, Import, ProjectFile
from snapshot.languages import language_of
from snapshot.roles import role_of

_MOST_IMPORTS = 200


def net_impact(files: Sequence[ChangeFile], facts: Mapping[str, NetFacts], current: ProjectMap) -> Impact:
    added: list[FileImport] = []
    removed: list[FileImport] = []
    importing = {path: each for path, each in facts.items() if each.imports_added or each.imports_removed}
    resolver = _resolver(files, current) if importing else current.resolver
    for path, each in importing.items():
        now, before = (_targets(resolver, path, side) for side in (each.imports_added, each.imports_removed))
        added += [{"from": path, "to": to, "line": line or None} for to, line in now.items() if to not in before]
        removed += [{"from": path, "to": to} for to in before if to not in now]
    return Impact(
        components=sorted({file.component for file in files if file.component}),
        symbols={path: list(each.symbols) for path, each in facts.items() if each.symbols},
        imports_added=added[:_MOST_IMPORTS],
        imports_removed=removed[:_MOST_IMPORTS],
        dependencies_added=_new_dependencies(added, removed, files, current) if added else [],
        packages_added=sorted({name for each in facts.values() for name in each.packages_added}),
    )


def _resolver(files: Sequence[ChangeFile], current: ProjectMap) -> Resolver:
    """The map is of the project's own checkout, which may lack files of the change."""
    absent = {
        file.path: ProjectFile(file.path, 0, 0, language, role_of(file.path), FileFacts())
        for file in files
        if file.path not in current.snapshot.files and (language := language_of(file.path))
    }
    snapshot = replace(current.snapshot, files={**current.snapshot.files, **absent})
    return Resolver(snapshot) if absent else current.resolver


def _targets(resolver: Resolver, path: str, imports: Iterable[Import]) -> dict[str, int]:
    return {target: each.line for each in imports for target in resolver.targets(path, each)}


def _new_dependencies(
    added: list[FileImport], removed: list[FileImport], files: Sequence[ChangeFile], current: ProjectMap
) -> list[Dependency]:
    """Pairs of components that no import joined before. What tests and tools import is no part of the structure."""
    owners = {**current.component_of, **{file.path: file.component for file in files}}
    names = {part.id: part.name for part in current.components if part.layer != "alongside"}
    new = {(each["from"], each["to"]) for each in added}
    old = {(source, target) for source, targets in current.graph.imports.items() for target in targets} - new
    old |= {(each["from"], each["to"]) for each in removed}
    now, before = ({(owners.get(a) or "", owners.get(b) or "") for a, b in pairs} for pairs in (new, old))
    return [
        {"from": source, "to": target, "from_name": names[source], "to_name": names[target]}
        for source, target in sorted(now - before)
        if source != target and source in names and target in names
    ]
