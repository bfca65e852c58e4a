"""The commits of turns: those that a log shows, and those of the repository that were tied to a turn later."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from knowledge.store.database import Connection

_INSERT = "REPLACE INTO event_commits (event, tied_by, position, sha, subject) VALUES (?, ?, ?, ?, ?)"


@dataclass(frozen=True, slots=True)
class TurnCommit:
    sha: str | None  # a log may give only its start, or none
    subject: str
    tied_by: str  # "log" if the turn made it; "lines" if it holds lines that the turn wrote


def put_logged(db: Connection, event: int, commits: Sequence[Sequence[str]]) -> None:
    db.execute("DELETE FROM event_commits WHERE event = ? AND tied_by = 'log'", (event,))
    db.executemany(_INSERT, [(event, "log", position, *commit) for position, commit in enumerate(commits)])


def commits_of(db: Connection, events: Collection[int]) -> dict[int, list[TurnCommit]]:
    """By row id, the oldest first. A logged commit that was rebased or reworded in place has its new sha."""
    rows = db.execute(
        """SELECT event, tied_by, sha, subject FROM event_commits WHERE event IN (SELECT value FROM json_each(?))
           ORDER BY tied_by != 'log', position""",
        (json.dumps(list(events)),),
    )
    found: dict[int, list[TurnCommit]] = {}
    for event, tied_by, sha, subject in rows:
        listed = found.setdefault(event, [])
        if tied_by != "subject":
            listed.append(TurnCommit(sha or None, subject, tied_by))
        elif same := [at for at, one in enumerate(listed) if one.subject == subject and len(one.sha or "") < len(sha)]:
            listed[same[0]] = TurnCommit(sha, subject, "log")
    return found
