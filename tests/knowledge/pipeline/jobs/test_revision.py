"""A model's revisions: when they run, what they take in, and what a failure leaves."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from knowledge.pipeline import backoff
from tests.support.logs import ClaudeLog
from tests.support.maps import STORE, module, package
from tests.support.model import ANALYSIS, ARCHITECTURE_PROMPT, Raw, ScriptedModel, analyst
from tests.support.product import lay_files, wait_for

DESCRIBED = {
    "components": [
        {"id": "orders", "name": "Checkout", "summary": "Takes the money."},
        {"id": "mail", "name": "Letters", "depends_on": ["web"]},
    ],
    "glossary": [{"term": "cart", "meaning": "What a buyer has chosen."}],
}


@pytest.fixture
def project(home):
    return lay_files(home / "store", STORE)


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setattr(backoff, "RETRY_SECONDS", (3600,))  # a retry in mid-test would add to the calls
    with ScriptedModel(analyst(ANALYSIS, DESCRIBED)) as endpoint:
        yield endpoint


def use(product, endpoint):
    product.post("/api/models", base_url=endpoint.url, model="m")
    return product


def work(log, count):
    for number in range(count):
        with log.turn(f"Private wish {number}"):
            log.edit("store/mail/part1.py")


def names(product):
    components = product.get("/api/map")["architecture"]["components"]
    return {part["id"]: part["name"] for part in components if part["named_by_model"]}


def incorporated(product):
    return product.get("/api/map", incorporated=1)["architecture"]["incorporated_events"]


def test_a_long_history_costs_one_call_and_the_result_outlasts_a_restart(start, home, project, endpoint):
    work(ClaudeLog(home, project), 30)
    use(start(project), endpoint).settle().stop()
    product = start(project)
    [request] = endpoint.asked(ARCHITECTURE_PROMPT)
    assert "Private wish" not in request.text and "dialogue.v4" not in request.text
    assert names(product) == {"orders": "Checkout", "mail": "Letters"}
    assert incorporated(product).keys() == {event["event_id"] for event in product.events()}
    whole = product.get("/api/map")
    assert (whole["architecture"]["revision"], whole["glossary"]) == (2, DESCRIBED["glossary"])
    assert whole["architecture_job"] == {"busy": False, "pending": False, "error": None}


def test_an_inferred_edge_is_kept_apart_and_gives_way_to_an_import(start, project, endpoint):
    def edges_from_mail():
        edges = product.get("/api/map")["architecture"]["edges"]
        return {edge["target"]: edge["inferred"] for edge in edges if edge["source"] == "mail"}

    product = use(start(project), endpoint).settle()
    assert edges_from_mail() == {"database": False, "web": True}
    current = product.observer.maps.current(product.project)
    assert current.view.component("mail").depends_on == ("database",)
    assert not any(edge.inferred for edge in current.edges)
    lay_files(project, {"store/mail/part0.py": module("store.web.part1")})
    product.post("/api/architecture/revise", mode="incremental")
    assert edges_from_mail() == {"database": False, "web": False}


def test_new_turns_are_taken_twenty_at_a_time(start, home, project, endpoint):
    use(start(project), endpoint).settle().stop()
    work(ClaudeLog(home, project), 45)
    endpoint.answer = analyst(ANALYSIS, {"components": [{"id": "mail", "name": "Post"}]})
    product = start(project)
    _, *later = endpoint.asked(ARCHITECTURE_PROMPT)
    assert [request.text.count("\n- store/") for request in later] == [1, 1, 1]
    assert (len(incorporated(product)), names(product)) == (45, {"orders": "Checkout", "mail": "Post"})
    assert product.get("/api/map")["glossary"] == DESCRIBED["glossary"]


def test_a_turn_with_no_source_change_costs_no_call_until_it_has_one(start, home, project, endpoint):
    product, log = use(start(project), endpoint).settle(), ClaudeLog(home, project)
    with log.turn("Test it"):
        log.edit("tests/test_orders.py")
    first = wait_for(lambda: incorporated(product))
    assert len(endpoint.asked(ARCHITECTURE_PROMPT)) == 1
    log.edit("store/main.py")
    log.reply()
    wait_for(lambda: incorporated(product) != first)
    assert (incorporated(product).keys(), len(endpoint.asked(ARCHITECTURE_PROMPT))) == (first.keys(), 2)


def test_the_map_moves_on_while_the_model_thinks(start, home, project, endpoint):
    product, log = use(start(project), endpoint).settle(), ClaudeLog(home, project)
    endpoint.open.clear()
    with ThreadPoolExecutor(1) as pool:
        held = pool.submit(product.post, "/api/architecture/revise", mode="full")
        wait_for(lambda: len(endpoint.requests) == 2)
        assert product.post("/api/architecture/revise", mode="full")[0] == 409
        lay_files(project, {"store/mail/late.py": module()})
        work(log, 1)
        wait_for(lambda: "store/mail/late.py" in str(product.get("/api/map")["architecture"]))
        assert product.get("/api/map")["architecture_job"]["busy"]
        endpoint.open.set()
        assert held.result() == (200, {"revision": 2, "changed": False, "model_error": None})
    wait_for(lambda: incorporated(product))
    assert len(endpoint.asked(ARCHITECTURE_PROMPT)) == 3  # the turn ended after the full revision began
    assert "store/mail/late.py" in product.observer.maps.current(product.project).view.component("mail").files


def test_a_failure_leaves_the_map_and_says_why(start, project, endpoint):
    endpoint.answer = "I cannot help with that."
    product = start(project)
    before = product.get("/api/map")["architecture"]
    after = use(product, endpoint).settle().get("/api/map")
    cause = {"code": "model_bad_answer", "message": "The model's answer held no JSON object."}
    assert (after["architecture"], after["architecture_job"]["error"], len(endpoint.requests)) == (before, cause, 1)
    endpoint.answer = DESCRIBED
    product.post("/api/architecture/revise", mode="full")
    assert product.get("/api/map")["architecture_job"]["error"] is None
    endpoint.answer = Raw(402)
    status, answer = product.post("/api/architecture/revise", mode="full")
    assert (status, answer["changed"], answer["model_error"]["code"]) == (200, False, "model_no_credit")
    assert names(product) == {"orders": "Checkout", "mail": "Letters"}


def test_a_project_that_outgrows_its_description_is_described_again(start, project, endpoint):
    product = use(start(project), endpoint).settle()
    lay_files(project, package("store/search", 25))
    product.post("/api/architecture/revise", mode="incremental")
    product.settle()
    assert len(endpoint.asked("List every component")) == 2


def test_a_full_revision_with_no_model_returns_to_the_rules(start, project, endpoint):
    product = use(start(project), endpoint).settle()
    product.post("/api/models/delete", id=product.get("/api/models")["models"][0]["id"])
    product.post("/api/architecture/revise", mode="incremental")
    assert names(product) == {"orders": "Checkout", "mail": "Letters"}
    product.post("/api/architecture/revise", mode="full")
    whole = product.get("/api/map")
    assert (names(product), whole["glossary"]) == ({}, [])
    assert [edge for edge in whole["architecture"]["edges"] if edge["inferred"]] == []
