"""Which turns a model analyses, how often, and what a failure costs."""

import threading

import pytest

from knowledge.model import gate
from knowledge.pipeline import backoff
from tests.support.logs import ClaudeLog
from tests.support.model import ANALYSIS, ARCHITECTURE_PROMPT, Raw, ScriptedModel, analyst
from tests.support.product import wait_for


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setattr(gate, "RETRY_WAITS", ())
    monkeypatch.setattr(backoff, "RETRY_SECONDS", (3600,))  # a retry in mid-test would add to the calls
    with ScriptedModel(analyst()) as endpoint:
        yield endpoint


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


def work(log, *prompts):
    for prompt in prompts:
        with log.turn(prompt):
            log.edit("library/shelf.py")


def use(product, endpoint, model="first"):
    assert product.post("/api/models", base_url=endpoint.url, model=model)[0] == 200
    return product


def done(product):
    return [event["request_text"] for event in product.settle().events() if event["analysis_status"] == "analysis_done"]


def calls(endpoint):
    return len(endpoint.asked("dialogue.v4"))


def test_the_scope_is_the_latest_five_then_each_new_turn_and_outlasts_a_restart(start, project, log, endpoint):
    work(log, *"abcdefg")
    product = use(start(project), endpoint)
    assert done(product) == list("cdefg")
    assert product.events()[-1]["dialogue"] == {"schema_version": "dialogue.v4", **ANALYSIS}
    product.stop()
    work(log, *"hijklm")
    log.prompt("unfinished")
    product = start(project)
    assert (done(product), calls(endpoint)) == (list("cdefghijklm"), 11)
    assert product.post("/api/backfill", recent_rounds=12) == (200, {"queued": 1})
    assert (done(product), calls(endpoint)) == (list("bcdefghijklm"), 12)
    assert product.post("/api/backfill", recent_rounds=3) == (200, {"queued": 0})
    assert [event["analysis_status"] for event in product.events()[::13]] == ["evidence_only", "collecting"]


def test_a_turn_is_analysed_once_for_each_fingerprint_and_model(start, project, log, endpoint):
    work(log, "a")
    product = use(start(project), endpoint).settle()
    assert (done(use(product, endpoint, "second")), calls(endpoint)) == (["a"], 2)
    assert (done(use(product, endpoint, "first")), calls(endpoint)) == (["a"], 2)
    log.write("library/late.py")
    log.reply("Also this.")
    wait_for(lambda: calls(endpoint) == 3)
    assert done(product) == ["a"]
    assert "- added library/late.py" in endpoint.asked("dialogue.v4")[-1].text


def test_a_slow_model_delays_no_evidence(start, project, log, endpoint):
    work(log, "a")
    endpoint.open.clear()
    product = use(start(project), endpoint)
    wait_for(lambda: endpoint.requests)
    work(log, "b")
    wait_for(lambda: [event["analysis_queued"] for event in product.events()] == [True, True])
    assert [len(event["files"]) for event in product.events()] == [1, 1]
    assert len(endpoint.requests) == 1  # analysis and revision take turns
    endpoint.open.set()
    assert done(product) == ["a", "b"]


def test_the_prompt_holds_the_history_before_the_turn_in_the_users_language(start, project, log, endpoint):
    work(log, "Stack the books", "把书架按作者排序")
    use(start(project), endpoint).settle()
    later, earlier = (request.text for request in endpoint.asked("dialogue.v4"))
    assert "Stack the books" in later and later.endswith("in Simplified Chinese (简体中文).")
    assert "把书架" not in earlier and earlier.endswith("in English.")


def test_an_outage_costs_one_call_and_shows_on_every_waiting_turn(start, project, log, endpoint):
    work(log, *"abc")
    endpoint.answer = analyst(Raw(401))
    product = use(start(project), endpoint)
    assert (done(product), calls(endpoint)) == ([], 1)
    assert {event["analysis_error"] for event in product.events()} == {"The endpoint refused the key (HTTP 401)."}
    endpoint.answer = analyst()
    assert done(use(product, endpoint)) == list("abc")
    assert {event["analysis_error"] for event in product.events()} == {None}


