"""Read the record of checks. An unknown branch goes with any other, and a lookup costs by scopes, not by turns."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from knowledge.store.database import AMONG, Connection
from platforms.shell.checks.run import CheckRun, covers
from platforms.turns.check_history import Checked, CheckResult, Edited, same_place

END = "~"  # sorts after every position

_MOST_OF_SESSION = 300  # results
_RECENT_TURNS = 50
_ON_BRANCH = "(:branch IS NULL OR {0}.branch IN ('', :branch))"
_IN_PLACE = f"s.project = :project AND s.checkout = :checkout AND {_ON_BRANCH.format('s')}"
_COLUMNS = "c.event, c.position, c.entry, c.edited_since, e.event_id"


class StoredCheck(NamedTuple):
    position: str
    event: int  # its row id
    result: CheckResult  # with the edits of its own turn only


@dataclass(frozen=True, slots=True)
class ShownCheck:
    """One of an event's checks, as the routes give it."""

    kind: str
    command: str
    outcome: str
    stale: bool
    runner: str = ""
    folder: str = ""
    passed: int | None = None
    failed: int | None = None
    stands: bool = False  # it failed, and no pass has covered it since
    covered_by: str | None = None  # the event id of the turn whose pass did

    @classmethod
    def of(cls, result: CheckResult, covered_by: str | None = None) -> "ShownCheck":
        run, stands = result.check.run, result.check.run.outcome == "failed" and not covered_by
        scope = (run.runner, result.check.folder)
        return cls(
            run.kind, run.command, run.outcome, result.is_stale, *scope, run.passed, run.failed, stands, covered_by
        )


def shown_for(db: Connection, project: str, events: Collection[int]) -> dict[int, list[ShownCheck]]:
    """By row id."""
    shown: dict[int, list[ShownCheck]] = {}
    for stored in results_of(db, events):
        check = stored.result.check
        later = first_covering(db, project, check, stored.position) if check.run.outcome == "failed" else None
        shown.setdefault(stored.event, []).append(ShownCheck.of(stored.result, later and later.result.event_id))
    return shown


def results_of(db: Connection, events: Collection[int]) -> list[StoredCheck]:
    """Each of these turns' own results, the oldest first."""
    rows = db.execute(
        f"""SELECT {_COLUMNS} FROM checks c CROSS JOIN events e ON e.id = c.event
            WHERE c.event {AMONG} AND edited_since NOT NULL ORDER BY position""",
        (json.dumps(list(events)),),
    )
    return list(map(_stored, rows))


def first_covering(db: Connection, project: str, check: Checked, after: str, before: str = END) -> StoredCheck | None:
    """The first pass between two positions that covers a check."""
    rows = db.execute(
        f"""SELECT id, run, (SELECT min(position) FROM checks
                             WHERE scope = s.id AND outcome = 'passed' AND position > :after) AS first
            FROM check_scopes s WHERE {_IN_PLACE} AND first < :before ORDER BY first""",
        {"project": project, "checkout": check.checkout, "branch": check.branch, "after": after, "before": before},
    )
    for scope, run, position in rows.fetchall():
        if covers(_scope(run), check.run):
            found = db.execute(
                f"""SELECT {_COLUMNS} FROM checks c CROSS JOIN events e ON e.id = c.event
                    WHERE scope = ? AND c.outcome = 'passed' AND position = ?""",
                (scope, position),
            )
            return _stored(found.fetchone())
    return None


def turns_failing_within(db: Connection, project: str, passes: Collection[Checked]) -> set[str]:
    """The event ids of the latest turns with a failure that one of these passes covers."""
    rows = db.execute(
        f"""SELECT {_COLUMNS} FROM (SELECT id, event_id FROM events WHERE project = ? ORDER BY sort_key DESC LIMIT ?) e
            CROSS JOIN checks c ON c.event = e.id WHERE +c.outcome = 'failed'""",
        (project, _RECENT_TURNS),
    )
    failures = (stored.result for stored in map(_stored, rows))
    return {each.event_id or "" for each in failures if any(check.covers(each.check) for check in passes)}


