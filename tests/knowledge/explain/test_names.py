import pytest

from graph.components.architecture import Component
from knowledge.explain import names
from snapshot.take import take_snapshot
from tests.support.product import lay_files

FILES = {
    "Makefile": "all:\n",
    "shop/cart.py": "class Cart:\n    def add(self): ...\n    def total(self): ...\ndef apply_discount(): ...\n",
    "shop/util.py": "def run(): ...\ndef now(): ...\n",
    "admin/util.py": "def run(): ...\ndef total(): ...\n",
    "web/cartView.test.js": "export function drawCart() {}\n",
    "web/(shop)/[id]/page.js": "",
    "web/(admin)/[id]/page.js": "",
    "kit/package.json": '{"name": "@shop/buttons"}',
    "文档/说明.md": "# 说明\n",
}


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    return take_snapshot(lay_files(tmp_path_factory.mktemp("shop"), FILES), known={})


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("I changed shop/cart.py.", ["shop/cart.py"]),
        ("see `./shop/cart.py:12` and cartView.test.js", ["shop/cart.py", "web/cartView.test.js"]),
        ("shop\\util.py", ["shop/util.py"]),
        ("util.py", ["shop/util.py", "admin/util.py"]),
        ("it imports admin.util now", ["admin/util.py"]),
        ("修改了cart.py文件", ["shop/cart.py"]),
        ("见 文档/说明.md", ["文档/说明.md"]),
        ("Makefile", ["Makefile"]),
        ("I moved web/(shop)/[id]/page.js (see above)", ["web/(shop)/[id]/page.js"]),
        ("(admin)/[id]/page.js", ["web/(admin)/[id]/page.js"]),
        ("cart", ["shop/cart.py"]),
        ("put it in the cart, e.g. art.py or other/cart.py", []),
    ],
)
def test_files(snapshot, text, paths):
    assert [file.path for file in names.files_in(text, snapshot, near={"shop/util.py"})] == paths


@pytest.mark.parametrize(
    ("text", "folders"),
    [("`@shop/buttons`", ["kit"]), ("web/(shop)/", ["web/(shop)"]), ("web/(shop)/[id]/page.js", [])],
)
def test_folders(snapshot, text, folders):
    assert names.folders_in(text, snapshot) == folders


def test_an_absolute_path_within_the_project(snapshot):
    found = names.files_in(f"Wrote {snapshot.root / 'admin/util.py'}", snapshot, ())
    assert [file.path for file in found] == ["admin/util.py"]


@pytest.mark.parametrize(
    ("text", "near", "symbols"),
    [
        ("add", (), ["Cart.add"]),
        ("we add the total and run it", (), []),
        ("we add the total and run it", {"shop/cart.py"}, ["Cart.total"]),
        ("call add() or `total`", (), ["Cart.add", "total", "Cart.total"]),
        ("the add method", (), ["Cart.add"]),
        ("函数add和apply_discount", (), ["Cart.add", "apply_discount"]),
        ("it gives a Cart to drawCart", (), ["Cart", "drawCart"]),
        ("Cart::total and admin.util.run", (), ["Cart.total", "run"]),
        ("the class now has the function run", (), ["run", "run"]),
        ("<Cart />", (), ["Cart"]),
        ("self.add", (), ["Cart.add"]),
        ("Basket.total", (), []),
    ],
)
def test_symbols(snapshot, text, near, symbols):
    assert [symbol.name for _, symbol in names.symbols_in(text, snapshot, near)] == symbols


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("storage", ["store"]),
        ("It moved to Storage.", ["store"]),
        ("the storage component and the order-desk", ["store", "desk"]),
        ("改动了订单服务", ["orders"]),
        ("there is no storage left in Storage/old.py", []),
    ],
)
def test_components(text, ids):
    named = {"store": "Storage", "desk": "Order desk", "orders": "订单服务"}
    components = [Component(key, name, "core") for key, name in named.items()]
    assert [component.id for component in names.components_in(text, components)] == ids


def test_a_glossary_term_is_a_whole_word():
    assert [names.has_term(text, "Loan") for text in ("two loans", "LOAN.", "loaned", "sloan")] == [1, 1, 0, 0]
