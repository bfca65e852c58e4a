"""What changed files do to the application: their old and new facts, each joined with the project's other files."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from graph.system import build_system
from graph.system.changes import SystemChange, changes_between
from graph.system.model import System
from graph.system.resources import resources_imported
from knowledge.map.project_map import ProjectMap
from snapshot.facts import FileFacts, ProjectFile
from snapshot.frameworks import concerns_a_framework, system_facts, with_system_facts
from snapshot.languages import has_facts, language_of, read_facts, read_imports, traits_of
from snapshot.roles import looks_minified, role_of
from snapshot.system_facts import Table, TableChange
from snapshot.take import MAX_PARSED_BYTES
from snapshot.text import well_formed

_MOST_CHANGES = 200
_NO_PART = ("test", "docs", "vendored")  # the roles of files that are no part of the application

Files = Mapping[str, ProjectFile | None]  # None where there is no such file


class Sides(NamedTuple):
    old: ProjectFile | None
    new: ProjectFile | None
    column_lines: Mapping[str, int]  # of the columns that the new text declares, by "table.column"

    @property
    def differ(self) -> bool:
        return _substance(self.old) != _substance(self.new)


def may_matter(path: str) -> bool:
    return (has_facts(path) or concerns_a_framework(path)) and role_of(path) not in _NO_PART


def read_file(path: str, text: str) -> ProjectFile:
    facts = with_system_facts(path, text, read_facts(path, text))
    return ProjectFile(path, len(text), 0, language_of(path), role_of(path), facts)


def skim_file(path: str, text: str) -> ProjectFile:
    """Enough for `Sides.differ`, at a fraction of the cost of `read_file`."""
    if not (language := language_of(path)):
        return read_file(path, text)
    syntax = traits_of(path).imports
    facts = FileFacts(imports=tuple(read_imports(syntax, text)) if syntax else (), system=system_facts(path, text))
    return ProjectFile(path, len(text), 0, language, role_of(path), facts)


def sides_of(
    path: str, old: str | None, new: str | None, read: Callable[[str, str], ProjectFile] = read_file
) -> Sides | None:
    """From the file's texts. None for one that the map would not read either."""
    if any(text and (len(text) > MAX_PARSED_BYTES or looks_minified(text)) for text in (old, new)):
        return None
    before, after = (None if text is None else read(path, well_formed(text)) for text in (old, new))
    return Sides(before, after, _column_lines(after, new or "") if after else {})


def system_changes(
    current: ProjectMap, changed: Mapping[str, Sides], others: Callable[[], Files] = dict
) -> list[SystemChange]:
    """`others` gives the unchanged files that were not then as they are on today's map."""
    if not any(sides.differ for sides in changed.values()):
        return []
    around = others()
    before = _system(current, {**around, **{path: sides.old for path, sides in changed.items()}})
    after = _system(current, {**around, **{path: sides.new for path, sides in changed.items()}})
    columns = {name: (path, line) for path, sides in changed.items() for name, line in sides.column_lines.items()}
    return [
        replace(each, file=columns[each.name][0], line=columns[each.name][1])
        if (each.kind, each.change) == ("column", "added") and each.name in columns
        else each
        for each in changes_between(before, after)[:_MOST_CHANGES]
    ]


def _column_lines(file: ProjectFile, text: str) -> dict[str, int]:
    """Facts give only the line of a table, so each column's name is looked for from there on."""
    found = {}
    for fact in file.facts.system:
        if isinstance(fact, Table | TableChange):
            table, lines = fact.name if isinstance(fact, Table) else fact.table, text.split("\n")[fact.line - 1 :]
            for column in fact.columns:
                name = re.compile(rf"(?i)\b{re.escape(column).replace('_', '_?')}\b")
                found[f"{table}.{column}"] = fact.line + next((n for n, at in enumerate(lines) if name.search(at)), 0)
    return found


def _substance(file: ProjectFile | None) -> list[object]:
    """What the file says, wherever it says it. Most edits leave this alone, and then nothing needs joining."""
    if file is None:
        return []
    facts = [(type(fact), fact._asdict() | {"line": 0}) for fact in file.facts.system]
    resources = sorted(resources_imported(file.facts.imports))
    return [*facts, *resources, *(file.facts.settings.items() if not file.language else ())]


def _system(current: ProjectMap, instead: Files) -> System:
    today, files = current.snapshot.files, dict(current.snapshot.files)
    for path, file in instead.items():
        if file is None:
            files.pop(path, None)
        elif path not in today:
            files[path] = file
        elif today[path].role not in _NO_PART:
            files[path] = replace(today[path], facts=file.facts)
    if files == today:
        return current.system
    resolver = current.resolver if files.keys() == today.keys() else None
    return build_system(replace(current.snapshot, files=files), resolver)
