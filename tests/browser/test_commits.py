from tests.support.logs import ClaudeLog

ADDRESS = "https://example.com/town/library/pull/7"


def test_a_turn_that_only_commits_shows_that_and_is_not_folded(home, project, start, browser):
    log = ClaudeLog(home, project, gitBranch="fines")
    with log.turn("Is it ready?"):
        log.read("library/loans.py")
    with log.turn("Commit this"):
        log.run("git commit -am 'Charge fines'", "[fines 1a2b3c4] Charge fines")
        log.run("gh pr create --fill", ADDRESS)
    with log.turn("Thanks"):
        log.read("library/app.py")
    browser.open(start(project).url)

    browser.find(".turn-commits li", "Charge fines")
    browser.find(f".turn-commits a[href='{ADDRESS}']", "Pull request #7")
    assert browser.texts(".session-facts code, .turn-branch") == ["fines"]
