from tests.support.product import lay_files


def test_the_panel_is_turned_on_folds_counts_pages_and_shows_errors(project, start, browser):
    lay_files(project, {"big.py": "".join(f"# {'note ' * 20}\nrow_{n} = '<b>{n}</b>'\n" for n in range(900))})
    browser.open(start(project).url)
    browser.click("header button", "Settings")
    browser.click(".settings nav button", "Context engine")
    browser.click("[name='context.enabled']")
    browser.find(".toast", "Saved")
    browser.press("Escape", "Control+k")
    browser.fill(".palette input", "context engine")
    browser.press("Enter")
    browser.click(".context .empty button", "Turn it on")
    browser.click(".context-saved button", "Count them")
    browser.find(".context-saved", "0 tokens saved today")
    browser.fill(".context [name=file]", "big.py")
    browser.press("Enter")
    assert browser.text(".context pre").split("\n")[1] == "row_0 = '<b>0</b>'"
    browser.wait_for(lambda: not browser.text(".context-saved").startswith("0 "))
    browser.click(".context-result button", "Next page")
    browser.wait_for(lambda: "row_0 =" not in browser.text(".context pre"))

    browser.click(".context .chip", "Log")
    browser.fill(".context [name=text]", "tick 1\ntick 2\ntick 3\ntick 4\nERROR lost")
    browser.click(".context .primary")
    browser.find(".context pre", "tick 1 [×4, last at line 4; varies: 1 to 4]")

    browser.click(".context .chip", "Tokens")
    browser.fill(".context [name=source]", "big.py")
    browser.press("Enter")
    browser.find(".context pre", "outline")  # which only a file's answer has

    browser.click(".context .chip", "Search")
    browser.fill(".context [name=pattern]", "a(")
    browser.press("Enter")
    browser.find(".context .error", "not a regular expression")
    assert len(browser.console_errors()) == 1  # the refused request
