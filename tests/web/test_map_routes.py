import time
from datetime import UTC, datetime

from knowledge.map import layouts
from tests.support import logs
from tests.support.logs import ClaudeLog
from tests.support.maps import STORE
from tests.support.product import lay_files


def test_the_map_with_its_edges_parts_and_exports(start, home):
    product = start(lay_files(home / "store", STORE))
    whole = product.get("/api/map")
    assert (whole["architecture"]["revision"], whole["languages"], whole["scanning"]) == (1, ["python"], False)
    assert whole["architecture_job"] == {"busy": False, "pending": False, "error": None}
    assert {"source": "web", "target": "orders", "weight": 4, "inferred": False} in whole["architecture"]["edges"]
    assert [c["id"] for c in whole["architecture"]["components"] if c["can_open"]] == [
        "web",
        "orders",
        "database",
        "mail",
    ]
    assert whole["reading_route"][0] == {"path": "store/main.py", "reason": "entry_point", "count": 1}
    assert whole["layout"]["alongside"] == ["package-markers", "tests"]
    assert product.get("/api/map/edge", source="main", target="web") == {
        "imports": [{"from": "store/main.py", "to": "store/web/part0.py", "line": 1}],
        "total": 1,
    }
    assert product.get("/api/map", inside="orders")["trail"] == [{"id": "orders", "name": "Orders"}]
    for inside in ("nothing", "main", "orders/nothing"):
        assert product.try_get("/api/map", inside=inside)[0] == 404
    assert b"Orders" in product.request("GET", "/api/map/export?format=svg")[1]
    assert b"Part0" in product.request("GET", "/api/map/export?format=mermaid&inside=orders")[1]


def test_a_restart_gives_the_same_map_without_laying_it_out_again(start, project, monkeypatch):
    product = start(project)
    first = product.get("/api/map")
    product.stop()
    monkeypatch.setattr(layouts, "lay_out", None)
    assert start(project).get("/api/map") == first


def test_an_empty_project_has_an_empty_map(start, home):
    (home / "empty").mkdir()
    assert start(home / "empty").get("/api/map")["architecture"] == {"revision": 1, "components": [], "edges": []}


def test_the_page_need_not_wait_for_the_first_scan(start, project):
    product = start(project)
    product.observer.scheduler.stop(10)
    product.observer.maps.forget(product.project)
    early = product.get("/api/map", wait=0)
    assert (early["scanning"], early["architecture"]["components"]) == (True, [])
    assert product.get("/api/map")["architecture"]["components"]


def test_history_says_what_changed_and_which_turn_did_it(start, project, home, monkeypatch):
    log = ClaudeLog(home, project)
    with log.turn("Write the loans"):
        log.write("library/loans.py")
    start(project).stop()  # a scan between the two files below would make a revision of each
    time.sleep(0.005)
    monkeypatch.setattr(logs, "next_time", lambda: datetime.now(UTC).isoformat(timespec="milliseconds")[:-6] + "Z")
    with log.turn("Charge fines"):
        log.write("library/fines.py")
        log.edit("library/loans.py")
    lay_files(project, {"library/fines.py": "def charge(): ...\n", "library/loans.py": "import library.fines\n"})
    product = start(project)
    assert product.post("/api/architecture/revise", mode="incremental") == (
        200,
        {"revision": 2, "changed": False, "model_error": None},
    )
    assert [kept["revision"] for kept in product.get("/api/architecture/history")["revisions"]] == [2, 1]
    changes = product.get("/api/architecture/changes", **{"from": 1, "to": 2})
    assert [part["name"] for part in changes["components_added"]] == ["Fines"]
    assert changes["files_added"] == [{"path": "library/fines.py", "before": None, "after": "fines"}]
    assert [(edge["source"], edge["target"]) for edge in changes["dependencies_added"]] == [("loans", "fines")]
    assert [(edge["source"], edge["target"]) for edge in changes["dependencies_removed"]] == [("loans", "shelf")]
    assert [(turn["request_text"], turn["files"]) for turn in changes["turns"]] == [
        ("Charge fines", ["library/fines.py", "library/loans.py"])
    ]
    assert product.try_get("/api/architecture/changes", **{"from": 1, "to": 3})[0] == 404
    assert product.try_get("/api/architecture/changes", **{"from": 2, "to": 1})[0] == 400


def test_the_tree_search_guide_and_code(start, project, home):
    log = ClaudeLog(home, project)
    with log.turn("Lend books"):
        log.write("library/loans.py")
        log.write("library/gone.py")
    (project / "logo.png").write_bytes(b"\x89PNG\0\0\0\1\0")
    product = start(project)
    tree = {file["path"]: file for file in product.get("/api/file_tree")["files"]}
    assert [path for path, file in tree.items() if file["changed_at"]] == ["library/loans.py"]
    assert (tree["library/loans.py"]["component"], tree["library/loans.py"]["role"]) == ("loans", "source")
    assert product.get("/api/file_search", q="take")["results"][0] == {
        "path": "library/shelf.py",
        "symbol": "take",
        "line": 4,
    }
    guide = product.get("/api/file_guide", file="library/loans.py")
    assert (guide["summary"], guide["component"], guide["imports"]) == ("Lends books.", "loans", ["library/shelf.py"])
    assert guide["imported_by"] == ["library/app.py", "tests/test_loans.py"]
    assert [(turn["request_text"], turn["status"]) for turn in guide["history"]] == [("Lend books", "added")]
    assert product.get("/api/file_guide", file="library/gone.py")["missing"] is True
    assert product.get("/api/file_guide", file="logo.png")["unreadable"] == "logo.png is not a text file."
    assert [product.try_get("/api/file_guide", file=name)[0] for name in ("never.py", "../x", ".env")] == [
        404,
        403,
        403,
    ]
    assert product.get("/api/file_code", file="library/shelf.py", start=4, end=9) == {
        "start": 4,
        "lines": ["def take(book):", "    return book"],
        "total_lines": 5,
    }
