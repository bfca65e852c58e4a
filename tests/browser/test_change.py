import pytest

from tests.support.checkouts import branch_off, init_repository, needs_git
from tests.support.product import lay_files

pytestmark = needs_git

RULES = "".join(f"RULE_{number} = {number}\n" for number in range(1, 41))
TOP_OF = "return arguments[0].getBoundingClientRect().top"


@pytest.fixture
def worker(home, project):
    lay_files(project, {"library/rules.py": RULES})
    worker = branch_off(home, init_repository(project), "fines")
    with worker.turn("Add <b>fines</b>"):
        worker.create("library/fines.py", 'def fine(days):\n    return "<i>" * days\n')
        worker.change("library/rules.py", "RULE_20 = 20", "RULE_20 = 25")
        worker.commit("Add fines")
    lay_files(worker.folder, {"library/zones.py": RULES})
    return worker


def test_a_branch_is_read_marked_and_followed_by_keyboard(worker, project, start, browser):
    product = start(project)
    browser.open(f"{product.url}?review_branch=fines")
    browser.find(".change-about", "fines against main · 1 commit")
    browser.find(".patch ins .syntax-string", '"<i>"')
    browser.find(".line-author", "Add <b>fines</b>")
    browser.find(".line-author", "no observed turn")
    assert browser.texts(".change mark") == ["20", "25"]

    browser.press("v")
    browser.find(".change-progress", "1 of 3 viewed")
    browser.find(".change-file.folded", "library/fines.py")
    browser.press("j", "u")
    browser.find("[data-path='library/rules.py'] .patch-line[data-line='1']", "RULE_1 = 1")
    browser.press("n", "s")
    browser.find(".patch-pair", "RULE_20 = 20RULE_20 = 25")
    browser.find(".patch-pair .patch-line:focus", "RULE_20 = 25")
    browser.find(".change-file a[href$='/fines/library/rules.py:20']", "Open in VS Code")

    browser.press("k")
    browser.wait_for(lambda: browser.query("review_file") == "library/zones.py")
    line = browser.find("[data-path='library/zones.py'] .patch-line")
    before = browser.run(TOP_OF, line)
    with worker.turn("Cap them"):
        worker.change("library/fines.py", "def fine", "CAP = 9\ndef fine")
    product.settle()
    browser.find(".patch-line.since-viewed", "CAP = 9")
    assert browser.run(TOP_OF, line) == pytest.approx(before, abs=1)

    browser.reload()
    browser.find(".change-file-row[aria-current=true]", "zones.py")
    browser.press("Escape")
    browser.wait_gone(".change")
    browser.back()
    browser.find(".change h1", "Add <b>fines</b>")


def test_from_a_card_to_the_transcript_and_the_clipboard(worker, project, start, browser):
    with worker.turn("Tidy up"):
        worker.run('psql -c "DROP TABLE loans"', "DROP TABLE")
    product = start(project)
    browser.open(product.url)
    browser.click(".work.card button", "Review")
    browser.click("button.line-author")
    browser.find(".change-turn", "git commit -m 'Add fines'")
    browser.press("Escape")
    browser.click(".change .finding > summary")
    browser.click(".change .finding button", "Show the run")
    browser.find("dialog", 'psql -c "DROP TABLE loans"')
    browser.press("Escape")

    product.post("/api/comments", branch="fines", file="library/fines.py", line=2, text="Why markup?")
    browser.find(".remark-text", "Why markup?")
    browser.run("navigator.clipboard.writeText = async (text) => { window.copied = text }")
    browser.click(".copy-remarks")
    browser.wait_for("return window.copied?.includes('library/fines.py:2')")
    browser.click(".change-head button", "Copy PR description")
    browser.wait_for("return window.copied.includes('3 files changed against')")
