from tests.support.checkouts import branch_off, init_repository, needs_git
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
