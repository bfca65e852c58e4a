"""Read a checkout of a project as it is this moment, which its map may not show."""

from pathlib import Path

from graph.imports import link
from graph.uses.broken import Checkout
from knowledge.map.project_map import ProjectMap
from knowledge.map.uses import uses_on_disk
from knowledge.store import Store
from snapshot.take import take_snapshot


def read_checkout(folder: Path, current: ProjectMap, store: Store) -> Checkout:
    """Files that are as on the map are not read again."""
    known = current.snapshot.files
    snapshot = take_snapshot(folder, known=known, exclude=store.settings["map.exclude"], skip_folders=[store.folder])
    graph = current.graph if snapshot.files == known else link(snapshot)
    return Checkout(snapshot, graph, uses_on_disk(snapshot, graph, current.resolver).text)
