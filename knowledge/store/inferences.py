"""What a model added to a project's map and guides: the turns it took in, its glossary and its reading steps."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from knowledge.store.analyses import STILL_SECONDS
from knowledge.store.database import AMONG, Connection

MOST_TERMS = 30


@dataclass(frozen=True)
class Term:
    term: str
    meaning: str


def glossary(db: Connection, project: str) -> list[Term]:
    """The project's own terms, as a model inferred them."""
    rows = db.execute("SELECT term, meaning FROM glossary WHERE project = ? ORDER BY term", (project,))
    return [Term(*row) for row in rows]


def add_terms(db: Connection, project: str, terms: Iterable[Term]) -> None:
    """Add terms to the glossary, and drop the oldest beyond `MOST_TERMS`."""
    db.executemany(
        "REPLACE INTO glossary (project, term, meaning) VALUES (?, ?, ?)",
        [(project, one.term, one.meaning) for one in terms],
    )
    newest = "SELECT rowid FROM glossary WHERE project = ?1 ORDER BY rowid DESC LIMIT ?2"
    db.execute(f"DELETE FROM glossary WHERE project = ?1 AND rowid NOT IN ({newest})", (project, MOST_TERMS))


def incorporated_events(db: Connection, project: str) -> dict[str, str]:
    return dict(db.execute("SELECT event_id, fingerprint FROM incorporated_events WHERE project = ?", (project,)))


def pending_turns(db: Connection, project: str, now: float, limit: int = -1) -> dict[str, str]:
    """The analysis key of each completed turn that is not incorporated as it stands, by event id, the oldest first."""
    rows = db.execute(
        """
        SELECT e.event_id, e.analysis_key FROM events e JOIN turns t ON t.id = e.turn
        LEFT JOIN incorporated_events i ON i.project = e.project AND i.event_id = e.event_id
        WHERE e.project = ? AND e.outcome IS NOT NULL AND i.fingerprint IS NOT e.analysis_key
          AND (t.presumed_outcome IS NULL OR t.active_at <= ?)
        ORDER BY e.sort_key LIMIT ?
        """,
        (project, now - STILL_SECONDS, limit),
    )
    return dict(rows)


def incorporate(db: Connection, project: str, turns: Mapping[str, str]) -> None:
    db.executemany(
        "REPLACE INTO incorporated_events (project, event_id, fingerprint) VALUES (?, ?, ?)",
        [(project, *turn) for turn in turns.items()],
    )


def files_of(db: Connection, project: str, event_ids: Iterable[str]) -> set[str]:
    """The paths that these turns changed."""
    rows = db.execute(
        f"""
        SELECT path FROM events e JOIN event_files f ON f.event = e.id
        WHERE e.project = ? AND e.event_id {AMONG}
        """,
        (project, json.dumps(list(event_ids))),
    )
    return {row[0] for row in rows}


def forget_architecture(db: Connection, project: str) -> None:
    db.execute("DELETE FROM incorporated_events WHERE project = ?", (project,))
    db.execute("DELETE FROM glossary WHERE project = ?", (project,))


def reading_steps(db: Connection, project: str, path: str, language: str, fingerprint: str) -> list[list[str]] | None:
    row = db.execute(
        "SELECT steps FROM reading_steps WHERE (project, path, language, fingerprint) = (?, ?, ?, ?)",
        (project, path, language, fingerprint),
    ).fetchone()
    return json.loads(row[0]) if row else None


def keep_reading_steps(
    db: Connection, project: str, path: str, language: str, fingerprint: str, steps: Sequence[tuple[str, str]]
) -> None:
    db.execute(
        "REPLACE INTO reading_steps (project, path, language, fingerprint, steps) VALUES (?, ?, ?, ?, ?)",
        (project, path, language, fingerprint, json.dumps(steps)),
    )
