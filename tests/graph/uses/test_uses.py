import pytest

from graph.imports import Resolver, link
from graph.uses import Definition, Uses
from graph.uses.words import FileWords
from tests.support.sources import snapshot_of


def uses_in(texts, assumed=()):
    snapshot = snapshot_of(texts)
    return Uses(snapshot, link(snapshot), Resolver(snapshot), texts.get, assumed)


def users(texts, path, name, sure=True):
    uses = uses_in(texts)
    found = uses.uses_of(uses.find(path, name))
    return [f"{use.path}:{use.line} {use.within}".strip() for use in found if use.sure is sure]


SHOP = {
    "shop/__init__.py": "from .tax import rate as tax_rate\nfrom .cart import *\n",
    "shop/tax.py": "RATES = {\n    1: 2,\n}\ndef rate():\n    return RATES\n",
    "shop/cart.py": "__all__ = ['Cart']\nclass Cart:\n    def total(self): ...\ndef hidden(): ...\n",
}


def test_python_names_resolve_through_aliases_modules_and_reexports():
    app = "import shop.tax\nfrom shop import tax_rate as r\n@mark(r)\ndef a():\n    return f'{shop.tax.rate()}'\n"
    assert users({**SHOP, "app.py": app}, "shop/tax.py", "rate") == ["app.py:3 a", "app.py:5 a"]


@pytest.mark.parametrize(
    "code",
    [
        "# rate()\nx = 'rate()'",
        "def a(rate):\n    return rate()",
        "def a():\n    rate = 1\n    return rate",
        "x = [rate for rate in y]",
        "x = lambda rate: rate",
        "call(rate=1)",
        "other.rate()",
    ],
)
def test_what_only_looks_like_a_use_is_none(code):
    assert users({**SHOP, "app.py": f"from shop.tax import rate\n{code}\n"}, "shop/tax.py", "rate") == []


def test_a_wildcard_brings_only_what_all_lists():
    uses = uses_in({**SHOP, "app.py": "from shop import *\nCart(hidden())\n"})
    assert [(use.text, use.column) for use in uses.names_in("app.py")] == [("Cart", 0)]


def test_a_method_is_sure_only_on_a_plain_receiver():
    app = """from shop import Cart
class Gift(Cart):
    def a(self, cart: Cart, other):
        self.total()
        cart.total()
        self.kept = Cart()
        self.kept.total()
        Cart().total()
        other.total()
"""
    texts = {**SHOP, "app.py": app}
    assert users(texts, "shop/cart.py", "Cart.total") == [f"app.py:{line} Gift.a" for line in (4, 5, 7, 8)]
    assert users(texts, "shop/cart.py", "Cart.total", sure=False) == ["app.py:9 Gift.a"]


def test_a_constant_is_a_symbol():
    assert uses_in(SHOP).find("shop/tax.py", "RATES") == Definition("shop/tax.py", "RATES", "constant", 1, 3)
    assert users(SHOP, "shop/tax.py", "RATES") == ["shop/tax.py:5 rate"]


def test_the_uses_of_a_removed_symbol_are_found_by_assuming_it():
    gone = Definition("shop/tax.py", "vat", "function", 1, 1)
    uses = uses_in({**SHOP, "app.py": "from shop import tax\ntax.vat()\n"}, [gone])
    assert [(use.path, use.line) for use in uses.uses_of(gone)] == [("app.py", 2)]


def test_circular_reexports_end():
    assert uses_in({"a.py": "from b import x\nx()\n", "b.py": "from a import x\n"}).names_in("a.py") == []


def test_script_names_resolve_through_every_kind_of_export():
    texts = {
        "tax.ts": "export default function rate() {}\n",
        "all.ts": "export { default as vat } from './tax';\n",
        "index.ts": "export * from './all';\nexport * as all from './all';\n",
        "a.ts": "import { vat, all } from './index';\nvat();\nall.vat();\nf({ vat: 1 }, (vat) => vat);\n",
        "b.js": "const any = require('./tax');\nany();\n",
        "C.vue": '<template><p :a="r()"/></template>\n<script setup>\nimport r from "./tax"\n</script>\n',
    }
    assert users(texts, "tax.ts", "rate") == ["C.vue:1 C", "a.ts:2", "a.ts:3", "b.js:2"]


def test_a_typescript_method_resolves_through_an_injected_field():
    texts = {
        "cart.ts": "export class Cart {\n  total() {}\n}\n",
        "till.ts": "import { Cart } from './cart';\nclass Till {\n  constructor(private readonly cart: Cart) {}\n"
        "  pay() {\n    this.cart.total();\n  }\n}\n",
    }
    assert users(texts, "cart.ts", "Cart.total") == ["till.ts:5 Till.pay"]


def test_go_sees_its_package_and_its_imports():
    texts = {
        "go.mod": "module x.org/shop\n",
        "cart/cart.go": "package cart\ntype Cart struct{}\n",
        "cart/total.go": "package cart\nfunc (c *Cart) Total() {}\n",
        "main.go": 'package main\nimport k "x.org/shop/cart"\nfunc main() {\n\tk := k.Cart{}\n\tk.Total()\n}\n',
    }
    assert users(texts, "cart/cart.go", "Cart") == ["cart/total.go:2 Cart.Total", "main.go:4 main"]
    assert users(texts, "cart/total.go", "Cart.Total") == ["main.go:5 main"]


