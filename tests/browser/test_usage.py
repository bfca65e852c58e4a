from tests.support.logs import ClaudeLog


def test_a_card_shows_its_cost_and_the_plot_is_read_by_keyboard(home, project, start, browser):
    log = ClaudeLog(home, project)
    for day, model in (("2025-03-03", "claude-sonnet-4-5"), ("2025-03-10", "home-made")):
        log.prompt(f"Ask {model}", timestamp=f"{day}T12:00:00.000Z")
        content, usage = [{"type": "text", "text": "Done."}], {"input_tokens": 1_000_000}
        message = {"id": day, "model": model, "content": content, "usage": usage, "stop_reason": "end_turn"}
        log.record("assistant", message=message, timestamp=f"{day}T12:03:00.000Z")
    browser.open(start(project).url)
    assert browser.text(".turn .usage-figures", "$") == "3 min · 1M tokens · ≈$3.00"
    assert browser.text(".session-facts .usage-figures") == "≈$3.00+"

    browser.click("#header button", "Usage")
    assert browser.text(".usage-gaps") == "1M tokens have no price and are not in the cost."
    assert browser.texts(".usage td:last-child") == ["≈$3.00", "no price"]
    browser.click(".usage .chip", "Tokens")
    browser.press("Tab", "ArrowLeft")
    assert browser.run("return document.activeElement.ariaLabel").endswith("2025 · 1 turn · 1M tokens · ≈$3.00")
    browser.click(".usage .chip", "Component")
    browser.find(".usage tbody tr", "2M")
