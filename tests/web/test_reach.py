"""Reach by symbol, a route's trace, and what is told of a symbol with no model."""

import pytest

from tests.support.checkouts import branch_off, init_repository, needs_git
from tests.support.logs import ClaudeLog
from tests.support.product import lay_files, run_command

SHOP = {
    "shop/__init__.py": "",
    "shop/main.py": "from fastapi import FastAPI\nfrom shop.store import load as fetch\n\napp = FastAPI()\n\n\n"
    '@app.get("/notes")\ndef notes():\n    return fetch(1)\n\n\n@app.get("/ping")\ndef ping():\n    return 1\n',
    "shop/store.py": "from sqlmodel import SQLModel\n\nLIMITS = [5]\n\n\n"
    "class Note(SQLModel, table=True):\n    id: int\n\n\n"
    'def load(page: int):\n    """Reads a page."""\n    return Note, LIMITS\n\n\ndef spare():\n    return 2\n',
    "tests/test_notes.py": 'def test_notes(client):\n    assert client.get("/notes")\n',
}


@pytest.fixture
def product(home, project, start):
    lay_files(project, SHOP)
    log = ClaudeLog(home, project)
    with log.turn("Add the store"):
        log.write("shop/store.py", SHOP["shop/store.py"])
        log.run("rm shop/old.py")
    return start(project).settle()


def test_reach_names_routes_and_tests_and_what_no_test_reaches(product):
    reach = product.get("/api/reach", event_id=product.events()[0]["event_id"])
    assert [(one["name"], one["through"]) for one in reach["routes"]] == [("GET /notes", ["notes", "load"])]
    assert [(one["name"], one["sure"]) for one in reach["tests"]] == [("test_notes", False)]
    assert [one["name"] for one in reach["untested"]] == ["spare"]


def test_a_trace_leads_from_the_handler_to_the_table(product):
    steps = product.get("/api/trace", name="GET /notes")["steps"]
    assert [(one["name"], one["parent"], one["tables"]) for one in steps] == [
        ("notes", None, []),
        ("load", 0, [{"name": "note", "access": "model"}]),
    ]
    assert product.try_get("/api/trace", name="GET /none")[0] == 404


def test_symbols_constants_folders_and_deleted_files_are_explained(product):
    def first(text):
        return product.post("/api/knowledge/explain", text=text)[1]["references"][0]

    load = first("load")["details"]
    assert (load["signature"], load["doc"]) == ("def load(page: int):", "Reads a page.")
    assert load["users"] == [{"path": "shop/main.py", "line": 9, "symbol": "notes"}]
    assert load["written_by"]["request_text"] == "Add the store"
    assert first("LIMITS")["details"]["signature"] == "LIMITS = [5]"
    assert [first(text)["kind"] for text in ("shop/", "shop/old.py")] == ["folder", "deleted"]


def test_routes_tables_and_names_with_their_package_are_explained(product):
    def first(text):
        one = product.post("/api/knowledge/explain", text=text)[1]["references"][0]
        return one["kind"], one["title"], one["text"]

    route = ("route", "GET /notes", "Declared in shop/main.py. Handled by notes.")
    assert first("`GET /notes`") == first("/notes/?page=2") == route
    assert first("note") == ("table", "note", "Declared in shop/store.py. Columns: id.")
    assert [first(text)[:2] for text in ("shop.spare()", "store.LIMITS")] == [("symbol", "spare"), ("symbol", "LIMITS")]


def test_refs_follows_an_alias(project):
    lay_files(project, SHOP)
    assert "shop/main.py:9:[call]" in run_command("context", "refs", "load", cwd=project).stdout


@needs_git
def test_names_and_reach_of_a_branch_come_from_its_worktree(home, project, start):
    init_repository(lay_files(project, SHOP))
    agent = branch_off(home, project, "paging")
    with agent.turn("Count the pages"):
        agent.change("shop/store.py", "def load", "def count():\n    return 9\n\n\ndef load")
        agent.change("shop/store.py", "return Note, LIMITS", "return count(), spare()")
    product = start(project).settle()
    reach = product.get("/api/reach", branch="paging")
    assert ([one["name"] for one in reach["routes"]], reach["followed"], reach["absent"]) == (["GET /notes"], 2, 0)
    worktree = product.get("/api/change", branch="paging")["worktree"]
    [name] = product.get("/api/names", file="shop/store.py", start=16, end=16, worktree=worktree)["names"]
    assert (name["text"], name["target"]["start"]) == ("spare", 15)
