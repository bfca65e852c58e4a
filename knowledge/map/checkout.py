"""Read a checkout of a project as it is this moment, which its map may not show."""

from dataclasses import replace
from pathlib import Path

from graph.components import Survey
from graph.imports import link
from graph.uses.broken import Checkout
from knowledge.map.project_map import ProjectMap
from knowledge.store import Store
from snapshot.take import take_snapshot


def map_of_checkout(folder: Path, known: ProjectMap, store: Store) -> ProjectMap:
    """For questions about code: its plan stays the known map's. Files that are as on that map are not read again."""
    files = known.snapshot.files
    snapshot = take_snapshot(folder, known=files, exclude=store.settings["map.exclude"], skip_folders=[store.folder])
    if (snapshot.root, snapshot.files) == (known.snapshot.root, files):
        return known
    graph, words = link(snapshot), known.words.of_unchanged(files, snapshot.files)
    return replace(known, snapshot=snapshot, graph=graph, survey=Survey(snapshot, graph.links), words=words)


def read_checkout(folder: Path, current: ProjectMap, store: Store) -> Checkout:
    code = map_of_checkout(folder, current, store)
    return Checkout(code.snapshot, code.graph, code.uses.text)
