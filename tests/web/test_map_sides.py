"""The map with room for both sides of a branch."""

from tests.support.checkouts import branch_off, init_repository, needs_git
from tests.support.product import lay_files

APP = 'import sqlite3\nfrom flask import Flask\n\napp = Flask(__name__)\n\n@app.get("/")\ndef home(): ...\n'


@needs_git
def test_a_full_map_makes_room_for_a_branch_and_moves_no_box(home, project, start):
    lay_files(project, {f"part{number}/code.py": "X = 1\n" for number in range(24)})
    lay_files(project, {"shop/views.py": APP, "shop/schema.sql": "CREATE TABLE a (id);\nCREATE TABLE b (id);\n"})
    work = branch_off(home, init_repository(project), "move")
    with work.turn("Move to PostgreSQL"):
        work.change("shop/views.py", "import sqlite3", "from storage import rows")
        work.change("shop/schema.sql", "CREATE TABLE b (id);\n", "")
        work.create("storage/rows.py", "import psycopg2\n")
        work.create("shop/forms/login.py", "X = 1\n")
    product = start(project)
    today, both = product.get("/api/map"), product.get("/api/map", branch="move")

    columns, with_sides = ({box: at[1] for box, at in each["layout"]["places"].items()} for each in (today, both))
    assert columns.items() <= with_sides.items()
    assert sorted(with_sides.keys() - columns.keys()) == ["folder:storage", "resource:postgres"]
    assert (both["sides"]["before"]["resource:sqlite"]["tables"], both["captions"]["resource:sqlite"]["tables"]) == (
        2,
        1,
    )
    behind = product.get("/api/map/edge", branch="move", source="shop", target="folder:storage")
    assert [(each["file"], each["line"]) for each in behind["lines"]] == [("shop/views.py", 1)]
    assert product.get("/api/map")["layout"] == today["layout"]
    assert product.try_get("/api/map", event_id="unknown")[0] == 404
