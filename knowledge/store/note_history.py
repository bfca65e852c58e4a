"""Every text that a note has had, and the state in which TopoCode last left each note."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from knowledge.store import note_snapshots
from knowledge.store.database import Connection
from knowledge.store.note_snapshots import Version

# Written from evidence, saved through TopoCode, read from the folder, or brought back.
Origin = Literal["generated", "saved", "found", "restored"]

GENERATED_IN_A_ROW = 10  # a summary rewrites a note every few turns, and carries all of the user's lines along


@dataclass(frozen=True, slots=True)
class PastVersion:
    id: int
    origin: Origin
    kept_at: str
    version: str  # the digest of its bytes


def latest_digest(db: Connection, namespace: str, path: str) -> str | None:
    row = db.execute(
        "SELECT digest FROM note_history WHERE namespace = ? AND path = ? ORDER BY id DESC LIMIT 1", (namespace, path)
    ).fetchone()
    return row[0] if row else None


def add(db: Connection, namespace: str, path: str, digest: str, data: bytes, origin: Origin) -> None:
    if latest_digest(db, namespace, path) == digest:
        return
    note_snapshots.keep_content(db, namespace, digest, data)
    db.execute(
        """INSERT INTO note_history (namespace, path, digest, origin, kept_at, project)
        VALUES (?1, ?2, ?3, ?4, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'), nullif(?1, ''))""",
        (namespace, path, digest, origin),
    )
    # Their contents are freed when snapshots are next pruned.
    db.execute(
        """DELETE FROM note_history WHERE id IN (
               SELECT id FROM note_history WHERE namespace = ?1 AND path = ?2 AND id > (
                   SELECT coalesce(max(id), 0) FROM note_history
                   WHERE namespace = ?1 AND path = ?2 AND origin != 'generated')
               ORDER BY id DESC LIMIT -1 OFFSET ?3)""",
        (namespace, path, GENERATED_IN_A_ROW),
    )


def versions(db: Connection, namespace: str, path: str) -> list[PastVersion]:
    """The newest first."""
    rows = db.execute(
        "SELECT id, origin, kept_at, digest FROM note_history WHERE namespace = ? AND path = ? ORDER BY id DESC",
        (namespace, path),
    )
    return [PastVersion(*row) for row in rows]


def deleted(db: Connection, namespace: str) -> list[str]:
    """The notes that are gone from the folder and can be restored."""
    rows = db.execute(
        """SELECT path FROM note_history WHERE namespace = ?1
           EXCEPT SELECT path FROM known_notes WHERE namespace = ?1 ORDER BY 1""",
        (namespace,),
    )
    return [row[0] for row in rows]


def known(db: Connection, namespace: str) -> dict[str, Version]:
    rows = db.execute("SELECT path, digest, stamp FROM known_notes WHERE namespace = ?", (namespace,))
    return {path: Version(digest, stamp) for path, digest, stamp in rows}


def set_known(db: Connection, namespace: str, notes: Mapping[str, Version | None]) -> None:
    """None stands for a note that is gone."""
    for path, version in notes.items():
        db.execute("DELETE FROM known_notes WHERE namespace = ? AND path = ?", (namespace, path))
        if version:
            db.execute(
                """INSERT INTO known_notes (namespace, path, digest, stamp, project)
                VALUES (?1, ?2, ?3, ?4, nullif(?1, ''))""",
                (namespace, path, *version),
            )
