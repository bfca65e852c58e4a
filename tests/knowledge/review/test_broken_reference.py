"""A symbol or file that a turn removed is reported only while something still uses it."""

import pytest

from tests.support.product import lay_files

SHOP = {
    "shop/__init__.py": "",
    "shop/prices.py": "RATE = 2\n\n\ndef net(x):\n    return x\n\n\n"
    "class Row(dict):\n    def get(self):\n        return 1\n",
    "shop/cart.py": "from shop import prices\n\n\ndef total(row: prices.Row):\n"
    "    return prices.net(row.get()) * prices.RATE\n",
}


@pytest.fixture
def shop(project, agent):
    lay_files(project, SHOP)
    return agent


@pytest.mark.parametrize(("old", "new", "names"), [("def net", "def gross", ["net"]), ("RATE", "TAX", ["RATE"])])
def test_a_rename_that_leaves_a_use_is_resolved_by_the_turn_that_mends_it(shop, old, new, names):
    with shop.turn("Rename"):
        shop.replace("shop/prices.py", old, new)
    [finding] = shop.events()[0].findings
    assert (finding.evidence["names"], finding.evidence["uses"]) == (names, [{"path": "shop/cart.py", "line": 5}])
    with shop.turn("Mend"):
        shop.replace("shop/cart.py", names[0], new.split()[-1])
    assert shop.findings() == {"Rename": ["broken_reference < Mend"]}


def test_a_deleted_file_is_resolved_by_the_users_own_edit(shop, project):
    with shop.turn("Tidy"):
        shop.remove("shop/prices.py")
    assert shop.findings() == {"Tidy": ["broken_reference"]}
    lay_files(project, {"shop/cart.py": "def total(): ...\n"})
    assert shop.findings() == {"Tidy": ["broken_reference < Tidy"]}


def test_a_re_export_and_an_inherited_method_break_nothing(shop):
    with shop.turn("Move"):
        shop.create("shop/money.py", "def net(x):\n    return x\n")
        shop.replace("shop/prices.py", "def net(x):\n    return x\n", "from shop.money import net\n")
        shop.replace("shop/prices.py", "    def get(self):\n        return 1\n", "    pass\n")
    assert shop.findings() == {}
