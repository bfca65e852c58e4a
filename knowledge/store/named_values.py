"""Small named values, for the whole store or for one project: how far a job has come, what the user has seen."""

from typing import TypeVar

from knowledge.store.database import Connection

Value = TypeVar("Value", int, float, str)


def get(db: Connection, name: str, default: Value, project: str | None = None) -> Value:
    if project is None:
        row = db.execute("SELECT value FROM marks WHERE name = ?", (name,)).fetchone()
    else:
        row = db.execute("SELECT value FROM project_marks WHERE project = ? AND name = ?", (project, name)).fetchone()
    value: Value = row[0] if row else default
    return value


def put(db: Connection, name: str, value: float | str, project: str | None = None) -> None:
    if project is None:
        db.execute("REPLACE INTO marks (name, value) VALUES (?, ?)", (name, value))
    else:
        db.execute("REPLACE INTO project_marks (project, name, value) VALUES (?, ?, ?)", (project, name, value))
