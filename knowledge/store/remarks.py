"""The user's remarks on the lines of a change."""

import secrets
import time
from dataclasses import dataclass
from typing import Literal

from knowledge.store.database import Connection
from snapshot.errors import UserError

Side = Literal["old", "new"]

_UNDO_SECONDS = 600
_DRAFT_DAYS = 30


@dataclass(frozen=True, slots=True)
class Anchor:
    """The lines that a remark was made on, counted from 1, in the file as it was then."""

    path: str
    side: Side
    first_line: int
    last_line: int
    line_hashes: bytes  # of the whole file


@dataclass(frozen=True, slots=True)
class StoredRemark:
    id: str
    anchor: Anchor
    text: str
    created_at: str
    resolved: bool


def add(db: Connection, project: str, change: str, anchor: Anchor, text: str) -> str:
    """Returns its id."""
    _drop_expired(db)
    remark_id = secrets.token_hex(8)
    place = (anchor.path, anchor.side, anchor.first_line, anchor.last_line, anchor.line_hashes)
    db.execute(
        """INSERT INTO remarks (id, project, change, text, path, side, first_line, last_line, line_hashes)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (remark_id, project, change, text, *place),
    )
    return remark_id


def of_change(db: Connection, project: str, change: str) -> list[StoredRemark]:
    """The oldest first."""
    rows = db.execute(
        "SELECT * FROM remarks WHERE project = ? AND change = ? AND deleted_at IS NULL ORDER BY rowid",
        (project, change),
    )
    return [
        StoredRemark(
            row["id"],
            Anchor(row["path"], row["side"], row["first_line"], row["last_line"], row["line_hashes"]),
            row["text"],
            row["created_at"],
            bool(row["resolved"]),
        )
        for row in rows
    ]


def set_text(db: Connection, project: str, remark_id: str, text: str) -> None:
    """It also brings back a remark that was deleted elsewhere while the user was typing."""
    _update(db, project, remark_id, "text", text)
    set_deleted(db, project, remark_id, False)


def set_resolved(db: Connection, project: str, remark_id: str, resolved: bool) -> None:
    _update(db, project, remark_id, "resolved", resolved)


def set_deleted(db: Connection, project: str, remark_id: str, deleted: bool) -> None:
    _update(db, project, remark_id, "deleted_at", time.time() if deleted else None)


def _update(db: Connection, project: str, remark_id: str, column: str, value: object) -> None:
    _drop_expired(db)
    statement = f"UPDATE remarks SET {column} = ? WHERE project = ? AND id = ?"
    if not db.execute(statement, (value, project, remark_id)).rowcount:
        raise UserError("unknown_remark", f"There is no remark {remark_id} in this project.", 404)


def _drop_expired(db: Connection) -> None:
    db.execute("DELETE FROM remarks WHERE deleted_at < ?", (time.time() - _UNDO_SECONDS,))
    db.execute("DELETE FROM remarks WHERE text = '' AND julianday() - julianday(created_at) > ?", (_DRAFT_DAYS,))
