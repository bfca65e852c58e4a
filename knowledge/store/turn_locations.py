"""What the census has seen in each log. It is a cache: any of it may be deleted, and is then read again."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from knowledge.store.database import Connection
from knowledge.store.logs import LogState, LogSummary
from platforms.base import Bookmark, Stamp
from platforms.turns.assembler import TurnUpdate
from platforms.turns.attribution import Projects, looked_at
from platforms.turns.discovery import TurnLocation
from platforms.turns.tailer import Cursor, Reading, causes_of_skips

_MOST_CHANGED = 500
_MOST_LOOKED_AT = 20
_MAX_DEPTH = 16


@dataclass(frozen=True, slots=True)
class LogReport:
    path: str
    agent: str
    skipped_lines: dict[str, int]  # by cause
    problem: str | None
    unknown_types: Counter[str]


def summaries(db: Connection) -> dict[str, LogSummary]:
    rows = db.execute("SELECT path, adapter_version, stamp, skipped_for FROM census_logs")
    return {row[0]: LogSummary(row[1], _stamp(row[2]), row[3], gone=False) for row in rows}


def load(db: Connection, path: str) -> LogState | None:
    row = db.execute("SELECT * FROM census_logs WHERE path = ?", (path,)).fetchone()
    if row is None:
        return None
    cursor = Cursor(Bookmark(row["position"], row["proof"]), row["state"], row["skipped_lines"])
    stamp, skipped_for = _stamp(row["stamp"]), row["skipped_for"]
    return LogState(
        row["id"], path, row["agent"], row["adapter_version"], stamp, cursor=cursor, skipped_for=skipped_for
    )


def save(db: Connection, log: LogState, reading: Reading | None) -> None:
    """The position, together with the turns that it produced."""
    [[log_id]] = db.execute(
        """
        INSERT INTO census_logs (id, path, agent, adapter_version, stamp, position, proof,
                                 state, skipped_lines, skipped_for, problem, unknown_types)
        VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, coalesce(?11, '{}'))
        ON CONFLICT DO UPDATE SET adapter_version = ?3, stamp = ?4, position = ?5, proof = ?6, state = ?7,
            skipped_lines = ?8, skipped_for = ?9, problem = ?10, unknown_types = coalesce(?11, unknown_types)
        RETURNING id
        """,
        (
            *(log.path, log.agent, log.adapter_version, json.dumps(log.stamp), *log.cursor.bookmark, log.cursor.state),
            *(log.cursor.skipped_lines, log.skipped_for, log.problem, reading and json.dumps(reading.unknown_types)),
        ),
    ).fetchall()
    if reading and reading.from_start:
        db.execute("DELETE FROM sightings WHERE log = ?", (log_id,))
    for update in reading.turns if reading else ():
        _note(db, (log.agent, update.turn_id, log_id), update)


def drop(db: Connection, paths: Iterable[str]) -> None:
    db.executemany("DELETE FROM census_logs WHERE path = ?", [(path,) for path in paths])


def drop_touching(db: Connection, projects: Projects) -> None:
    """Every log in which a turn worked in one of these projects."""
    logs = {row["log"] for row in db.execute("SELECT * FROM sightings") if _location([row]).owners(projects)}
    db.executemany("DELETE FROM census_logs WHERE id = ?", [(log,) for log in logs])


def reports(db: Connection) -> Iterator[LogReport]:
    """The worst first."""
    rows = db.execute(
        """SELECT path, agent, iif(skipped_lines, state, '{}'), problem, unknown_types FROM census_logs
           ORDER BY skipped_lines DESC, path"""
    )
    for path, agent, state, problem, unknown_types in rows:
        yield LogReport(path, agent, causes_of_skips(state), problem, Counter(json.loads(unknown_types)))


def sightings(db: Connection) -> Iterator[TurnLocation]:
    """Each human's turn once, however many logs repeat it, with what its sub-agents did."""
    tasks = _tasks_by_turn(db)
    rows = db.execute("SELECT * FROM sightings WHERE parent_session IS NULL ORDER BY agent, turn_id")
    for key, copies in groupby(rows, _key):
        served = [db.execute("SELECT * FROM sightings WHERE id = ?", (task,)).fetchone() for task in tasks.get(key, ())]
        yield _location([*sorted(copies, key=lambda row: row["occurred_at"]), *served])


def _note(db: Connection, key: tuple[str, str, int], update: TurnUpdate) -> None:
    if opening := update.opening:
        db.execute(
            "INSERT OR IGNORE INTO sightings (agent, turn_id, log, session_id, parent_session, occurred_at, cwd) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            (*key, opening.session, update.parent_session, opening.at, opening.cwd),
        )
    steps, own = update.steps.values(), "agent = ? AND turn_id = ? AND log = ?"
    changed = [change.path for step in steps if step.evidence for change in step.evidence.changes]
    news = (changed, list(looked_at(steps)), update.children)
    old = any(news) and db.execute(f"SELECT changed, looked_at, children FROM sightings WHERE {own}", key).fetchone()
    if old:
        merged = [
            json.dumps(list(dict.fromkeys([*json.loads(before), *more]))[:most])
            for before, more, most in zip(old, news, (_MOST_CHANGED, _MOST_LOOKED_AT, None), strict=True)
        ]
        db.execute(f"UPDATE sightings SET changed = ?, looked_at = ?, children = ? WHERE {own}", (*merged, *key))


def _tasks_by_turn(db: Connection) -> dict[tuple[str, str], list[int]]:
    """A task serves the turn that names its sub-agent, or else the one that its parent had open, at any depth."""
    columns = "sightings.id, agent, turn_id, session_id, sightings.parent_session, occurred_at"
    named = {row["value"]: row for row in db.execute(f"SELECT value, {columns} FROM sightings, json_each(children)")}
    open_then = f"""SELECT {columns} FROM sightings WHERE session_id = ? AND occurred_at <= ?
                    ORDER BY occurred_at DESC LIMIT 1"""
    found = defaultdict(list)
    for task in db.execute(
        f"""
        SELECT {columns} FROM sightings WHERE parent_session IS NOT NULL
            AND (agent, turn_id) NOT IN (SELECT agent, turn_id FROM sightings WHERE parent_session IS NULL)
        """
    ):
        giver = task
        for _ in range(_MAX_DEPTH):
            then = (giver["parent_session"], giver["occurred_at"])
            giver = named.get(giver["session_id"]) or db.execute(open_then, then).fetchone()
            if giver is None or giver["parent_session"] is None:
                break
        if giver:
            found[_key(giver)].append(task["id"])
    return found


def _key(row: sqlite3.Row) -> tuple[str, str]:
    return row["agent"], row["turn_id"]


def _location(rows: list[sqlite3.Row]) -> TurnLocation:
    def paths(column: str) -> list[str]:
        return list(dict.fromkeys(path for row in rows for path in json.loads(row[column])))

    return TurnLocation(rows[0]["agent"], rows[0]["occurred_at"], rows[0]["cwd"], paths("changed"), paths("looked_at"))


def _stamp(text: str) -> Stamp | None:
    fields = json.loads(text)
    return Stamp(*fields) if fields else None
