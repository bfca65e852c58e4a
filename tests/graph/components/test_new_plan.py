import json
import random
import re

import pytest

from graph.components import Plan, can_open, draw, parts_of, realise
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
    assert found["Mail"].summary == "Defines store_mail_0, store_mail_1 and store_mail_2."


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
    assert [found[name].summary for name in ("Loans", "Fines")] == ["Lends books.", "Defines work."]


def test_a_flat_package_is_clustered_by_names_and_imports():
    texts = {"kit/__init__.py": "import kit.parse_text\n", "kit/utils.py": module(), "kit/errors.py": module()}
    for feature in ("parse", "render", "cache", "upload"):
        texts[f"kit/{feature}_text.py"] = module("kit.utils", lines=200)
        texts |= {f"kit/{feature}_{feature[0]}{n}.py": module(f"kit.{feature}_text", "kit.errors") for n in range(2)}
    found = components_of(texts)
    assert found["Public API"].files == ("kit/__init__.py",)
    assert found["Errors & utilities"].layer == "base"
    assert found["Render"].files == ("kit/render_r0.py", "kit/render_r1.py", "kit/render_text.py")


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


def test_the_halves_of_a_project_name_their_parts():
    texts = {}
    for folder in ("backend/app/api", "backend/app/models", "frontend/src/api", "frontend/src/pages"):
        texts |= package(folder, 3)
    assert sorted(components_of(texts)) == ["Backend API", "Backend models", "Frontend API", "Frontend pages"]


def test_a_dominant_flat_folder_gives_up_a_family_of_names():
    texts = {**package("net", 2), **package("disk", 2), **package("shell", 2)}
    texts |= {f"codec/{name}.py": module() for name in ("bits", "block", "frame", "header", "window", "stream", "ring")}
    texts |= {f"codec/hash{tail}.py": module() for tail in ("", "_chain", "_tree", "_rolling")}
    assert sizes(texts) == {"Codec": 7, "Codec hash": 4, "Disk": 2, "Net": 2, "Shell": 2}


def test_a_folder_of_many_small_widgets_stays_whole():
    texts = {**package("api", 4), **package("pages", 4), **package("store", 4), **package("router", 4)}
    texts |= {f"widgets/w{n}/view.py": module() for n in range(18)}
    assert sizes(texts) == {"API": 4, "Pages": 4, "Store": 4, "Router": 4, "Widgets": 18}


def test_tables_that_are_loaded_by_name_are_a_foundation():
    tables = {f"store/tables/t{n}.py": "import store.db.part0\n" + "ROW = 1\n" * 80 for n in range(5)}
    assert components_of(STORE | tables)["Tables"].layer == "base"


def test_a_small_caller_is_not_merged_with_a_small_foundation():
    texts = {"events/bus.py": module(), "hooks/run.py": module(*(f"f{n}.part0" for n in range(6)))}
    for n in range(11):
        texts |= package(f"f{n}", 4, *["events.bus"] * (n > 5))
    assert not any({"events/bus.py", "hooks/run.py"} <= set(one.files) for one in components_of(texts).values())


def test_io_and_net_are_features_outside_java_packages():
    texts = {**package("src/io", 4), **package("src/io/util", 2), **package("src/net", 4), **package("src/net/tcp", 2)}
    assert sorted(components_of(texts | package("src/time", 4) | package("src/sync", 4))) == [
        "IO",
        "Net",
        "Sync",
        "Time",
    ]


def test_a_component_with_no_words_names_its_public_definitions():
    code = "package a\ntype Shelf struct {\n}\nfunc (s Shelf) Take() {\n}\nfunc hidden() {\n}\nfunc Open() {\n}\n"
    found = components_of({"shelf.go": code, "Card.vue": "<template>\n</template>\n"})
    assert [found[name].summary for name in ("Shelf", "Card")] == ["Defines Shelf and Open.", "Defines Card."]


def test_any_file_of_a_go_package_may_describe_it():
    texts = {f"{name}/{file}.go": f"package {name}\nfunc A() {{\n}}\n" for name in "abcd" for file in "xyz"}
    texts["a/y.go"] = "// Package a serves the metrics.\n" + texts["a/y.go"]
    assert components_of(texts)["A"].summary == "Serves the metrics."


def test_a_large_component_opens_into_parts_that_cover_it():
    survey = survey_of(STORE)
    whole = {component.id: component for component in realise(draw(survey, Plan()).groups, survey).components}
    assert [name for name, component in whole.items() if can_open(component, survey)] == ["web", "orders", "database"]
    parts = parts_of(whole["orders"], survey).components
    assert len(parts) == 6
    assert sorted(path for part in parts for path in part.files) == list(whole["orders"].files)


def test_a_source_folder_may_share_its_name_with_what_stands_alongside():
    texts = {**package("src/tests", 2), **package("src/core", 2), "tests/test_a.py": module()}
    groups = draw(survey_of(texts), Plan()).groups
    assert len({group.id for group in groups}) == len({group.name for group in groups}) == len(groups)


@pytest.mark.parametrize("seed", range(60))
def test_any_project_is_covered_once_in_balance_and_the_same_in_any_order(seed):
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
    assert sorted(path for component in found.values() for path in component.files) == sorted(texts)
    assert len({c.id for c in found.values() if re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", c.id)}) == len(found) <= 12
    if len(texts) >= 15:
        assert len(found) >= 4
        assert max(len(component.files) for component in found.values()) <= 0.6 * len(texts)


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
