"""A symbol or file that a turn removed is reported only while something still uses it."""

import pytest

from tests.support.checkouts import branch_off, init_repository, needs_git
from tests.support.product import lay_files, observe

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


@needs_git
def test_a_rename_in_a_worktree_is_judged_by_that_worktree(home, project):
    init_repository(lay_files(project, SHOP))
    agent = branch_off(home, project, "gross")
    with agent.turn("Rename"):
        agent.change("shop/prices.py", "def net", "def gross")
    assert [(one.kind, one.resolved_by) for one in observe(project)[0].findings] == [("broken_reference", None)]
    with agent.turn("Mend"):
        agent.change("shop/cart.py", "net", "gross")
    renamed, mended = observe(project)
    assert [one.resolved_by for one in renamed.findings] == [mended.event_id]


USERS = {
    "ts": ("export function net() {}\n", "import * as tax from './tax';\ntax.net();\n"),
    "go": ("package shop\nfunc net() {}\n", "package shop\nfunc pay() { net() }\n"),
    "java": ("class Tax {\n  static void net() {}\n}\n", "class Till {\n  void pay() { Tax.net(); }\n}\n"),
    "cs": ("class Tax {\n  public static void net() {}\n}\n", "class Till {\n  void Pay() { Tax.net(); }\n}\n"),
    "php": ("<?php\nclass Tax {\n  static function net() {}\n}\n", "<?php\nTax::net();\n"),
    "rb": ("class Tax\n  def self.net\n  end\nend\n", "def pay\n  Tax.net\nend\n"),
    "swift": ("func net() {}\n", "func pay() {\n  net()\n}\n"),
    "dart": ("void net() {}\n", "import 'tax.dart';\nvoid pay() { net(); }\n"),
}


@pytest.mark.parametrize(
    ("ending", "name"), [*((each, "net") for each in USERS), *((each, "Tax") for each in ("java", "cs", "php", "rb"))]
)
def test_a_rename_is_found_in_other_languages(agent, project, ending, name):
    lay_files(project, dict(zip((f"shop/tax.{ending}", f"shop/till.{ending}"), USERS[ending], strict=True)))
    with agent.turn("Rename"):
        agent.replace(f"shop/tax.{ending}", name, f"{name}2")
    uses = [finding.evidence["uses"] for finding in agent.events()[0].findings]
    assert uses == [[{"path": f"shop/till.{ending}", "line": 2}]]
