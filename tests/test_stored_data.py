"""A data folder of every released format opens whole, with its logs and its project long gone."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from knowledge.store import Store
from knowledge.store.migrations import SCHEMA_VERSION
from tests.support.product import ROOT

# The current format has a fixture once it is released. Every earlier one must have one.
IS_RELEASED = (ROOT / f"tests/fixtures/format-{SCHEMA_VERSION}.zip").exists()
FORMATS = range(1, SCHEMA_VERSION + IS_RELEASED)


def unpack(version, folder):
    shutil.unpack_archive(ROOT / f"tests/fixtures/format-{version}.zip", folder)
    return json.loads((ROOT / f"tests/fixtures/format-{version}.json").read_bytes())


def as_recorded(answer, recorded):
    """The answer without the fields that were added since."""
    if isinstance(answer, dict) and isinstance(recorded, dict):
        return {name: as_recorded(answer[name], recorded[name]) for name in recorded if name in answer}
    if isinstance(answer, list) and isinstance(recorded, list) and len(answer) == len(recorded):
        return list(map(as_recorded, answer, recorded))
    return answer


def tagged_lines(brief):
    return [line for line in brief["lines"] if line["choice"]]


def history_of(brief):
    """Format 1's brief did not lead with the session's state."""
    state = re.compile("§ (Goal|Latest request|User's rule|User corrected|Last reply)")
    return [line for line in tagged_lines(brief) if not state.search(line["text"])]


def schema_of(folder):
    with closing(Store(folder)), closing(sqlite3.connect(folder / "topocode.db")) as db:
        names = db.execute("SELECT type, name FROM sqlite_master ORDER BY name").fetchall()
        return [
            (kind, name, db.execute("SELECT * FROM pragma_table_info(?)", (name,)).fetchall()) for kind, name in names
        ]


@pytest.mark.parametrize("version", FORMATS)
def test_it_answers_as_it_did_and_keeps_its_notes(version, home, start):
    recorded = unpack(version, home / ".TopoCode")
    notes = {path: path.read_bytes() for path in home.glob(".TopoCode/memory/**/*.md")}
    product = start().settle()
    for route, answer in recorded["answers"].items():
        given = product.get(route, project=recorded["project"])
        if route == "/api/brief":  # its other lines tell of the project's folder, which is gone
            given["lines"] = history_of(given) if version == 1 else tagged_lines(given)
            answer["lines"] = tagged_lines(answer)
        assert as_recorded(given, answer) == answer, route
    found = product.get("/api/memory/search", project=recorded["project"], query="座位")["results"]
    assert found[0]["path"].endswith("pinned.md")
    assert {"pinned.md", "context.md", "task.md"} < {path.name for path in notes}
    assert {path: path.read_bytes() for path in notes} == notes


def test_the_test_runs_of_format_1_become_checks(home, start):
    recorded = unpack(1, home / ".TopoCode")
    events = start().settle().get("/api/events", project=recorded["project"])["events"]
    checks = [[(each["runner"], each["outcome"], each["stands"]) for each in event["checks"]] for event in events]
    assert checks == [[], [("pytest", "failed", True)], [("pytest", "passed", False)]]


@pytest.mark.parametrize("version", FORMATS)
def test_it_ends_with_the_schema_of_a_new_folder(version, tmp_path):
    unpack(version, tmp_path / "old")
    assert schema_of(tmp_path / "old") == schema_of(tmp_path / "new")
