from graph.system.apps import find_apps
from snapshot.project_roles import roles_of
from tests.support.brace_languages import project


def test_a_user_interface_is_an_app_only_with_a_main():
    files = {
        "phone/pubspec.yaml": "name: phone",
        "phone/lib/main.dart": "import 'package:flutter/material.dart';\nvoid main() {}",
        "widgets/pubspec.yaml": "name: widgets",
        "widgets/lib/app.dart": "import 'package:flutter/material.dart';",
        "views/Package.swift": "",
        "views/Sources/Views/Row.swift": "import SwiftUI",
        "server/Package.swift": 'Package(name: "server")',
        "server/Sources/App/Start.swift": "import Vapor\n@main enum Start {}",
    }
    found = {app.root: app.framework or app.kind for app in find_apps(project(files))}
    assert found == {"phone": "Flutter", "server": "Vapor", "views": "library", "widgets": "library"}


def test_roles_in_flutter_and_xcode_projects():
    expected = {
        "app/pubspec.yaml": "tooling",
        "app/lib/main.dart": "source",
        "app/lib/cart.mocks.dart": "generated",
        "app/ios/Runner/AppDelegate.swift": "tooling",
        "app/example/lib/a.dart": "tooling",
        "example_web/pubspec.yaml": "tooling",
        "example_web/lib/main.dart": "tooling",
        "plugin/pubspec.yaml": "tooling",
        "plugin/ios/Classes/Camera.swift": "source",
        "ShopUITests/Robot.swift": "test",
        "Shop/Contests/List.swift": "source",
        "Carthage/Checkouts/A/A.swift": "vendored",
    }
    assert roles_of(expected) == expected
