"""What a card says while its turn runs, waits and ends, in a real browser."""

from tests.support.logs import ClaudeLog, append
from tests.support.product import age


def test_a_card_follows_its_turn(start, home, project, browser):
    log = ClaudeLog(home, project)
    log.prompt("Implement the following plan:\n\n# Charge fines")
    log.answer(log.ask("TodoWrite", todos=[{"content": "<b>Add</b> the rate", "status": "in_progress"}]))
    call = log.ask("Bash", command="make")
    age(log.path, 180)
    browser.open(start(project).url)
    browser.find(".turn-title", "Charge fines")
    browser.find(".todo-active", "<b>Add</b> the rate")
    browser.find(".turn-activity", "quiet for ")
    log.answer(call)
    call = log.ask("AskUserQuestion", questions=[{"question": "By day or by week?"}])
    browser.find(".turn-state", "needs an answer")
    browser.find(".turn-quote", "By day or by week?")
    log.answer(call)
    browser.find(".turn-activity", "Thinking")
    append(log.path, {"type": "ai-title", "aiTitle": "Late returns"})
    log.reply("Added. Set FINE_RATE before deploying. Let me know if you need more.")
    browser.find(".turn-quote", "Set FINE_RATE before deploying.")
    browser.find(".turn summary", "1 of 1 to-dos open")
    browser.find(".session-title", "Late returns")
