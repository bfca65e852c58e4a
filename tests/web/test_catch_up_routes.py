"""Diffs, authors of lines, the summary and the search of turns, from logs to answers."""

import json

import pytest

from snapshot.redact.credential_values import MARKER
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.product import lay_files, run_command
from tests.support.repositories import add_worktree, make_repository

FINES = "RATE = 25\n\n\ndef fine(days):\n    return days * RATE\n"
TOKEN = "ghp_" + "q7Zk2Vb9Xw4Lm8Tn" * 2 + "c5Rd"


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


@pytest.fixture
def fines(log, project):
    """One turn writes a file, and a second changes a line of it."""
    with log.turn("Add fines"):
        log.write("library/fines.py", FINES)
    with log.turn("Cap the fine"):
        log.edit("library/fines.py", "    return days * RATE", "    return min(days * RATE, 500)")
    lay_files(project, {"library/fines.py": FINES.replace("days * RATE", "min(days * RATE, 500)")})


def diffs(product, turn=-1, **query):
    files = product.get("/api/diff", event_id=product.events()[turn]["event_id"], **query)["files"]
    return {file["path"]: file for file in files}


def lines(diff):
    return [(hunk["edit"], *hunk["lines"]) for hunk in diff["hunks"]]


def authors(product, file, **query):
    answer = product.get("/api/why", file=file, **query)
    return [turn and answer["turns"][turn]["request_text"] for turn in answer["lines"]]


def test_a_diff_lists_the_edits_that_succeeded_and_is_never_stored(home, log, project, start):
    with log.turn("Tidy up"):
        log.edit("library/shelf.py", "return book", "return zeppelin(book)")
        log.edit("library/shelf.py", "missing", "never_written", ok=False)
        log.edit("library/shelf.py", "def take", "def fetch")
        log.write("library/keys.py", f'TOKEN = "{TOKEN}"\n')
        log.write(".env", "MODE=quiet\n")
        log.run("rm library/app.py && mv README.md README.txt && mv /elsewhere/a.py a.py")
    product = start(project)
    found = diffs(product)

    assert lines(found["library/shelf.py"]) == [
        (1, "-return book", "+return zeppelin(book)"),
        (2, "-def take", "+def fetch"),
    ]
    assert lines(found["library/keys.py"]) == [(1, f'+TOKEN = "{MARKER}"')]
    assert (found[".env"]["gap"], found[".env"]["hunks"]) == ("sensitive", [])
    assert found["library/app.py"]["gap"] == found["a.py"]["gap"] == "shell"
    assert (found["README.txt"]["moved_from"], found["README.txt"]["gap"]) == ("README.md", None)
    assert list(diffs(product, file="library/keys.py")) == ["library/keys.py"]
    stored = b"".join(path.read_bytes() for path in (home / ".TopoCode").rglob("*") if path.is_file())
    assert b"return zeppelin" not in stored


def test_a_diff_comes_from_a_codex_patch(home, project, start):
    codex = CodexLog(home, project)
    with codex.turn("Add fines"):
        codex.add("library/fines.py")
    assert lines(diffs(start(project))["library/fines.py"]) == [(1, "+x = 1")]


def test_a_huge_diff_is_cut_and_says_so(log, project, start):
    with log.turn("Generate"):
        log.write("data.txt", "word " * 1000 + "\n" + "row\n" * 4000)
    diff = diffs(start(project))["data.txt"]
    [hunk] = diff["hunks"]
    assert (diff["truncated"], len(hunk["lines"]), len(hunk["lines"][0])) == (True, 3000, 1001)


def test_a_diff_never_shows_other_lines_than_were_read(fines, log, project, start):
    product = start(project)
    product.observer.stop(10)
    log.path.write_text(log.path.read_text().replace("RATE, 500", "RATE, 999"))
    diff = diffs(product)["library/fines.py"]
    assert (diff["gap"], diff["hunks"]) == ("log_rewritten", [])


def test_authors_outlive_the_log_and_diffs_do_not(fines, log, project, start):
    product = start(project)
    log.path.unlink()
    product.settle()
    assert diffs(product)["library/fines.py"]["gap"] == "log_gone"
    assert authors(product, "library/fines.py") == ["Add fines"] * 4 + ["Cap the fine"]
    assert authors(product, "library/fines.py", start=4, end=4) == ["Add fines"]
    assert authors(product, "library/shelf.py") == [None] * 5


def test_authors_follow_a_move_and_end_at_a_deletion(fines, log, project, start):
    with log.turn("Rename it"):
        log.run("mv library/fines.py library/fees.py")
    (project / "library/fines.py").rename(project / "library/fees.py")
    lay_files(project, {"library/fines.py": FINES})
    product = start(project)
    assert authors(product, "library/fees.py") == ["Add fines"] * 4 + ["Cap the fine"]
    assert authors(product, "library/fines.py") == [None] * 5


def test_bad_requests_name_their_cause(fines, project, start):
    product = start(project)
    turn = product.events()[0]["event_id"]
    answers = [
        product.try_get("/api/diff", event_id="nothing"),
        product.try_get("/api/diff", event_id=turn, file="README.md"),
        product.try_get("/api/why", file="../elsewhere.py"),
        product.try_get("/api/why", file="library/fines.py", start=6),
        product.try_get("/api/catch_up", since="soon"),
        product.post("/api/catch_up/seen", serial="all"),
    ]
    assert [answer["error"]["code"] for _, answer in answers] == [
        "unknown_event",
        "file_not_in_turn",
        "outside_project",
        "bad_range",
        "bad_time",
        "bad_parameter",
    ]


