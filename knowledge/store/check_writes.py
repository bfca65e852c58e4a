"""Write a turn's part of the record of checks."""

from dataclasses import replace
from functools import lru_cache

from knowledge.store.database import Connection, compact_json
from platforms.shell.checks.run import CheckRun
from platforms.turns.check_history import Checked, Edited, entry_to_json
from platforms.turns.trace import Trace

_MOST_PATHS = 10  # of the files that made a result stale


def clear(db: Connection, event: int) -> None:
    db.execute("DELETE FROM checks WHERE event = ?", (event,))
    db.execute("DELETE FROM code_edits WHERE event = ?", (event,))


def add(db: Connection, event: int, project: str, sort_key: str, trace: Trace) -> None:
    edits: dict[tuple[str, str], dict[str, str]] = {}
    passes: dict[object, Checked] = {}
    numbers: dict[int, int] = {}
    for number, entry in enumerate([*trace.formatted, *trace.history]):
        if isinstance(entry, Edited):
            if entry.is_code:
                edits.setdefault((entry.checkout, entry.branch or ""), {})[entry.path] = entry.at
            continue
        numbers[id(entry)] = number
        if entry.run.outcome == "passed" and not entry.is_stashed:
            passes[entry.checkout, entry.branch, entry.run.scope] = entry
    for place, paths in edits.items():
        db.execute(
            "INSERT INTO code_edits (event, checkout, branch, project, position, paths) VALUES (?, ?, ?, ?, ?, ?)",
            (event, *place, project, position(max(paths.values()), sort_key), compact_json(paths)),
        )
    if not numbers:
        return
    # A pass ends earlier turns' failures even if a later run of its own turn took its place.
    rows: dict[int, tuple[Checked, str | None]] = {id(check): (check, None) for check in passes.values()}
    rows |= {id(each.check): (each.check, compact_json(each.edited_since[:_MOST_PATHS])) for each in trace.results}
    for key, (check, edited_since) in rows.items():
        db.execute(
            "INSERT INTO checks (event, position, scope, outcome, entry, edited_since) VALUES (?, ?, ?, ?, ?, ?)",
            (
                *(event, position(check.at, sort_key, numbers[key]), _scope_id(db, project, check)),
                *(check.run.outcome, compact_json(entry_to_json(check)), edited_since),
            ),
        )


def position(at: str, sort_key: str, number: int = 0) -> str:
    """Orders what turns did by its time, and then by the order of the turns and within each."""
    return f"{at}_{sort_key}_{number:06}"


def _scope_id(db: Connection, project: str, check: Checked) -> int:
    scope = (project, check.checkout, check.branch or "", _scope_json(check.run))
    known = db.execute("SELECT id FROM check_scopes WHERE (project, checkout, branch, run) = (?, ?, ?, ?)", scope)
    if row := known.fetchone():
        return int(row[0])
    added = db.execute("INSERT INTO check_scopes (project, checkout, branch, run) VALUES (?, ?, ?, ?)", scope)
    return added.lastrowid or 0


@lru_cache(maxsize=512)
def _scope_json(run: CheckRun) -> str:
    scope = replace(
        run, outcome="unknown", passed=None, failed=None, failed_names=(), failed_files=(), wrote_after=False
    )
    return compact_json(scope.to_json())
