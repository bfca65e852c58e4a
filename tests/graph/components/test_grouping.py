import json
import random
import re

import pytest

from graph.components import Plan, can_open, draw, follow, parts_of, realise
from graph.components.words import capitalised, common_folder, phrase, spelled_out
from tests.support.maps import STORE, components_of, module, package, survey_of


def sizes(texts):
    return {name: len(component.files) for name, component in components_of(texts).items()}


def test_folders_become_components_in_layers():
    found = components_of(STORE)
    assert {name: component.layer for name, component in found.items()} == {
        "Main": "entry",
        "Web": "entry",
        "Orders": "core",
        "Database": "base",
        "Mail": "base",
    }
    assert found["Orders"].depends_on == ("database", "mail")
    assert found["Orders"].summary == "Turns carts into orders."
    assert found["Mail"].summary == ""


def test_a_tiny_project_gets_one_component_for_each_module_even_in_a_cycle():
    texts = {
        "desk/__init__.py": "",
        "desk/api.py": module("desk.loans"),
        "desk/loans.py": module("desk.shelf", "desk.fines", doc="Lends books."),
        "desk/shelf.py": module("desk.api"),
        "desk/fines.py": module(doc="desk.fines"),
    }
    found = components_of(texts)
    assert {name: component.layer for name, component in found.items()} == {
        "API": "entry",
        "Loans": "core",
        "Shelf": "collaborator",
        "Fines": "base",
    }
    assert [found[name].summary for name in ("Loans", "Fines")] == ["Lends books.", ""]


def test_a_flat_folder_is_one_component_that_opens_into_its_files_ranked():
    texts = STORE | package("store/rules", 40) | {"store/rules/big.py": module(lines=400)}
    rules = components_of(texts)["Rules"]
    parts = parts_of(rules, survey_of(texts)).components
    assert (len(rules.files), len(parts), min(parts, key=lambda part: part.rank).name) == (41, 41, "Big")


def test_small_folders_are_never_merged():
    found = components_of({f"desk/{name}/work.py": module() for name in "abcdefghijklmnop"})
    assert sorted(one.home for one in found.values()) == [f"desk/{name}" for name in "abcdefghijklmnop"]


def test_a_go_package_is_whole_and_its_import_counts_once():
    texts = {f"core/f{n}.go": f"package core\nfunc F{n}() {{}}\n" for n in range(14)}
    survey = survey_of(texts | {"go.mod": "module m\n", "main.go": 'package main\nimport "m/core"\nfunc main() {}\n'})
    edges = realise(draw(survey, Plan()).groups, survey).edges
    assert [(edge.source, edge.target, edge.weight) for edge in edges] == [("main", "core", 1)]


def test_a_rust_module_opens_with_its_head_and_its_tests_draw_no_arrow():
    texts = {
        "Cargo.toml": '[package]\nname = "m"\n',
        "src/lib.rs": "mod search;\nmod text;\n",
        "src/text/mod.rs": "pub fn new() {}\n",
        "src/search.rs": "mod walk;\n#[cfg(test)]\nmod tests {\n    use crate::text::new;\n}\n",
        "src/search/walk.rs": "pub fn run() {}\n",
    }
    search = components_of(texts)["Search"]
    assert search.depends_on == ()
    assert sorted(part.name for part in parts_of(search, survey_of(texts)).components) == ["Search", "Walk"]


def test_a_readme_speaks_only_if_it_describes_the_code():
    notes = {"store/mail/README.md": "Buy a mug today.\n", "store/web/README.md": "The web pages of the shop.\n"}
    found = components_of(STORE | notes)
    assert (found["Mail"].summary, found["Web"].summary) == ("", "The web pages of the shop.")


def test_a_monorepo_has_a_component_for_each_workspace_described_by_its_manifest():
    texts = {}
    for place in ("apps/web", "apps/admin", "packages/ui", "packages/api-client", "packages/billing"):
        texts[f"{place}/package.json"] = json.dumps({"name": place, "description": f"All about {place}."})
        texts |= {f"{place}/src/{name}.ts": "export function run() {\n}\n" for name in ("one", "two")}
    texts |= {f"apps/web/{name}/a.ts": "export function run() {\n" + "\n" * 50 + "}\n" for name in ("pages", "hooks")}
    found = components_of(texts)
    assert sorted(found) == ["API client", "Admin", "Billing", "UI", "Web"]
    assert found["UI"].summary == "All about packages/ui."


def test_deep_packages_are_named_by_their_last_folder():
    top = "src/main/java/com/acme/shop"
    names = ("usermanager/UserManagerImpl", "dto/OrderDto", "service/Orders", "repository/Rows")
    texts = {f"{top}/{name}.java": f"class {name.partition('/')[2]} {{\n}}\n" for name in names}
    assert sorted(components_of(texts)) == ["DTO", "Repository", "Service", "User manager"]


def test_an_app_opens_into_its_folders():
    texts = {}
    for folder in ("backend/app/api", "backend/app/models", "frontend/src/api", "frontend/src/pages"):
        texts |= package(folder, 3)
    assert sorted(components_of(texts)) == ["Backend app", "Frontend"]
    texts |= {
        f"{half}/{name}": "import flask\n"
        for half in ("backend", "frontend")
        for name in ("requirements.txt", "app.py")
    }
    assert {name: part.app for name, part in components_of(texts).items() if part.kind == "folder"} == {
        "API (backend)": "backend",
        "Models": "backend",
        "API (frontend)": "frontend",
        "Pages": "frontend",
    }


