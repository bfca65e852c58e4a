"""Gives each sub-agent's task to the human's turn that it serves, at any depth and whichever log was read first."""

import json
import sqlite3
from collections.abc import Collection

from knowledge.store.database import AMONG, Connection

_MAX_DEPTH = 16
# The turns that could have given a task: those that name its sub-agent, and the earlier ones of its parent session.
_POSSIBLE_GIVERS = """
    SELECT id, agent, turn_id, session_id, parent_session, occurred_at, sort_key, 1 AS named
    FROM {delegations} JOIN {turns} ON id = turn WHERE child_session = :session
    UNION ALL
    SELECT id, agent, turn_id, session_id, parent_session, occurred_at, sort_key, 0
    FROM {turns} WHERE session_id = :parent AND occurred_at <= :at
"""
_IN_TIMELINE = _POSSIBLE_GIVERS.format(turns="turns", delegations="delegations")
_IN_OTHER_LOGS = _POSSIBLE_GIVERS.format(turns="other_turns", delegations="other_delegations")


def settle_owners(db: Connection, changed: Collection[int]) -> set[int]:
    """Bring the owners of all tasks around these turns up to date. Returns the human turns whose steps changed."""
    tasks = db.execute(
        f"""
        WITH RECURSIVE around(id, session_id) AS (
            SELECT id, session_id FROM turns WHERE id {AMONG}
            UNION
            SELECT turns.id, turns.session_id FROM turns JOIN around ON turns.parent_session = around.session_id
        )
        SELECT turns.* FROM around JOIN turns USING (id) WHERE parent_session IS NOT NULL
        """,
        (json.dumps(list(changed)),),
    ).fetchall()
    affected = set()
    for task in tasks:
        owner = found["id"] if (found := owner_of(db, task)) else None
        if owner != task["owner"]:
            db.execute("UPDATE turns SET owner = ? WHERE id = ?", (owner, task["id"]))
        if owner != task["owner"] or task["id"] in changed:
            affected |= {owner, task["owner"]}
            # A turn whose sub-agent is at work has not been abandoned.
            db.execute(
                "UPDATE turns SET active_at = ?1, presumed_outcome = NULL "
                "WHERE id = ?2 AND active_at < ?1 AND NOT may_be_over",
                (task["active_at"], owner),
            )
    return {turn for turn in affected if turn is not None}


def missing_parents(db: Connection) -> list[str]:
    """Sessions that gave tasks but have not been read, because their own logs mention no tracked project."""
    rows = db.execute(
        """
        SELECT DISTINCT parent_session FROM turns task
        WHERE parent_session IS NOT NULL AND parent_session != '' AND owner IS NULL
            AND NOT EXISTS (SELECT 1 FROM turns WHERE session_id = task.parent_session)
        """
    )
    return [row[0] for row in rows]


def owner_of(db: Connection, task: sqlite3.Row, with_other_logs: bool = False) -> sqlite3.Row | None:
    """The human's turn that a task serves. `with_other_logs` also searches the cache of `turn_locations`."""
    possible_givers = f"{_IN_TIMELINE} UNION ALL {_IN_OTHER_LOGS}" if with_other_logs else _IN_TIMELINE
    for _ in range(_MAX_DEPTH):
        giver = _giver(db, task, possible_givers)
        if giver is None or giver["parent_session"] is None:
            return giver
        task = giver
    return None


def _giver(db: Connection, task: sqlite3.Row, possible_givers: str) -> sqlite3.Row | None:
    """A turn that names the sub-agent, else the one that its parent had open. Among several, the latest before it."""
    giver: sqlite3.Row | None = db.execute(
        f"""
        SELECT * FROM ({possible_givers}) WHERE agent = :agent AND turn_id != :turn_id
        ORDER BY named DESC, occurred_at <= :at DESC, sort_key DESC LIMIT 1
        """,
        {
            "session": task["session_id"],
            "parent": task["parent_session"],
            "at": task["occurred_at"],
            "agent": task["agent"],
            "turn_id": task["turn_id"],
        },
    ).fetchone()
    return giver
