from graph.imports import Resolver, link
from graph.uses import Uses
from tests.support.brace_languages import project


def users(files, path, name):
    snapshot = project(files)
    uses = Uses(snapshot, link(snapshot), Resolver(snapshot), files.get)
    return [(use.path, use.line) for use in uses.uses_of(uses.find(path, name)) if use.sure]


def test_dart_names_go_through_exports_prefixes_and_parts():
    files = {
        "lib/src/tax.dart": "int tax() => 1;",
        "lib/shop.dart": "export 'src/tax.dart';",
        "lib/bill.dart": "import 'shop.dart';\npart 'total.dart';",
        "lib/total.dart": "part of 'bill.dart';\nString total() => 'tax: ${tax()}';",
        "lib/prefixed.dart": "import 'shop.dart' as shop;\nint a() => shop.tax();\nint b() => tax();",
        "lib/shown.dart": "import 'shop.dart' show other;\nint c() => tax();",
    }
    assert users(files, "lib/src/tax.dart", "tax") == [("lib/prefixed.dart", 2), ("lib/total.dart", 2)]


def test_swift_members_are_found_in_extensions_and_globals_in_the_module():
    files = {
        "Cart.swift": "struct Cart {\n  func show() {\n    total()\n  }\n}",
        "Total.swift": "extension Cart {\n  func total() {}\n}",
        "Limit.swift": "let limit = 3",
        "Pay.swift": 'func pay(for cart: Cart) {\n  print("\\(cart.total()) of \\(limit)")\n}',
        "Hide.swift": "func hide(limit: Int) {\n  print(limit)\n}",
    }
    assert users(files, "Total.swift", "Cart.total") == [("Cart.swift", 3), ("Pay.swift", 2)]
    assert users(files, "Limit.swift", "limit") == [("Pay.swift", 2)]
