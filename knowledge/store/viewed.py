"""The files of a change that the user has marked as viewed."""

from knowledge.store.database import Connection

_ONE = "project = ? AND change = ? AND path = ?"


def mark(db: Connection, project: str, change: str, path: str, content_hash: str, line_hashes: bytes) -> None:
    db.execute(
        "REPLACE INTO viewed_files (project, change, path, content_hash, line_hashes) VALUES (?, ?, ?, ?, ?)",
        (project, change, path, content_hash, line_hashes),
    )


def unmark(db: Connection, project: str, change: str, path: str) -> None:
    db.execute(f"DELETE FROM viewed_files WHERE {_ONE}", (project, change, path))


def content_hashes(db: Connection, project: str, change: str) -> dict[str, str]:
    query = "SELECT path, content_hash FROM viewed_files WHERE project = ? AND change = ?"
    return dict(db.execute(query, (project, change)).fetchall())


def line_hashes(db: Connection, project: str, change: str, path: str) -> bytes | None:
    row = db.execute(f"SELECT line_hashes FROM viewed_files WHERE {_ONE}", (project, change, path)).fetchone()
    return row[0] if row else None
