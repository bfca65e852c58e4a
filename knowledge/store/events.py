"""Write events: a turn as each of its projects sees it. They derive from steps, and are rebuilt when those change."""

import json
from collections.abc import Sequence
from functools import partial
from hashlib import blake2b

from knowledge.store import named_values, review_queue, turns
from knowledge.store.database import Connection
from knowledge.store.turns import Turn
from platforms.turns.attribution import NetChange, Projects, attribute
from platforms.turns.steps import Evidence, Step
from platforms.turns.trace import Trace, trace_of

MAX_COMMANDS = 200
_NO_EVIDENCE = Evidence()


def rebuild(db: Connection, touched: turns.Touched, projects: Projects) -> list[tuple[str, str]]:
    """Bring these turns' events up to date. Returns the project and event id of each that changed or went."""
    changed = []
    for turn in turns.load(db, touched):
        steps = touched[turn.id] or turns.steps_of(db, turn.id)
        shares = attribute(steps, turn.cwd, projects)
        stored = dict(db.execute("SELECT project, fingerprint FROM events WHERE turn = ?", (turn.id,)).fetchall())
        for project in (stored.keys() & projects.names) - shares.keys():
            db.execute("DELETE FROM events WHERE project = ? AND event_id = ?", (project, turn.event_id))
            changed.append((project, turn.event_id))
        for project, files in shares.items():
            if (event := _write(db, project, turn, steps, files, stored.get(project))) is not None:
                _submit(db, event, turn, trace_of(steps, files, partial(projects.relative, project)))
                changed.append((project, turn.event_id))
    return changed


def next_serial(db: Connection) -> int:
    serial = named_values.get(db, "event_serial", 0) + 1
    named_values.put(db, "event_serial", serial)
    return serial


def _write(
    db: Connection, project: str, turn: Turn, steps: Sequence[Step], files: list[NetChange], old: str | None
) -> int | None:
    """Returns the event's row id, or None if nothing changed."""
    request = next((step.text for step in steps if step.kind == "prompt"), "")
    result = next((step.text for step in reversed(steps) if step.kind == "reply"), "")
    runs = [(step, step.evidence or _NO_EVIDENCE) for step in steps if step.kind == "command"]
    tests = next((found.tests for _, found in reversed(runs) if found.tests), "none")
    commands = [
        {"text": step.text, "status": step.status, "exit_code": found.exit_code, "tests": found.tests}
        for step, found in runs[-MAX_COMMANDS:]
    ]
    rows = [(file.path, file.status, file.evidence, file.additions, file.deletions) for file in files]
    writes = [(step.key, step.status) for step in steps if step.kind == "write"]
    told = (turn.outcome, request, result, tests, json.dumps(commands) if commands else "[]")
    proof = f"{turn.outcome}\0{request}\0{result}\0{told[3:]}\0{rows}\0{writes}"
    fingerprint = blake2b(proof.encode(errors="replace"), digest_size=10).hexdigest()
    placed = (turn.session_id, turn.sort_key, turn.occurred_at, turn.rewound)
    if fingerprint == old:
        moved = db.execute(
            """
            UPDATE events SET session_id = ?1, sort_key = ?2, occurred_at = ?3, rewound = ?4
            WHERE turn = ?5 AND project = ?6 AND (session_id, sort_key, occurred_at, rewound) != (?1, ?2, ?3, ?4)
            RETURNING id
            """,
            (*placed, turn.id, project),
        ).fetchall()
        return moved[0][0] if moved else None
    written = db.execute(
        """
        INSERT INTO events (session_id, sort_key, occurred_at, rewound, outcome, request_text, result_text, tests,
                            commands, fingerprint, serial, project, event_id, turn, agent)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)
        ON CONFLICT DO UPDATE SET session_id = ?1, sort_key = ?2, occurred_at = ?3, rewound = ?4, outcome = ?5,
            request_text = ?6, result_text = ?7, tests = ?8, commands = ?9, fingerprint = ?10, serial = ?11
        """,
        (*placed, *told, fingerprint, next_serial(db), project, turn.event_id, turn.id, turn.agent),
    )
    event = written.lastrowid or 0
    if old:
        [event] = db.execute("SELECT id FROM events WHERE turn = ? AND project = ?", (turn.id, project)).fetchone()
        # No log can give `disk` evidence back, so it stays until stronger evidence replaces it.
        db.execute("DELETE FROM event_files WHERE event = ? AND evidence != 'disk'", (event,))
    if rows:
        db.executemany(
            """REPLACE INTO event_files (event, path, status, evidence, additions, deletions)
            VALUES (?, ?, ?, ?, ?, ?)""",
            [(event, *row) for row in rows],
        )
    return int(event)


def _submit(db: Connection, event: int, turn: Turn, trace: Trace) -> None:
    """The trace is taken here, while the steps are at hand, so that the review need not read them back."""
    review_queue.enqueue(db, event, trace, is_running=turn.outcome is None)
    for path in trace.discarded:  # a scan may have seen it in passing
        db.execute("DELETE FROM event_files WHERE event = ? AND path = ?", (event, path))
