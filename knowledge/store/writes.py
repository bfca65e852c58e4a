"""Find the turns behind a change, so that their steps can be read."""

import json
from collections.abc import Collection

from knowledge.store import turns
from knowledge.store.database import AMONG, Connection
from knowledge.store.turns import Turn

_MOST_TURNS = 500


def turn_of(db: Connection, event_id: str) -> Turn:
    return turns.load(db, db.execute("SELECT id FROM turns WHERE event_id = ?", (event_id,)).fetchone())[0]


def turns_changing(db: Connection, project: str, paths: Collection[str]) -> list[Turn]:
    """The latest turns whose logs show a change to any of these files or folders, oldest first."""
    rows = db.execute(
        f"""
        SELECT DISTINCT e.turn, e.sort_key FROM event_files f CROSS JOIN events e ON e.id = f.event
        WHERE f.path {AMONG} AND f.evidence != 'disk' AND e.project = ?
        ORDER BY e.sort_key DESC LIMIT ?
        """,
        (json.dumps(list(paths)), project, _MOST_TURNS),
    )
    return turns.load(db, [row[0] for row in rows])
