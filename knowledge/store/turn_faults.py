"""Turns whose events could not be built because of a bug in TopoCode. Their steps are kept, so nothing is lost."""

import json
from collections.abc import Iterable, Mapping

from knowledge.store.database import AMONG, Connection


def record(db: Connection, tried: Iterable[int], errors: Mapping[int, str]) -> None:
    """Of the turns that were tried, only those in `errors` have a fault from now on."""
    db.execute(f"DELETE FROM turn_faults WHERE turn {AMONG}", (json.dumps(list(tried)),))
    db.executemany("REPLACE INTO turn_faults (turn, error) VALUES (?, ?)", errors.items())


def counts(db: Connection) -> dict[str, int]:
    """How many turns met each error."""
    return dict(db.execute("SELECT error, count(*) FROM turn_faults GROUP BY error").fetchall())
