"""Naming a component and going back to an earlier revision, in a real browser."""

import shutil
from urllib.parse import urlencode

from tests.support.maps import STORE
from tests.support.product import lay_files


def test_a_component_is_renamed_and_a_revision_restored(start, home, browser):
    product = start(lay_files(home / "store", STORE))
    shutil.rmtree(home / "store/store/mail")
    product.post("/api/architecture/revise")
    browser.open(f"{product.url}/?{urlencode({'project': product.project, 'component': 'orders'})}")
    browser.click(".map-details button", "Rename")
    browser.fill("dialog [name=name]", "<b>Till</b>")
    browser.press("Enter")
    browser.find(".map-box[data-component=orders]", "<b>Till</b>")
    browser.choose(".map-menu", "History")
    browser.click("dialog button", "Restore")
    browser.find(".toast", "revision 2")
    assert browser.console_errors() == []
