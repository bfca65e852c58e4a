from urllib.parse import urlencode

from tests.support.logs import ClaudeLog
from tests.support.product import lay_files

FAKE_NOTIFICATIONS = """
    window.shown = [];
    document.hasFocus = () => false;
    window.Notification = class {
        static permission = "granted";
        static requestPermission = async () => "granted";
        constructor(title, { body }) { shown.push(Object.assign(this, { title, body })); }
        close() {}
    };
"""
HIDE = """
    Object.defineProperty(document, "hidden", { value: arguments[0], configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
"""


def test_what_needs_the_reader_is_counted_announced_and_opened(home, project, start, browser):
    shop = lay_files(home / "shop", ["tax.py"]).resolve()
    log, other = ClaudeLog(home, project), ClaudeLog(home, shop)
    product = start(project, shop).settle()
    browser.open(f"{product.url}/?{urlencode({'project': product.project})}")
    browser.find(".inbox-button")
    browser.run(FAKE_NOTIFICATIONS)
    with log.turn("Add fines"):
        log.edit("library/shelf.py")
    other.prompt("Add the tax")
    browser.find(".live-state", "1 agent working")
    browser.find(".inbox-button", "1")
    browser.click("button", "Settings")
    browser.click("input[name=notifications]")
    browser.find(".toast", "Saved")
    browser.press("Escape")

    product.post("/api/marks/raise", kind="unchecked", raised=True)  # an old turn's new finding is no news
    browser.wait_for("return import('/static/inbox/items.js').then(({ inbox }) => inbox.value.items[0].finding)")
    product.post("/api/marks/raise", kind="unchecked", raised=False)
    browser.wait_for("return import('/static/inbox/items.js').then(({ inbox }) => !inbox.value.items[0].finding)")
    assert browser.run("return shown.length") == 0

    browser.run(HIDE, True)
    call = other.ask("AskUserQuestion", questions=[{"question": "Round <b>up</b>?"}])
    shown = browser.wait_for("return shown.length && shown.map(({ title, body }) => [title, body])")
    assert shown == [["Waiting for your answer", "shop · Round <b>up</b>?"]]
    assert browser.run("return document.title") == "(2) library · TopoCode"
    browser.run(HIDE, False)
    browser.run("shown[0].onclick()")
    browser.find(".waiting-card", "Round <b>up</b>?")
    browser.find(".turn.selected", "Add the tax")

    browser.press("i")
    browser.find(".inbox-item:focus", "Round")
    browser.press("ArrowDown", "Enter")
    assert (browser.query("project"), browser.query("review_session")) == (product.project, log.session)
    other.answer(call)
    browser.press("i")
    browser.click(".inbox button", "Mark as seen")
    browser.find(".inbox .empty", "Nothing needs you")
