"""Write a file's facts as compact JSON and read them back, so that a restart parses only what changed."""

import json
from typing import Any, get_args

from snapshot.facts import FileFacts, Import, ProjectFile, Symbol
from snapshot.system_facts import SystemFact

# Raise this when the format, the roles or the way a language reads files changes: what was kept is then read afresh.
FACTS_VERSION = 11

_NO_FACTS = FileFacts()
_KINDS = {kind.__name__: kind for kind in get_args(SystemFact)}
_parse = json.JSONDecoder().raw_decode  # skips the checks of `json.loads`, which cost as much as a short row


def encode_file(file: ProjectFile) -> str:
    row: list[object] = [file.path, file.size, file.mtime_ns, file.language, file.role]
    facts = file.facts
    if facts != _NO_FACTS:
        row += (facts.lines, facts.summary, facts.imports, facts.symbols, facts.package, facts.startup)
        row += (dict(facts.settings), [(type(fact).__name__, *fact) for fact in facts.system])
    return json.dumps(row, separators=(",", ":"))


def decode_file(encoded: str) -> ProjectFile:
    """Raises ValueError for text that `encode_file` of this version did not write."""
    try:
        path, size, mtime_ns, language, role, *rest = _parse(encoded)[0]
        if not rest:
            return ProjectFile(path, size, mtime_ns, language, role, _NO_FACTS)
        lines, summary, imports, symbols, package, startup, settings, system = rest
        facts = FileFacts(
            lines,
            summary,
            tuple(Import(module, tuple(names), *others) for module, names, *others in imports),
            tuple(map(Symbol._make, symbols)),
            package,
            startup and tuple(startup),
            settings,
            tuple(_KINDS[kind](*_as_tuple(fields)) for kind, *fields in system) if system else (),
        )
    except (TypeError, KeyError) as error:
        raise ValueError("The kept facts of a file are damaged.") from error
    return ProjectFile(path, size, mtime_ns, language, role, facts)


def _as_tuple(items: list[Any]) -> tuple[Any, ...]:
    return tuple(_as_tuple(item) if type(item) is list else item for item in items)
