"""Find turns by the checkout and the branch that they worked in."""

from dataclasses import dataclass

from knowledge.store.database import Connection

# A turn of an unknown branch goes by its checkout, as do all when the head is detached.
_IN_PLACE = "(e.branch = :branch OR (e.checkout = :checkout AND (e.branch IS NULL OR :branch IS NULL)))"


@dataclass(frozen=True)
class Place:
    checkout: str  # empty for the project's own
    branch: str | None


def worktrees(db: Connection, project: str) -> list[str]:
    query = "SELECT DISTINCT checkout FROM events WHERE project = ? AND checkout != ''"
    return [row[0] for row in db.execute(query, (project,))]


def latest_session(db: Connection, project: str, place: Place) -> str:
    row = db.execute(
        f"""SELECT session_id FROM events e WHERE project = :project AND (checkout = :checkout OR {_IN_PLACE})
            ORDER BY sort_key DESC LIMIT 1""",
        {"project": project, **vars(place)},
    ).fetchone()
    return row[0] if row else ""


def turns_in(db: Connection, project: str, place: Place) -> set[str]:
    """Their event ids."""
    query = f"SELECT event_id FROM events e WHERE project = :project AND {_IN_PLACE}"
    return {row[0] for row in db.execute(query, {"project": project, **vars(place)})}


def last_changing(db: Connection, project: str, path: str) -> str:
    """The worktree in which a turn last changed a file. Empty if there is none."""
    row = db.execute(
        """SELECT checkout FROM event_files f CROSS JOIN events e ON e.id = f.event
           WHERE f.path = ? AND e.project = ? AND checkout != '' ORDER BY sort_key DESC LIMIT 1""",
        (path, project),
    ).fetchone()
    return row[0] if row else ""
