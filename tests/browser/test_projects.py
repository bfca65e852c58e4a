import pytest

from tests.support.logs import ClaudeLog, append
from tests.support.product import lay_files


@pytest.fixture
def product(home, project, start):
    work = lay_files(home / "work", {"api/pyproject.toml": "", "site/package.json": ""})
    with ClaudeLog(home, work).turn("Add the tax", "All tests pass.") as log:
        log.write("api/tax.py")
        log.run("pytest -q", "1 failed in 0.1s", 1)
    with ClaudeLog(home, work / "site").turn("Just a question") as log:
        append(log.path, "torn")
    return start(project)


def test_a_sub_project_is_discovered_tracked_and_forgotten(home, product, browser):
    browser.open(product.url)
    browser.click(".project-switcher")
    browser.click(".menu button", "Discover")
    browser.find(".discovery .state", "No new projects found")
    browser.click(".scope button", "Choose a folder")
    browser.click(".folder-list button", "work")
    browser.find(".folder-list button", "site")
    browser.click(".folder-picker button", "Use this folder")
    browser.find(".candidate .samples", "tax.py")
    browser.find(".candidate .tag", "low confidence")
    assert browser.texts(".candidate strong") == ["api", "site"]

    browser.click(".candidate:last-child .ignore")
    browser.wait_gone(".candidate", "site")
    browser.click(".candidate .track")
    browser.find(".tracked strong", "api")
    browser.press("Escape")
    browser.click(".project-switcher")
    browser.click(".menu button", "work/api")
    browser.find("#timeline", "Add the tax")
    assert browser.query("project") == str(home / "work/api")

    browser.click(".project-switcher")
    browser.click(".menu button", "Discover")
    browser.click("[aria-label='Forget… api']")
    browser.click(".dialog.narrow button", "Forget it")
    browser.find(".toast", "api is forgotten")
    browser.find(".candidate .samples", "tax.py")
    assert product.get("/api/status")["projects"] == [product.project] == [browser.query("project")]
    assert all("404" in error for error in browser.console_errors())  # a request may have been under way


def test_the_doctor_explains_an_empty_timeline_and_leads_to_the_log_folders_and_to_discovery(home, product, browser):
    browser.open(product.url)
    browser.click("#timeline button", "Why do I see nothing?")
    browser.find(".doctor .notice", "none of their turns worked in this project")
    browser.find(".turn-counts li", f"1started in {home / 'work/site'}")
    browser.find(".doctor .card", "2 logs · 2 turns")
    browser.find(".doctor small", "1 line is not a JSON object")
    browser.click(".doctor button", "Set log folders")
    browser.wait_for("return document.activeElement.name === 'log_folders'")
    browser.fill("textarea[name=log_folders]", "~/typo")
    browser.press("Tab")
    browser.wait_for(lambda: product.get("/api/doctor")["missing_folders"])
    browser.click(".settings button", "See what is found")
    browser.find(".doctor .notice", f"This folder does not exist: {home / 'typo'}")
    browser.click(".doctor button", "Discover projects")
    browser.click(".discovery button", "Track a folder")
    browser.find(".folder-list")
    browser.fill(".folder-picker input", "'~/work/site/'")
    browser.click(".folder-picker button", "Track this folder")
    browser.find(".tracked", "1 turn")
