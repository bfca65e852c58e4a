import pytest

from tests.support.logs import ClaudeLog
from tests.support.model import ANALYSIS, Raw, ScriptedModel
from tests.support.product import lay_files, wait_for

REPLY = "I made lend() idempotent, so the overnight returns trolley may retry."
ANSWER = {"general": "A place where <b>work</b> waits.", "project": "Books rest there until morning."}
_ENDS = """
    const [element, words] = arguments;
    element.scrollIntoView({block: "center"});
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.data.includes(words));
    const [range, start] = [new Range(), walker.currentNode.data.indexOf(words)];
    range.setStart(walker.currentNode, start);
    range.setEnd(walker.currentNode, start + words.length);
    const boxes = [...range.getClientRects()];
    return [[boxes[0].left + 1, boxes[0].top + 6], [boxes.at(-1).right - 1, boxes.at(-1).top + 6]];
"""


def drag_over(browser, selector, words):
    """Select words with the mouse. Returns where the pointer ends."""
    start, end = browser.run(_ENDS, browser.find(selector, words), words)
    for kind, (x, y) in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
        browser.devtools("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
    assert browser.run("return getSelection().toString()") == words
    return end


def offers_nothing(browser):
    """Waits out the page's own delay."""
    return browser.run("await new Promise((go) => setTimeout(go, 300)); return !document.querySelector('.ask-button')")


@pytest.fixture
def product(home, project, start):
    log = ClaudeLog(home, project)
    with log.turn("Handle late returns", REPLY):
        log.write("library/loans.py", "SOURCE = 1\n")
    return start(project)


@pytest.fixture
def model(product):
    with ScriptedModel(lambda request: ANSWER if "The selected text" in request.text else ANALYSIS) as endpoint:
        product.post("/api/models", base_url=endpoint.url, model="scripted", api_key="")
        wait_for(lambda: product.events()[0]["dialogue"])
        product.settle()
        yield endpoint


def test_with_no_model_a_selection_gives_the_bank_and_the_projects_facts(product, browser):
    browser.open(product.url)
    browser.click(".evidence summary")
    x, y = drag_over(browser, ".evidence .prose", "idempotent")
    box = browser.run("return arguments[0].getBoundingClientRect().toJSON()", browser.find(".ask-button"))
    assert (0 < box["left"] - x < 20, 0 < box["top"] - y < 20, browser.texts("dialog")) == (True, True, [])
    browser.press("Escape")
    assert offers_nothing(browser)

    drag_over(browser, ".evidence .prose", "overnight")
    browser.find(".ask-button")
    browser.click(".turn time")
    assert offers_nothing(browser)

    drag_over(browser, ".evidence .prose", "trolley")
    browser.find(".ask-button")
    browser.run("document.querySelector('#timeline').dispatchEvent(new Event('scroll'))")
    assert offers_nothing(browser)

    drag_over(browser, ".evidence .prose", "made lend() idempotent")
    browser.click(".ask-button")
    browser.find(".ask-concept", "safe to retry")
    browser.find(".ask-foot", "With a model")
    assert browser.texts(".ask form") == []
    browser.click(".ask-symbol a", "lend")
    browser.wait_gone("dialog.ask")
    assert (browser.query("file"), browser.query("line")) == ("library/loans.py", "5")

    drag_over(browser, ".guide-overview .prose", "Lends")
    browser.find(".ask-button")
    browser.press("Escape")
    assert offers_nothing(browser)
    drag_over(browser, ".guide .code", "(book)")
    assert offers_nothing(browser)
    browser.press("e")
    browser.find(".toast", "cannot be asked about")
    assert browser.texts("dialog.ask") == []

    browser.press("Escape")
    browser.click(".diff-button")
    drag_over(browser, ".patch-code", "SOURCE =")
    assert offers_nothing(browser)


def test_a_name_in_code_is_explained_and_its_code_is_not_sent(project, product, model, browser):
    code = 'def renew(book):\n    weeks = book.quota * 7  # lantern\n    return weeks, "walnut"\n'
    lay_files(project, {"library/renewals.py": code})
    product.settle()
    browser.open(f"{product.url}/?file=library/renewals.py&line=1")
    for word in ("walnut", "lantern"):
        drag_over(browser, ".guide .code", word)
        assert offers_nothing(browser)
    drag_over(browser, ".guide .code", "renew")
    browser.click(".ask-button")
    browser.click(".ask form button")
    browser.find(".ask-general")
    assert "renew" in model.asked("The selected text")[0].text
    sent = "".join(request.text for request in model.requests)
    assert [part for part in ("def renew", "quota", "lantern", "walnut") if part in sent] == []


def test_the_model_is_called_only_on_ask_and_its_answer_is_kept(product, model, browser):
    browser.open(product.url)
    browser.click(".evidence summary")
    drag_over(browser, ".evidence .prose", "the overnight returns trolley")
    browser.click(".ask-button")
    browser.find(".ask-nothing")
    assert model.asked("The selected text") == []

    model.script.append(Raw(401))
    browser.fill(".ask [name=question]", "Why overnight?")
    browser.press("Enter")
    browser.find(".ask [role=alert]", "refused the key")
    assert ["502" in error for error in browser.console_errors()] == [True]
    model.open.clear()
    browser.click(".ask [role=alert] button")
    browser.find(".ask-waiting")
    browser.find(".ask form button:disabled")
    model.open.set()
    assert browser.text(".ask-general .prose") == ANSWER["general"]
    assert browser.text(".ask-project").split("\n")[0] == "You asked: Why overnight?"
    assert [message["role"] for message in model.requests[-1].body["messages"]] == ["user", "assistant", "user"]
    assert browser.run("return document.querySelector('.ask [name=question]').value") == ""
    browser.fill(".ask [name=question]", "And on Sundays?")
    browser.press("Enter")
    browser.find(".ask-project", "And on Sundays?")
    assert len(browser.texts(".ask-project")) == 2
    browser.click(".ask-answer:last-child button", "Remove")
    browser.wait_for(lambda: len(browser.texts(".ask-project")) == 1)
    browser.press("Escape")

    drag_over(browser, ".evidence .prose", "overnight returns trolley")
    browser.press("e")
    browser.find(".ask-similar", "“the overnight returns trolley”")
    assert (browser.texts(".ask-general .prose"), browser.texts(".ask-project")) == ([ANSWER["general"]], [])
    assert len(model.asked("The selected text")) == 3
    browser.press("Escape")

    browser.press("e")
    browser.fill(".ask [name=text]", "idempotent")
    browser.find(".ask-concept")
    browser.run("document.querySelector('.ask [name=level]').focus()")
    browser.press("b")
    wait_for(lambda: product.get("/api/knowledge/reading_level") == {"reading_level": "beginner"})
    browser.find(".ask-concept")
    browser.click(".ask [name=text]")
    browser.press("Enter")
    browser.find(".ask-references + .ask-answer")
    assert "new to programming" in model.requests[-1].text


def test_the_bank_opens_from_the_palette_and_from_a_guide_and_leads_to_files(project, product, browser):
    lay_files(project, {"library/cache.py": "KEPT = {}\n"})
    browser.open(product.url)
    browser.find(".turn")
    browser.press("Control+k")
    browser.fill(".palette input", "etag")
    browser.click(".palette .option", "HTTP caching")
    assert "not any company's" in browser.text(".bank-practice .bank-label")
    browser.click(".bank-practice summary")
    browser.find(".bank-practice a[rel='noopener noreferrer']", "MDN")
    browser.click(".bank-related .chip", "CDN")
    browser.find(".bank-entry h3", "CDN")
    browser.click(".bank-back")
    browser.find(".bank-entry h3", "HTTP caching")

    browser.fill(".bank input", "幂等")
    browser.find(".bank-entry h3", "Idempotent")
    browser.fill(".bank input", "cach")
    browser.find(".bank-entry h3", "Cache")
    browser.press("ArrowDown")
    assert browser.text(".bank-entry h3") == browser.texts(".bank-option")[1]
    browser.fill(".bank input", "qqq")
    browser.find(".bank .state", "No entry fits")

    browser.open(f"{product.url}/?file=library/cache.py")
    browser.click(".guide-concepts .link")
    browser.find(".bank-entry h3", "Cache")

    browser.click(".bank-files a", "library/cache.py")
    browser.wait_gone("dialog.bank")


def test_a_path_that_is_a_link_can_be_selected_without_following_it(product, browser):
    browser.open(product.url)
    browser.click(".evidence summary")
    drag_over(browser, ".turn a.path", "loans")
    browser.find(".ask-button")
    assert not browser.query("file")
    browser.click(".turn time")
    browser.click(".turn a.path")
    browser.wait_for(lambda: browser.query("file") == "library/loans.py")
