"""A new column must break no statement that was written before it."""

import re
import sqlite3
from contextlib import closing

from knowledge.store import Store
from tests.support.logs import ClaudeLog
from tests.support.product import ROOT, observe


def test_every_insert_names_its_columns():
    unnamed = re.compile(r"(?:INSERT|IGNORE|REPLACE) INTO \S+\s+(?:VALUES|SELECT)")
    sources = (ROOT / "knowledge").rglob("*.py")
    assert [found for path in sources for found in unnamed.findall(path.read_text(encoding="utf-8"))] == []


def test_a_column_added_to_every_table_changes_nothing(home, project):
    log = ClaudeLog(home, project)
    with closing(Store()) as store, closing(sqlite3.connect(store.folder / "topocode.db")) as db:
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT REGEXP '^(sqlite_|search_index)'"
        db.create_function("regexp", 2, lambda pattern, name: bool(re.search(pattern, name)))
        for [table] in db.execute(tables).fetchall():
            db.execute(f"ALTER TABLE {table} ADD COLUMN added_later TEXT")
    with log.turn("Go"):
        log.write("a.py")
        log.run("pytest", "1 failed in 1s", 1)
    [event] = observe(project)
    assert ([file.path for file in event.files], event.tests) == (["a.py"], "failed")
