"""The search for uses, reading a project's files from the disk."""

from graph.imports import ImportGraph, Resolver
from graph.uses import Uses
from graph.uses.words import FileWords
from snapshot.errors import UserError
from snapshot.facts import Snapshot
from snapshot.languages import normalized
from snapshot.paths import safe_path
from snapshot.source import read_unredacted
from snapshot.take import MAX_PARSED_BYTES


def uses_on_disk(snapshot: Snapshot, graph: ImportGraph, resolver: Resolver, words: FileWords | None = None) -> Uses:
    def read(path: str) -> str | None:
        try:
            return normalized(read_unredacted(safe_path(snapshot.root, path), MAX_PARSED_BYTES))
        except UserError:  # gone, too large or not ours to read, so it has no names
            return None

    return Uses(snapshot, graph, resolver, read, words=words)
