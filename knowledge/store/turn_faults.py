"""Turns whose events could not be built because of a bug in TopoCode. Their steps are kept, so nothing is lost."""

import json
from collections.abc import Iterable, Mapping

from knowledge.store.database import AMONG, Connection


def record(db: Connection, tried: Iterable[int], errors: Mapping[int, str]) -> None:
    """Of the turns that were tried, only those in `errors` have a fault from now on."""
    db.execute(f"DELETE FROM turn_faults WHERE turn {AMONG}", (json.dumps(list(tried)),))
    db.executemany("REPLACE INTO turn_faults (turn, error) VALUES (?, ?)", errors.items())


def listed(db: Connection) -> list[tuple[str, str]]:
    """The event id and the error of each such turn, the newest first."""
    rows = db.execute("SELECT event_id, error FROM turn_faults CROSS JOIN turns ON id = turn ORDER BY sort_key DESC")
    return [(event_id, error) for event_id, error in rows]
