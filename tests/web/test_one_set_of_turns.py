"""The list, its totals, the walk and the report cover the same turns."""

import pytest

from tests.support.checkouts import branch_off, init_repository, needs_git
from tests.support.logs import ClaudeLog, CodexLog


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


def past_turn(home, project, prompt):
    log = ClaudeLog(home, project)
    log.prompt(prompt, timestamp="2020-03-04T10:00:00.000Z")
    log.reply(timestamp="2020-03-04T10:00:01.000Z")


def prompts(product, **query):
    return [event["request_text"] for event in product.get("/api/events", **query)["events"]]


def test_each_filter_gives_the_list_and_the_report_the_same_turns(home, log, project, start):
    past_turn(home, project, "Long ago")
    with log.turn("Cache the shelf"):
        log.write("storage/cache.py")
    with CodexLog(home, project).turn("Add fines") as codex:
        codex.add("library/fines.py")
    product = start(project)
    for query, prompt in [
        ({"since": "2020-03-04", "until": "2020-03-04"}, "Long ago"),
        ({"since": "2021-01-01", "agent": "codex"}, "Add fines"),
        ({"path": "Cache.py"}, "Cache the shelf"),
        ({"q": "shelf"}, "Cache the shelf"),
    ]:
        assert prompts(product, **query) == [prompt]
        assert [turn["title"] for turn in product.get("/api/catch_up", **query)["turns"]] == [prompt]
        assert product.get("/api/catch_up/count", **query)["turns"] == 1
        report = product.get("/api/catch_up/report", **query)["markdown"]
        assert "\n1 turn changed" in report
        assert prompt in report


def test_the_walk_goes_past_the_turns_that_a_summary_lists(log, project, start, monkeypatch):
    monkeypatch.setattr("knowledge.history.catch_up.MOST_LISTED", 1)
    for name in "abc":
        with log.turn(name):
            log.write(f"{name}.py")
    product = start(project)
    listed = [event["event_id"] for event in product.get("/api/events")["events"]]
    assert (len(listed), product.get("/api/catch_up/walk")["turns"]) == (3, listed[::-1])


def test_a_late_log_is_new_and_marking_as_seen_can_be_undone(home, log, project, start):
    with log.turn("Fix it", reply="All tests pass."):
        log.edit("library/loans.py")
        log.run("pytest -q", "1 failed in 0.1s", exit_code=1)
    product = start(project)
    product.post("/api/catch_up/seen")
    past_turn(home, project, "Copied in")
    assert prompts(product.settle(), new="true") == ["Copied in"]
    sessions = product.get("/api/sessions")["sessions"]
    assert [(session["new_turns"], session["open_findings"]) for session in sessions] == [(0, 1), (1, 0)]

    _, summary = product.post("/api/catch_up/seen", undo=True)
    assert (summary["since"], [finding["seen"] for finding in summary["findings"]]) == (None, [False])
    assert prompts(product, new="true") == ["Fix it", "Copied in"]


def test_the_report_lists_what_is_left(log, project, start):
    with log.turn("Try things"):
        log.write("draft.py")
        log.write("spike/one.py")
        log.write("kept.py", "a\nc\n")
        log.edit("library/app.py")
    with log.turn("Clean up"):
        log.edit("kept.py")
        log.run("rm draft.py library/app.py && rm -r spike")
    report = start(project).get("/api/catch_up/report")["markdown"]
    assert report.partition("### Files\n\n")[2].splitlines() == [
        "- `kept.py` +2 -0 in 2 turns",
        "- `library/app.py` (deleted)",
        "",
        "### Folders",
        "",
        "- `spike/` deleted",
    ]
    assert "draft.py" not in report


@needs_git
def test_each_branch_or_session_with_new_changes_has_a_card(home, log, project, start):
    init_repository(project)
    with log.turn("On the default branch"):
        log.write("notes.md")
    for name in ("fines", "paging"):
        with branch_off(home, project, name).turn(f"Add {name}") as worker:
            worker.create("shared.py", f"{name} = 1\n")
            worker.commit(name)
    with ClaudeLog(home, project).turn("Only a question"):
        pass
    product = start(project)
    answer = product.get("/api/catch_up/cards", limit=2)
    facts = [(card["name"], card["title"], card["commits"], card["additions"]) for card in answer["cards"]]
    assert (facts, answer["more"]) == ([("paging", "Add paging", 1, 1), ("fines", "Add fines", 1, 1)], True)
    assert answer["cards"][0]["overlaps"] == [{"branch": "fines", "paths": ["shared.py"]}]
    assert [card["kind"] for card in product.get("/api/catch_up/cards")["cards"]] == ["branch", "branch", "session"]
    product.post("/api/catch_up/seen")
    assert product.get("/api/catch_up/cards") == {"cards": [], "more": False}
