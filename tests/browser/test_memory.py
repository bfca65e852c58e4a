from pathlib import Path

import pytest

from tests.support.logs import ClaudeLog
from tests.support.model import ScriptedModel


@pytest.fixture
def product(home, project, start):
    with ClaudeLog(home, project).turn("Cap the fines <img src=x> [[pinned]]", "Capped at ten.") as log:
        log.edit("library/loans.py")
    return start(project)


def test_the_drawer_follows_links_edits_pins_and_rolls_back(product, browser):
    turn = product.events()[0]["event_id"]
    text = (
        f"# Fines\n\n- **Capped** <img src=x> `[[raw]]`\n- [[fines]] --(depends on)--> [[tax]] [[day#^{turn}|10:00]]\n"
    )
    product.post("/api/memory/note", note="fines", text=text, version="")
    product.post("/api/memory/note", note="tax", text="See [[fines]].", version="")
    product.post("/api/memory/pin", text="Be brief", scope="global")
    browser.open(product.url)
    browser.click("header .button", "Memory")
    browser.click(".memory-row", "tax.md")
    assert browser.text(".memory-note") == "See fines."
    browser.click(".memory-note .memory-link", "fines")
    browser.find(".memory-note li", "Capped <img src=x> [[raw]]")
    browser.find(".memory-note strong", "Capped")
    browser.find(".memory-relation", "depends on")
    browser.find(".memory-backlinks", "tax")
    browser.click(".memory-note .memory-link", ":")
    browser.find(".memory-note .target", "Cap the fines")
    browser.click(".memory-turn")
    assert browser.query("turn") == product.events()[0]["event_id"]

    browser.click(".memory-tab", "Notes")
    browser.click(".memory-row", "tax.md")
    browser.click(".memory-head .button", "Edit")
    browser.fill(".memory-editor textarea", "Typed on the page")
    tax = Path(product.get("/api/memory")["path"], "tax.md")
    tax.write_text("Typed in an editor")
    browser.reload()
    browser.click("header .button", "Memory")
    browser.click(".memory-unsaved .link")
    browser.click(".memory-editor .primary")
    browser.find(".memory-editor .notice", "changed while you were editing")
    assert len(browser.console_errors()) == 1  # the refusal
    browser.click(".memory-editor .button", "Overwrite")
    browser.find(".memory-note", "Typed on the page")

    browser.click(".memory-tab", "Snapshots")
    browser.find(".memory-snapshots li:first-child", "Before an edit")
    browser.find(".memory-snapshots li:first-child", "Changes tax.md")
    browser.click(".memory-snapshots .button")
    browser.find("dialog:modal", "Changes tax.md")
    browser.click("dialog:modal .danger")
    browser.find(".toast", "rolled back")
    assert tax.read_text() == "Typed in an editor"

    browser.click(".memory-tab", "Notes")
    browser.click(".memory-row", "tax.md")
    browser.click(".memory-head .button", "Versions")
    browser.find(".memory-versions pre", "Typed on the page")
    browser.click(".memory-versions .button", "Restore")
    browser.find(".memory-note", "Typed on the page")

    browser.click(".memory-tab", "Pins")
    browser.find(".memory-pins li", "Be brief")
    browser.fill(".memory-pin input", "Fines are cents")
    browser.press("Enter")
    browser.find(".memory-pins", "Fines are cents")
    browser.click(".memory-pins .button", "Unpin")
    browser.wait_gone(".memory-pins", "Fines are cents")
    browser.click(".memory-bar .chip", "Global")
    browser.click(".memory-pins .button", "Unpin")
    browser.find(".memory .empty", "Nothing is pinned")

    browser.press("Escape", "Control+k")
    browser.fill(".palette input", "typed page")
    browser.click(".palette .option", "Typed on the page")
    browser.find(".memory-note .target", "Typed on the page")


def test_a_question_from_the_palette_ends_with_references_that_open(product, browser):
    browser.open(product.url)
    browser.find("header .button", "Memory")
    browser.press("Control+k")
    browser.fill(".palette input", "Why were fines capped?")
    browser.click(".palette .option", "Ask about this project: Why were fines capped?")
    browser.find(".memory-references li:first-child", "Capped at ten.")
    browser.find(".memory-match", "Cap the fines")
    browser.click(".memory-references button.link")
    browser.find(".memory-note blockquote", "Capped at ten.")
    browser.click(".memory-head .button", "Back")

    with ScriptedModel("At <b>ten</b> [1].") as endpoint:
        endpoint.connect(product.observer.models)
        browser.click(".memory-question .primary")
        assert browser.text(".memory-answer .prose") == "At <b>ten</b> [1]."
    browser.click(".memory-answer .link")
    browser.find(".memory-note .target", "Cap the fines")


def test_a_correction_is_pinned_or_dismissed_with_one_click(home, project, start, browser):
    log = ClaudeLog(home, project)
    for prompt in ("Never push to main.", "Always keep fines in whole cents."):
        with log.turn(prompt):
            log.edit("library/loans.py")
    browser.open(start(project).url)
    browser.click("header .button", "Memory")
    browser.click(".memory-tab", "+2")
    browser.click(".memory-suggested .button", "Pin")
    browser.find(".memory-pins", "Always keep fines in whole cents")
    browser.wait_gone(".memory-suggested", "Always")
    browser.click(".memory-suggested .button", "Dismiss")
    browser.wait_gone(".memory-suggested")