def latest_in(db: Connection, project: str, checkout: str, branch: str | None, before: str = END) -> list[StoredCheck]:
    """Of each scope in a checkout, the last run with each outcome. The oldest first."""
    rows = db.execute(
        f"""SELECT {_COLUMNS} FROM check_scopes s CROSS JOIN json_each('["passed", "failed", "unknown"]') o
            CROSS JOIN checks c ON c.scope = s.id AND c.outcome = o.value AND c.position = (
                SELECT max(position) FROM checks WHERE scope = s.id AND outcome = o.value AND position < :before)
            CROSS JOIN events e ON e.id = c.event WHERE {_IN_PLACE} ORDER BY c.position""",
        {"project": project, "checkout": checkout, "branch": branch, "before": before},
    )
    return list(map(_stored, rows))


def latest_of_session(db: Connection, project: str, session: str, before: str = END) -> list[StoredCheck]:
    """The oldest first."""
    rows = db.execute(
        f"""SELECT {_COLUMNS} FROM events e CROSS JOIN checks c ON c.event = e.id
            WHERE project = ?1 AND session_id = ?2 AND sort_key < ?3 AND position < ?3
            ORDER BY sort_key DESC LIMIT {_MOST_OF_SESSION}""",
        (project, session, before),
    )
    return sorted(map(_stored, rows), key=lambda stored: stored.position)


def checkouts_of(db: Connection, project: str, branch: str) -> list[str]:
    rows = db.execute("SELECT DISTINCT checkout FROM check_scopes WHERE project = ? AND branch = ?", (project, branch))
    return [row[0] for row in rows]


def edits_after(db: Connection, project: str, stored: StoredCheck, before: str = END) -> Iterator[list[Edited]]:
    """The code that each other turn changed after a check, in its checkout and branch. The latest turn first."""
    check = stored.result.check
    rows = db.execute(
        f"""SELECT paths FROM code_edits d WHERE project = :project AND checkout = :checkout AND event != :event
            AND position > :after AND position < :before AND {_ON_BRANCH.format("d")} ORDER BY position DESC""",
        {"project": project, "checkout": check.checkout, "branch": check.branch}
        | {"event": stored.event, "after": stored.position, "before": before},
    )
    for (paths,) in rows:
        times = json.loads(paths).items()
        yield [Edited(path, True, "", at, check.checkout, check.branch) for path, at in times if at >= check.at]


def failing_earlier(db: Connection, project: str, events: Collection[int]) -> dict[int, list[ShownCheck]]:
    """By row id, the failures of earlier turns in its session that a turn's passes of the same kind left standing."""
    own: dict[int, list[StoredCheck]] = {}
    for stored in results_of(db, events):
        own.setdefault(stored.event, []).append(stored)
    rows = db.execute(
        f"""SELECT {_COLUMNS}, session_id FROM events e CROSS JOIN checks c ON c.event = e.id
            WHERE project = ? AND +c.outcome = 'failed' AND edited_since NOT NULL AND session_id IN (
                SELECT session_id FROM events WHERE id {AMONG}) ORDER BY position""",
        (project, json.dumps(list(own))),
    )
    failures = [(row["session_id"], _stored(row)) for row in rows]
    ends: dict[str, str] = {}  # by the position of a failure, that of the pass that covered it
    left: dict[int, list[ShownCheck]] = {}
    for event, results in own.items() if failures else ():
        [session] = db.execute("SELECT session_id FROM events WHERE id = ?", (event,)).fetchone()
        passes = [each.result.check for each in results if each.result.check.run.outcome == "passed"]
        by_scope = {}
        for failure in (each for of, each in failures if of == session and each.position < results[0].position):
            check = failure.result.check
            if any(each.run.kind == check.run.kind and same_place(each, check) for each in passes):
                if failure.position not in ends:
                    covering = first_covering(db, project, check, failure.position)
                    ends[failure.position] = covering.position if covering else END
                if ends[failure.position] > results[-1].position:
                    by_scope[check.run.scope] = ShownCheck.of(failure.result)
        left[event] = list(by_scope.values())
    return left


def _stored(row: sqlite3.Row) -> StoredCheck:
    run, *where = json.loads(row["entry"])
    edited = tuple(json.loads(row["edited_since"] or "[]"))
    result = CheckResult(Checked(CheckRun.from_json(run), *where), edited, row["event_id"])
    return StoredCheck(row["position"], row["event"], result)


@lru_cache(maxsize=4096)
def _scope(run: str) -> CheckRun:
    return CheckRun.from_json(json.loads(run))
