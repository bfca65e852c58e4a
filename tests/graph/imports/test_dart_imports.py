from graph.imports import Resolver, link
from snapshot.facts import Import
from tests.support.brace_languages import edges, project

FILES = {
    "app/pubspec.yaml": "name: app\ndependencies:\n  core:\n    path: ../new/core\n",
    "app/lib/main.dart": "import 'package:core/core.dart';\nimport 'package:app/ui/cart.dart';\nimport 'dart:io';",
    "app/lib/ui/cart.dart": "import '/main.dart';\npart 'cart.g.dart';",
    "app/lib/ui/cart.g.dart": "part of 'cart.dart';",
    "core/pubspec.yaml": "name: core",
    "core/lib/core.dart": "",
    "new/core/pubspec.yaml": "name: core",
    "new/core/lib/core.dart": "",
}


def test_addresses_lead_to_files_of_the_right_package():
    assert edges(FILES) == {
        "app/lib/main.dart": ["app/lib/ui/cart.dart", "new/core/lib/core.dart"],
        "app/lib/ui/cart.dart": ["app/lib/main.dart", "app/lib/ui/cart.g.dart"],
        "app/lib/ui/cart.g.dart": ["app/lib/ui/cart.dart"],
    }


def test_a_part_makes_no_cycle_with_its_library():
    assert [each.deferred for each in link(project(FILES)).links["app/lib/ui/cart.g.dart"]] == [True]


def test_only_the_packages_of_others_are_outside():
    resolver = Resolver(project(FILES))
    modules = ("package:http/http.dart", "package:core/gone.dart", "dart:io", "gone.dart")
    assert [resolver.outside_package("app/lib/a.dart", Import(each)) for each in modules] == ["http", None, None, None]
