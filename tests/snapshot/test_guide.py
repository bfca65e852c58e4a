from snapshot.guide import build_guide
from snapshot.languages.calls import SymbolCall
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
    return build_guide(safe_path(folder, name))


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
