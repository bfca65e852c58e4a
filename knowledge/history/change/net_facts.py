"""What a file's net diff did, in names and hashes. It is worked out once for each version of the file."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass

from knowledge.history.change.compared import Compared
from knowledge.history.change.hunks import spans_of
from knowledge.history.change.shapes import FileLines
from platforms.digest import line_hash
from platforms.digest.edit_lines import EditLines
from platforms.digest.edits import Edit, Hunk
from platforms.digest.imports import changed_imports
from platforms.digest.packages import added_packages
from platforms.digest.symbols import touched_symbols
from snapshot.facts import Import
from snapshot.languages import traits_of
from snapshot.roles import looks_generated

_MOST_REMEMBERED = 5000  # files
_BATCH = 200  # files whose texts are in memory at once
_CONTEXT = 3


@dataclass(frozen=True, slots=True)
class NetFacts:
    symbols: tuple[str, ...] = ()
    imports_added: tuple[Import, ...] = ()
    imports_removed: tuple[Import, ...] = ()
    packages_added: tuple[str, ...] = ()
    added_lines: frozenset[bytes] | None = None  # their hashes; None when the lines are unknown
    is_generated: bool = False


class NetFactsCache:
    def __init__(self) -> None:
        self._known: dict[Hashable, NetFacts] = {}

    def of(self, compared: Compared, paths: Collection[str]) -> dict[str, NetFacts]:
        if len(self._known) > _MOST_REMEMBERED:
            self._known = {}
        known, versions = self._known, compared.versions
        missing = [path for path in paths if versions[path] not in known]
        for start in range(0, len(missing), _BATCH):
            for path, lines in compared.read_lines(missing[start : start + _BATCH]).items():
                known[versions[path]] = _facts(path, lines)
        return {path: known[versions[path]] for path in paths}


def _facts(path: str, lines: FileLines) -> NetFacts:
    if lines.gap:
        return NetFacts()
    marked = lines.marked()
    hunks = [Hunk(marked[s.start : s.end], s.old_start, s.new_start) for s in spans_of(marked, _CONTEXT)]
    before = "\n".join(lines.old) + "\n" if lines.old and lines.is_whole else None
    change = EditLines(Edit(path, "modified" if lines.old else "added", hunks, before), hunks)
    language = traits_of(path)
    return NetFacts(
        touched_symbols(change, language),
        *changed_imports(change, language.imports),
        added_packages(change),
        frozenset(map(line_hash, change.added_text.split("\n"))),
        looks_generated("\n".join(lines.new[:20])),
    )