def test_a_bad_answer_is_given_up_after_three_tries_until_a_backfill(start, project, log, endpoint, monkeypatch):
    monkeypatch.setattr(backoff, "RETRY_SECONDS", (0,))
    work(log, "fine", "awkward")
    endpoint.answer = analyst(lambda request: {"change_summary": "…"} if "awkward" in request.text else ANALYSIS)
    product = use(start(project), endpoint)
    assert (done(product), calls(endpoint)) == (["fine"], 4)
    assert product.events()[1]["analysis_error"] == "The model's answer held no summary."
    endpoint.answer = analyst()
    assert product.post("/api/backfill", recent_rounds=1) == (200, {"queued": 1})
    assert done(product) == ["fine", "awkward"]


def test_turns_wait_through_a_pause_and_the_cap(start, project, log, endpoint):
    work(log, "a", "b")
    product = start(project)
    product.post("/api/models/pause", paused=True)
    assert (done(use(product, endpoint)), endpoint.requests) == ([], [])
    product.post("/api/settings", **{"model.daily_calls": 0})
    product.post("/api/models/pause", paused=False)
    assert (done(product), endpoint.requests) == ([], [])
    assert product.get("/api/status")["model"] == {"name": "first", "held_back": "model_daily_cap", "revising": False}
    product.post("/api/settings", **{"model.daily_calls": 9})
    assert done(product) == ["a", "b"]


def test_a_small_window_gets_a_shorter_prompt(start, project, log, endpoint):
    work(log, "Sort the books. " * 400)
    endpoint.answer = analyst(lambda request: Raw(413) if len(request.text) > 3000 else ANALYSIS)
    assert (len(done(use(start(project), endpoint))), calls(endpoint)) == (1, 2)


def test_no_changes_never_overrules_the_files(start, project, log, endpoint):
    said = ["No changes were made.", "本轮没有任何改动。", "Adds a shelf, with no changes to the loans API."]
    work(log, *"abc")
    with log.turn("Only look"):
        log.read("library/shelf.py")
    answers = [*said, said[0]]
    endpoint.answer = analyst(lambda _: {"change_summary": answers.pop(), "technical_meaning": "So."})
    events = use(start(project), endpoint).settle().events()
    assert [(event["dialogue"]["change_summary"], event["dialogue"]["technical_meaning"]) for event in events] == [
        ("Files changed (1): library/shelf.py", ""),
        ("Files changed (1): library/shelf.py", ""),
        (said[2], "So."),
        (said[0], "So."),
    ]
    assert [event["dialogue"].get("source") for event in events] == ["evidence", "evidence", None, None]


def test_a_description_is_redone_but_not_while_nothing_can_be_sent(start, project, log, endpoint):
    work(log, "a", "b")
    product = use(start(project), endpoint).settle()
    first = product.events()[0]["event_id"]
    endpoint.answer = analyst({"change_summary": "Better."})
    assert product.post("/api/analysis/redo", event_id=first) == (200, {"queued": 1})
    product.settle().post("/api/models/pause", paused=True)
    assert product.post("/api/analysis/redo", event_id=first)[0] == 409
    assert [event["dialogue"]["change_summary"] for event in product.events()] == ["Better.", "Scripted summary."]


def test_a_hung_revision_is_named_and_once_cancelled_rests_and_frees_the_cards(start, project, log, endpoint):
    over = threading.Event()
    endpoint.answer = analyst(architecture=lambda _: over.wait(60) and "Too late.")
    product = use(start(project), endpoint)
    wait_for(lambda: endpoint.asked(ARCHITECTURE_PROMPT))
    work(log, "a")
    assert product.get("/api/status")["model"]["revising"]
    assert product.post("/api/architecture/cancel") == (200, {"cancelled": True})
    wait_for(lambda: done(product) == ["a"])
    assert product.get("/api/map")["architecture_job"]["error"]["code"] == "model_cancelled"
    assert (len(endpoint.asked(ARCHITECTURE_PROMPT)), product.get("/api/status")["model"]["revising"]) == (1, False)
    over.set()
