"""The notebook's routes and commands."""

import io
import json
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.support.logs import ClaudeLog
from tests.support.repositories import add_worktree, make_repository
from web import cli


def test_the_routes_read_edit_pin_and_roll_back(home, project, start):
    with ClaudeLog(home, project).turn("Cap the fines") as log:
        log.edit("library/loans.py")
    product = start(project)
    assert "Cap the fines" in next(home.glob(".TopoCode/memory/library-*/task.md")).read_text("utf-8")
    assert product.get("/api/memory/search", query="fines")["results"][0]["event_id"] == product.events()[0]["event_id"]

    _, note = product.post("/api/memory/note", note="ideas", text="See [[task]].", version="")
    assert [(span["text"], span["note"]) for span in note["blocks"][0]["spans"]] == [
        ("See ", None),
        ("task", "task.md"),
        (".", None),
    ]
    assert product.post("/api/memory/note", note="ideas", text="Second", version=note["version"])[0] == 200
    status, refusal = product.post("/api/memory/note", note="ideas", text="Stale", version=note["version"])
    assert (status, refusal["error"]["code"]) == (409, "note_changed")
    assert product.post("/api/memory/rollback")[0] == 200
    assert product.get("/api/memory/note", note="ideas")["text"] == "See [[task]]."

    assert product.post("/api/memory/pin", text="Be brief", scope="global") == (200, {"pins": ["Be brief"]})
    assert product.get("/api/memory")["pins"] == []
    assert product.post("/api/memory/ask", question="fines")[1]["references"][0]["text"] == "- Be brief"
    refused = [product.try_get("/api/memory/note", note=name)[0] for name in ("../global/pinned", "missing")]
    assert (*refused, product.try_get("/api/memory/search", query=" ")[0]) == (400, 404, 400)


def test_a_rule_is_offered_as_a_pin_until_it_is_pinned_or_dismissed(home, project, start):
    log = ClaudeLog(home, project)
    for prompt in ("No. Never touch the ledger.", "Add fines, but don't commit. Always use cents."):
        with log.turn(prompt):
            pass
    product = start(project)
    offered = [pin["text"] for pin in product.get("/api/memory")["suggested_pins"]]
    assert offered == ["Always use cents.", "Never touch the ledger."]
    product.post("/api/memory/pin", text=offered[0])
    assert product.post("/api/memory/suggestion/dismiss", text=offered[1]) == (200, {"suggested_pins": []})


def test_what_is_left_comes_from_checks_and_findings(home, project, start):
    with ClaudeLog(home, project).turn("Cap the fines", "All tests pass.") as log:
        log.run("pytest -q", "1 failed in 0.1s", exit_code=1)
    product = start(project)
    [left] = product.post("/api/memory/ask", question="What is left to do?")[1]["references"]
    assert left["text"].splitlines() == [
        "- Still failing: pytest -q",
        "- Open finding: the reply says a check passes, but its last run failed (pytest -q)",
    ]
    assert "仍未通过: pytest -q" in product.post("/api/memory/ask", question="还有什么没做？", lang="zh")[1]["answer"]


@pytest.fixture
def memory(project, monkeypatch, capsys):
    """Runs `memory ...` in the project, and gives its exit status with its JSON or its complaint."""
    monkeypatch.chdir(project)
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.delenv("EDITOR", raising=False)

    def run(*words, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        status = cli.run(["memory", *words, "--json"])
        printed = capsys.readouterr()
        return (status, printed.err) if status else json.loads(printed.out)

    return run


def test_the_commands_work_with_no_server(home, project, memory):
    with ClaudeLog(home, project).turn("Cap the fines") as log:
        log.edit("library/loans.py")
    assert "library/loans.py" in memory("search", "the", "fines")["results"][0]["text"]
    assert "\nReferences\n[1] " in memory("ask", "What about fines?")["answer"]
    pinned = Path(memory("path")["path"], "pinned.md")
    memory("pin", "Use `make` #1")
    assert pinned.read_text().endswith("\n- Use `make` #1\n")
    memory("rollback")
    assert "make" not in pinned.read_text()
    name = memory("snapshot")["name"]
    assert memory("snapshots")["snapshots"][0]["name"] == name
    assert memory("reindex")["chunks"] > 0
    assert memory("rollback", "monday")[0] == memory("pin", " ")[0] == memory("edit", "../x", stdin="x")[0] == 2


def test_global_stands_on_either_side_of_the_action_and_tracks_no_project(home, memory):
    memory("--global", "pin", "Be brief")
    assert memory("search", "brief", "--global")["results"][0]["text"] == "- Be brief"
    assert [folder.name for folder in (home / ".TopoCode/memory").iterdir()] == ["global"]


def test_edit_takes_standard_input_or_runs_the_editor_after_a_snapshot(home, memory, monkeypatch):
    note = Path(memory("edit", "topics/tax", stdin="Rates are low.\n")["path"])
    assert memory("edit", "topics/tax") == (2, "topocode: Set EDITOR, or give the note's new text on standard input.\n")
    (home / "editor.py").write_text("import pathlib, sys\npathlib.Path(sys.argv[1]).write_text('Rates are high.')\n")
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" {home / "editor.py"}')
    memory("edit", "topics/tax")
    assert memory("search", "rates")["results"][0]["text"] == "Rates are high."
    memory("rollback")
    assert note.read_text() == "Rates are low.\n"
    monkeypatch.setenv("EDITOR", "no-such-editor")
    assert "no editor no-such-editor" in memory("edit", "topics/tax")[1]


def test_what_is_left_takes_in_parallel_sessions_but_not_one_left_behind(home, project, start, monkeypatch):
    def plan(log, text):
        log.answer(log.ask("TodoWrite", todos=[{"content": text, "status": "pending"}]))

    with monkeypatch.context() as earlier:
        earlier.setattr("tests.support.logs._START", datetime(2001, 1, 1, tzinfo=UTC))
        with ClaudeLog(home, project).turn("Paint the shed") as log:
            plan(log, "Buy paint")
    worktree = add_worktree(make_repository(project), home / "fines")
    with ClaudeLog(home, worktree).turn("Cap the fines", "One test fails.") as log:
        plan(log, "Round the cap")
        log.run("pytest -q", "1 failed in 0.1s", exit_code=1)
    with ClaudeLog(home, project).turn("Sort the shelves") as log:
        plan(log, "Sort by year")
        log.run("pytest -q", "9 passed in 0.1s")
    [left] = start(project).post("/api/memory/ask", question="What is left to do?")[1]["references"]
    assert left["text"].splitlines() == [
        "- To do: Sort by year (Claude Code: Sort the shelves)",
        "- To do: Round the cap (Claude Code: Cap the fines)",
        "- Still failing: pytest -q (Claude Code: Cap the fines)",
    ]
