"""The Models settings, and what a model adds to cards, the map and guides, in a real browser."""

import pytest

from tests.support.logs import ClaudeLog
from tests.support.model import ANALYSIS, ARCHITECTURE_PROMPT, Raw, ScriptedModel, analyst
from tests.support.product import lay_files

DESCRIBED = {
    "components": [{"id": "shelf", "name": "<b>Stacks</b>", "summary": "Holds books.", "depends_on": ["fines"]}],
    "glossary": [{"term": "desk", "meaning": "Where books are lent."}],
}


@pytest.fixture
def endpoint():
    with ScriptedModel(analyst(ANALYSIS, DESCRIBED)) as endpoint:
        yield endpoint


@pytest.fixture
def product(start, home, project):
    lay_files(project, {"library/fines.py": "def rate():\n    return 1\n\n\ndef charge():\n    return rate()\n"})
    with ClaudeLog(home, project).turn("Charge fines") as log:
        log.write("library/fines.py")
    return start(project)


def open_settings(browser):
    browser.click("header button", "Settings")
    browser.click(".settings nav button", "Models")


def revise(browser):
    browser.wait_gone(".map-revising")
    browser.choose(".map-menu", "Revise")


def test_an_endpoint_is_tested_saved_used_and_deleted(product, endpoint, browser):
    browser.open(product.url)
    browser.find(".turn")
    open_settings(browser)
    browser.click(".models-chat button", "Add")
    for name, value in {"base_url": endpoint.url, "model": "small", "api_key": "typed-in-key"}.items():
        browser.fill(f".models-form [name={name}]", value)
    endpoint.script = [Raw(401)]
    browser.click(".models-form button", "Test")
    browser.find(".models-verdict", "refused the key")
    browser.click(".models-form button", "Test")
    browser.find(".models-verdict", "It answered")
    browser.press("Shift+Tab", "Enter")
    browser.find(".models-endpoint.active", "key saved")
    browser.find(".turn .analysis", "Scripted meaning.")
    browser.wait_for(lambda: browser.text(".models-usage tr", "Turn analysis").endswith("1\t1\t100\t10\t64"))

    product.post("/api/models/pause", paused=True)  # so that the test below is the last request
    product.settle()
    browser.click(".models-endpoint button", "Edit")
    browser.click(".models-form button", "Test")
    browser.find(".models-verdict", "It answered")
    assert endpoint.requests[-1].headers["Authorization"] == "Bearer typed-in-key"
    browser.click(".models-form button", "Cancel")
    browser.click(".models-last summary")
    browser.find(".models-last pre", "Reply with the word OK.")
    browser.click(".models-raw summary")
    assert browser.text(".models-raw pre").endswith(endpoint.requests[-1].raw.decode())
    assert "typed-in-key" not in browser.run("return document.body.outerHTML")

    browser.click(".models-endpoint button", "Remove key")
    browser.click("dialog.narrow button", "Remove key")
    browser.find(".models-endpoint", "no key")
    browser.wait_gone("dialog.narrow")
    browser.click(".models-endpoint button", "Delete")
    browser.click("dialog.narrow button", "Delete")
    browser.find(".models-chat", "None yet")
    assert product.get("/api/status")["mode"] == "evidence_only"


def test_a_card_says_why_it_has_no_analysis(product, endpoint, browser):
    endpoint.answer = analyst(Raw(402), DESCRIBED)
    product.post("/api/models/pause", paused=True)
    product.post("/api/models", base_url=endpoint.url, model="small")
    browser.open(product.url)
    browser.find(".analysis-status", "the model is paused")
    open_settings(browser)
    browser.click(".models [name=paused]")
    browser.press("Escape")
    browser.find(".analysis-failure", "no credit left")
    endpoint.answer = ANALYSIS
    browser.click(".analysis-failure button")
    browser.find(".turn .analysis", "Scripted summary.")
    assert browser.texts(".changed-files .path") == ["library/fines.py"]
    endpoint.answer = {"change_summary": "No changes were made."}
    browser.click(".turn .analysis button", "Redo")
    browser.find(".turn .analysis", "From the log")


def test_what_a_model_adds_to_the_map_and_a_guide_is_marked(product, endpoint, browser):
    product.post("/api/models", base_url=endpoint.url, model="small")
    browser.open(product.settle().url)
    browser.click(".map-heading button", "Glossary")
    browser.find(".map-glossary dd", "Where books are lent.")
    browser.press("Escape")
    assert browser.run("return document.querySelector('.map-arrow.inferred').dataset.edge") == "shelf fines"
    browser.click(".map-face", "<b>Stacks</b>")
    browser.find(".map-details", "Named and described by a model.")
    browser.click(".map-details button", "inferred")
    browser.find(".map-edge", "No import shows it.")

    endpoint.answer = "Sorry."
    endpoint.open.clear()
    revise(browser)
    browser.wait_for(lambda: len(endpoint.asked(ARCHITECTURE_PROMPT)) == 2)
    browser.reload()
    browser.find(".map-revising")
    endpoint.open.set()
    browser.find(".map-canvas .notice", "held no JSON object")
    endpoint.open.clear()
    revise(browser)
    browser.wait_for(lambda: len(endpoint.asked(ARCHITECTURE_PROMPT)) == 3)
    browser.click(".button.cancel-revision")
    browser.find(".map-canvas .notice", "cancelled")
    endpoint.open.set()

    endpoint.answer = {"reading_steps": [{"symbol": "charge", "note": "Begin here."}]}
    browser.click(".changed-files .path")
    browser.click(".reading-steps button")
    browser.click(".reading-steps li a", "charge")
    assert browser.query("line") == "5"
    browser.reload()
    browser.find(".reading-steps li", "Begin here.")
