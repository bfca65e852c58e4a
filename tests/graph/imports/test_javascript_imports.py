import json

import pytest

from graph.imports import Resolver
from tests.support.sources import resolve, snapshot_of

EMPTY = """
web/src/a.ts web/src/a.js web/src/view.tsx web/src/parts.ts web/src/parts/index.ts web/src/B.vue web/src/lib/c.js
web/src/own/d.ts shared/e.ts ui/src/index.ts ui/src/forms/input.tsx old/lib/main.js vite/app/f.ts tests/react/index.js
"""
CONFIGS = {
    "package.json": {"workspaces": ["ui", "old"]},
    "tsconfig.base.json": {"extends": "./web/tsconfig.json", "compilerOptions": {"paths": {"@shared/*": ["shared/*"]}}},
    "web/tsconfig.json": {"extends": "../tsconfig.base"},
    "web/package.json": {"imports": {"#own/*": {"default": "./src/own/*.js"}}},
    "ui/package.json": {"name": "@shop/ui", "exports": {".": "./dist/esm/index.js", "./*": "./dist/forms/*.js"}},
    "old/package.json": {"name": "old", "main": "lib/main"},
    "vite/tsconfig.json": {"references": [{"path": "./tsconfig.app.json"}]},
    "vite/tsconfig.app.json": {"compilerOptions": {"baseUrl": "."}},
    "tests/react/package.json": {"name": "react"},
}
PROJECT = dict.fromkeys(EMPTY.split(), "") | {path: json.dumps(config) for path, config in CONFIGS.items()}


@pytest.mark.parametrize(
    ("path", "module", "expected"),
    [
        ("web/src/x.ts", "./a.js", ["web/src/a.ts"]),
        ("web/src/x.js", "./a", ["web/src/a.js"]),
        ("web/src/x.ts", "./view.js", ["web/src/view.tsx"]),
        ("web/src/x.ts", "./parts", ["web/src/parts.ts"]),
        ("web/src/parts/x.ts", ".", ["web/src/parts/index.ts"]),
        ("web/src/x.vue", "@/B.vue?raw", ["web/src/B.vue"]),
        ("web/src/x.svelte", "$lib/c", ["web/src/lib/c.js"]),
        ("web/src/x.ts", "#own/d", ["web/src/own/d.ts"]),
        ("web/src/x.ts", "@shared/e", ["shared/e.ts"]),
        ("web/src/x.ts", "@shop/ui", ["ui/src/index.ts"]),
        ("web/src/x.ts", "@shop/ui/input", ["ui/src/forms/input.tsx"]),
        ("web/src/x.ts", "old", ["old/lib/main.js"]),
        ("web/src/x.ts", "../../old", ["old/lib/main.js"]),
        ("vite/x.ts", "app/f", ["vite/app/f.ts"]),
        ("vite/x.ts", "app/missing", None),
        ("web/src/x.ts", "@shared/missing", None),
        ("web/src/x.ts", "../../../shared/e", None),
        ("web/src/x.ts", "node:fs", None),
        ("web/src/x.ts", "fs/promises", None),
        ("web/src/x.ts", "react/jsx-runtime", "react"),
        ("web/src/x.ts", "@scope/name/deep", "@scope/name"),
    ],
)
def test_resolution(path, module, expected):
    assert resolve(Resolver(snapshot_of(PROJECT)), path, f'import "{module}"') == expected


def targets_of_main(module, files):
    texts = {path: json.dumps(each) if isinstance(each, dict) else each for path, each in files.items()}
    snapshot = snapshot_of({"web/main.ts": f'import "{module}";', **texts})
    return Resolver(snapshot).targets("web/main.ts", snapshot.files["web/main.ts"].facts.imports[0])


def test_a_shared_tsconfig_may_speak_of_the_folder_that_extends_it():
    files = {
        "packages/config/package.json": {"name": "@shop/config", "exports": {"./web": "./browser.json"}},
        "packages/config/browser.json": {"compilerOptions": {"paths": {"#own/*": ["${configDir}/parts/*"]}}},
        "web/tsconfig.json": {"extends": "@shop/config/web"},
        "web/parts/cart.ts": "",
    }
    assert targets_of_main("#own/cart", files) == ["web/parts/cart.ts"]


def test_root_folders_act_as_one_and_suffixes_are_tried_first():
    options = {"rootDirs": ["web", "made"], "moduleSuffixes": [".tv", ""]}
    files = {"tsconfig.json": {"compilerOptions": options}, "made/cart.ts": "", "made/cart.tv.ts": ""}
    assert targets_of_main("./cart", files) == ["made/cart.tv.ts"]


@pytest.mark.parametrize(
    ("wanted", "members", "is_local"),
    [("^1.0.0", [], False), ("^4", ["queue"], False), ("^1.0.0", ["queue"], True), ("file:../queue", [], True)],
)
def test_a_dependency_from_the_registry_is_no_local_namesake(wanted, members, is_local):
    files = {
        "package.json": {"workspaces": members},
        "web/package.json": {"dependencies": {"queue": wanted}},
        "queue/package.json": {"name": "queue", "version": "1.2.0"},
        "queue/index.js": "",
    }
    assert targets_of_main("queue", files) == ["queue/index.js"] * is_local
