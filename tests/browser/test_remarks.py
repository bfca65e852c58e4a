from tests.support.checkouts import branch_off, init_repository, needs_git

LINE = '[data-path="library/fines.py"] [data-side=new][data-line="{}"] .patch-numbers'
TYPED = "return document.querySelector('.remark textarea')?.value"


@needs_git
def test_a_remark_from_draft_to_prompt(home, project, start, browser):
    worker = branch_off(home, init_repository(project), "fines")
    with worker.turn("Charge fines"):
        worker.create("library/fines.py", "RATE = 20\n\n\ndef fine(days):\n    return days * RATE\n")
    product = start(project)
    browser.open(f"{product.url}/?review_branch=fines")
    browser.click(LINE.format(4))
    browser.find(".remark textarea:focus")
    browser.press("Alt+ArrowDown")
    browser.find(".remark.editing:focus-within", "lines 4–5")
    browser.press(*"Cap")
    browser.wait_for(lambda: [one["end_line"] for one in product.get("/api/comments", branch="fines")["drafts"]] == [5])

    with worker.turn("Explain it"):
        worker.change("library/fines.py", "RATE = 20", "# In cents.\nRATE = 20")
    browser.find(".remark.editing:focus-within", "lines 5–6")
    browser.press(*" it")
    browser.reload()
    browser.wait_for(lambda: browser.run(TYPED) == "Cap it")
    browser.click(".remark textarea")
    browser.press("Control+Enter")
    assert browser.text(".remark-text") == "Cap it"
    browser.find(".copy-remarks", "Copy 1 remark as a prompt")

    browser.click(".remark button", "Edit")
    browser.find(".remark textarea:focus")
    browser.press("!", "Control+Enter")
    browser.find(".remark-text", "Cap it!")
    browser.click(".remark button", "Delete")
    browser.wait_gone(".remark")
    browser.click(".toast button", "Undo")
    browser.click(".remark button", "Resolve")
    browser.find(".remark.resolved", "Cap it!")
    browser.find(".copy-remarks:disabled")
