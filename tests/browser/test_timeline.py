import pytest

from tests.support.logs import ClaudeLog, CodexLog

TITLES = ".turn-title"


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


def write_turns(log, prompts):
    for prompt in prompts:
        with log.turn(prompt):
            log.edit("library/loans.py")


def test_a_card_shows_its_evidence_and_keeps_markup_as_text(log, project, start, browser):
    with log.turn("<img src=x> Add fines\nThey are <b>daily</b>.", reply="<script>alert(1)</script>"):
        log.write("library/<i>fines.py")
        log.run("rm library/shelf.py")
        log.run("pytest -q", "1 failed in 0.1s", exit_code=1)
    browser.open(start(project).url)

    assert browser.text(".session-title") == browser.text(TITLES) == "<img src=x> Add fines"
    assert browser.texts(".changed-files li") == ["Alibrary/<i>fines.py+1", "by shell", "Dlibrary/shelf.py"]
    assert browser.texts(".turn .chip.check") == ["✗tests"]
    assert browser.texts(".evidence .prose") == []
    browser.click(".evidence > summary")
    browser.find(".step-call", "pytest -qexited 1")
    assert browser.texts(".evidence .prose") == [
        "<img src=x> Add fines\nThey are <b>daily</b>.",
        "<script>alert(1)</script>",
    ]
    assert browser.run("return document.querySelectorAll('main :is(img, b, i, script)').length") == 0
    assert log.session not in browser.text("body")


def test_a_live_update_keeps_the_scroll_the_folds_and_the_selection(home, log, project, start, browser):
    write_turns(log, [f"Step {number}" for number in range(20)])
    product = start(project)
    browser.open(product.url)
    browser.click(TITLES, "Step 10")
    browser.click(".turn.selected .evidence > summary")
    browser.run("getSelection().selectAllChildren(arguments[0])", browser.find(".turn.selected .evidence .prose"))
    place = "return Math.round(document.querySelector('.turn.selected').getBoundingClientRect().top)"
    browser.run("document.querySelector('.turn.selected').scrollIntoView({block: 'center'})")
    before = browser.run(place)

    ClaudeLog(home, project).prompt("Another session")
    log.prompt("Still going")
    ClaudeLog(home, project).prompt("A third session")
    product.settle()
    browser.find(".turn", "Another session")
    browser.find(".turn", "A third session")
    assert "collecting" in browser.text(".turn", "Still going")

    assert browser.run(place) == pytest.approx(before, abs=1)
    assert browser.run("return String(getSelection())") == "Step 10"
    assert browser.texts(".turn.selected .evidence .prose") == ["Step 10", "Done."]


def test_quiet_turns_fold_and_filters_narrow(home, log, project, start, browser):
    codex = CodexLog(home, project)
    with codex.turn("From Codex"):
        codex.add("library/fines.py")
    for prompt in ("Why?", "How?"):
        with log.turn(prompt):
            log.read("library/app.py")
    write_turns(log, ["Do it"])
    browser.open(start(project).url)

    browser.find(TITLES, "From Codex")
    browser.find(".quiet-run", "2 turns without changes")
    assert browser.texts(TITLES) == ["Do it", "From Codex"]
    browser.click(".quiet-run")
    browser.find(TITLES, "Why?")
    browser.click(".filters .chip", "More")
    browser.click(".menu button", "With changes")
    browser.wait_for(lambda: browser.texts(TITLES) == ["Do it", "From Codex"])
    browser.click(".filters .chip", "More")
    browser.press("Enter")
    browser.press("ArrowUp", "Enter")
    browser.wait_for(lambda: browser.texts(TITLES) == ["From Codex"])


def test_turns_are_selected_by_keyboard_and_their_session_is_hidden_and_restored(log, project, start, browser):
    write_turns(log, ["First", "Second"])
    product = start(project)
    browser.open(product.url)
    browser.find(TITLES)
    browser.press("j", "j")
    browser.find(".turn.selected", "First")
    assert browser.query("turn") == product.events()[0]["event_id"]
    browser.back()
    browser.wait_gone(".turn.selected")

    browser.click(".session .icon-button")
    browser.click(".menu button", "Hide")
    browser.wait_gone(".session")
    browser.reload()
    browser.click(".hidden-sessions summary", "1 hidden session")
    browser.click(".hidden-sessions button", "Restore")
    assert browser.text(TITLES) == "Second"


def test_a_long_history_pages_in_and_a_bookmarked_old_turn_loads(home, log, project, start, browser):
    for number in range(60):
        write_turns(ClaudeLog(home, project), [f"Session {number}."])
    write_turns(log, [f"Step {number}." for number in range(40)])
    product = start(project)
    browser.open(f"{product.url}/?turn={product.events()[0]['event_id']}")

    browser.find(".apart .turn.selected", "Session 0.")
    browser.find(TITLES, "Step 10.")
    assert (len(browser.texts(".session")), len(browser.texts(".session .turn"))) == (50, 30)
    browser.click(".earlier", "earlier turns")
    browser.find(TITLES, "Step 0.")
    browser.run("document.querySelector('#timeline').scrollTop = 1e6")
    browser.find(".session .turn.selected", "Session 0.")
    assert len(browser.texts(".session")) == 61


def test_a_hidden_tab_gives_up_its_stream_and_catches_up_on_return(log, project, start, browser):
    product = start(project)
    browser.open(product.url)
    browser.find("#timeline .empty", "No agent has worked here yet")
    set_hidden = """
        Object.defineProperty(document, "hidden", { value: arguments[0], configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    """
    browser.run("""
        const { close } = EventSource.prototype;
        EventSource.prototype.close = function () { close.call(this); window.streamClosed = true; };
    """)
    browser.run(set_hidden, True)
    assert browser.run("return window.streamClosed")
    write_turns(log, ["While you were away"])
    product.settle()
    browser.run(set_hidden, False)
    assert browser.text(TITLES) == "While you were away"
