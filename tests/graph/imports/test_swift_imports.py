from graph.imports import Resolver
from snapshot.facts import Import
from tests.support.brace_languages import edges, project

PACKAGE = {
    "Package.swift": """let package = Package(name: "Shop", targets: [
        .target(name: "Money", path: "Libs/Cash"),
        .target(name: "Store", dependencies: [.target(name: "Money")]), .executableTarget(name: "App")])""",
    "Libs/Cash/Price.swift": "public struct Price {}\npublic struct Item {}\nstruct Lone { let cart: Cart }",
    "Sources/Store/Cart.swift": "@_exported import Money\npublic struct Cart { let item: Item }",
    "Sources/Store/Item.swift": "struct Item {}",
    "Libs/Cash/List.swift": "public struct List {}",
    "Sources/App/Page.swift": "import SwiftUI\nimport Money\nlet page = List {}",
    "Sources/App/Lists.swift": "import Money\nlet lists: [Money.List] = []",
    "Sources/App/main.swift": 'import Store\nprint("\\(Price.zero) Cart")',
}


def test_a_file_sees_its_own_module_first_and_then_those_it_imports():
    assert edges(PACKAGE) == {
        "Sources/Store/Cart.swift": ["Sources/Store/Item.swift"],
        "Sources/App/Lists.swift": ["Libs/Cash/List.swift"],
        "Sources/App/main.swift": ["Libs/Cash/Price.swift"],
    }


def test_extensions_nested_types_and_private_names():
    assert edges(
        {
            "App/Cart.swift": "struct Cart { var line: Line; func f<Row>(r: Row, s: Secret) {} }",
            "App/Cart+Line.swift": "extension Cart { struct Line {} }",
            "App/Row.swift": "struct Row {}\nstruct Line {}\nprivate struct Secret {}\nfunc log() {}",
            "App/Text.swift": "extension String { func asTitle() {}\n func map() {} }",
            "App/Page.swift": "struct Page { func f(a: Cart.Line) { name.asTitle(); log() } }",
            "App/Other.swift": "struct Other { func f() { names.map(); names.log() } }",
        }
    ) == {
        "App/Cart.swift": ["App/Cart+Line.swift"],
        "App/Cart+Line.swift": ["App/Cart.swift"],
        "App/Page.swift": ["App/Cart+Line.swift", "App/Cart.swift", "App/Row.swift", "App/Text.swift"],
    }


def test_only_the_modules_of_others_are_outside():
    resolver = Resolver(project(PACKAGE))
    found = [resolver.outside_package("Sources/App/a.swift", Import(name)) for name in ("Vapor", "Money", "UIKit")]
    assert found == ["Vapor", None, None]
