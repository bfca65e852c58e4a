"""The latest picture of each project, under a key that says what it was drawn from. This is a cache."""

import dataclasses
import json

from graph.layout import Arrow, Band, Box, Layout
from knowledge.store import named_values
from knowledge.store.database import Connection


def load(db: Connection, project: str, key: str) -> Layout | None:
    if named_values.get(db, "layout_key", "", project) != key:
        return None
    stored = json.loads(named_values.get(db, "layout", "", project))
    stored["bands"] = [Band(**band) for band in stored["bands"]]
    stored["boxes"] = [Box(**box) for box in stored["boxes"]]
    stored["arrows"] = [Arrow(**arrow | {"points": tuple(map(tuple, arrow["points"]))}) for arrow in stored["arrows"]]
    return Layout(**stored)


def save(db: Connection, project: str, key: str, layout: Layout) -> None:
    named_values.put(db, "layout_key", key, project)
    named_values.put(db, "layout", json.dumps(dataclasses.asdict(layout), separators=(",", ":")), project)
