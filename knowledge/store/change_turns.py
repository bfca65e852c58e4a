"""Find the turns that belong to a branch or a session."""

import json
from collections.abc import Collection

from knowledge.store.database import AMONG, Connection


def of_session(db: Connection, project: str, session_id: str) -> list[int]:
    rows = db.execute("SELECT id FROM events WHERE project = ? AND session_id = ?", (project, session_id))
    return [row[0] for row in rows]


def of_branch(db: Connection, project: str, branch: str, worktree: str | None, since: str = "") -> list[int]:
    """A turn that does not name its branch goes by its linked worktree."""
    rows = db.execute(
        """SELECT id FROM events WHERE project = ? AND occurred_at >= ?
           AND (branch = ? OR (branch IS NULL AND checkout = ?))""",
        (project, since, branch, worktree),
    )
    return [row[0] for row in rows]


def behind_commits(db: Connection, project: str, shas: Collection[str]) -> list[int]:
    """Also those that ran under another name of the branch. A log may give only the start of a commit's id."""
    rows = db.execute(
        """SELECT event, sha FROM event_commits CROSS JOIN events e ON e.id = event
           WHERE project = ? AND substr(sha, 1, 7) IN (SELECT substr(value, 1, 7) FROM json_each(?))""",
        (project, json.dumps(list(shas))),
    )
    return [event for event, start in rows if any(sha.startswith(start) for sha in shas)]


def carried_onto(
    db: Connection, project: str, events: Collection[int], paths: Collection[str], default: str | None, since: str
) -> list[int]:
    """Turns that wrote these files in the same checkout, before any of `events` began a branch for that work."""
    rows = db.execute(
        """WITH first AS (SELECT checkout, sort_key FROM events WHERE id IN (SELECT value FROM json_each(:events))
                          ORDER BY sort_key LIMIT 1)
           SELECT e.id FROM first CROSS JOIN events e
           WHERE e.project = :project AND e.sort_key > :since AND e.sort_key < first.sort_key
           AND e.checkout = first.checkout AND (e.branch IS NULL OR e.branch = :default)
           AND NOT EXISTS (SELECT 1 FROM event_commits WHERE event = e.id)
           AND EXISTS (SELECT 1 FROM event_files WHERE event = e.id AND evidence != 'disk'
                       AND +path IN (SELECT value FROM json_each(:paths)))""",
        {"events": json.dumps(list(events)), "paths": json.dumps(list(paths))}
        | {"project": project, "default": default, "since": since},
    )
    return [row[0] for row in rows]


def written_by_others(
    db: Connection, project: str, own: Collection[str], checkout: str, since: str, until: str
) -> set[str]:
    """The files that any turn but these, given by event id, wrote in a checkout between two times."""
    rows = db.execute(
        f"""SELECT DISTINCT path FROM events e CROSS JOIN event_files f ON f.event = e.id
           WHERE project = ? AND checkout = ? AND sort_key BETWEEN ? AND ? AND evidence != 'disk'
           AND event_id NOT {AMONG}""",
        (project, checkout, since, until, json.dumps(list(own))),
    )
    return {row[0] for row in rows}
