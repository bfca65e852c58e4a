"""Find definitions by name alone, constants and type aliases included, which the map's facts do not list."""

from collections.abc import Collection
from itertools import islice

from graph.uses import Definition
from graph.uses.parsed import last_part
from knowledge.map.project_map import ProjectMap

MOST_NAMESAKES = 3
_MOST_NEAR = 20  # files


def definitions_named(name: str, code: ProjectMap, near: Collection[str] = ()) -> list[Definition]:
    """What a file in `near` means by it, or else the project's first few of that name, source before tests."""
    name, uses = name.replace("::", "."), code.uses
    if meant := [one for path in sorted(near)[:_MOST_NEAR] if (one := uses.find(path, name))]:
        return list(dict.fromkeys(meant))[:MOST_NAMESAKES]
    files = [file for file in code.snapshot.files.values() if file.language and file.role != "vendored"]
    files.sort(key=lambda file: (file.role != "source", file.path))
    listed = (Definition(file.path, *symbol) for file in files for symbol in file.facts.symbols)
    values = (one for file in files if uses.mentions(file.path, last_part(name)) for one in uses.definitions(file.path))
    for definitions in (listed, values):
        if found := list(islice((one for one in definitions if f".{one.name}".endswith(f".{name}")), MOST_NAMESAKES)):
            return found
    return []
