"""What a revision decides and stores: which files belong together, under what name, in which layer.

Everything else about an architecture derives from the current snapshot.
"""

from dataclasses import dataclass

from graph.components.architecture import Layer


@dataclass(frozen=True, slots=True)
class Group:
    id: str
    name: str
    layer: Layer
    files: tuple[str, ...]
    home: str | None = None  # the folder or file whose own words describe it
    authored: bool = False  # named from outside these rules, which then never rename it
    summary: str = ""  # given from outside; it stands in for the words of `home`


@dataclass(frozen=True, slots=True)
class Plan:
    groups: tuple[Group, ...] = ()
    drift: int = 0  # source files added, moved or removed since the groups were last drawn afresh
    inferred: tuple[tuple[str, str], ...] = ()  # dependencies, by id, that were given from outside and no import shows

    @property
    def main(self) -> list[Group]:
        return [group for group in self.groups if group.layer != "alongside"]

    def owners(self) -> dict[str, str]:
        return {path: group.id for group in self.groups for path in group.files}
