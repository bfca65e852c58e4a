"""The component of each file, kept so that turns can be listed and filtered by component without a map in memory."""

import json
from collections.abc import Collection, Mapping

from knowledge.store.database import Connection


def of_project(db: Connection, project: str) -> dict[str, str]:
    return dict(db.execute("SELECT path, component FROM placements WHERE project = ?", (project,)).fetchall())


def follow(db: Connection, project: str, component_of: Mapping[str, str]) -> bool:
    """Match the map. A file that has gone keeps its place while that exists. True if any file changed component."""
    stored = of_project(db, project)
    components = set(component_of.values())
    fresh = {path: component for path, component in component_of.items() if stored.get(path) != component}
    add(db, project, fresh)
    db.executemany(
        """DELETE FROM placements WHERE project = ?1 AND path = ?2
           AND NOT (?3 AND EXISTS (SELECT 1 FROM event_files WHERE path = ?2))""",
        [(project, path, stored[path] in components) for path in stored.keys() - component_of.keys()],
    )
    return not stored.keys().isdisjoint(fresh)


def add(db: Connection, project: str, component_of: Mapping[str, str]) -> None:
    db.executemany(
        "REPLACE INTO placements (project, path, component) VALUES (?, ?, ?)",
        [(project, *pair) for pair in component_of.items()],
    )


def missing(db: Connection, project: str, events: Collection[int] | None = None) -> list[str]:
    """The files without a place that these events changed, or any of the project's."""
    which = "e.project = :project" if events is None else "e.id IN (SELECT value FROM json_each(:events))"
    rows = db.execute(
        f"""SELECT DISTINCT path FROM events e CROSS JOIN event_files f ON f.event = e.id WHERE {which}
            AND NOT EXISTS (SELECT 1 FROM placements p WHERE p.project = :project AND p.path = f.path)""",
        {"project": project, "events": json.dumps(list(events or ()))},
    )
    return [row[0] for row in rows]
