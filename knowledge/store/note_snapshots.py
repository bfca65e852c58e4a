"""Snapshots of a notebook. Each content is kept once, however many snapshots or notes hold it."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from knowledge.store.database import Connection


class Version(NamedTuple):
    digest: str
    stamp: str  # while the file still has this one, it need not be read again


@dataclass(frozen=True)
class NoteSnapshot:
    name: str
    reason: str  # "manual", or what it preceded: "summary", "edit", "pin", "rollback" or an "outside" edit
    taken_at: str


def keep_content(db: Connection, namespace: str, digest: str, data: bytes) -> None:
    db.execute(
        """INSERT OR IGNORE INTO note_contents (namespace, digest, project, deflated)
        VALUES (?1, ?2, nullif(?1, ''), ?3)""",
        (namespace, digest, zlib.compress(data, 1)),
    )


def content(db: Connection, namespace: str, digest: str) -> bytes:
    row = db.execute("SELECT deflated FROM note_contents WHERE namespace = ? AND digest = ?", (namespace, digest))
    return zlib.decompress(row.fetchone()[0])


def latest_versions(db: Connection, namespace: str) -> dict[str, Version]:
    rows = db.execute(
        "SELECT path, digest, stamp FROM note_versions WHERE namespace = ? AND until IS NULL", [namespace]
    )
    return {path: Version(digest, stamp) for path, digest, stamp in rows}


def add(
    db: Connection, namespace: str, snapshot: NoteSnapshot, versions: Mapping[str, Version], restoring: int | None
) -> None:
    """Record a snapshot. Its files' contents must be stored already."""
    number = db.execute(
        """INSERT INTO note_snapshots (id, namespace, name, reason, taken_at, restoring, project)
        VALUES (NULL, ?1, ?2, ?3, ?4, ?5, nullif(?1, ''))""",
        (namespace, snapshot.name, snapshot.reason, snapshot.taken_at, restoring),
    ).lastrowid
    old = latest_versions(db, namespace)
    same = {path for path in old if path in versions and old[path].digest == versions[path].digest}
    latest = "WHERE namespace = ? AND path = ? AND until IS NULL"
    db.executemany(
        f"UPDATE note_versions SET until = ? {latest}", [(number, namespace, path) for path in old.keys() - same]
    )
    db.executemany(
        f"UPDATE note_versions SET stamp = ? {latest}",
        [(versions[path].stamp, namespace, path) for path in same if versions[path] != old[path]],
    )
    db.executemany(
        """INSERT INTO note_versions (namespace, path, since, until, digest, stamp, project)
        VALUES (?1, ?2, ?3, NULL, ?4, ?5, nullif(?1, ''))""",
        [(namespace, path, number, *versions[path]) for path in versions.keys() - same],
    )


def listed(db: Connection, namespace: str) -> list[NoteSnapshot]:
    """The newest first."""
    rows = db.execute("SELECT name, reason, taken_at FROM note_snapshots WHERE namespace = ? ORDER BY -id", [namespace])
    return [NoteSnapshot(*row) for row in rows]


def number_of(db: Connection, namespace: str, name: str) -> int | None:
    row = db.execute("SELECT id FROM note_snapshots WHERE namespace = ? AND name = ?", (namespace, name)).fetchone()
    return row[0] if row else None


def digests(db: Connection, namespace: str, number: int) -> dict[str, str]:
    """What is stored for each file in a snapshot."""
    rows = db.execute(
        "SELECT path, digest FROM note_versions WHERE namespace = ?1 AND since <= ?2 AND coalesce(until > ?2, 1)",
        (namespace, number),
    )
    return dict(rows.fetchall())


def unfinished_rollback(db: Connection, namespace: str) -> tuple[int, int] | None:
    """The numbers of the snapshots that it leads from and to."""
    row = db.execute(
        "SELECT id, restoring FROM note_snapshots WHERE namespace = ? AND restoring", [namespace]
    ).fetchone()
    return (row[0], row[1]) if row else None


def end_rollback(db: Connection, namespace: str) -> None:
    db.execute("UPDATE note_snapshots SET restoring = NULL WHERE namespace = ? AND restoring", (namespace,))


def prune(db: Connection, namespace: str, reason: str, kept: int) -> None:
    """Keep the latest snapshots that have this reason, and free what only the others held."""
    pruned = db.execute(
        """DELETE FROM note_snapshots WHERE id IN
           (SELECT id FROM note_snapshots WHERE namespace = ? AND reason = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
        (namespace, reason, kept),
    )
    if pruned.rowcount:
        db.execute(
            """DELETE FROM note_versions WHERE namespace = ?1 AND until IS NOT NULL AND NOT EXISTS
               (SELECT 1 FROM note_snapshots s WHERE s.namespace = ?1 AND id >= since AND id < until)""",
            (namespace,),
        )
        db.execute(
            """DELETE FROM note_contents WHERE namespace = ?1
               AND digest NOT IN (SELECT digest FROM note_versions WHERE namespace = ?1)
               AND digest NOT IN (SELECT digest FROM note_history WHERE namespace = ?1)""",
            (namespace,),
        )
