"""The latest picture of each level of a project, under a key that says what it was drawn from."""

import dataclasses
import json

from graph.layout import Arrow, Band, Box, Layout
from knowledge.store import named_values
from knowledge.store.database import Connection

_NAME = "picture:"


def load(db: Connection, project: str, level: str) -> tuple[str, Layout] | None:
    """The key and the picture."""
    text = named_values.get(db, _NAME + level, "", project)
    if not text:
        return None
    key, stored = json.loads(text)
    stored["bands"] = [Band(**band) for band in stored["bands"]]
    stored["places"] = {name: tuple(place) for name, place in stored["places"].items()}
    stored["undrawn"] = tuple(stored.get("undrawn", ()))
    for name in ("boxes", "apps", "resources", "gathered"):
        stored[name] = [Box(**box) for box in stored[name]]
    for name in ("arrows", "links"):
        stored[name] = [Arrow(**arrow | {"points": tuple(map(tuple, arrow["points"]))}) for arrow in stored[name]]
    return key, Layout(**stored)


def save(db: Connection, project: str, level: str, key: str, layout: Layout) -> None:
    named_values.put(db, _NAME + level, json.dumps([key, dataclasses.asdict(layout)], separators=(",", ":")), project)


def forget(db: Connection, project: str) -> None:
    """The next pictures are laid out afresh."""
    db.execute("DELETE FROM project_marks WHERE project = ? AND name GLOB ?", (project, f"{_NAME}*"))
