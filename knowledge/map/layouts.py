"""Lay a picture out only once. Routing its arrows costs as much as a warm scan, and most changes move none of them."""

import hashlib
from contextlib import suppress
from functools import lru_cache

from graph.components.architecture import Component
from graph.layout import Layout, lay_out
from knowledge import __version__
from knowledge.map.project_map import View
from knowledge.store import Store, layouts
from snapshot.errors import UserError

_lay_out = lru_cache(maxsize=16)(lay_out)


def layout_of(store: Store, project: str, view: View) -> Layout:
    """The picture of the whole project is also kept between runs."""
    boxes = tuple(Component(part.id, "", part.layer) for part in view.level.components)
    drawn = {box.id for box in boxes if box.layer != "alongside"}
    edges = tuple(edge for edge in view.level.edges if {edge.source, edge.target} <= drawn)
    if view.trail:
        return _lay_out(boxes, edges)
    key = hashlib.blake2b(repr((__version__, boxes, edges)).encode(), digest_size=16).hexdigest()
    with store.read() as db:
        layout = layouts.load(db, project, key)
    if layout is None:
        layout = _lay_out(boxes, edges)
        with suppress(UserError), store.write() as db:  # a full or locked store must not hide the map; jobs report it
            layouts.save(db, project, key, layout)
    return layout
