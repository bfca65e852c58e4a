"""Turns and their steps. Every write is an upsert, so reading a log twice, or a copy of it, doubles nothing."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from hashlib import blake2b
from operator import attrgetter
from typing import Any

from knowledge.store import outdated, progress, responses
from knowledge.store.database import AMONG, Connection, compact_json
from knowledge.store.logs import LogState
from platforms.shell.branches import BranchNote
from platforms.turns.assembler import Opening, TurnUpdate
from platforms.turns.steps import Evidence, Step

_other_evidence = attrgetter(*(Evidence.__dataclass_fields__.keys() - {"reads", "exit_code", "tests"}))

# A copy of a turn may settle a waiting call or add a step, but only the turn's own log may revise one.
# An empty value stands for NULL, because `sqlite3` binds None slowly.
_UPSERT_STEP = """
    INSERT INTO steps (turn, key, number, kind, at, text, status, evidence, log, place, result_place, read_with,
                       branches)
    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, nullif(?8, ''), ?9, ?10, nullif(?11, ''), ?12, ?14)
    ON CONFLICT DO UPDATE SET number = ?3, kind = ?4, at = ?5, text = ?6, status = ?7, evidence = excluded.evidence,
        log = ?9, place = ?10, result_place = excluded.result_place, read_with = ?12, branches = ?14
    WHERE status = 'pending' OR ((?13 OR log = ?9) AND (?7 != 'pending' OR read_with < ?12))
"""


@dataclass(frozen=True, slots=True)
class Turn:
    id: int
    event_id: str
    agent: str
    session_id: str
    occurred_at: str
    sort_key: str
    cwd: str
    outcome: str | None  # presumed, where the log does not say
    rewound: bool
    continued: bool = False  # its work went on in the next turn


# Turns that changed, by row id. A turn first stored just now comes with its steps, which saves reading them back.
Touched = dict[int, list[Step] | None]
# Steps that were decoded before, by their stored rows.
StepCache = dict[tuple[Any, ...], Step]


def apply(db: Connection, log: LogState, update: TurnUpdate, now: float, touched: Touched) -> None:
    """Store what a log says of a turn. News is noted in `touched`, and a turn that is only read again is queued."""
    event_id = blake2b(f"{log.agent}\n{update.turn_id}".encode(), digest_size=10).hexdigest()
    known = db.execute(
        "SELECT turns.*, gone, modified_at FROM turns JOIN logs ON logs.id = log WHERE event_id = ?", (event_id,)
    ).fetchone()
    if known and update.parent_session is not None and known["parent_session"] is None:
        return  # a sub-agent's log opens with a copy of its parent's history
    is_repeat, changes_before = _is_repeat(db, log, update, known), db.total_changes
    if update.opening and (known is None or _is_original(log, update, update.opening, known)):
        added = _open(db, log, update, update.opening, event_id, now)
        turn, is_own = known["id"] if known else added, True
    elif known:
        turn, is_own = known["id"], known["log"] == log.id
    else:
        return
    if known and update.moved and (is_own or known["outcome"] is None):
        if is_repeat:  # it was not at work just now, and a stretch that stops within it does not reopen it
            db.execute("UPDATE turns SET outcome = coalesce(?, outcome) WHERE id = ?", (update.outcome, turn))
        else:
            db.execute(
                "UPDATE turns SET outcome = ?, may_be_over = ?, presumed_outcome = NULL, active_at = ? WHERE id = ?",
                (update.outcome, update.may_be_over, min(log.modified_at, now), turn),
            )
    if update.progress and is_own:
        progress.save(db, turn, update.progress)
    if update.rewound:
        db.execute("UPDATE turns SET rewound = 1 WHERE id = ?", (turn,))
    if update.continued and is_own:
        db.execute("UPDATE turns SET continued = 1 WHERE id = ?", (turn,))
    if update.children:
        db.executemany(
            "INSERT OR IGNORE INTO delegations (child_session, turn) VALUES (?, ?)",
            [(child, turn) for child in update.children],
        )
    rows = [
        (
            turn, step.key, step.number, step.kind, step.at, step.text, step.status,
            _evidence_json(step.evidence) if step.evidence else "",
            log.id, step.place, "" if step.result_place is None else step.result_place,
            log.adapter_version, int(is_own), compact_json(step.branches) if step.branches else "",
        )
        for step in update.steps.values()
    ]  # fmt: skip
    db.executemany(_UPSERT_STEP, rows)
    if is_repeat:
        outdated.queue(db, [turn])
    elif known is None:
        touched[turn] = sorted(update.steps.values(), key=lambda step: (step.at, step.number))
    elif db.total_changes > changes_before:  # a copy of a turn seldom adds anything
        touched[turn] = None
    if update.responses:
        responses.put(db, log, turn, update.responses)


def _is_repeat(db: Connection, log: LogState, update: TurnUpdate, known: sqlite3.Row | None) -> bool:
    """Whether this is only a newer version's reading of what was in the log before."""
    read_until = outdated.read_until(db, log.id)
    if read_until is None:
        return False
    if known and (known["outcome"], known["presumed_outcome"], known["parent_session"]) == (None, None, None):
        return False  # it was still running
    if log.modified_at <= read_until:
        return True
    latest = max((step.at for step in update.steps.values()), default="")
    stored = db.execute("SELECT max(at) FROM steps WHERE turn = ?", (known["id"],)).fetchone()[0] if known else None
    return latest <= (stored or "") or datetime.fromisoformat(latest).timestamp() <= read_until


def _evidence_json(found: Evidence) -> str:
    if any(_other_evidence(found)):
        return compact_json(found.to_json())
    return _plain_evidence_json(tuple(found.reads), found.exit_code, found.tests)


