from tests.support.logs import ClaudeLog


def test_a_brief_is_trimmed_by_tag_and_leads_back_to_its_turn(home, project, start, browser):
    log = ClaudeLog(home, project)
    for prompt in ("Add <b>fines</b>", "Add renewals"):
        with log.turn(prompt):
            log.edit("library/loans.py")
    product = start(project)
    browser.open(product.url)
    browser.click(".session h3 button[aria-haspopup]")
    browser.click(".menu button", "Review hand-over")
    browser.find(".brief-lines li", "§1§ User: Add <b>fines</b>")
    browser.click(".brief-lines li:nth-last-child(5) .chip", "Drop")
    browser.find(".caption", "Dropped by you")
    assert "§2§" not in product.get("/api/brief")["text"]
    browser.run("navigator.clipboard.writeText = async (text) => { window.copied = text; }")
    browser.run("document.querySelector('.brief input').value = 60; document.querySelector('.brief .primary').click()")
    browser.wait_for(lambda: browser.run("return window.copied"))
    assert browser.run("return window.copied") == product.get("/api/brief", budget=60)["text"]
    browser.click(".brief-lines .link", "§1§")
    browser.find(".turn.selected", "Add <b>fines</b>")


def test_the_drawer_asked_for_last_is_in_front(home, project, start, browser):
    log = ClaudeLog(home, project)
    with log.turn("Add fines"):
        log.edit("library/loans.py")
    in_front = "return document.elementFromPoint(1400, 500).closest('dialog')?.classList[1]"
    browser.open(f"{start(project).url}/?file=library/loans.py")
    browser.find(".guide .tag", "Python")
    for _ in range(2):
        browser.choose(".session h3 button[aria-haspopup]", "Review hand-over")
        browser.find(".brief-lines")
    browser.wait_for(lambda: browser.texts(".brief h2") == ["Hand-over brief · Add fines"])
    assert browser.run(in_front) == "brief"
    browser.click(".turn a.path")
    assert browser.run(in_front) == "guide"
    browser.press("Escape")
    assert browser.run(in_front) == "brief"
