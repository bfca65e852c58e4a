"""The architecture view, in a real browser."""

from datetime import UTC, datetime
from urllib.parse import urlencode

import pytest

from tests.support.logs import ClaudeLog
from tests.support.product import lay_files

# Each package's modules, and the packages that each of those imports.
PACKAGES = {
    "web": (["routes", "forms", "auth"], ["checkout", "catalogue", "payments", "storage"]),
    "checkout": (["cart", "pricing", "coupons", "receipt", "tax", "totals"], ["catalogue", "payments", "storage"]),
    "catalogue": (["search", "stock", "products"], ["storage"]),
    "payments": (["cards", "invoices", "refunds"], ["storage"]),
    "storage": (["orders", "tables", "queries"], []),
}
SUMMARY = "Keeps <b>orders</b>."


def module(*imported):
    imports = "".join(f"import {package}.{PACKAGES[package][0][0]}\n" for package in imported)
    return imports + "".join(f"\n\ndef step_{number}():\n    return {number}\n" for number in range(5))


@pytest.fixture
def shop(home):
    files = {f"{name}/{each}.py": module(*used) for name, (modules, used) in PACKAGES.items() for each in modules}
    files |= {f"{name}/__init__.py": "" for name in PACKAGES}
    files["storage/__init__.py"] = f'"""{SUMMARY}"""\n'
    files["web/routes.py"] += '\n\nif __name__ == "__main__":\n    step_0()\n'
    files["tests/test_cart.py"] = "import checkout.cart\n"
    return lay_files(home / "shop", files)


@pytest.fixture
def product(start, shop):
    return start(shop)


@pytest.fixture
def page(product, browser):
    visit(browser, product)
    browser.find(".map-box")
    return browser


def visit(browser, product, **query):
    browser.open(f"{product.url}/?{urlencode({'project': product.project, **query})}")


def box(name):
    return f".map-box[data-component={name}] .map-face"


def edges(page, tone):
    return page.run("return [...document.querySelectorAll(arguments[0])].map((g) => g.dataset.edge).sort()", tone)


def focused(page):
    return page.run("return document.activeElement.closest('.map-box')?.dataset.component")


def make_storage_import_checkout(product, shop, home):
    log, text = ClaudeLog(home, shop), module("checkout")
    with log.turn("Expire coupons when an order is saved"):
        log.write("storage/expiry.py", text)
        lay_files(shop, {"storage/expiry.py": text})
    product.settle()
    assert product.post("/api/architecture/revise", mode="incremental")[0] == 200


