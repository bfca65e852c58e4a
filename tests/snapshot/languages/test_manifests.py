import json

import pytest

from snapshot.languages import read_facts


def test_package_json_keeps_names_and_paths_but_no_scripts():
    package = {
        "name": "@shop/cart",
        "description": "A cart. It is good.",
        "bin": {"cart": "./cli.js"},
        "exports": {"import": "./a.mjs", "require": {"default": "./a.cjs"}},
        "workspaces": {"packages": ["apps/*"]},
        "scripts": {"test": "run --private"},
        "dependencies": {"vue": "https://example.test/vue.tgz"},
    }
    facts = read_facts("package.json", json.dumps(package))
    assert (facts.package, facts.summary) == ("@shop/cart", "A cart.")
    assert facts.settings == {
        "has_command": True,
        "from_registry": {"vue": ""},
        "entries": ["cli.js", "a.mjs", "a.cjs"],
        "exports": {".": ["./a.mjs", "./a.cjs"]},
        "workspaces": ["apps/*"],
        "dependencies": ["vue"],
    }


def test_tsconfig_may_hold_comments_and_trailing_commas():
    text = '{ // a\n"extends": "./base", /* b */ "compilerOptions": {"paths": {"@/*": ["src/*",],},},}'
    assert read_facts("tsconfig.app.json", text).settings == {"extends": ["./base"], "paths": {"@/*": ["src/*"]}}


@pytest.mark.parametrize("text", ["packages:\n  - 'a/*' # apps\n\n  - b\nother:\n  - c\n", 'packages: ["a/*", b]'])
def test_pnpm_workspace(text):
    assert read_facts("pnpm-workspace.yaml", text).settings == {"workspaces": ["a/*", "b"]}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "pyproject.toml",
            '[project]\nname="shop"\ndescription="Sells."\nscripts={shop="shop.cli:main"}\n'
            '[tool.setuptools.packages.find]\nwhere=["code"]',
        ),
        (
            "pyproject.toml",
            '[tool.poetry]\nname="shop"\ndescription="Sells."\nscripts={shop="shop.cli:main"}\npackages=[{from="code"}]',
        ),
        (
            "setup.cfg",
            "[metadata]\nname = shop\ndescription: Sells.\n[options]\npackage_dir =\n  = code\n"
            "[options.entry_points]\nconsole_scripts =\n  shop = shop.cli:main",
        ),
    ],
)
def test_python_manifests(path, text):
    facts = read_facts(path, text)
    assert (facts.package, facts.summary) == ("shop", "Sells.")
    assert facts.settings == {"entries": ["shop.cli"], "roots": ["code"]}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("package.json", '{"name": 3, "exports": 4, "bin": [null], "workspaces": true}'),
        ("package.json", '{"name": "half'),
        ("tsconfig.json", '{"compilerOptions": [], "references": 1}'),
        ("pyproject.toml", "project = 3"),
        ("setup.cfg", "[a]\nb\n  c\n=\n  d"),
    ],
)
def test_a_broken_manifest_declares_nothing(path, text):
    facts = read_facts(path, text)
    assert (facts.package, facts.settings) == ("", {})


@pytest.mark.parametrize(
    "opening",
    [
        "# Shop\n[![build](a.svg)](b) [![cover](c.svg)](d)\n",
        "---\ntitle: The shop of things\n---\n\n```sh\nrun the shop\n\nand then stop\n```\n",
        '<h1>The big shop</h1>\n<p><a href="a">Read the docs</a> | <a href="b">Join us</a></p>\n\n',
        "====\nShop\n====\n\n.. image:: a.svg\n   :alt: the build status\n\n",
        "> [!NOTE]\n> This has moved house.\n\n- a list of things\n\n",
    ],
)
def test_a_readme_gives_its_first_real_sentence(opening):
    text = f"{opening}**Shop** sells `odd_things` to\n[people](http://a.b). It is good."
    assert read_facts("README.md", text).summary == "Shop sells odd_things to people."


def test_a_readme_in_chinese():
    assert read_facts("README.md", "# 商店\n\n一个简单的购物车。还有更多。").summary == "一个简单的购物车。"
