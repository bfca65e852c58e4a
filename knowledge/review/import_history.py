"""The import graph as it was at an earlier turn: today's, with the changes of later turns undone."""

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from graph.imports.cycles import Digraph
from knowledge.review.current_code import NO_HISTORY, CurrentCode
from knowledge.review.inert_imports import InertImports
from knowledge.store.review_queue import ImportChange
from snapshot.languages import traits_of

Pair = tuple[str, str]  # the importer and what it imports


class ImportKind(IntEnum):
    NONE = 0
    UNKNOWN = 1  # the file was overwritten, and the log does not show what it held
    DEFERRED = 2  # for types only, or inside a function
    ON_LOAD = 3


class Moment(NamedTuple):
    turn: str  # its sort key
    before: bool = False


class ImportHistory:
    def __init__(self, code: CurrentCode, changes: Iterable[ImportChange]) -> None:
        self._code = code
        self.inert = InertImports(code)
        self._changes: dict[Pair, list[ImportChange]] = {}
        self._constant: dict[Pair, bool] = {}  # answers of `can_close_cycle` that hold at every moment
        # Each import of a big turn asks the same questions about the same few components.
        self._dependencies: dict[tuple[str, str, Moment], bool] = {}
        self._joining: dict[tuple[str, str, Moment], Pair | None] = {}
        for change in sorted(changes):
            earlier = self._changes.setdefault((change.source, change.target), [])
            if change.before == ImportKind.UNKNOWN and earlier:
                change = change._replace(before=earlier[-1].after)
            elif (
                change.before == ImportKind.UNKNOWN and "" < self._first_written_whole(change.source) < change.sort_key
            ):
                change = change._replace(before=ImportKind.NONE)
            earlier.append(change)

    def import_kind(self, source: str, target: str, moment: Moment) -> int:
        code, (turn, before) = self._code, moment
        for path in (source, target):
            if path not in code.snapshot.files and not code.existed(path, turn, before=before):
                return ImportKind.NONE
        changes = self._changes.get((source, target), ())
        for change in changes:
            if change.sort_key >= turn:
                return change.before if before or change.sort_key > turn else change.after
        if changes and not (source in code.links and target in code.links):
            return changes[-1].after
        link = next((link for link in code.links.get(source, ()) if link.target == target), None)
        if link is None:
            return ImportKind.NONE
        if not changes and code.file_histories.get(source, NO_HISTORY).last_without_patch > turn:
            return ImportKind.UNKNOWN  # a later edit that left no patch may have made it
        return ImportKind.DEFERRED if link.deferred else ImportKind.ON_LOAD

    def can_close_cycle(self, source: str, target: str, moment: Moment) -> bool:
        """Whether the import could be part of a cycle that does harm, judged without reading a file."""
        if (answer := self._constant.get((source, target))) is None:
            answer = self.import_kind(source, target, moment) == ImportKind.ON_LOAD and not traits_of(
                source
            ).is_module_tree(source, target)
            if self._never_changed(source, target):
                self._constant[source, target] = answer
        return answer

    def runs_on_load(self, source: str, target: str, moment: Moment) -> bool:
        """As `can_close_cycle`, but it may read the file, so it is for imports that lie on a likely cycle."""
        return self.can_close_cycle(source, target, moment) and not self.inert.holds(source, target, moment.turn)

    def depends(self, source: str, target: str, moment: Moment) -> bool:
        """Whether one component imported another in any way, or may have."""
        key = (source, target, moment)
        if key not in self._dependencies:
            pairs = self._imports_between[source].get(target, ())
            self._dependencies[key] = any(self.import_kind(*pair, moment) for pair in pairs)
        return self._dependencies[key]

    def import_joining(self, source: str, target: str, moment: Moment) -> Pair | None:
        """An import from one component to another that can close a cycle."""
        key = (source, target, moment)
        if key not in self._joining:
            pairs = self._imports_between[source].get(target, ())
            usable = (pair for pair in pairs if self.runs_on_load(*pair, moment))
            self._joining[key] = next((pair for pair in usable if self._code.is_traceable(pair[0], moment.turn)), None)
        return self._joining[key]

    def file_route(self, start: str, end: str, moment: Moment) -> list[str]:
        """The shortest chain of imports, where the two files could ever have been in one cycle; else nothing."""
        groups = self._files.strongly_connected
        if start not in groups or groups[start] != groups.get(end):
            return []
        return self._files.shortest_path(
            start, end, lambda a, b: groups[a] == groups.get(b) and self.runs_on_load(a, b, moment)
        )

    def component_route(self, start: str, end: str, moment: Moment) -> list[str]:
        return self._components.shortest_path(start, end, lambda a, b: self.import_joining(a, b, moment))

    def _never_changed(self, source: str, target: str) -> bool:
        files, history = self._code.snapshot.files, self._code.file_histories.get(source, NO_HISTORY)
        return (
            (source, target) not in self._changes
            and source in files
            and target in files
            and not history.last_without_patch
        )

    def _first_written_whole(self, path: str) -> str:
        return self._code.file_histories.get(path, NO_HISTORY).first_written_whole

    @cached_property
    def _all_targets(self) -> dict[str, list[str]]:
        """What each file imports today or did at some turn."""
        targets = {path: dict.fromkeys(link.target for link in links) for path, links in self._code.links.items()}
        for source, target in self._changes:
            targets.setdefault(source, {})[target] = None
        return {path: list(own) for path, own in targets.items() if own}

    @cached_property
    def _files(self) -> Digraph:
        return Digraph(self._all_targets)

    @cached_property
    def _components(self) -> Digraph:
        return Digraph(self._imports_between)

    @cached_property
    def _imports_between(self) -> dict[str, dict[str, list[Pair]]]:
        """For each two components, the imports that ever joined them."""
        names = self._code.names
        owner = {path: component for path, component in self._code.component_of.items() if component in names}
        between: dict[str, dict[str, list[Pair]]] = defaultdict(dict)
        for source in sorted(self._all_targets.keys() & owner.keys()):
            for target in self._all_targets[source]:
                if owner.get(target, owner[source]) != owner[source]:
                    between[owner[source]].setdefault(owner[target], []).append((source, target))
        return between