def test_rust_follows_pub_use_and_paths():
    texts = {
        "src/lib.rs": "mod tax;\nmod till;\npub use tax::{rate as vat};\n",
        "src/tax.rs": "pub fn rate() {}\n",
        "src/till.rs": "use crate::vat;\nfn a() {\n    vat();\n    super::tax::rate();\n}\nfn b(vat: u8) { vat; }\n",
    }
    assert users(texts, "src/tax.rs", "rate") == ["src/till.rs:3 a", "src/till.rs:4 a"]


def test_java_and_kotlin_use_each_other():
    texts = {
        "a/Cart.java": "package a;\npublic class Cart {\n  void total() {}\n}\n",
        "a/Till.java": "package a;\nclass Till {\n  Cart cart;\n  void pay() { cart.total(); }\n}\n",
        "b/Pay.kt": "package b\nimport a.Cart as Bag\nfun pay(bag: Bag) {\n  bag.total()\n}\n",
    }
    assert users(texts, "a/Cart.java", "Cart.total") == ["a/Till.java:4 Till.pay", "b/Pay.kt:4 pay"]


def test_a_c_prototype_stands_for_its_function():
    texts = {
        "tax.h": "int rate(void);\n",
        "tax.c": '#include "tax.h"\nint rate(void) { return 1; }\n',
        "main.c": '#include "tax.h"\nint main(void) { return rate(); }\n',
        "other.c": "static int rate(void) { return 2; }\nint b(void) { return rate(); }\n",
    }
    assert users(texts, "tax.c", "rate") == users(texts, "tax.h", "rate") == ["main.c:2 main"]


@pytest.mark.parametrize(
    "index",
    ["import vat from './tax';\nexport { vat };\n", f"export {{ default as vat, {'Shape, ' * 400} }} from './tax';\n"],
    ids=["imported first", "as long as minified code"],
)
def test_a_list_of_exports_passes_a_new_name_on(index):
    texts = {"tax.ts": "export default function rate() {}\n", "a.ts": "import { vat } from './index';\nvat();\n"}
    assert users({**texts, "index.ts": index}, "tax.ts", "rate") == ["a.ts:2"]


def test_a_quoted_annotation_is_a_use_and_gives_a_type():
    app = """from shop import Cart
def a(cart: "Cart"):
    cart.total({1: 1, cart: "Cart"}, "Cart")
def b() -> list["Cart"]: ...
def c(kind: Literal["Cart"] = "Cart"): ...
"""
    assert users({**SHOP, "app.py": app}, "shop/cart.py", "Cart") == ["app.py:2 a", "app.py:4 b"]
    assert users({**SHOP, "app.py": app}, "shop/cart.py", "Cart.total") == ["app.py:3 a"]


def test_an_import_in_a_class_body_is_a_member():
    app = "class Till:\n    from shop.tax import rate\n    def pay(self):\n        self.rate()\n"
    assert users({**SHOP, "app.py": app}, "shop/tax.py", "rate") == ["app.py:4 Till.pay"]


def test_a_variable_under_if_or_try_is_a_symbol_unless_it_replaces_an_import():
    app = "try:\n    import yaml\nexcept OSError:\n    yaml = None\ndef a():\n    b = 1\nif yaml:\n    MODE = 1\n"
    assert [one.name for one in uses_in({"app.py": app}).definitions("app.py")] == ["a", "MODE"]


def test_a_fully_qualified_class_needs_no_import():
    texts = {
        "Cart.java": "package org.a;\npublic class Cart {\n  static void open() {}\n}\n",
        "Till.java": "package org.b;\nclass Till {\n  void pay() { org.a.Cart.open(); }\n  com.x.Cart other;\n}\n",
    }
    assert users(texts, "Cart.java", "Cart") == users(texts, "Cart.java", "Cart.open") == ["Till.java:3 Till.pay"]


def test_a_ruby_call_without_brackets_may_be_a_method():
    texts = {
        "cart.rb": "class Cart\n  def net_total\n  end\n  def name\n  end\nend\n",
        "till.rb": "def pay(thing)\n  thing.net_total + thing.name\nend\n",
    }
    assert [(use.text, use.sure) for use in uses_in(texts).names_in("till.rb")] == [("net_total", False)]


def test_svelte_markup_uses_components_and_functions():
    texts = {
        "tax.js": "export function rate() {}\n",
        "Row.svelte": "<p>row</p>\n",
        "App.svelte": "<script>\nimport Row from './Row.svelte';\nimport { rate } from './tax';\n</script>\n"
        "<Row on:click={() => rate()} />\n{#if rate()}rate{/if}\n",
    }
    assert users(texts, "tax.js", "rate") == ["App.svelte:5 App", "App.svelte:6 App"]
    assert users(texts, "Row.svelte", "Row") == ["App.svelte:5 App"]


def test_a_cpp_method_resolves_through_namespaces_and_typed_variables():
    texts = {
        "cart.hpp": "namespace shop {\nclass Cart {\n public:\n  int total();\n};\n}\n",
        "cart.cpp": '#include "cart.hpp"\nnamespace shop {\nint Cart::total() { return 1; }\n}\n',
        "main.cpp": '#include "cart.hpp"\nint pay(shop::Cart* kept) {\n  shop::Cart cart;\n  cart.total();\n'
        "  return kept->total();\n}\n",
    }
    assert users(texts, "cart.cpp", "Cart.total") == ["main.cpp:4 pay", "main.cpp:5 pay"]


def test_only_changed_files_are_read_again_for_their_words():
    before, after = (snapshot_of({"a.py": "old", "b.py": text}).files for text in ("old", "new\nlines\n"))
    words = FileWords()
    assert all(words.has(path, "old", lambda path: "old") for path in before)
    kept = words.of_unchanged(before, after)
    assert [kept.has(path, "old", lambda path: "new") for path in ("a.py", "b.py")] == [True, False]
