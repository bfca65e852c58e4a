SERVICE = """import os

from fastapi import FastAPI

app = FastAPI()
HOOK = os.environ["SLACK_WEBHOOK_URL"]


@app.get("/fines")
def fines(): ...
"""


def test_routes_and_settings_are_listed_searched_and_shown_in_the_guide(project, start, browser):
    (project / "library/api.py").write_text(SERVICE)
    browser.open(start(project).url)
    browser.click("button", "Routes and tables")
    browser.find(".system-rows li", "GET /fines")
    browser.fill(".system input", "webhook")
    browser.click(".system-rows a", "library/api.py:6")
    browser.wait_gone(".dialog.system")
    browser.find(".guide-routes", "GET /fines")
    browser.find(".guide-resources", "Slack")
    browser.press("Control+k")
    browser.fill(".palette input", "get /fines")
    browser.click(".palette .option", "GET /fines")
    browser.wait_for(lambda: browser.query("line") == "9")
