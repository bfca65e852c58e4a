"""The commits of turns: those that a log shows, and those of the repository that were tied to a turn later."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from knowledge.store import named_values
from knowledge.store.database import AMONG, Connection

_SERIAL = "commits_serial"
_INSERT = "REPLACE INTO event_commits (event, tied_by, position, sha, subject) VALUES (?, ?, ?, ?, ?)"


@dataclass(frozen=True, slots=True)
class TurnCommit:
    sha: str | None  # a log may give only its start, or none
    subject: str
    tied_by: str  # "log" if the turn made it; "lines" if it holds lines that the turn wrote


@dataclass(frozen=True, slots=True)
class Logged:
    event_id: str
    occurred_at: str
    sha: str
    subject: str


@dataclass(frozen=True, slots=True)
class Ties:
    """One commit of the repository, and its turns."""

    sha: str
    subject: str
    seconds: int  # when it was made
    until: str  # the latest time of work that it can hold
    turns: dict[str, str] = field(default_factory=dict)  # for each event id, "subject" or "lines"


def put_logged(db: Connection, event: int, commits: Sequence[Sequence[str]]) -> None:
    db.execute("DELETE FROM event_commits WHERE event = ? AND tied_by = 'log'", (event,))
    db.executemany(_INSERT, [(event, "log", position, *commit) for position, commit in enumerate(commits)])


def commits_of(db: Connection, events: Collection[int]) -> dict[int, list[TurnCommit]]:
    """By row id, the oldest first. A logged commit that was amended or rebased has its new sha."""
    rows = db.execute(
        f"""SELECT event, tied_by, sha, subject FROM event_commits WHERE event {AMONG}
           ORDER BY tied_by != 'log', position""",
        (json.dumps(list(events)),),
    )
    found: dict[int, list[TurnCommit]] = {}
    for event, tied_by, sha, subject in rows:
        listed = found.setdefault(event, [])
        # A commit may be tied by its lines before the log's own record of it is read.
        is_listed = tied_by == "lines" and any(
            one.subject == subject and sha.startswith(one.sha or "") for one in listed
        )
        if tied_by != "subject" and not is_listed:
            listed.append(TurnCommit(sha or None, subject, tied_by))
        elif same := [at for at, one in enumerate(listed) if one.subject == subject and len(one.sha or "") < len(sha)]:
            listed[same[0]] = TurnCommit(sha, subject, "log")
    return found


def logged(db: Connection, project: str) -> list[Logged]:
    """Every commit that the project's logs show, the oldest first."""
    rows = db.execute(
        """SELECT e.event_id, e.occurred_at, c.sha, c.subject FROM event_commits c CROSS JOIN events e ON e.id = c.event
           WHERE c.tied_by = 'log' AND e.project = ? ORDER BY e.sort_key""",
        (project,),
    )
    return [Logged(*row) for row in rows]


def turns_changing(db: Connection, project: str, paths: Collection[str], until: str) -> dict[str, set[str]]:
    """For each of these files that turns begun by then changed, their event ids."""
    rows = db.execute(
        f"""SELECT f.path, e.event_id FROM event_files f CROSS JOIN events e ON e.id = f.event
           WHERE f.path {AMONG} AND f.evidence != 'disk'
             AND e.project = ? AND e.occurred_at <= ?""",
        (json.dumps(list(paths)), project, until),
    )
    found: dict[str, set[str]] = {}
    for path, event_id in rows:
        found.setdefault(path, set()).add(event_id)
    return found


def first_turn_at(db: Connection, project: str) -> str | None:
    row = db.execute("SELECT occurred_at FROM events WHERE project = ? ORDER BY sort_key", (project,)).fetchone()
    return row[0] if row else None


def last_ended_serial(db: Connection, project: str) -> int:
    """Changes whenever a completed turn appears or changes."""
    query = "SELECT serial FROM events WHERE project = ? AND outcome NOT NULL ORDER BY serial DESC LIMIT 1"
    row = db.execute(query, (project,)).fetchone()
    return row[0] if row else 0


def any_between(db: Connection, project: str, checkout: str, first: str, before: str) -> bool:
    """Whether a turn of a checkout has a commit, from the one with the first sort key on."""
    row = db.execute(
        """SELECT 1 FROM events e CROSS JOIN event_commits c ON c.event = e.id
           WHERE project = ? AND checkout = ? AND sort_key >= ? AND sort_key < ? LIMIT 1""",
        (project, checkout, first, before),
    )
    return row.fetchone() is not None


def examined(db: Connection, project: str) -> set[str]:
    return {row[0] for row in db.execute("SELECT sha FROM examined_commits WHERE project = ?", (project,))}


def reopen_for_changed_turns(db: Connection, project: str) -> None:
    """A log may arrive after the commit that holds its work, so commits made since such a turn are examined again."""
    db.execute(
        """DELETE FROM examined_commits WHERE project = ?1 AND committed_at >= (
               SELECT min(occurred_at) FROM events WHERE project = ?1 AND serial > ?2 AND outcome NOT NULL)""",
        (project, named_values.get(db, _SERIAL, 0, project)),
    )
    named_values.put(db, _SERIAL, last_ended_serial(db, project), project)


def drop_rewritten(db: Connection, project: str, live: Collection[str], since: int) -> set[str]:
    """Untie the commits made from `since` on that no branch holds any more. Returns their turns' event ids."""
    values = (project, json.dumps(list(live)))
    is_gone = "sha NOT IN (SELECT value FROM json_each(?2))"
    db.execute(f"DELETE FROM examined_commits WHERE project = ?1 AND {is_gone}", values)
    rows = db.execute(
        f"""SELECT e.event_id, c.event, c.sha FROM event_commits c CROSS JOIN events e ON e.id = c.event
            WHERE c.tied_by != 'log' AND e.project = ?1 AND {is_gone} AND position >= ?3""",
        (*values, since),
    ).fetchall()
    db.executemany("DELETE FROM event_commits WHERE event = ? AND sha = ? AND tied_by != 'log'", [r[1:] for r in rows])
    return {row[0] for row in rows}


def tie(db: Connection, project: str, found: Ties) -> None:
    db.executemany(
        """REPLACE INTO event_commits (event, tied_by, position, sha, subject)
           SELECT id, ?, ?, ?, ? FROM events WHERE project = ? AND event_id = ?""",
        [(how, found.seconds, found.sha, found.subject, project, turn) for turn, how in found.turns.items()],
    )
    db.execute(
        "REPLACE INTO examined_commits (project, sha, committed_at) SELECT path, ?, ? FROM projects WHERE path = ?",
        (found.sha, found.until, project),
    )
