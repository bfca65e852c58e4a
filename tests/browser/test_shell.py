import shutil
import sqlite3
from contextlib import closing

from tests.support.logs import ClaudeLog
from tests.support.product import lay_files


def test_settings_and_the_language_are_reached_by_keyboard_and_save_themselves(project, start, browser):
    product = start(project)
    browser.open(product.url)
    browser.find("#timeline .empty")
    browser.run("document.querySelector('.language-button').focus()")
    browser.press("Tab", "Enter")
    assert browser.run("return document.activeElement.id") == "tab-architecture"
    browser.press("Control+k")
    browser.fill(".palette input", "settings")
    browser.press("Enter")
    browser.find(".settings-section")
    toast_after_redraw = """
        (await import("/static/core/dialog.js")).toast("Still here");
        document.querySelector(".settings nav button").click();
        return document.querySelector(".toast:popover-open")?.textContent;
    """
    assert browser.run(toast_after_redraw) == "Still here"
    browser.fill("[name='map.exclude']", "tests/\n\n *.md ")
    browser.press("Escape")
    browser.wait_for(lambda: product.get("/api/settings")["map.exclude"] == ["tests/", "*.md"])

    browser.click(".language-button", "中文")
    browser.find("#timeline .empty", "还没有智能体")
    assert browser.texts(".tabs button") == ["架构", "文件树"]
    browser.wait_for(lambda: product.get("/api/settings")["language"] == "zh")
    browser.reload()
    browser.find("html[lang=zh-CN] .tabs", "文件树")


def test_projects_switch_and_a_problem_is_shown(home, project, start, browser):
    other = lay_files(home / "garden", {"plant.py": "x = 1\n"})
    log = ClaudeLog(home, other)
    with log.turn("Water the plants"):
        log.edit("plant.py")
    product = start(project, other)
    browser.open(f"{product.url}/?project={project}")
    browser.click(".project-switcher", "library")
    browser.click(".menu button", "garden")
    assert browser.text(".turn-title") == "Water the plants"
    browser.wait_for("return document.title === '(1) garden · TopoCode'")
    browser.find(".live-state", "Live · Claude Code")
    shutil.rmtree(project)
    product.observer.projects_changed()
    browser.find(".banner", "is missing")
    browser.click(".language-button")
    assert browser.text(".banner", "找不到项目文件夹").count("is missing") == 1


def test_a_lost_connection_is_announced_and_an_untracked_project_is_left_alone(project, start, browser):
    browser.open(start(project).url)
    browser.find(".map-box")
    browser.run("""
        window.realFetch = fetch;
        window.fetch = () => Promise.reject(new TypeError("Failed to fetch"));
        const { refreshStatus } = await import("/static/core/live.js");
        await Promise.all([refreshStatus(), refreshStatus()]); // the one that is overtaken must end too
    """)
    assert "not answering" in browser.text(".banner.bad")
    browser.run("window.fetch = realFetch")
    browser.wait_gone(".banner.bad")

    browser.click(".project-switcher")
    browser.click(".menu button", "Discover")
    browser.click("button.untrack")
    browser.find("#banners .empty", "No project is tracked")
    browser.console_errors()  # a request may have been under way
    browser.run("await (await import('/static/catch-up/summary.js')).loadSummary()")
    assert browser.console_errors() == []
    assert browser.run("return document.title") == "TopoCode"


def test_nothing_overflows_and_a_narrow_window_shows_one_pane(home, project, start, browser):
    log = ClaudeLog(home, project)
    with log.turn("word" * 80):
        log.write(f"library/{'long' * 15}.py")
    browser.open(start(project).url)
    browser.find(".turn")
    for width in (500, 800, 2560):
        browser.resize(width, 900)
        overflowing = browser.run("""
            const boxes = [...document.querySelectorAll("body, #header, #timeline, .turn, .view-bar")];
            return boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.id || box.className);
        """)
        assert overflowing == []

    browser.find(".map-box")
    browser.resize(600, 900)
    browser.wait_gone(".map-box")
    browser.click("#tab-timeline")
    browser.press("ArrowRight")
    browser.find(".map-box")
    assert browser.texts("#timeline") == []
    browser.back()
    browser.find("#timeline")
    browser.resize(1440, 900)
    browser.find(".map-box")
    assert browser.texts("#views [role=tab]") == ["Architecture", "File tree"]


def test_a_store_that_cannot_be_read_is_named_until_that_is_dismissed(home, project, start, browser):
    store = lay_files(home, [".local/share/opencode/opencode.db"]) / ".local/share/opencode/opencode.db"
    with closing(sqlite3.connect(store)) as db:
        db.execute("CREATE TABLE threads (id)")
    browser.open(start(project).url)
    browser.find(".banner", "Turns of OpenCode may be missing")
    browser.click(".banner button", "Dismiss")
    browser.reload()
    browser.find("#timeline .empty")
    assert browser.texts(".banner") == []
