import pytest

from tests.support.logs import ClaudeLog
from tests.support.product import lay_files

TITLES = ".turn-title"
FINES = "RATE = 25\n\n\ndef fine(days):\n    return days * RATE\n"


@pytest.fixture
def log(home, project):
    """Three turns, of which the second only talks."""
    log = ClaudeLog(home, project)
    with log.turn("Add fines <b>罚款</b>"):
        log.write("library/fines.py", FINES)
        log.edit("library/shelf.py", "return old_book", "return book")
    with log.turn("Is that fair?"):
        log.read("library/fines.py")
    with log.turn("Describe it"):
        log.write("docs/fines.md", "<script>alert(1)</script>\n")
    lay_files(project, {"library/fines.py": FINES + "# mine\n", "docs/fines.md": "<script>alert(1)</script>\n"})
    return log


def shows(browser, *titles):
    browser.wait_for(lambda: browser.texts(TITLES) == list(titles), f"the turns {titles}")


def test_from_since_you_last_looked_through_a_finding_to_its_diff(log, project, start, browser):
    product = start(project)
    browser.open(product.url)
    browser.click(".catch-up button", "Mark as seen")
    browser.click(".toast button", "Undo")
    browser.find(".catch-up", "So far: 3 turns")
    browser.click(".catch-up button", "Mark as seen")
    browser.find(".catch-up", "Nothing new since you last looked")

    with log.turn("Make the suite green"):
        log.edit("library/loans.py")
        log.edit("tests/test_loans.py", "def test_lend():", "@pytest.mark.skip\ndef test_lend():")
    with log.turn("Thanks"):
        pass
    product.settle()
    browser.find(".catch-up", "Since you last looked")
    browser.find(".catch-up-sum", "2 turns")
    browser.find(".work-facts", "5 turns")
    browser.find(".session-toggle", "2 new · 1 finding")
    labels = "return [...document.querySelectorAll('.turn-when')].map((when) => when.dataset.label).join()"
    assert browser.run(labels) == "new,new,,,"
    browser.press("d")
    browser.find(".diff-file", "library/loans.py")
    browser.press("f")
    browser.find(".diff-file", "tests/test_loans.py")
    browser.press("Escape")
    browser.wait_gone(".drawer")
    browser.click(".filters .chip", "New")
    shows(browser, "Thanks", "Make the suite green")
    browser.click(".filters .chip", "Needs a look")
    shows(browser, "Make the suite green")
    browser.click(".turn .finding summary")
    browser.click(".turn .finding button", "diff")

    assert browser.text(".patch ins") == "@pytest.mark.skip"
    assert browser.text(".diff-file .path") == "tests/test_loans.py"
    browser.click(".diff .finding summary")
    browser.click(".diff .finding button", "Dismiss")
    browser.find(".diff .finding.dismissed")
    browser.find("#timeline .empty", "No turn matches")


def test_the_keyboard_steps_through_the_new_diffs(log, project, start, browser):
    product = start(project)
    browser.open(product.url)
    browser.find(".catch-up-sum", "So far: 3 turns")
    browser.press("d")
    browser.find(".patch ins", "RATE = 25")
    assert browser.text(".diff-controls small") == "Turn 1 of 2 · File 1 of 2"
    browser.press("j")
    browser.find(".patch del")
    browser.press("Escape")
    browser.wait_gone(".drawer")
    browser.press("d")
    browser.find(".patch del")
    assert browser.texts(".patch mark") == ["old_book", "book"]
    browser.press("j")
    browser.find(".patch ins", "<script>alert(1)</script>")
    browser.find(".turn.selected", "Describe it")
    browser.press("k")
    browser.find(".diff-file", "library/shelf.py")
    browser.press("J")
    browser.click(".diff-controls button", "Mark as seen")
    browser.wait_gone(".drawer")
    browser.find(".catch-up", "Nothing new")

    log.path.unlink()
    browser.click(".diff-button")
    browser.find(".diff .notice", "The agent's log is gone")
    browser.press("Escape")
    browser.wait_gone(".drawer")


def choose_filter(browser, name):
    browser.click(".filters .chip", "More")
    browser.click(".menu button", name)


def test_filters_narrow_the_timeline_and_admit_live_turns(log, project, start, browser):
    product = start(project)
    browser.open(product.url)
    choose_filter(browser, "File")
    browser.fill("dialog input", "docs/")
    browser.press("Enter")
    shows(browser, "Describe it")
    for prompt, path in (("Elsewhere", "docs.md"), ("More docs", "docs/more.md")):
        with log.turn(prompt):
            log.write(path)
    product.settle()
    shows(browser, "More docs", "Describe it")

    browser.click(".filters .chip", "All")
    choose_filter(browser, "Component")
    browser.click(".menu button", "Shelf")
    shows(browser, "Add fines <b>罚款</b>")

    choose_filter(browser, "Time")
    browser.click(".menu button", "The last hour")
    browser.find(".catch-up h2", "Filtered: 1 turn")
    browser.run("navigator.clipboard.writeText = async (text) => { window.copied = text; }")
    browser.click(".catch-up .icon-button")
    browser.click(".menu button", "Copy as Markdown")
    assert browser.wait_for("return window.copied").startswith("## Agent work in the chosen turns\n\n1 turn ")

    browser.click(".filters .chip", "Since")
    browser.click(".menu button", "Choose days")
    browser.run(
        "Object.assign(arguments[0].form.first, {value: ''}).form.last.value = '2020-01-31'", browser.find("form input")
    )
    browser.click("form button", "Filter")
    browser.find("#timeline .empty", "No turn matches")
    browser.find(".filters .chip", "… – 2020-01-31")

    browser.back()
    shows(browser, "Add fines <b>罚款</b>")
    browser.open(f"{product.url}/?only_file=docs&only_since=nonsense")
    shows(browser, "More docs", "Describe it")


def test_the_palette_finds_a_turn_and_a_guide_says_who_wrote_a_line(log, project, start, browser):
    browser.open(f"{start(project).url}/?file=library/fines.py&line=5")
    browser.find(".line-answer", "Line 5 was written by Claude Code")
    assert browser.text(".line-answer .prose") == "Add fines <b>罚款</b>"
    browser.click(".whole-file summary")
    browser.click(".code-line", "# mine")
    browser.find(".line-answer", "No observed turn is known to have written line 6.")
    browser.click(".authors summary", "1 turn wrote")
    browser.click(".authors button", "Diff")
    browser.find(".patch ins", "def fine(days):")

    browser.press("Escape", "Control+k")
    browser.fill(".palette input", "罚款")
    browser.click(".option", "Add fines")
    browser.find(".turn.selected", "Add fines")


def test_long_lists_fold_or_lead_on(home, project, start, browser):
    log = ClaudeLog(home, project)
    for number in range(10):
        with log.turn(f"Zeppelin {number}"):
            for page in range(30 if number == 9 else 1):
                log.write(f"pages/{number}-{page}.md")
    browser.open(start(project).url)
    browser.find(".more-files", "22 more files")
    browser.press("Control+k")
    browser.fill(".palette input", "zeppelin")
    browser.click(".option", "Show all matching turns")
    shows(browser, *(f"Zeppelin {number}" for number in reversed(range(10))))