def test_the_picture_counts_hidden_edges_is_exported_and_fits_any_window(page, tmp_path):
    assert sorted(page.texts(".map-title strong")) == ["Catalogue", "Checkout", "Payments", "Storage", "Web"]
    assert page.texts(".map-box[data-component=storage] .map-summary") == [SUMMARY.rstrip(".")]
    assert page.text(".map-hidden").startswith(f"{9 - len(edges(page, '.map-arrow'))} more edge")
    page.hover(box("storage"))
    page.find(".map-key.in")
    assert edges(page, ".map-arrow.in") == ["catalogue storage", "checkout storage", "payments storage", "web storage"]

    page.devtools("Page.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    page.choose(".map-menu", "Mermaid")
    saved = tmp_path / "architecture.mmd"
    page.wait_for(lambda: saved.exists() and '["Checkout"]' in saved.read_text(encoding="utf-8"), "the download")

    fits = """
        const stage = document.querySelector(".map-stage"), picture = stage.firstChild;
        return picture.offsetWidth <= stage.clientWidth && picture.offsetWidth > 0.6 * stage.clientWidth
            && parseFloat(getComputedStyle(picture).fontSize);
    """
    page.resize(800, 700)
    page.wait_for(lambda: page.run(fits) == 14, "a narrow picture with text of the usual size")
    page.resize(2560, 1440)
    page.wait_for(lambda: page.run(fits) == 17.5, "a zoomed picture")


def test_an_arrow_and_a_component_list_their_imports_as_they_are_on_disk(page, shop):
    page.click("[data-edge='checkout storage']")
    assert page.text(".map-edge h3") == "Checkout → Storage"
    assert sorted(page.texts(".map-box.dim strong")) == ["Catalogue", "Payments", "Web"]
    page.find(".map-edge li", "checkout/cart.py:3")
    lay_files(shop, {"checkout/cart.py": "\n" + module("catalogue", "payments", "storage")})
    page.find(".map-edge li", "checkout/cart.py:4")

    page.click(box("catalogue"))
    assert page.query("component") == "catalogue"
    page.click(".map-details button", "3 imports")
    page.find(".map-edge li", "catalogue/")
    assert page.text(".map-edge h3") == "Catalogue → Storage"
    assert page.texts(".map-edge li")[0] == "catalogue/products.py:1 imports storage/orders.py"
    page.click(".map-details .path", "stock.py")
    assert page.query("file") == "catalogue/stock.py"


def test_the_keyboard_opens_a_component_and_a_revision_explains_a_conflict(page):
    page.run("document.querySelector(arguments[0]).focus()", box("web"))
    page.press("ArrowDown", "Enter")
    assert (focused(page), page.query("component")) == ("checkout", "checkout")
    page.press("Tab", "Enter")
    page.find(".map-trail strong", "Checkout")
    assert page.query("inside") == "checkout"
    page.press("Escape")
    page.find(".map-trail strong", "shop")
    assert (focused(page), page.query("inside")) == ("checkout", None)

    page.run("""
        const real = fetch;
        const conflict = new Response('{"error": {"code": "busy"}}', { status: 409 });
        const held = new Promise((resolve) => (window.release = () => resolve(conflict)));
        window.fetch = (url, init) => (url.endsWith("/revise") ? ((window.fetch = real), held) : real(url, init));
    """)
    page.choose(".map-menu", "Revise")
    page.find(".map-revising")
    page.run("release()")
    page.find(".toast", "already running")
    page.wait_gone(".map-revising")
    page.choose(".map-menu", "Revise")
    page.find(".toast", "up to date")


def test_a_turn_lights_its_components_and_its_new_dependency(page):
    event = {
        "files": [{"path": "storage/orders.py"}],
        "impact": {
            "components": ["storage"],
            "imports_added": [{"from": "storage/orders.py", "to": "web/routes.py", "line": 4}],
            "dependencies_added": [{"from": "storage", "to": "web"}, {"from": "web", "to": "payments"}],
        },
    }
    select_this_turn = """
        const [real, event] = [fetch, arguments[0]];
        window.fetch = async (url, init) =>
            url.startsWith("/api/event?") ? Response.json(event) : real(url.replace("&event_id=made-up", ""), init);
        (await import("/static/core/state.js")).navigate({ turn: "made-up" });
    """
    page.run(select_this_turn, event)
    page.find(".map-box.changed")
    assert page.texts(".map-box.changed .map-title") == ["Storage1 changed"]
    assert edges(page, ".map-arrow.new") == ["web payments"]  # the server knows nothing of the other
    assert page.texts(".map-new p, .map-new li, .map-impact summary") == [
        "New dependency Storage → Web",
        "storage/orders.py:4 imports web/routes.py",
        "New dependency Web → Payments",
    ]
    page.click(".map-flip button", "Before")
    page.wait_gone("[data-edge='web payments']")


def test_a_live_update_keeps_focus_and_scroll_and_enters_the_history(page, product, shop, home, monkeypatch):
    monkeypatch.setattr("tests.support.logs.next_time", lambda: datetime.now(UTC).isoformat())
    page.resize(1000, 700)
    page.click(box("storage"))
    body = page.find(".map-details .map-pane-body")
    assert page.run("arguments[0].scrollTop = 12; return arguments[0].scrollTop", body) == 12
    make_storage_import_checkout(product, shop, home)
    page.find(".map-details", "5 files")
    page.find(".map-details a", "Expire coupons")
    assert (focused(page), page.run("return arguments[0].scrollTop", body)) == ("storage", 12)
    page.choose(".map-menu", "History")
    assert "Storage → Checkout" in page.text(".map-changes .map-group", "New dependencies")
    page.click(".map-changes a", "Expire coupons")
    assert page.query("turn") == product.events()[0]["event_id"]


def test_a_stale_bookmark_leads_back_to_the_whole_map(product, browser):
    visit(browser, product, inside="gone")
    browser.click(".state a", "Show the whole map")
    browser.find(box("web"))
    assert all("404" in error for error in browser.console_errors())


def test_a_project_without_code_says_what_to_do(start, home, browser):
    (home / "empty").mkdir()
    visit(browser, start(home / "empty"))
    assert "exclusions in Settings" in browser.text(".view .state.empty")
