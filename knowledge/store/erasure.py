"""Removes a project from the store, and lets its history be read again should it return."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from knowledge.store import events, named_values, projects, turn_locations, turns
from knowledge.store.database import Connection, Database
from knowledge.store.event_content import ContentBuilder
from platforms.turns.attribution import Projects, attribute

_AMONG = "IN (SELECT value FROM json_each(?1))"


@contextmanager
def sparing_memory(store: Database) -> Iterator[None]:
    """A large deletion and a `scrub` each copy most of the database. Meanwhile such copies go to nameless files."""
    with store.write() as db:
        db.commit()  # it cannot be set within a transaction
        [usual] = db.execute("PRAGMA temp_store").fetchone()
        db.execute("PRAGMA temp_store = FILE")
    try:
        yield
    finally:
        with store.write() as db:
            db.commit()
            db.execute(f"PRAGMA temp_store = {usual}")


def erase(db: Connection, project: str, others: Projects) -> dict[str, int]:
    """Delete its rows, and the turns that belong to none of the `others`. Their logs are then partly erased.

    Returns how many of its turns each other project still shows.
    """
    own = Projects(projects.spellings_of(db, project))
    its_turns = [row[0] for row in db.execute("SELECT turn FROM events WHERE project = ?", (project,))]
    its_turns += _unshown_turns(db, own)
    db.execute("DELETE FROM projects WHERE path = ?", (project,))
    # A tracked folder above it inherits them.
    events.rebuild(db, dict.fromkeys(its_turns), ContentBuilder(others), is_news=False)
    unwanted = f"SELECT id FROM turns WHERE id {_AMONG} AND NOT EXISTS (SELECT 1 FROM events WHERE turn = turns.id)"
    rows = db.execute(f"{unwanted} UNION SELECT id FROM turns WHERE owner IN ({unwanted})", (json.dumps(its_turns),))
    erased = (json.dumps([row[0] for row in rows]),)
    db.execute(
        f"""INSERT OR IGNORE INTO thinned_logs (log) SELECT id FROM logs
            WHERE id IN (SELECT log FROM turns WHERE id {_AMONG} UNION SELECT log FROM steps WHERE turn {_AMONG})""",
        erased,
    )
    db.execute(f"DELETE FROM delegations WHERE turn {_AMONG}", erased)  # at once; the cascade would scan for each
    db.execute(f"DELETE FROM turns WHERE id {_AMONG}", erased)
    turn_locations.drop_touching(db, own)
    db.execute("DELETE FROM last_model_request")  # it may quote the project, and does not say so
    db.execute("INSERT INTO search_index (search_index) VALUES ('optimize')")  # until then, deleted words are kept
    named_values.put(db, "attributed_for", "")  # should the project return at once, shared turns are attributed anew
    kept = db.execute(f"SELECT project, count(*) FROM events WHERE turn {_AMONG} GROUP BY 1", (json.dumps(its_turns),))
    return dict(kept.fetchall())


def partly_erased_logs(db: Connection) -> list[tuple[int, str, str]]:
    """The id, agent and path of each log that holds more turns than the store has kept of it."""
    rows = db.execute("SELECT id, agent, path FROM logs JOIN thinned_logs ON log = id")
    return [(log, agent, path) for log, agent, path in rows]


def drop_emptied(db: Connection, logs: Iterable[int]) -> None:
    """Forget each of these logs from which no stored turn or step came."""
    db.execute(
        f"DELETE FROM logs WHERE id {_AMONG} AND id NOT IN (SELECT log FROM turns UNION SELECT log FROM steps)",
        (json.dumps(list(logs)),),
    )


def rewind(db: Connection, logs: Iterable[int]) -> None:
    """Have these logs read again from their start."""
    ids = (json.dumps(list(logs)),)
    db.execute(f"UPDATE logs SET stamp = '', position = 0, proof = '', state = '{{}}' WHERE id {_AMONG}", ids)
    db.execute(f"DELETE FROM thinned_logs WHERE log {_AMONG}", ids)


def scrub(store: Database) -> None:
    """Deleted rows linger in free pages and in the write-ahead log, so write both files anew."""
    with store.write() as db:
        db.commit()  # neither statement can run within a transaction
        db.execute("VACUUM")
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _unshown_turns(db: Connection, own: Projects) -> list[int]:
    """Its turns that no project shows: those read while it was untracked, and tasks whose turn is unknown."""
    rows = db.execute(
        "SELECT id, cwd FROM turns WHERE owner IS NULL AND NOT EXISTS (SELECT 1 FROM events WHERE turn = turns.id)"
    )
    return [turn for turn, cwd in rows.fetchall() if attribute(turns.steps_of(db, turn), cwd, own)]
