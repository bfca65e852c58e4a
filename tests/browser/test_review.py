from urllib.parse import urlencode

import pytest

from tests.support.logs import ClaudeLog


@pytest.fixture
def log(home, project):
    log = ClaudeLog(home, project)
    with log.turn("Add fines", "<b>All tests pass.</b>"):
        log.write("library/fines.py", "def charge(): ...\n")
        log.run("uv add babel")
        log.run("pytest -q", "1 failed in 0.1s", 1)
    return log


@pytest.fixture
def product(start, project, log):
    return start(project)


@pytest.fixture
def page(product, browser):
    browser.open(f"{product.url}/?{urlencode({'project': product.project})}")
    browser.find(".finding")
    return browser


def test_a_finding_is_read_copied_dismissed_and_resolved(page, product, log):
    page.find(".finding .unseen")
    assert page.texts(".finding summary") == ["Says a check passes; its last run failed. pytest -q exited 1"]
    assert page.texts(".touched-symbols, .impact-notes") == ["charge", "Packages added babel"]
    page.click(".finding summary")
    assert page.text(".finding q") == "<b>All tests pass.</b>"
    page.wait_gone(".finding .unseen")
    page.run("navigator.clipboard.writeText = async (text) => (window.copied = text)")
    page.click(".finding button", "Copy as prompt")
    assert page.wait_for("return window.copied") == product.events()[0]["findings"][0]["follow_up"]
    page.click(".finding button", "Dismiss")
    page.find(".finding.dismissed")
    page.click(".toast button", "Undo")
    page.click(".finding.bad button", "Dismiss")
    page.click(".finding.dismissed button", "Restore")
    page.find(".finding.bad")
    with log.turn("Mend it"):
        log.run("pytest -q", "1 passed in 0.1s")
    page.click(".finding.resolved a", "By a later turn")
    assert page.query("turn") == product.events()[1]["event_id"]
