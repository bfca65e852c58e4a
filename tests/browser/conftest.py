import os

import pytest

from tests.support.browser import Browser, why_unavailable


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    if reason := why_unavailable():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    browser = Browser(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.quit()


@pytest.fixture
def browser(chromium):
    """The shared browser. An error in its console fails the test.

    Name it after the server among a test's arguments, so that the page is left before the server stops.
    """
    chromium.console_errors()
    yield chromium
    errors = chromium.console_errors()
    chromium.run("if (location.protocol === 'http:') localStorage.clear()")
    chromium.open("about:blank")
    chromium.resize(1440, 900)
    assert errors == []
