"""What the evidence says of a project, as drafts of its notes. A line from a turn cites it; the rest is the code's."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from graph.components.architecture import Component
from graph.imports import ImportGraph
from knowledge.memory.notebook.archive import Archive, file_link, state_of, verb_of
from knowledge.memory.notebook.markdown import inert, link, relation
from knowledge.memory.notebook.merge import Draft
from knowledge.memory.notebook.names import entity_note
from knowledge.review.rules import wording_of
from knowledge.store.note_evidence import NoteTurn, OpenFinding
from knowledge.store.reviews import Impact
from snapshot.facts import Snapshot

Impacts = Mapping[int, Impact]  # by the row id of a turn

_LISTED = 30  # files of a component, and imports of a file
_FILES_OF_A_TURN = 4


class Code(Protocol):
    """What notes need of a project's map."""

    @property
    def snapshot(self) -> Snapshot: ...
    @property
    def graph(self) -> ImportGraph: ...
    @property
    def components(self) -> Sequence[Component]: ...


class Drafter:
    def __init__(self, archive: Archive, code: Code | None, findings: Sequence[OpenFinding]) -> None:
        self._archive, self._code, self._findings = archive, code, findings
        self.components = {one.id: one for one in code.components} if code else {}
        self.owners = {path: one for one in self.components.values() for path in one.files}

    def context(self, name: str, recent: Sequence[NoteTurn]) -> Draft:
        sections = {
            "# Context": [],
            "## Open findings": [self._finding(one) for one in self._findings],
            "## Recent work": [self._summary(turn) for turn in recent],
            "## Components": [f"- {_component_link(one)}{_about(one.summary)}" for one in self.components.values()],
        }
        return Draft({"type": "context", "project": name}, sections)

    def component(self, component: Component) -> Draft:
        users = [one for one in self.components.values() if component.id in one.depends_on]
        used = [self.components[one] for one in component.depends_on if one in self.components]
        pairs = [*((component, one) for one in used), *((one, component) for one in users)]
        files = [f"- {file_link(path)}{_about(self._role(path))}" for path in component.files[:_LISTED]]
        sections = {
            f"# {inert(component.name)}": [f"- Layer: {component.layer}", *_labelled("Summary", component.summary)],
            "## Relations": [f"- {relation(_component_link(a), 'depends on', _component_link(b))}" for a, b in pairs],
            "## Files": files + [f"- and {len(component.files) - _LISTED} more"] * (len(component.files) > _LISTED),
        }
        return Draft({"type": "component", "id": component.id}, sections)

    def file(self, path: str, history: Sequence[NoteTurn], impacts: Impacts) -> Draft:
        """`history` is the latest turns that changed the file, the newest first."""
        me, owner = file_link(path), self.owners.get(path)
        cited = {
            line: self._cite(turn)
            for turn in reversed(history)
            for line in self._import_changes(path, impacts.get(turn.id, Impact()))
        }
        imports = [one.target for one in self._code.graph.links.get(path, ())] if self._code else []
        current = [relation(me, "imports", file_link(target)) for target in dict.fromkeys(imports[:_LISTED])]
        relations = [relation(me, "part of", _component_link(owner))] if owner else []
        relations += dict.fromkeys([*current, *(line for line in cited if "--(imports)-->" not in line)])
        sections = {
            f"# {inert(path)}": _labelled("Summary", self._role(path)),
            "## Relations": [f"- {line} ({cited[line]})" if line in cited else f"- {line}" for line in relations],
            "## Open findings": [self._finding(one) for one in self._findings if one.path == path],
            "## Changes": [
                f"- {self._cite(turn)} {verb_of(change)}: {inert(turn.request, 120)}"
                for turn in history
                for change in turn.files
                if change.path == path
            ],
        }
        return Draft({"type": "file", "path": path}, sections)

    def lasting_facts(self, turn: NoteTurn, impact: Impact) -> Iterator[tuple[str, str, str]]:
        """What a turn brought in, which stays true of it: a note, its title, and an item for it."""
        cited = f"({self._cite(turn)})"
        for package in impact.packages_added[:_LISTED]:
            note = entity_note("package", package)
            yield note, package, f"{relation(link('context', 'The project'), 'uses', link(note, package))} {cited}"
        for edge in impact.dependencies_added:
            source, target = self.components.get(edge["from"]), self.components.get(edge["to"])
            if source and target:
                line = relation(_component_link(source), "began to depend on", _component_link(target))
                yield entity_note("component", source.id), source.name, f"{line} {cited}"

    def _import_changes(self, path: str, impact: Impact) -> Iterator[str]:
        for imports, kind in ((impact.imports_added, "imports"), (impact.imports_removed, "stopped importing")):
            targets = [one["to"] for one in imports if one["from"] == path and not one.get("unsure")]
            yield from (relation(file_link(path), kind, file_link(target)) for target in targets[:_LISTED])

    def _summary(self, turn: NoteTurn) -> str:
        files = [file_link(file.path) for file in turn.files[:_FILES_OF_A_TURN]]
        files += [f"{len(turn.files) - _FILES_OF_A_TURN} more"] * (len(turn.files) > _FILES_OF_A_TURN)
        facts = [f"changed {', '.join(files)}"] * bool(files) + state_of(turn)
        return f"- {self._cite(turn)} {inert(turn.request, 160)}" + (f" → {'; '.join(facts)}" if facts else "")

    def _finding(self, finding: OpenFinding) -> str:
        where = f": {file_link(finding.path)}" if finding.path else ""
        cited = self._archive.cite(finding.event_id, finding.occurred_at)
        return f"- {wording_of(finding.kind).capitalize()}{where} ({cited})"

    def _role(self, path: str) -> str:
        known = self._code.snapshot.files.get(path) if self._code else None
        return known.facts.summary if known else ""

    def _cite(self, turn: NoteTurn) -> str:
        return self._archive.cite(turn.event_id, turn.occurred_at)


def task(latest: NoteTurn | None) -> Draft:
    lines = []
    if latest:
        asked = f"{latest.occurred_at[:10]} {latest.occurred_at[11:16]} UTC"
        lines = [f"- Latest request ({latest.agent}, {asked}): {inert(latest.request, len(latest.request))}"]
    return Draft({"type": "task"}, {"# Task": lines})


def _component_link(component: Component) -> str:
    return link(entity_note("component", component.id), component.name)


def _about(summary: str) -> str:
    return f": {inert(summary, 160)}" if summary else ""


def _labelled(label: str, text: str) -> list[str]:
    return [f"- {label}: {inert(text)}"] if text else []
