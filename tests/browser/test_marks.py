from tests.support.logs import ClaudeLog


def test_checks_and_marks_are_shown_filtered_raised_and_undone(home, project, start, browser):
    log = ClaudeLog(home, project)
    with log.turn("Run the suite", "One test fails."):
        log.run("pytest -q | tail", "1 failed, 3 passed in 0.1s")
    with log.turn("Try one test"):
        log.run("pytest tests/test_shelf.py", "1 passed in 0.1s")
        log.edit("library/loans.py")
    with log.turn("Tidy"):
        log.edit("library/app.py")
        log.run("git push --force origin tidy")
    browser.open(start(project).url)

    browser.find(".work .chip", "not run: build, lint, types")
    browser.find(".turn .chip.check")
    assert browser.texts(".turn .chip.check") == ["✗tests · from earlier", "✗tests"]
    browser.hover(".turn .chip.check", "from earlier")
    browser.find(".chip-detail", "pytest tests/test_shelf.py passed")
    browser.click(".turn:not(:has(.changed-files)) .evidence > summary")
    browser.find(".step-call", "pytest -q | tailcheck failed")

    browser.click(".turn .chip.mark", "force push")
    browser.click(".menu button", "Show turns with this mark")
    browser.wait_gone(".turn", "Run the suite")
    assert browser.query("only_mark") == "force_push"
    browser.click(".turn .chip.mark", "force push")
    browser.click(".menu button", "Make this kind a finding")
    browser.find(".finding[data-kind=force_push]")
    browser.click(".toast button", "Undo")
    browser.wait_gone(".finding[data-kind=force_push]")
    browser.click("button", "Settings")
    browser.click("nav button", "Findings and marks")
    browser.click("input[name=mark-force_push]")
    browser.find(".finding[data-kind=force_push]")
