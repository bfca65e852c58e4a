from tests.support.logs import ClaudeLog
from tests.support.product import lay_files


def test_a_path_leads_to_its_guide_its_code_and_its_importers(home, project, start, browser):
    log = ClaudeLog(home, project)
    with log.turn("Lend from the shelf"):
        log.edit("library/loans.py")
    browser.open(start(project).url)
    browser.click(".changed-files .path")

    assert browser.text(".guide-overview .prose") == "Lends books."
    assert browser.texts(".guide-imports .path") == ["library/shelf.py"]
    assert browser.texts(".guide-importers .path") == ["library/app.py", "tests/test_loans.py"]
    assert browser.texts(".guide-history a") == ["Lend from the shelf"]
    browser.click(".symbol summary", "lend")
    browser.find(".code-line[data-line='5']", "def lend(book):")
    editor = browser.run("return document.querySelector('.symbol-foot > a').href")
    assert editor == f"vscode://file/{project.as_posix().lstrip('/')}/library/loans.py:5"
    idea = """
        Object.defineProperty(navigator, "platform", { value: arguments[0], configurable: true });
        return (await import("/static/core/editor.js")).EDITORS.idea.url("/my/shop", "cart.py", 5);
    """
    assert browser.run(idea, "MacIntel") == "idea://open?file=%2Fmy%2Fshop%2Fcart.py&line=5"
    assert browser.run(idea, "Win32") == "jetbrains://idea/navigate/reference?project=shop&path=cart.py:4:0"

    browser.click(".guide-importers .path", "library/app.py")
    browser.find(".guide-startup")
    browser.back()
    browser.find(".guide-overview", "Lends books.")
    browser.click(".guide .button", "Show in the tree")
    browser.find(".tree:focus .cursor", "loans.py")
    assert browser.query("file") is None


def test_a_large_tree_draws_few_rows_obeys_the_keyboard_and_remembers_its_folders(project, start, browser):
    lay_files(project, {f"data/{name}/{number:03}.txt": "x" for name in "ab" for number in range(150)})
    browser.open(f"{start(project).url}/?view=files")
    browser.find(".tree-row[data-path='data/a']")
    browser.run("document.querySelector('.tree').focus()")
    browser.press("ArrowDown", "ArrowRight", "ArrowRight", "ArrowDown", "Enter")
    browser.find(".guide h2", "data/a/001.txt")
    browser.press("Escape")
    browser.wait_for(lambda: browser.query("file") is None)
    browser.press("End")
    browser.find(".tree-row.cursor", "README.md")
    assert len(browser.texts(".tree-row")) < 60
    browser.reload()
    browser.find(".tree-row[data-path='data/a/000.txt']")


def test_search_opens_a_symbol_at_its_line_and_changed_files_are_marked(home, project, start, browser):
    log = ClaudeLog(home, project)
    with log.turn("Tidy the shelf"):
        log.edit("library/shelf.py")
    browser.open(f"{start(project).url}/?view=files")
    browser.click(".tree-head .chip", "Recently changed")
    assert browser.texts(".tree-name") == ["library", "shelf.py"]
    browser.fill(".tree-search", "take")
    browser.click(".tree-result", "library/shelf.py:4")
    assert browser.text(".code-line.marked").strip() == "def take(book):"


def test_code_stays_text_follows_the_disk_and_admits_an_unknown_end(project, start, browser):
    lay_files(project, {"tool.lua": "function greet()\n  return '<b>hi</b>'\nend\n"})
    product = start(project)
    browser.open(f"{product.url}/?file=tool.lua")
    browser.click(".symbol summary", "greet")
    browser.find(".symbol .notice", "Partial preview")
    browser.find(".code-line", "'<b>hi</b>'")
    lay_files(project, {"tool.lua": "require 'set'\nfunction greet()\n  return 'hello there'\nend\n"})
    product.settle()
    browser.find(".symbol .code-line[data-line='3']", "hello there")


def test_a_sensitive_file_is_refused_with_the_reason(project, start, browser):
    lay_files(project, {".env": "PLACE=attic\n"})
    browser.open(f"{start(project).url}/?file=.env")
    assert "may hold credentials" in browser.text(".guide .empty")
    browser.open("about:blank")
    assert {"403" in error for error in browser.console_errors()} == {True}
