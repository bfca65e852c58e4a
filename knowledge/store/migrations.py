"""Bring a database to this version's schema. The scripts in `schema/N/` lead from version N-1 to N."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from snapshot.errors import UserError

SCHEMA_VERSION = 2
_SCRIPTS = Path(__file__).with_name("schema")


def stored_version(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        raise UserError(
            "newer_data",
            f"The data folder was written by a newer TopoCode (format {version}; this one reads {SCHEMA_VERSION}). "
            "Upgrade, or set TOPOCODE_DATA to another folder.",
            500,
        )
    return version


def migrate(db: sqlite3.Connection) -> None:
    """Run inside one write transaction, so that a crash leaves the old version whole."""
    for version in range(stored_version(db) + 1, SCHEMA_VERSION + 1):
        for script in sorted((_SCRIPTS / str(version)).glob("*.sql")):
            for statement in _statements(script.read_text(encoding="utf-8")):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {version}")


def _statements(script: str) -> Iterator[str]:
    # `executescript` would commit the surrounding transaction.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
