"""What the search for uses adds to `context refs`, which by itself reads only text."""

from collections.abc import Mapping
from pathlib import Path

from graph.imports import Resolver, link
from graph.uses import Definition
from graph.uses.parsed import last_part
from knowledge.map.uses import uses_on_disk
from snapshot.context.request import Limits, ResolvedName
from snapshot.facts import ProjectFile
from snapshot.take import take_snapshot

_MOST_NAMESAKES = 5


def resolve_name(name: str, root: Path, known: Mapping[str, ProjectFile], limits: Limits) -> ResolvedName:
    """`known` holds stored facts, which spare unchanged files from being read again."""
    snapshot = take_snapshot(root, known=known, skip_folders=limits.skip_folders)
    uses = uses_on_disk(snapshot, link(snapshot), Resolver(snapshot))
    listed = (Definition(path, *symbol) for path, file in snapshot.files.items() for symbol in file.facts.symbols)
    named = [one for one in listed if f".{one.name}".endswith(f".{name}")]
    aliases: dict[str, dict[int, str]] = {}
    for use in (use for one in named[:_MOST_NAMESAKES] for use in uses.uses_of(one)):
        if use.sure and use.text != last_part(name):
            aliases.setdefault(use.path, {})[use.line] = use.text

    def means_another(path: str, line: int) -> bool:
        meant = [use for use in uses.names_in(path, line, line) if use.text == last_part(name)] if named else []
        return bool(meant) and all(use.sure and not f".{use.target.name}".endswith(f".{name}") for use in meant)

    return ResolvedName(aliases, means_another)
