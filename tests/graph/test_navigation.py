from pathlib import Path

from graph.navigation import TreeFile, file_tree, importers, search
from snapshot.facts import FileFacts, ProjectFile, Snapshot, Symbol


def project_file(path, *symbols, role="source"):
    facts = FileFacts(lines=3, symbols=tuple(Symbol(name, "function", 1, 2) for name in symbols))
    return path, ProjectFile(path, 1, 1, "python", role, facts)


SNAPSHOT = Snapshot(
    Path("project"),
    dict(
        [
            project_file("app.py", "add_to_cart"),
            project_file("shop/cart.py", "Cart", "Cart.total"),
            project_file("shop/Billing.py", "Invoice.total"),
            project_file("shop/web/cart_view.py"),
            project_file("tests/cart.py", role="test"),
        ]
    ),
)


def found(query, limit=50):
    return [hit.symbol.name if hit.symbol else hit.path for hit in search(SNAPSHOT, query, limit)]


def test_the_tree_puts_folders_first():
    tree = file_tree(SNAPSHOT, {"app.py": ["shop/cart.py"]}, {"app.py": "entry"})
    assert [file.path for file in tree[:3]] == ["shop/web/cart_view.py", "shop/Billing.py", "shop/cart.py"]
    assert tree[-1] == TreeFile("app.py", "python", "source", "entry", ("shop/cart.py",), 3)


def test_importers_of_files_and_of_go_packages():
    imports = {"b.py": ["a.py"], "a.py": [], "main.go": ["store"]}
    paths = ["a.py", "store/db.go", "store/db_test.go", "store/notes.md"]
    assert [importers(imports, path) for path in paths] == [["b.py"], ["main.go"], [], []]


def test_exact_names_and_source_come_first():
    assert found("CART") == [
        "shop/cart.py",
        "Cart",
        "tests/cart.py",
        "shop/web/cart_view.py",
        "add_to_cart",
        "Cart.total",
    ]
    assert found("cart", limit=1) == ["shop/cart.py"]


def test_more_words_narrow_the_search():
    assert found("billing total") == ["Invoice.total"]
    assert found("Cart::total") == ["Cart.total"]
    assert found("crtvw") == ["shop/web/cart_view.py"]
    assert found("  ") == found("(*") == []


def test_a_path_is_found_however_a_tool_wrote_it():
    def first(query):
        hit = search(SNAPSHOT, query)[0]
        return hit.path, hit.line

    for query in ("shop/cart.py:2", "./shop/cart.py:2:7:", "/srv/my app/shop/cart.py#L2", r"C:\x\shop\cart.py(2,7)"):
        assert first(query) == ("shop/cart.py", 2)
    assert first("./app.py") == ("app.py", None)
    assert found("./shop/we") == ["shop/web/cart_view.py"]
    assert found("/elsewhere/other.py") == []


def test_a_dotted_module_and_a_name_in_it():
    assert found("shop.web.cart_view") == ["shop/web/cart_view.py"]
    assert found("shop.cart.Cart.total") == ["Cart.total"]
