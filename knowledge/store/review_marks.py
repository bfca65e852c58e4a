"""Marks as readers see them."""

import json
from collections.abc import Collection
from dataclasses import dataclass

from knowledge.store.database import Connection

MARK = "mark"  # the severity under which a mark is stored among the findings


@dataclass(frozen=True, slots=True)
class TurnMark:
    kind: str
    details: list[str]
    paths: list[str]


def marks_of(db: Connection, events: Collection[int]) -> dict[int, list[TurnMark]]:
    """By row id. One whose kind the user raised is here as well as among the findings."""
    marks: dict[int, list[TurnMark]] = {}
    rows = db.execute(
        """SELECT event, kind, evidence FROM findings
           WHERE event IN (SELECT value FROM json_each(?)) AND +severity = ? ORDER BY kind""",
        (json.dumps(list(events)), MARK),
    )
    for event, kind, evidence in rows:
        marks.setdefault(event, []).append(TurnMark(kind, **json.loads(evidence)))
    return marks