def test_marking_as_seen_leaves_what_came_in_meanwhile(fines, log, project, start):
    product = start(project)
    shown = product.get("/api/catch_up")
    assert shown["since"] is None
    assert shown["totals"] == {"turns": 2, "files": 1, "components": 1, "findings": 0, "need_a_look": 0}
    assert [(file["path"], file["turns"], file["additions"]) for file in shown["files"]] == [("library/fines.py", 2, 5)]

    log.prompt("Still going")
    product.settle()
    _, after = product.post("/api/catch_up/seen", serial=shown["serial"])
    assert [turn["title"] for turn in after["turns"]] == ["Still going"]
    assert product.post("/api/catch_up/seen", serial=after["serial"])[1]["turns"] == []

    log.write("library/late.py")
    assert [turn["files"] for turn in product.settle().get("/api/catch_up")["turns"]] == [["library/late.py"]]
    assert product.get("/api/catch_up", since="1h")["totals"]["turns"] == 3
    product.post("/api/sessions/hide", session_id=log.session)
    assert product.get("/api/catch_up", since="1h")["totals"]["turns"] == 0


def test_search_finds_prompts_replies_and_paths(log, project, start):
    with log.turn("给逾期的书加上罚款", reply="Overdue books now cost money."):
        log.write("library/lateFees.py")
    with log.turn("Something else"):
        pass
    product = start(project)

    def found(query):
        return [(hit["matched"], hit["snippet"]) for hit in product.get("/api/search", q=query)["results"]]

    assert found("罚款") == [("prompt", "给逾期的书加上罚款")]
    assert found("overd") == [("reply", "Overdue books now cost money.")]
    assert found("fees") == [("path", "library/lateFees.py")]
    assert found("overdue zeppelin") == found('"(*') == found("") == []
    with log.turn("A zeppelin"):
        pass
    product.settle()
    assert found("zeppelin") == [("prompt", "A zeppelin")]


def test_search_finds_turns_that_the_index_has_not_reached(log, project, start, monkeypatch):
    monkeypatch.setattr("knowledge.store.search._EVENTS_AT_ONCE", 1)
    for prompt in ("Fines 罚款 one", "Other", "Fines 罚款 two", "FINES 罚款 three"):
        with log.turn(prompt):
            pass
    product = start(project)
    for _ in range(5):
        titles = [hit["title"] for hit in product.get("/api/search", q="fine 罚款")["results"]]
        assert sorted(titles) == ["FINES 罚款 three", "Fines 罚款 one", "Fines 罚款 two"]


def test_the_why_command(fines, project):
    told = run_command("why", "fines.py:5:3:", "--project", project, cwd=project / "library").stdout
    assert told.startswith("library/fines.py:5 was written by Claude Code on ")
    assert told.endswith("for this prompt:\n\n    Cap the fine\n")
    nobody = run_command("why", "library/shelf.py:1", "--json", cwd=project)
    assert json.loads(nobody.stdout) == {"event_id": None, "file": "library/shelf.py", "line": 1}
    for place, cause in [("README.md", "Give a file and a line"), ("a.py:1", "no file"), ("README.md:9", "no line 9")]:
        refused = run_command("why", place, cwd=project)
        assert (refused.returncode, cause in refused.stderr) == (2, True)


@pytest.mark.parametrize("place", ["beside", "library-app/.claude/worktrees/inside"])
def test_why_in_a_worktree(place, home, project):
    make_repository(project)
    top = project.parent / place.replace("library-app", project.name)
    add_worktree(project, top)
    lay_files(top, {"library/fines.py": "RATE = 25\n"})
    with ClaudeLog(home, top).turn("Add fines") as log:
        log.write("library/fines.py", "RATE = 25\n")
    run_command("report", cwd=project)
    for cwd, name in [(top, "library/fines.py"), (project, top / "library/fines.py")]:
        told = json.loads(run_command("why", f"{name}:1", "--json", cwd=cwd).stdout)
        assert (told["file"], told["request_text"]) == ("library/fines.py", "Add fines")


def test_the_report_command(log, project):
    with log.turn("Fix <b>#7</b>\nand more", reply="All tests pass."):
        log.edit("library/loans.py")
        log.run("pytest -q", "1 failed in 0.1s", exit_code=1)
    when = log.records[0]["timestamp"][:16].replace("T", " ")
    prompt = "Fix &lt;b&gt;`#7`&lt;/b&gt;"

    assert run_command("report", cwd=project).stdout.split("\n\n") == [
        "## Agent work so far",
        "1 turn changed 1 file in 1 component. **1 open finding.** Checks: tests failed; not run: build, lint, types.",
        "### Needs a look",
        f"- **The reply says a check passes, but its last run failed.** `pytest -q` (turn: {prompt})",
        "### What was checked",
        "- Tests failed: `pytest -q`",
        "Findings come from fixed rules over the agents' logs. They do not judge whether the code is right.",
        "### Turns",
        f"- {when}: {prompt} (Claude Code, last test run failed)\n  - `library/loans.py`",
        "### Components",
        "- **Loans**: 1 file",
        "### Files",
        "- `library/loans.py` +1 -1\n",
    ]
    assert json.loads(run_command("report", "--since", "1m", "--json", cwd=project).stdout)["turns"] == []
