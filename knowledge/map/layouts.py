"""Keep each picture: routing its arrows costs as much as a warm scan, and the next one starts from its places."""

import hashlib
from collections.abc import Collection
from contextlib import suppress

from graph.layout import Layout, lay_out
from graph.layout.surroundings import Surroundings
from knowledge import __version__
from knowledge.map.project_map import View
from knowledge.store import Store, layouts
from snapshot.errors import UserError


def layout_of(
    store: Store, project: str, view: View, around: Surroundings, show: Collection[str] = (), *, keep: bool = True
) -> Layout:
    """Only today's picture at rest is kept. An earlier one, or one with more to `show`, borrows its places."""
    components, edges = view.level.components, view.level.edges
    level = "/".join(part.id for part in view.trail)
    drawn = {part.id: part.layer for part in components if part.layer != "alongside"}
    imports = [edge for edge in edges if edge.source in drawn and edge.target in drawn]
    ids = [part.id for part in components]
    source = (__version__, ids, drawn, imports, around.apps, around.app_of, around.resources, around.weights)
    key = hashlib.blake2b(repr((source, around.undrawn)).encode(), digest_size=16).hexdigest()
    with store.read() as db:
        stored_key, layout = layouts.load(db, project, level) or ("", None)
    if layout is None or stored_key != key:
        layout = lay_out(components, edges, around, layout.places if layout else None)
        if keep:
            with suppress(UserError), store.write() as db:  # a full or locked store must not hide the map
                layouts.save(db, project, level, key, layout)
    if any(name in show for names in layout.members.values() for name in names):
        return lay_out(components, edges, around, layout.places, show)
    return layout


def forget_places(store: Store, project: str) -> None:
    """Let every box find its best place again."""
    with store.write() as db:
        layouts.forget(db, project)
