import pytest

from graph.uses.calls import find_calls
from snapshot.guide import SymbolCall, build_guide
from snapshot.paths import safe_path

CART = '''"""The cart. HIDDEN."""
import numpy as np
from shop.tax import rate

class Cart(Base):
    def total(self):
        # HIDDEN(1)
        if (self.count()):
            return np.sum(rate("HIDDEN()")).count()

    def count(self):
        return count() + self.count()

def run():
    Cart()

if __name__ == "__main__":
    run()
'''


def guide_of(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return build_guide(safe_path(folder, name), find_calls)


def test_a_guide_holds_names_and_lines_but_no_code(tmp_path):
    guide = guide_of(tmp_path, "cart.py", CART)
    assert (guide.role, guide.language, guide.summary, guide.lines) == ("source", "python", "The cart.", 18)
    assert [(symbol.name, symbol.start, symbol.end) for symbol in guide.symbols][:2] == [
        ("Cart", 5, 12),
        ("Cart.total", 6, 9),
    ]
    assert (guide.startup.start, guide.startup.calls) == (17, (SymbolCall("run", 18, symbol="run"),))
    assert "HIDDEN" not in repr(guide)


def test_calls_are_resolved_only_where_the_file_shows_their_meaning(tmp_path):
    assert {symbol.name: symbol.calls for symbol in guide_of(tmp_path, "cart.py", CART).symbols} == {
        "Cart": (),
        "Cart.total": (
            SymbolCall("self.count", 8, symbol="Cart.count"),
            SymbolCall("np.sum", 9, module="numpy"),
            SymbolCall("rate", 9, module="shop.tax"),
            SymbolCall("count", 9),
        ),
        "Cart.count": (SymbolCall("count", 12), SymbolCall("self.count", 12, symbol="Cart.count")),
        "run": (SymbolCall("Cart", 15, symbol="Cart"),),
    }


def test_a_bare_name_means_a_method_in_java(tmp_path):
    text = "import java.util.List;\nclass A {\n  void a() {\n    b(List.of());\n  }\n  void b(Object o) {}\n}\n"
    calls = {symbol.name: symbol.calls for symbol in guide_of(tmp_path, "A.java", text).symbols}
    assert calls["A.a"] == (SymbolCall("b", 4, symbol="A.b"), SymbolCall("List.of", 4, module="java.util.List"))


def test_a_file_saved_on_windows_gives_the_same_guide(tmp_path):
    assert guide_of(tmp_path, "a.py", CART.replace("\n", "\r\n"), "utf-16") == guide_of(tmp_path, "a.py", CART)


@pytest.mark.parametrize(
    ("name", "text", "first_line"),
    [
        ("a.py", 'x = 1\n# Why.\n@router.post(\n    "/)",\n\n    tags=[1],\n)\n@cached\ndef add(): ...\n', 2),
        ("a.py", "# About the file.\n\ndef add(): ...\n", 3),
        ("a.py", "x = f(\n    1)  # Not its own.\ndef add(): ...\n", 3),
        ("a.ts", "let x;\n/**\n\n * Adds.\n */\nexport function add() {}\n", 2),
        ("a.rs", "use x;\n/// Adds.\n#[inline]\nfn add() {}\n", 2),
        ("A.java", "class A {\n  @Inject B b;\n  /** Adds. */\n  @Override\n  void add() {}\n}\n", 3),
    ],
)
def test_the_code_of_a_symbol_starts_at_its_doc_comment_and_decorators(tmp_path, name, text, first_line):
    assert guide_of(tmp_path, name, text).symbols[-1].code_start == first_line


def test_a_guide_says_when_its_code_is_too_large_to_show(tmp_path):
    guide = guide_of(tmp_path, "big.py", "def add(): ...\n" + f"# {'x' * 98}\n" * 6000)
    assert (guide.code_too_large, guide.symbols[0].name) == (True, "add")
    assert not guide_of(tmp_path, "cart.py", CART).code_too_large
