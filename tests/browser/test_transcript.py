from tests.support.logs import ClaudeLog

REPLY = """## Done
All **tests pass** for `lend`, in snake_case_names.
See [docs](https://example.org/a_(b)) or [this](javascript:alert(1)).
![pixel](https://example.org/p.png) <img src=x>

1. One
   - *inner*
2. Two

| Name | Count |
| --- | ---: |
| a \\| b | 2 |

> Quoted

```python
if x < 1: **kept**
```"""


def test_a_card_unfolds_into_its_transcript_and_a_finding_opens_its_run(home, project, start, browser):
    log = ClaudeLog(home, project)
    with log.turn("Add fines", REPLY):
        log.read("library/app.py")
        log.read("library/loans.py")
        log.edit("library/loans.py", "first = 1", "first = 2")
        log.edit("library/loans.py", "second = 1", "second = 2")
        log.run("pytest -q", "E  boom\nFAILED tests/test_loans.py::test_lend\n1 failed in 0.1s", exit_code=1)
    product = start(project)
    browser.open(product.url)
    browser.click(".evidence > summary")

    browser.find(".step-quiet", "2 calls: Read")
    shown = [browser.texts(f".markdown {tag}") for tag in ("h4", "strong", "em", "a", "ol ul li", "td", "pre", "img")]
    assert shown == [
        ["Done"], ["tests pass"], ["inner"], ["docs", "pixel"], ["inner"], ["a | b", "2"], ["if x < 1: **kept**"], []
    ]  # fmt: skip
    browser.click(".step-write + .step-write summary")
    assert "first" not in browser.text(".step-edit .patch", "second = 2")

    log.reply("One more thing.", stop="tool_use")
    log.run("ls")
    product.settle()
    browser.find(".step-call", "ls")
    browser.find(".step-edit[open] .patch")

    with log.turn("Try again", "All tests pass."):
        log.edit("library/loans.py")
        log.run("pytest -q", "E  boom\nFAILED tests/test_loans.py::test_lend\n1 failed in 0.1s", exit_code=1)
    product.settle()
    browser.find(".turn", "Try again")
    browser.click(".finding summary", "Says a check passes")
    browser.click(".finding button", "Show the run")
    browser.find("dialog .focused .failed-names", "test_lend")
    browser.find("dialog .focused pre.output", "boom")
