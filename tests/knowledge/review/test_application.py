"""A turn in the application's terms, routes without a guard, and forbidden imports."""

import pytest

from tests.support.checkouts import branch_off, init_repository, needs_git
from tests.support.product import Product, lay_files

GUARD = "user=Depends(current_user)"
NOTES = f"""from fastapi import APIRouter, Depends
from shop.auth import current_user

router = APIRouter(prefix="/notes")

@router.get("/")
def every({GUARD}): ...

@router.delete("/{{id}}")
def remove(id: int, {GUARD}): ...
"""
SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "shop/__init__.py": "",
    "shop/auth.py": "def current_user(): ...\n",
    "shop/main.py": "from fastapi import FastAPI\nfrom shop import notes\n\napp = FastAPI()\n"
    'app.include_router(notes.router, prefix="/api")\n',
    "shop/models.py": "from sqlmodel import SQLModel\n\nclass Note(SQLModel, table=True):\n    id: int\n",
    "shop/notes.py": NOTES,
}


@pytest.fixture
def shop(project, agent):
    lay_files(project, SHOP)
    return agent


def told(event):
    return [(each.change, each.name, f"{each.file}:{each.line}") for each in event.impact.system]


def add_route(agent, path, parameters=""):
    agent.replace(
        "shop/notes.py", "@router.delete", f'@router.post("{path}")\ndef new({parameters}): ...\n\n@router.delete'
    )


def test_each_turn_is_told_with_the_prefixes_of_its_time(shop):
    with shop.turn("Pin notes"):
        add_route(shop, "/pin", GUARD)
        shop.replace("shop/models.py", "    id: int\n", "    id: int\n    pinned: bool\n")
        shop.create("shop/limits.py", 'import os\n\nMOST = os.environ["MOST_PINS"]\n')
    with shop.turn("Version the routes"):
        shop.replace("shop/main.py", '"/api"', '"/v2"')
    with shop.turn("Comment"):
        shop.replace("shop/notes.py", "router =", "# Notes\nrouter =")
    first, second, third = shop.events()
    assert told(first) == [
        ("added", "POST /api/notes/pin", "shop/notes.py:9"),
        ("added", "note.pinned", "shop/models.py:5"),
        ("added", "MOST_PINS", "shop/limits.py:3"),
    ]
    assert [change for change, *_ in told(second)] == ["added"] * 3 + ["removed"] * 3
    assert (told(third), shop.findings()) == ([], {})


def test_a_resource_that_only_an_import_shows_is_told(shop):
    with shop.turn("Charge"):
        shop.create("shop/charges.py", "import stripe\n")
    with shop.turn("Comment"):
        shop.replace("shop/notes.py", "router =", "# Notes\nrouter =")
    assert told(shop.events()[0]) == [("added", "Stripe", "shop/charges.py:1")]


def test_a_lost_guard_is_found_and_resolved_when_it_is_back(shop):
    with shop.turn("Simplify"):
        shop.replace("shop/notes.py", f"id: int, {GUARD}", "id: int")
    with shop.turn("Mend"):
        shop.replace("shop/notes.py", "id: int", f"id: int, {GUARD}")
    assert shop.findings() == {"Simplify": ["route_unguarded < Mend"]}


@pytest.mark.parametrize(
    ("prompt", "path", "is_found"),
    [
        ("Purge", "/purge", True),
        ("Purge, and make sure it is not public", "/purge", True),
        ("Add a public feed", "/feed", False),
        ("Probe", "/health", False),
    ],
)
def test_a_new_route_needs_its_neighbours_guard(shop, prompt, path, is_found):
    with shop.turn(prompt):
        add_route(shop, path)
    assert shop.findings() == ({prompt: ["route_unguarded"]} if is_found else {})


def test_a_guard_on_the_router_and_a_moved_file_are_no_loss(shop, project):
    with shop.turn("Guard once"):
        shop.replace("shop/notes.py", f"every({GUARD})", "every()")
        shop.replace("shop/notes.py", '"/notes"', '"/notes", dependencies=[Depends(current_user)]')
    with shop.turn("Move"):
        (project / "shop/models.py").rename(project / "shop/tables.py")
        shop.run("mv shop/models.py shop/tables.py")
    assert (list(map(told, shop.events())), shop.findings()) == ([[], []], {})


@needs_git
def test_a_branch_in_a_worktree_is_told_by_its_net_effect(home, project):
    work = branch_off(home, init_repository(lay_files(project, SHOP)), "pins")
    with work.turn("Try"):
        work.change("shop/models.py", "    id: int\n", "    id: int\n    tried: bool\n")
        work.change("shop/notes.py", "@router.delete", '@router.post("/pin")\ndef pin(): ...\n\n@router.delete')
        work.commit("Try")
    with work.turn("Rename"):
        work.change("shop/models.py", "tried", "pinned")
    product = Product(project).settle()
    try:
        system = product.get("/api/change", branch="pins")["impact"]["system"]
        assert [(each["name"], each["missing_guards"]) for each in system] == [
            ("POST /api/notes/pin", ["current_user"]),
            ("note.pinned", []),
        ]
        assert product.get("/api/catch_up/cards")["cards"][0]["system"] == system
        assert [len(event["impact"]["system"]) for event in product.events()] == [2, 2]
        description = product.get("/api/change/description", branch="pins")["markdown"]
        assert "Adds the route `POST /api/notes/pin`, with no guard (`shop/notes.py:9`)" in description
        assert "Adds the column `note.pinned` (`shop/models.py:5`)" in description
    finally:
        product.stop()


def test_a_rule_judges_later_turns_and_lists_what_breaks_it_today(shop, project):
    with shop.turn("Before the rule"):
        shop.create("shop/web/old.py", "from shop import models\n")
    product = Product(project).settle()
    try:
        assert product.post("/api/rules", rules=[{"from": "shop/web/", "to": " "}])[0] == 400
        product.post("/api/rules", rules=[{"from": "shop/web/", "to": "models.py"}, {"from": "none/", "to": "*.py"}])
        with shop.turn("Break it"):
            shop.create("shop/web/new.py", "from shop import models\n")
            shop.create("shop/web/test_new.py", "from shop import models\n")
        with shop.turn("Mend it"):
            shop.replace("shop/web/new.py", "import models", "import auth")
        before, broken, mended = product.settle().events()
        assert before["findings"] == []
        assert [(f["kind"], f["path"], f["resolved_by"]) for f in broken["findings"]] == [
            ("rule_broken", "shop/web/new.py", mended["event_id"])
        ]
        assert product.get("/api/rules")["standing"] == [
            {"breaches": [{"from": "shop/web/old.py", "to": "shop/models.py", "line": 1}], "total": 1, "unmatched": []},
            {"breaches": [], "total": 0, "unmatched": ["none/"]},
        ]
        product.post("/api/rules", rules=[])
        assert [event["findings"] for event in product.settle().events()] == [[], [], []]
    finally:
        product.stop()
