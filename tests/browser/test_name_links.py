from tests.support.checkouts import branch_off, init_repository, needs_git
from tests.support.logs import ClaudeLog
from tests.support.product import lay_files

DESK = """from library.loans import lend


class Stamp:
    def press(self): ...


# Serves one member.
@staticmethod
def serve(tool):
    tool.press()
    return "📚", lend(1)
"""


def test_a_call_is_followed_across_files_and_back(home, project, start, browser):
    log = ClaudeLog(home, project)
    with log.turn("Open the desk"):
        log.write("library/desk.py", DESK)
    lay_files(project, {"library/desk.py": DESK, "big.py": "def wide(): ...\n" + f"# {'x' * 98}\n" * 6000})
    lay_files(project, {"hours.py": "OPENS = 9\nprint(OPENS)\n"})
    url = start(project).url
    browser.open(url)
    browser.click(".diff-button")
    browser.click(".patch .name-link.may-be[title^='May be Stamp.press']")
    browser.click(".users a", "serve:11")
    browser.find(".code .name-link", "lend")
    assert browser.texts(".code-line")[:2] == ["# Serves one member.\n", "@staticmethod\n"]

    browser.run("document.querySelector('.code pre').focus()")
    browser.press("ArrowDown", "Tab", "e")
    browser.find(".ask-symbol", "lend")
    browser.press("Escape")
    browser.find(".name-link:focus", "lend")
    browser.press("Enter")
    browser.click(".guide .name-link", "take")
    browser.find(".users", "take is used in 1 place")
    assert (browser.query("file"), browser.query("line")) == ("library/shelf.py", "4")
    browser.back()
    browser.find(".code-line.marked", "shelf.take(book)")
    browser.back()
    browser.find(".code-line.marked", "lend(1)")

    browser.open(f"{url}/?file=hours.py&line=1")
    browser.find(".users", "OPENS is used in 1 place")

    browser.open(f"{url}/?file=big.py&line=1")
    browser.find(".guide-overview .notice", "its code is not shown")
    assert browser.texts(".code, .whole-file") == []


@needs_git
def test_the_review_links_the_lines_that_only_its_worktree_has(home, project, start, browser):
    worker = branch_off(home, init_repository(project), "twice")
    with worker.turn("Take twice"):
        worker.change("library/loans.py", "def lend(book):", "def lend(book):\n    shelf.take(book + 1)")
        worker.commit("Take twice")
    browser.open(f"{start(project).url}?review_branch=twice")
    browser.click(".change .name-link", "take")
    browser.find(".guide .code-line.marked", "def take")
    browser.back()
    browser.wait_gone(".guide")
    assert browser.texts(".patch-code:has(.name-link)") == ["    shelf.take(book + 1)", "    return shelf.take(book)"]
