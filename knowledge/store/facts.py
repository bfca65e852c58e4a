"""The facts of each file, kept between runs. This is a cache: what cannot be read back is read again from the disk."""

from collections.abc import Mapping

from knowledge.store import named_values, projects
from knowledge.store.database import Connection
from snapshot.cache import FACTS_VERSION, decode_file, encode_file
from snapshot.facts import ProjectFile


def load(db: Connection, project: str) -> dict[str, ProjectFile]:
    if named_values.get(db, "facts_version", 0, project) != FACTS_VERSION:
        return {}
    try:
        rows = db.execute("SELECT path, encoded FROM file_facts WHERE project = ?", (project,))
        return {path: decode_file(encoded) for path, encoded in rows}
    except ValueError:
        return {}


def save(db: Connection, project: str, files: Mapping[str, ProjectFile], saved: Mapping[str, ProjectFile]) -> None:
    """Write the difference from `saved`. Nothing is kept of a folder that is not tracked."""
    if project not in projects.tracked(db):
        return
    if not saved:
        db.execute("DELETE FROM file_facts WHERE project = ?", (project,))
        named_values.put(db, "facts_version", FACTS_VERSION, project)
    gone = ((project, path) for path in saved.keys() - files.keys())
    db.executemany("DELETE FROM file_facts WHERE project = ? AND path = ?", gone)
    changed = ((project, path, encode_file(file)) for path, file in files.items() if saved.get(path) is not file)
    db.executemany("REPLACE INTO file_facts (project, path, encoded) VALUES (?, ?, ?)", changed)