@lru_cache(maxsize=1024)  # agents read the same files and run the same tests again and again
def _plain_evidence_json(reads: tuple[str, ...], exit_code: int | None, tests: str | None) -> str:
    return compact_json(Evidence(reads=list(reads), exit_code=exit_code, tests=tests).to_json())


def _is_original(log: LogState, update: TurnUpdate, opening: Opening, known: sqlite3.Row) -> bool:
    """Of two logs that hold a turn, the original has the earlier time, or else stopped first."""
    if known["log"] == log.id or (update.parent_session is None and known["parent_session"] is not None):
        return True
    if known["gone"] and opening.session == known["session_id"]:
        return True  # the log was moved or archived
    return bool((opening.at, log.modified_at) < (known["occurred_at"], known["modified_at"]))


def _open(db: Connection, log: LogState, update: TurnUpdate, opening: Opening, event_id: str, now: float) -> int:
    """Returns the row's id if it is new. A turn that was known keeps its outcome."""
    row = db.execute(
        """
        INSERT INTO turns (event_id, agent, turn_id, session_id, log, occurred_at, sort_key, cwd, parent_session,
                           read_with, outcome, may_be_over, active_at)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)
        ON CONFLICT DO UPDATE SET session_id = ?4, log = ?5, occurred_at = ?6, sort_key = ?7, cwd = ?8,
            parent_session = ?9, read_with = ?10, owner = iif(?9 IS NULL, NULL, owner),
            continued = continued AND read_with = ?10  -- a newer version judges that anew
        """,
        (
            *(event_id, log.agent, update.turn_id, opening.session, log.id, opening.at),
            *(f"{opening.order}_{event_id[:8]}", opening.cwd, update.parent_session, log.adapter_version),
            *(update.outcome, update.may_be_over, min(log.modified_at, now)),
        ),
    )
    return row.lastrowid or 0


def keep_as_read(db: Connection, log: LogState) -> None:
    """The log was rewritten, so what it gave before cannot be judged by reading it again."""
    db.execute("UPDATE turns SET read_with = ? WHERE log = ?", (log.adapter_version, log.id))
    used = "UPDATE responses SET read_with = ? WHERE turn IN (SELECT id FROM turns WHERE log = ?)"
    db.execute(used, (log.adapter_version, log.id))
    own = "log = ?2 AND turn IN (SELECT id FROM turns WHERE log = ?2)"
    db.execute(f"UPDATE steps SET read_with = ?1 WHERE {own}", (log.adapter_version, log.id))


def drop_misread(db: Connection, log: LogState) -> None:
    """After a newer version has read a whole log again, drop what only the old one saw, and queue the turns left."""
    if outdated.finish_log(db, log.id):
        stale, given = "log = ?1 AND read_with < ?2", (log.id, log.adapter_version)
        owners = db.execute(f"DELETE FROM turns WHERE {stale} RETURNING owner", given).fetchall()
        own = "turn IN (SELECT id FROM turns WHERE log = ?1)"
        shortened = db.execute(f"DELETE FROM steps WHERE {stale} AND {own} RETURNING turn", given).fetchall()
        db.execute(f"DELETE FROM responses WHERE read_with < ?2 AND {own}", given)
        outdated.queue(db, {row[0] for row in owners + shortened})


def load(db: Connection, turn_ids: Iterable[int]) -> list[Turn]:
    """Those of these that are a human's turns, oldest first."""
    rows = db.execute(
        f"""
        SELECT id, event_id, agent, session_id, occurred_at, sort_key, cwd, coalesce(outcome, presumed_outcome),
            rewound, continued
        FROM turns WHERE id {AMONG} AND parent_session IS NULL ORDER BY sort_key
        """,
        (json.dumps(list(turn_ids)),),
    )
    return [Turn(*row) for row in rows]


def steps_of(db: Connection, turn: int, cache: StepCache | None = None) -> list[Step]:
    """All that was said and done for a turn, by its sub-agents too, in order. `cache` is used and added to."""
    rows = db.execute(
        """
        SELECT key, number, kind, at, text, place, status, result_place, evidence, id, log, branches FROM steps
        WHERE turn IN (SELECT ?1 UNION ALL SELECT id FROM turns WHERE owner = ?1) ORDER BY at, turn != ?1, turn, number
        """,
        (turn,),
    )
    cache = {} if cache is None else cache
    return [cache.get(row) or cache.setdefault(row, _step(row)) for row in map(tuple, rows)]


def _step(row: tuple[Any, ...]) -> Step:
    key, number, kind, at, text, place, status, end, found, tag, log, branches = row
    evidence = Evidence.from_json(json.loads(found), text) if found else None
    notes = tuple(map(BranchNote._make, json.loads(branches))) if branches else ()
    return Step(key, number, kind, at, text, place, status, end, evidence, tag, log, notes)


def presume_endings(
    db: Connection, now: float, quiet: float, abandoned: float, unread: set[str]
) -> tuple[list[int], float]:
    """End the open turns whose logs have been still. Returns them, and when the next one will be due."""
    ended, next_due = [], float("inf")
    for turn, may_be_over, active_at, path in db.execute(
        """
        SELECT turns.id, may_be_over, active_at, path FROM turns JOIN logs ON logs.id = log
        WHERE outcome IS NULL AND presumed_outcome IS NULL AND parent_session IS NULL
        """
    ).fetchall():
        due = active_at + (quiet if may_be_over else abandoned)
        if due > now or path in unread:
            next_due = min(next_due, due)
        else:
            ended.append(turn)
            outcome = "finished" if may_be_over else "abandoned"
            db.execute("UPDATE turns SET presumed_outcome = ? WHERE id = ?", (outcome, turn))
    return ended, next_due
