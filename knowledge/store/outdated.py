"""What an older version of a stage derived, and has still to be derived again."""

import json
from collections.abc import Collection, Iterable

from knowledge import __version__
from knowledge.store.database import AMONG, Connection

_QUEUE = "INSERT OR IGNORE INTO outdated_turns (turn, sort_key) SELECT id, sort_key FROM turns"


def mark_logs(db: Connection, agent: str, version: int) -> None:
    """Note which of this agent's logs will be read again: those of another version, or with another release's bug."""
    db.execute(
        """INSERT OR IGNORE INTO reread_logs (log, read_until)
           SELECT id, modified_at FROM logs
           WHERE agent = ? AND (adapter_version != ? OR bug_release != ?) AND skipped_for IS NULL""",
        (agent, version, __version__),
    )


def read_until(db: Connection, log: int | None) -> float | None:
    """While a log is read again, the time up to which it was known before. Otherwise None."""
    row = db.execute("SELECT read_until FROM reread_logs WHERE log = ?", (log,)).fetchone()
    return row[0] if row else None


def finish_log(db: Connection, log: int | None) -> bool:
    """Note that a log was read to its end. True if it was being read again."""
    return db.execute("DELETE FROM reread_logs WHERE log = ?", (log,)).rowcount > 0


def queue(db: Connection, turns: Iterable[int]) -> None:
    db.execute(f"{_QUEUE} WHERE id {AMONG}", (json.dumps(list(turns)),))


def queue_all(db: Connection) -> None:
    db.execute(f"{_QUEUE} WHERE parent_session IS NULL")


def queue_mentioning(db: Connection, names: Collection[str]) -> None:
    """The turns whose paths may hold one of these folder names."""
    if not all(name.isascii() and name.isprintable() for name in names):
        queue_all(db)  # SQLite folds the case of ASCII only
    elif names:
        db.execute(
            f"""WITH mentioning AS (
                    SELECT coalesce(owner, turns.id) FROM turns WHERE EXISTS (
                        SELECT 1 FROM json_each(?) WHERE instr(lower(cwd), value)
                            OR EXISTS (SELECT 1 FROM steps WHERE turn = turns.id AND instr(lower(evidence), value))))
                {_QUEUE} WHERE id IN mentioning AND parent_session IS NULL""",
            (json.dumps([name.lower() for name in names]),),
        )


def queue_faulted(db: Connection) -> None:
    db.execute(f"{_QUEUE} WHERE id IN (SELECT turn FROM turn_faults)")


def has_turns(db: Connection) -> bool:
    return db.execute("SELECT 1 FROM outdated_turns").fetchone() is not None


def take_newest(db: Connection, limit: int) -> list[int]:
    """Remove turns from the queue. The caller rebuilds them in the same transaction."""
    newest = "SELECT turn FROM outdated_turns ORDER BY sort_key DESC LIMIT ?"
    return [
        row[0] for row in db.execute(f"DELETE FROM outdated_turns WHERE turn IN ({newest}) RETURNING turn", (limit,))
    ]
