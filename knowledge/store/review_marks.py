"""Marks as readers see them, and the kinds that the user raised or silenced."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal

from knowledge.store.database import AMONG, Connection

MARK = "mark"  # the severity under which a mark is stored among the findings

Choice = Literal["raised", "silenced"]


@dataclass(frozen=True, slots=True)
class TurnMark:
    kind: str
    details: list[str]
    paths: list[str]


def marks_of(db: Connection, events: Collection[int]) -> dict[int, list[TurnMark]]:
    """By row id. One whose kind the user raised is here as well as among the findings."""
    marks: dict[int, list[TurnMark]] = {}
    rows = db.execute(
        f"""SELECT event, kind, evidence FROM findings
           WHERE event {AMONG} AND +severity = ? ORDER BY kind""",
        (json.dumps(list(events)), MARK),
    )
    for event, kind, evidence in rows:
        marks.setdefault(event, []).append(TurnMark(kind, **json.loads(evidence)))
    return marks


def turns_with_mark(db: Connection, project: str, is_wanted: Callable[[TurnMark], bool], limit: int) -> list[str]:
    """The event ids of the newest. Most marks are alike, so each is tested once."""
    stored = "FROM findings CROSS JOIN events e ON e.id = event WHERE severity = ? AND project = ?"
    alike = db.execute(f"SELECT DISTINCT kind, evidence {stored}", (MARK, project))
    wanted = [kind + evidence for kind, evidence in alike if is_wanted(TurnMark(kind, **json.loads(evidence)))]
    if not wanted:
        return []
    query = f"""SELECT DISTINCT event_id {stored} AND kind || evidence {AMONG}
                ORDER BY sort_key DESC LIMIT ?"""
    return [row[0] for row in db.execute(query, (MARK, project, json.dumps(wanted), limit))]


def chosen_kinds(db: Connection, project: str, choice: Choice) -> set[str]:
    rows = db.execute("SELECT kind FROM kind_choices WHERE project = ? AND choice = ?", (project, choice))
    return {row[0] for row in rows}


def choose(db: Connection, project: str, kind: str, choice: Choice, is_on: bool) -> None:
    """The findings that this brings into view count as seen, since they are no news."""
    key = (project, kind, choice)
    if is_on:
        changed = db.execute("INSERT OR IGNORE INTO kind_choices (project, kind, choice) VALUES (?, ?, ?)", key)
    else:
        changed = db.execute("DELETE FROM kind_choices WHERE project = ? AND kind = ? AND choice = ?", key)
    if changed.rowcount:
        db.execute(
            """INSERT INTO finding_states (project, id, seen)
               SELECT project, id, 1 FROM shown_findings WHERE project = ? AND kind = ? AND (severity = ?) = ?
               ON CONFLICT DO UPDATE SET seen = 1""",
            (project, kind, MARK, choice == "raised"),
        )
