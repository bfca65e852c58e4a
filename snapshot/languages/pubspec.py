"""pubspec.yaml: a Dart package's name and description, and the packages that it takes from a folder."""

import re

from snapshot.facts import FileFacts
from snapshot.languages.containers import yaml_entries
from snapshot.patterns import lazy
from snapshot.text import first_sentence

_DESCRIPTION = lazy(r"^description:[ \t]*+(?:[>|][-+]?)?(.*+(?:\n[ \t]++.*+)*+)", re.MULTILINE)
_SECTIONS = ("dependencies", "dev_dependencies", "dependency_overrides")
_TEMPLATE_DESCRIPTIONS = ("A new Flutter ", "A sample command-line application", "A starting point for Dart")


def read_pubspec(text: str) -> FileFacts:
    """`settings` holds `folders`, by the name of the dependency, and the package's public file in `entries`."""
    name, folders = "", {}
    for keys, value, _ in yaml_entries(text):
        if keys == ("name",):
            name = name or value
        elif keys[0] in _SECTIONS and keys[2:] == ("path",):
            folders[keys[1]] = value
    found = _DESCRIPTION.search(text)
    description = " ".join(found[1].split()).strip("'\"") if found else ""
    return FileFacts(
        summary="" if description.startswith(_TEMPLATE_DESCRIPTIONS) else first_sentence(description),
        package=name,
        settings={"folders": folders, "entries": [f"lib/{name}.dart"] if name else []},
    )
