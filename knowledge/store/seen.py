"""How far the user has looked in a project, and so which turns are new."""

import json
from dataclasses import asdict, dataclass

from knowledge.store import named_values
from knowledge.store.database import Connection

EVENT_SERIAL = "event_serial"  # the named value that counts all changes to events
LAST_ACTIVE = """max(e.occurred_at, coalesce((
    SELECT max(at) FROM steps WHERE turn IN (SELECT e.turn UNION ALL SELECT id FROM turns WHERE owner = e.turn)
), ''))"""
NOT_HIDDEN = "session_id NOT IN (SELECT session_id FROM hidden_sessions WHERE project = :project)"
_UNKNOWN_ROW = 2**62  # format 1 did not note the row
_BEFORE = "before_last_look"


def _stored(name: str, default: object) -> str:
    return f"coalesce((SELECT value FROM project_marks WHERE project = :project AND name = 'seen_{name}'), {default!r})"


# A turn is new if it changed since the last look, and either was first read or was at work since then. The serial alone
# would bring back a turn that was only closed. The time alone would miss a log that arrives late, and would keep a turn
# from a clock that runs ahead new for ever.
IS_NEW = f"""(e.news_serial > {_stored("serial", 0)} AND (e.id > {_stored("row", _UNKNOWN_ROW)}
    OR e.occurred_at > {_stored("until", "")} OR {LAST_ACTIVE} > {_stored("until", "")}))"""


@dataclass(frozen=True)
class Look:
    at: str = ""  # empty until the user first looks
    until: str = ""  # when the turns that were seen were last at work
    serial: int = 0
    row: int = _UNKNOWN_ROW  # the last event that was stored by then


def last_look(db: Connection, project: str) -> Look:
    defaults = asdict(Look())
    return Look(**{name: named_values.get(db, f"seen_{name}", value, project) for name, value in defaults.items()})


def latest_serial(db: Connection) -> int:
    return named_values.get(db, EVENT_SERIAL, 0)


def mark(db: Connection, project: str, serial: int, now: str) -> set[str]:
    """Only up to the serial that the user was shown, so what came in meanwhile stays new. Returns the event ids."""
    before, values = last_look(db, project), {"project": project, "shown": serial}
    shown = "FROM events e WHERE e.project = :project AND e.news_serial <= :shown"
    rows = db.execute(f"SELECT event_id, {LAST_ACTIVE} {shown} AND {IS_NEW}", values).fetchall()
    until = max([before.until, *(min(row[1], now) for row in rows)])
    last_row = db.execute(f"SELECT coalesce(max(e.id), 0) {shown}", values).fetchone()[0]
    _put(db, project, Look(now, until, max(before.serial, min(serial, latest_serial(db))), last_row))
    return {row[0] for row in rows}


def keep_for_undo(db: Connection, project: str, before: Look, findings: list[str]) -> None:
    named_values.put(db, _BEFORE, json.dumps([asdict(before), findings]), project)


def undo(db: Connection, project: str) -> list[str]:
    """Go back to before the last mark. Returns the ids of the findings that are unseen again."""
    kept = named_values.get(db, _BEFORE, "", project)
    if not kept:
        return []
    before, findings = json.loads(kept)
    _put(db, project, Look(**before))
    named_values.put(db, _BEFORE, "", project)
    db.executemany("UPDATE finding_states SET seen = 0 WHERE project = ? AND id = ?", [(project, f) for f in findings])
    return list(findings)


def _put(db: Connection, project: str, look: Look) -> None:
    for name, value in asdict(look).items():
        named_values.put(db, f"seen_{name}", value, project)
