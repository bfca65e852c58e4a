"""composer.json: a PHP package's name, its commands and the folders from which its namespaces are loaded."""

import json

from snapshot.facts import FileFacts
from snapshot.languages.shapes import string_of, strings_of, table_at
from snapshot.text import first_sentence


def read_composer(text: str) -> FileFacts:
    """`settings["autoload"]` gives the folders of each dotted namespace; `starts` says that it is an application."""
    try:
        manifest = table_at(json.loads(text))
    except (ValueError, RecursionError):
        return FileFacts()  # half-edited: classes are still found by what files declare
    autoload: dict[str, list[str]] = {}
    for section in ("autoload", "autoload-dev"):
        for prefix, folders in table_at(manifest, section, "psr-4").items():
            autoload.setdefault(prefix.replace("\\", ".").strip("."), []).extend(strings_of(folders) or [""])
    kind = manifest.get("type")
    is_application = kind == "project" or (kind is None and "App" in autoload)
    return FileFacts(
        summary=first_sentence(string_of(manifest.get("description"))),
        package=string_of(manifest.get("name")),
        settings={"autoload": autoload, "entries": strings_of(manifest.get("bin")), "starts": is_application},
    )
