import pytest

from tests.support.checkouts import Worker, branch_off, init_repository, needs_git
from tests.support.product import lay_files

ROUTES = """from flask import Flask
from flask_login import login_required
from store import rows

app = Flask(__name__)

@app.get("/notes")
@login_required
def notes(): ...

@app.get("/tags")
@login_required
def tags(): ...
"""


@needs_git
def test_a_branch_is_told_in_the_applications_terms_and_an_import_is_forbidden(home, project, start, browser):
    lay_files(project, {"shop/__init__.py": "", "shop/views.py": ROUTES, "store/rows.py": "def every(): ...\n"})
    work = branch_off(home, init_repository(project), "purge")
    with work.turn("Purge old notes"):
        work.change("shop/views.py", "@app.get", '@app.post("/purge")\ndef purge(): ...\n\n@app.get')
        work.create("shop/limits.py", 'import os\n\nDAYS = os.environ["KEEP_DAYS"]\n')
    browser.open(start(project).url)

    browser.find(".turn .system-sentence", "Adds 1 route and 1 setting.")
    browser.find(".finding[data-kind=route_unguarded]", "POST /purge")
    browser.click(".work .system-sentence", "Adds 1 route and 1 setting.")
    browser.find(".map-impact .system-change", "no guard; its 2 neighbours use login_required")

    browser.click(".map-impact .icon-button")
    browser.click(".map-pane button", "1 import")
    browser.click(".map-pane button", "Forbid this")
    browser.find(".map-pane .tag", "Breaks a rule")

    browser.click("button", "Settings")
    browser.click("nav button", "Import rules")
    browser.find(".rule-settings li", "/shop/ must not import /store/")
    browser.fill(".rule-settings input[name=from]", "store/")
    browser.fill(".rule-settings input[name=to]", "views/")
    browser.click(".rule-settings button", "Add rule")
    browser.find(".rule-settings li", "views/ matches no file.")
    browser.click(".rule-settings button", "Remove")
    browser.wait_gone(".rule-settings li", "1 import breaks it today")


@needs_git
@pytest.mark.parametrize("in_worktree", [False, True])
def test_each_side_of_a_change_draws_what_only_it_has(home, project, start, browser, in_worktree):
    cache = "import redis\n\ndef get(): ...\n"
    files = {
        "shop/views.py": "from cache import keys\n" + ROUTES,
        "cache/keys.py": cache,
        "store/rows.py": "ROWS = []\n",
    }
    lay_files(project, files | {"shop/__init__.py": ""})
    init_repository(project)
    work = branch_off(home, project, "pay") if in_worktree else Worker(home, project)
    with work.turn("Cache the notes"):
        work.create("cache/keys.py", cache)
    with work.turn("Charge for notes, and drop the cache"):
        work.change("shop/views.py", "from cache import keys", "from billing import charges")
        work.change("shop/views.py", '@app.get("/tags")\n@login_required\ndef tags(): ...\n', "# No tags\n")
        work.remove("cache/keys.py")
        work.create("billing/charges.py", "import stripe\n")
    browser.open(start(project).url)

    def picture():
        script = """return [...document.querySelectorAll(".map-box")].map((box) =>
            [box.querySelector("strong").textContent, [box.offsetLeft, box.offsetTop]])"""
        return dict(browser.run(script))

    browser.click(*([".work .system-sentence"] if in_worktree else [".turn-title", "Charge"]))
    browser.find(".map-app", "1 route")
    browser.find(".map-box.new", "Stripe")
    after = picture()
    assert (sorted(after), len(browser.texts(".map-arrow.new"))) == (
        ["Billing", "Library", "Shop", "Store", "Stripe"],
        2,
    )

    browser.click(".map-flip button", "Before")
    browser.find(".map-app", "2 routes")
    browser.find(".map-box .bad", "GET /tags")
    before = picture()
    assert (sorted(before), len(browser.texts(".map-arrow.gone"))) == (
        ["Cache", "Library", "Redis", "Shop", "Store"],
        2,
    )
    assert (before["Shop"], before["Store"]) == (after["Shop"], after["Store"])

    browser.click(".map-impact .icon-button")
    browser.wait_gone(".map-box", "Stripe" if in_worktree else "Redis")
