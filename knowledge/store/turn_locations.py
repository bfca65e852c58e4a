"""Where every turn worked, for discovery and the doctor.

Logs that the timeline has read answer from its own tables. The others are kept in the `other_` tables, which are a
cache: any of it may be deleted, and is then read again.
"""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from knowledge.store import delegation, logs
from knowledge.store.database import Connection
from knowledge.store.logs import LogState
from platforms.turns.assembler import TurnUpdate
from platforms.turns.attribution import Projects, looked_at
from platforms.turns.discovery import TurnLocation
from platforms.turns.steps import Evidence
from platforms.turns.tailer import Reading, causes_of_skips

_MOST_CHANGED = 500
_MOST_LOOKED_AT = 20
# The rows of `logs` whose turns are all in `turns`.
_IN_TIMELINE = "skipped_for IS NULL AND NOT gone AND logs.id NOT IN (SELECT log FROM thinned_logs)"


@dataclass(frozen=True, slots=True)
class LogReport:
    path: str
    agent: str
    skipped_lines: dict[str, int]  # by cause
    problem: str | None
    unknown_types: Counter[str]


def timeline_logs(db: Connection) -> set[str]:
    """The paths of the logs that the timeline follows, which need no second reading."""
    return {row[0] for row in db.execute(f"SELECT path FROM logs WHERE {_IN_TIMELINE}")}


def save(db: Connection, log: LogState, reading: Reading | None) -> None:
    """Cache the reading position together with the turns that it produced."""
    log_id = logs.save(db, log, reading.unknown_types if reading else None, "other_logs")
    if reading and reading.from_start:
        db.execute("DELETE FROM other_turns WHERE log = ?", (log_id,))
    for update in reading.turns if reading else ():
        _note(db, (log.agent, update.turn_id, log_id), update)


def drop(db: Connection, paths: Iterable[str]) -> None:
    db.executemany("DELETE FROM other_logs WHERE path = ?", [(path,) for path in paths])


def drop_touching(db: Connection, projects: Projects) -> None:
    """Drop every cached log in which a turn worked in one of these projects."""
    found = {row["log"] for row in db.execute("SELECT * FROM other_turns") if _cached_location(row).owners(projects)}
    db.executemany("DELETE FROM other_logs WHERE id = ?", [(log,) for log in found])


def reports(db: Connection) -> Iterator[LogReport]:
    """A report on each log, those with the most skipped lines first."""
    columns = "path, agent, iif(skipped_lines, state, '{}'), problem, unknown_types, skipped_lines"
    rows = db.execute(
        f"""
        SELECT {columns} FROM logs WHERE {_IN_TIMELINE}
        UNION ALL
        SELECT {columns} FROM other_logs WHERE path NOT IN (SELECT path FROM logs WHERE {_IN_TIMELINE})
        ORDER BY skipped_lines DESC, path
        """
    )
    for path, agent, state, problem, unknown_types, _ in rows:
        yield LogReport(path, agent, causes_of_skips(state), problem, Counter(json.loads(unknown_types)))


def all_turns(db: Connection) -> Iterator[TurnLocation]:
    """Each human's turn once, however many logs repeat it, with what its sub-agents did."""
    stored = db.execute(f"SELECT turns.* FROM turns JOIN logs ON logs.id = log WHERE {_IN_TIMELINE}").fetchall()
    located = [(row, _stored_location(db, row)) for row in stored]
    located += [(row, _cached_location(row)) for row in db.execute("SELECT * FROM other_turns")]
    located.sort(key=lambda pair: pair[1].at)
    parts: dict[tuple[str, str], list[TurnLocation]] = defaultdict(list)
    for row, location in located:
        if row["parent_session"] is None:
            parts[_key(row)].append(location)
    for row, location in located:
        if _key(row) not in parts:  # a sub-agent's log may open with a copy of a human's turn
            owner = delegation.owner_of(db, row, with_other_logs=True)
            if owner and _key(owner) in parts:
                parts[_key(owner)].append(location)
    return map(_merged, parts.values())


def _note(db: Connection, key: tuple[str, str, int], update: TurnUpdate) -> None:
    if opening := update.opening:
        db.execute(
            "INSERT OR IGNORE INTO other_turns (agent, turn_id, log, session_id, parent_session, occurred_at, "
            "sort_key, cwd) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (*key, opening.session, update.parent_session, opening.at, opening.order, opening.cwd),
        )
    row = db.execute("SELECT * FROM other_turns WHERE agent = ? AND turn_id = ? AND log = ?", key).fetchone()
    if row is None:
        return
    steps, location = update.steps.values(), _cached_location(row)
    location.changed += [change.path for step in steps if step.evidence for change in step.evidence.changes]
    location.looked_at += looked_at(steps)
    location = _merged([location])
    db.execute(
        "UPDATE other_turns SET changed = ?, looked_at = ? WHERE id = ?",
        (json.dumps(location.changed[:_MOST_CHANGED]), json.dumps(location.looked_at[:_MOST_LOOKED_AT]), row["id"]),
    )
    db.executemany(
        "INSERT OR IGNORE INTO other_delegations (child_session, turn) VALUES (?, ?)",
        [(child, row["id"]) for child in update.children],
    )


def _key(row: sqlite3.Row) -> tuple[str, str]:
    return row["agent"], row["turn_id"]


def _stored_location(db: Connection, turn: sqlite3.Row) -> TurnLocation:
    location = TurnLocation(turn["agent"], turn["occurred_at"], turn["cwd"], [], [])
    rows = db.execute("SELECT evidence FROM steps WHERE turn = ? AND evidence NOT NULL ORDER BY number", (turn["id"],))
    for row in rows:
        evidence = Evidence.from_json(json.loads(row[0]))
        location.changed += [change.path for change in evidence.changes]
        location.looked_at += [*evidence.reads, *evidence.failed_writes, *evidence.attempted]
    return location


def _cached_location(row: sqlite3.Row) -> TurnLocation:
    changed, seen = json.loads(row["changed"]), json.loads(row["looked_at"])
    return TurnLocation(row["agent"], row["occurred_at"], row["cwd"], changed, seen)


def _merged(parts: list[TurnLocation]) -> TurnLocation:
    """The first part, with the paths of all."""
    changed = dict.fromkeys(path for part in parts for path in part.changed)
    seen = dict.fromkeys(path for part in parts for path in part.looked_at)
    return TurnLocation(parts[0].agent, parts[0].at, parts[0].cwd, list(changed), list(seen))