def test_a_folder_of_many_small_widgets_stays_whole():
    texts = {**package("api", 4), **package("pages", 4), **package("store", 4), **package("router", 4)}
    texts |= {f"widgets/w{n}/view.py": module() for n in range(18)}
    assert sizes(texts) == {"API": 4, "Pages": 4, "Store": 4, "Router": 4, "Widgets": 18}


def test_tables_that_are_loaded_by_name_are_a_foundation():
    tables = {f"store/tables/t{n}.py": "import store.db.part0\n" + "ROW = 1\n" * 80 for n in range(5)}
    assert components_of(STORE | tables)["Tables"].layer == "base"


def test_io_and_net_are_features_outside_java_packages():
    texts = {**package("src/io", 4), **package("src/io/util", 2), **package("src/net", 4), **package("src/net/tcp", 2)}
    assert sorted(components_of(texts | package("src/time", 4) | package("src/sync", 4))) == [
        "IO",
        "Net",
        "Sync",
        "Time",
    ]


def test_any_file_of_a_go_package_may_describe_it():
    texts = {f"{name}/{file}.go": f"package {name}\nfunc A() {{\n}}\n" for name in "abcd" for file in "xyz"}
    texts["a/y.go"] = "// Package a serves the metrics.\n" + texts["a/y.go"]
    assert components_of(texts)["A"].summary == "Serves the metrics."


def test_a_large_component_opens_into_parts_that_cover_it():
    survey = survey_of(STORE)
    whole = {component.id: component for component in realise(draw(survey, Plan()).groups, survey).components}
    assert [name for name, component in whole.items() if can_open(component, survey)] == [
        "web",
        "orders",
        "database",
        "mail",
    ]
    parts = parts_of(whole["orders"], survey).components
    assert len(parts) == 7
    assert sorted(path for part in parts for path in part.files) == list(whole["orders"].files)


def test_a_source_folder_may_share_its_name_with_what_stands_alongside():
    texts = {**package("src/tests", 2), **package("src/core", 2), "tests/test_a.py": module()}
    groups = draw(survey_of(texts), Plan()).groups
    assert len({group.id for group in groups}) == len({group.name for group in groups}) == len(groups)


@pytest.mark.parametrize("seed", range(60))
def test_any_project_is_covered_once_and_the_same_in_any_order(seed):
    chance = random.Random(seed)
    words = [
        "src",
        "lib",
        "api",
        "core",
        "utils",
        "说明",
        "a b",
        "index",
        "__init__",
        "main",
        "x",
        "io",
        "com",
        "_",
        "db",
    ]
    folders = ["".join(f"{chance.choice(words)}/" for _ in range(chance.randrange(4))) for _ in range(1 + seed % 20)]
    paths = [f"{chance.choice(folders)}{chance.choice(words)}{chance.choice(['', n])}.py" for n in range(1 + seed * 2)]
    dotted = [path[:-3].replace("/", ".") for path in paths]
    texts = {path: module(*chance.choices(dotted, k=2)) if chance.random() < 0.9 else "" for path in paths}
    found = components_of(texts)
    assert found == components_of(dict(reversed(texts.items())))
    survey = survey_of(texts)
    plan = draw(survey, Plan())
    assert sorted(path for group in plan.groups for path in group.files) == sorted(texts)
    assert follow(plan, survey, survey.files) == plan
    assert len({c.id for c in found.values() if re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", c.id)}) == len(found)


@pytest.mark.parametrize(
    ("label", "name"),
    [("http_client", "HTTP client"), ("urls", "URLs"), ("XMLParser", "XML parser"), ("grpc", "gRPC"), ("说明", "说明")],
)
def test_labels_are_written_as_names(label, name):
    assert capitalised(phrase(label)) == name


def test_a_run_together_label_is_divided_as_the_project_divides_it():
    assert spelled_out("uimanager", ["Other", "UIManagerModule"]) == "UIManager"
    assert spelled_out("view", ["ViewGroup"]) == "view"


def test_the_common_folder_is_made_of_whole_names():
    assert common_folder(["a/b/x.py", "a/bc/y.py", "a/b-c/z.py"]) == "a"
    assert common_folder(["a/b/x.py", "a/b/c/y.py"]) == "a/b"
    assert common_folder(["x.py", "a/y.py"]) == ""


def test_the_server_of_an_app_with_both_sides_is_opened():
    server = package("server/routes", 3) | package("server/jobs", 3) | package("server/store", 3)
    texts = server | package("src/pages", 9) | package("src/widgets", 9)
    assert set(components_of(texts)) == {"Routes", "Jobs", "Store", "Pages", "Widgets"}


def test_namesakes_in_one_app_are_named_after_their_folders():
    texts = {"ui/pyproject.toml": "", "ui/manage.py": module("django")}
    for folder in ("ui/src/views", "ui/src/store", "ui/src/next/views", "ui/src/next/forms"):
        texts |= package(folder, 20 if "next" in folder else 3)
    assert {"Views (ui)", "Views (next)"} <= set(components_of(texts))


def test_a_small_tool_beside_a_server_is_one_part():
    texts = {"api/pyproject.toml": "", "api/manage.py": module("django"), **package("api/shop", 70)}
    texts["mover/pyproject.toml"] = '[project]\nname = "mover"\n[project.scripts]\nmove = "part0:work"\n'
    assert sizes(texts | package("mover", 3))["Mover"] == 3


def test_namesakes_are_told_apart_by_the_folder_that_differs_and_never_by_a_number():
    texts = {}
    for root in ("api/app", "db/app", "jobs/app"):
        texts |= {f"{root}/pyproject.toml": ""} | package(f"{root}/src", 50)
    assert set(components_of(texts)) == {"App (api)", "App (db)", "App (jobs)"}
