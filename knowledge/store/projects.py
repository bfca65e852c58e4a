"""Which folders are tracked or ignored, and the other paths that mean a project."""

from collections.abc import Iterable
from dataclasses import dataclass

from knowledge.store import named_values
from knowledge.store.database import Connection
from platforms.paths.aliases import Alias

_EXAMINED = "aliases_sought_to"  # a project's mark: the last step that was examined for its aliases


@dataclass(frozen=True, slots=True)
class Kept:
    """A project that the store holds data of."""

    path: str
    tracked: bool
    turns: int
    agents: list[str]
    last_activity: str | None


def track(db: Connection, path: str) -> None:
    """Track a project and list it first, also when another was tracked within the same millisecond."""
    db.execute(
        """
        INSERT INTO projects (path, tracked, tracked_at)
        SELECT ?, 1, max(strftime(?2), coalesce(strftime(?2, max(tracked_at), '+0.001 seconds'), '')) FROM projects
        WHERE true ON CONFLICT DO UPDATE SET tracked = 1, tracked_at = excluded.tracked_at
        """,
        (path, "%Y-%m-%dT%H:%M:%fZ"),
    )
    set_ignored(db, path, False)


def untrack(db: Connection, path: str) -> None:
    db.execute("UPDATE projects SET tracked = 0 WHERE path = ?", (path,))
    db.execute("DELETE FROM project_marks WHERE project = ? AND name = ?", (path, _EXAMINED))


def tracked(db: Connection) -> list[str]:
    """The most recently asked for comes first."""
    return [row[0] for row in db.execute("SELECT path FROM projects WHERE tracked ORDER BY tracked_at DESC, path")]


def known(db: Connection) -> list[str]:
    """Includes the projects that are no longer tracked."""
    return [row[0] for row in db.execute("SELECT path FROM projects")]


def kept(db: Connection) -> list[Kept]:
    rows = db.execute(
        """
        SELECT path, tracked, count(events.id), group_concat(DISTINCT agent), max(occurred_at)
        FROM projects LEFT JOIN events ON project = path GROUP BY path ORDER BY tracked DESC, 5 DESC, path
        """
    )
    return [Kept(row[0], bool(row[1]), row[2], sorted(row[3].split(",")) if row[3] else [], row[4]) for row in rows]


def hidden_turns(db: Connection, project: str) -> int:
    query = "SELECT count(*) FROM hidden_sessions JOIN events USING (project, session_id) WHERE project = ?"
    return int(db.execute(query, (project,)).fetchone()[0])


def ignored(db: Connection) -> list[str]:
    return [row[0] for row in db.execute("SELECT path FROM ignored_folders ORDER BY path")]


def set_ignored(db: Connection, path: str, is_ignored: bool) -> None:
    statement = (
        "REPLACE INTO ignored_folders (path) VALUES (?)" if is_ignored else "DELETE FROM ignored_folders WHERE path = ?"
    )
    db.execute(statement, (path,))


def add_aliases(db: Connection, project: str, aliases: Iterable[str]) -> None:
    """Other spellings of the project's own folder."""
    save_aliases(db, [Alias(path, project, project) for path in aliases if path != project])


def save_aliases(db: Connection, aliases: Iterable[Alias]) -> None:
    db.executemany(
        "REPLACE INTO project_aliases (alias, project, folder) SELECT ?1, path, ?3 FROM projects WHERE path = ?2",
        aliases,
    )


def drop_aliases(db: Connection, paths: Iterable[str]) -> None:
    db.executemany("DELETE FROM project_aliases WHERE alias = ?", [(path,) for path in paths])


def spellings(db: Connection) -> dict[str, str]:
    """Every tracked project, and every alias of one, with the folder that it means."""
    aliases = db.execute("SELECT alias, folder FROM project_aliases JOIN projects ON path = project WHERE tracked")
    return {**dict(aliases.fetchall()), **{path: path for path in tracked(db)}}


def spellings_of(db: Connection, project: str) -> dict[str, str]:
    aliases = db.execute("SELECT alias, folder FROM project_aliases WHERE project = ?", (project,))
    return {**dict(aliases.fetchall()), project: project}


def newcomers(db: Connection) -> list[str]:
    """The projects that have been tracked since `mark_examined` was last called for them."""
    return [project for project, step in _examined_to(db).items() if step is None]


def unexamined_steps(db: Connection) -> range:
    """The ids of the steps in which aliases have not been sought for every tracked project."""
    last = db.execute("SELECT coalesce(max(id), 0) FROM steps").fetchone()[0]
    return range(min((step or 0 for step in _examined_to(db).values()), default=last) + 1, last + 1)


def alias_leads(db: Connection, steps: range) -> list[tuple[str, str]]:
    """The working folders of turns that began among these steps, and of commands that added a worktree, with those."""
    rows = db.execute(
        """
        SELECT DISTINCT coalesce(nullif(json_extract(evidence, '$.ran_in'), ''), cwd),
            iif(kind = 'command' AND status = 'ok', text, '')
        FROM steps JOIN turns ON turns.id = turn
        WHERE steps.id BETWEEN ? AND ? AND (
            number = (parent_session IS NOT NULL) OR (kind = 'command' AND instr(text, 'worktree add'))
        )
        """,
        (steps.start, steps.stop - 1),
    )
    return [(cwd, command) for cwd, command in rows]


def mark_examined(db: Connection, projects: Iterable[str], step: int) -> None:
    for project in set(projects).intersection(tracked(db)):
        named_values.put(db, _EXAMINED, step, project)


def _examined_to(db: Connection) -> dict[str, int | None]:
    """For all tracked projects in one query, since this is asked while the server idles."""
    query = "SELECT path, value FROM projects LEFT JOIN project_marks ON project = path AND name = ? WHERE tracked"
    return dict(db.execute(query, (_EXAMINED,)).fetchall())
