"""The system of a project that is given as texts by path, with no files on disk."""

from pathlib import Path

from graph.system import build_system
from snapshot.facts import ProjectFile, Snapshot
from snapshot.frameworks import with_system_facts
from snapshot.languages import language_of, read_facts


def facts_of(path, text):
    return with_system_facts(path, text, read_facts(path, text))


def system_of(texts):
    files = {path: ProjectFile(path, 1, 1, language_of(path), "source", facts_of(path, texts[path])) for path in texts}
    return build_system(Snapshot(Path("shop"), files))


def routes_of(texts):
    return {" ".join((route.method, route.path, *route.guards)) for route in system_of(texts).routes}


def tables_of(texts):
    return {table.name: " ".join(table.columns) for table in system_of(texts).tables}
