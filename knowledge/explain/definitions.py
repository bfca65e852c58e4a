"""Find definitions by name alone, constants and type aliases included, which the map's facts do not list."""

from collections.abc import Collection
from itertools import islice
from posixpath import dirname

from graph.uses import Definition
from graph.uses.parsed import last_part
from knowledge.explain.names import goes_by
from knowledge.map.project_map import ProjectMap

_MOST_NEAR = 20  # files


def definitions_named(name: str, code: ProjectMap, near: Collection[str], most: int) -> list[Definition]:
    """What a file in `near` means by it, or else the project's first few of that name.

    `near` may hold folders too. What lies in one, or beside a file of `near`, comes first; then source before tests.
    """
    name, uses = name.replace("::", "."), code.uses
    near_files = sorted(path for path in near if path in code.snapshot.files)
    if meant := [one for path in near_files[:_MOST_NEAR] if (one := uses.find(path, name))]:
        return list(dict.fromkeys(meant))[:most]
    beside, folders = set(map(dirname, near_files)), tuple(f"{path}/" for path in near)
    files = [file for file in code.snapshot.files.values() if file.language and file.role != "vendored"]
    files.sort(key=lambda file: (file.role != "source", file.path))
    close = {file.path for file in files if dirname(file.path) in beside or file.path.startswith(folders)}
    files.sort(key=lambda file: file.path not in close)
    last = last_part(name)
    listed = (Definition(file.path, *one) for file in files for one in file.facts.symbols if one.name.endswith(last))
    values = (one for file in files if uses.mentions(file.path, last) for one in uses.definitions(file.path))
    for definitions in (listed, values):
        if found := list(islice((one for one in definitions if goes_by(name, one.path, one.name)), most)):
            return found
    return []
