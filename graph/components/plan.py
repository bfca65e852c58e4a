"""What a revision decides and stores: which folders and files are components, under what name, in which layer.

Everything else about an architecture derives from the current snapshot.
"""

from dataclasses import dataclass, replace

from graph.components.architecture import Kind, Layer


@dataclass(frozen=True, slots=True)
class Group:
    id: str
    name: str
    layer: Layer
    files: tuple[str, ...]
    home: str | None = None  # the folder or file that it stands for
    authored: bool = False  # named by a model, so the rules never rename it
    summary: str = ""  # a model's
    kind: Kind | None = None  # None in a map of format 1, whose groups may mix folders


@dataclass(frozen=True, slots=True)
class Label:
    """What the user calls a component. An empty field leaves the name or summary that it would have."""

    id: str
    name: str = ""
    summary: str = ""


@dataclass(frozen=True, slots=True)
class Plan:
    groups: tuple[Group, ...] = ()
    drift: int = 0  # source files added or removed since the groups were last drawn afresh
    inferred: tuple[tuple[str, str], ...] = ()  # dependencies, by id, that a model gave and no import shows
    labels: tuple[Label, ...] = ()  # kept while a component is away, as on another branch
    restored: bool = False  # the user went back to these names, so a model leaves them until asked

    @property
    def main(self) -> list[Group]:
        return [group for group in self.groups if group.layer != "alongside"]

    def owners(self) -> dict[str, str]:
        return {path: group.id for group in self.groups for path in group.files}

    def label_of(self, component_id: str) -> Label:
        return next((label for label in self.labels if label.id == component_id), Label(component_id))

    def with_label(self, label: Label) -> "Plan":
        others = tuple(other for other in self.labels if other.id != label.id)
        return replace(self, labels=(*others, label) if label.name or label.summary else others)

    def labelled(self) -> list[Group]:
        """The groups as they are shown, with the user's words over any others."""
        pairs = ((group, self.label_of(group.id)) for group in self.groups)
        return [
            replace(group, name=own.name or group.name, summary=own.summary or group.summary) for group, own in pairs
        ]
