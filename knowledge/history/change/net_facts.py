"""What a file's net diff did, in names and hashes."""

from dataclasses import dataclass

from knowledge.history.change.hunks import spans_of
from knowledge.history.change.shapes import ChangeFile, FileLines
from platforms.digest import line_hash
from platforms.digest.edit_lines import EditLines
from platforms.digest.edits import Edit, Hunk
from platforms.digest.imports import changed_imports
from platforms.digest.packages import added_packages
from platforms.digest.symbols import touched_symbols
from snapshot.facts import Import
from snapshot.languages import traits_of
from snapshot.roles import looks_generated

_CONTEXT = 3


@dataclass(frozen=True, slots=True)
class NetFacts:
    symbols: tuple[str, ...] = ()
    imports_added: tuple[Import, ...] = ()
    imports_removed: tuple[Import, ...] = ()
    packages_added: tuple[str, ...] = ()
    added_lines: frozenset[bytes] | None = None  # their hashes; None when the lines are unknown
    is_generated: bool = False


def net_facts(file: ChangeFile, lines: FileLines) -> NetFacts:
    if lines.gap:
        return NetFacts()
    marked = lines.marked()
    hunks = [Hunk(marked[s.start : s.end], s.old_start, s.new_start) for s in spans_of(marked, _CONTEXT)]
    before = "\n".join(lines.old) + "\n" if lines.old and lines.is_whole else None
    change = EditLines(Edit(file.path, "modified" if lines.old else "added", hunks, before), hunks)
    language = traits_of(file.path)
    return NetFacts(
        touched_symbols(change, language),
        *changed_imports(change, language.imports),
        added_packages(change),
        frozenset(map(line_hash, change.added_text.split("\n"))),
        looks_generated("\n".join(lines.new[:20])),
    )
