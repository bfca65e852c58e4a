import json
from contextlib import closing

import pytest

from knowledge.memory.notebook.folder import Notebook
from knowledge.pipeline.folder_picker import pasted_folder
from knowledge.store import Store, projects
from tests.support.logs import ClaudeLog
from tests.support.product import lay_files, observe, run_command, wait_for
from tests.support.repositories import add_worktree, make_repository


@pytest.fixture
def work(home):
    return lay_files(home / "work", {"api/go.mod": "", "zebra/package.json": "", ".hidden/a": "", "My App/a": ""})


def prompts(product, project):
    return [event["request_text"] for event in product.settle().events(project=str(project))]


def candidates(product):
    product.get("/api/discovery", refresh=1)
    wait_for(lambda: not product.get("/api/discovery")["scan"])
    return [candidate["path"] for candidate in product.get("/api/discovery")["candidates"]]


def stored(home):
    return b"".join(path.read_bytes() for path in (home / ".TopoCode").rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "text",
    [
        "~/work/My App",
        ' "{}/My App/" ',
        "'~/work/My App'",
        "\u201c{}/My App\u201d",
        "~/work/My\\ App",
        "file://{}/My%20App",
    ],
)
def test_a_path_may_be_pasted_in_many_ways(work, text):
    assert pasted_folder(text.format(work)) == work / "My App"


def test_the_project_tracked_last_comes_first():
    with closing(Store()) as store, store.write() as db:
        for path in ("/a", "/b", "/c", "/b"):
            projects.track(db, path)
        assert projects.tracked(db) == ["/b", "/c", "/a"]


def test_browsing_and_choosing_a_scope(home, work, start):
    product = start(work / "api")
    listing = product.get("/api/folders", path="~/work/")
    assert (listing["path"], listing["parent"]) == (str(work), str(home))
    assert listing["folders"] == [{"name": name, "path": str(work / name)} for name in ("api", "My App", "zebra")]
    assert (product.get("/api/folders")["path"], product.get("/api/folders", path=home.anchor)["parent"]) == (
        str(home),
        None,
    )
    refusals = [product.try_get("/api/folders", path=path) for path in ("~/nowhere", "~/work/api/go.mod", "''")]
    assert [(status, answer["error"]["code"]) for status, answer in refusals] == [
        (404, "no_such_folder"),
        (404, "no_such_folder"),
        (400, "bad_path"),
    ]
    assert product.post("/api/settings", discovery_scope='"~/work/zebra/"')[1]["discovery_scope"] == str(work / "zebra")
    assert product.post("/api/settings", discovery_scope="~/nowhere")[0] == 404
    assert product.get("/api/discovery")["scope"] == [str(work / "zebra")]
    assert product.get("/api/status")["projects"] == [str(work / "api")]


def test_ignoring_tracking_and_untracking(home, work, start):
    zebra = str(work / "zebra")
    with ClaudeLog(home, work).turn("Stripes") as log:
        log.write("zebra/a.js")
    product = start(work / "api")
    product.post("/api/settings", discovery_scope=str(work))
    assert candidates(product) == [zebra]
    product.post("/api/projects/ignore", path=zebra)
    assert (candidates(product), product.get("/api/discovery")["ignored"]) == ([], [zebra])
    product.post("/api/projects/ignore", path=zebra, ignored=False)
    assert candidates(product) == [zebra]
    product.post("/api/projects/track", path=zebra)
    assert (prompts(product, zebra), candidates(product)) == (["Stripes"], [])

    product.post("/api/projects/untrack", path=zebra)
    log.path.unlink()
    assert product.settle().try_get("/api/events", project=zebra)[0] == 404
    assert [(each["tracked"], each["turns"]) for each in product.get("/api/discovery")["projects"]] == [
        (True, 0),
        (False, 1),
    ]
    product.post("/api/projects/track", path=zebra)
    assert prompts(product, zebra) == ["Stripes"]


def test_forgetting_removes_every_trace_and_tracking_reads_the_history_again(home, work, start):
    api, zebra = work / "api", str(work / "zebra")
    with ClaudeLog(home, zebra).turn("Only quagga") as own:
        task = ClaudeLog(home, zebra, own.session, "agent-a1", isSidechain=True, agentId="a1")
        with task.turn("Task"):
            task.write("quagga.js")
    mixed = ClaudeLog(home, work)
    with mixed.turn("Mixed quagga"):
        mixed.write("zebra/quagga_two.js")
    with mixed.turn("Both"):
        mixed.write("zebra/shared.js")
        mixed.write("api/a.go")
    product = start(api, zebra)
    store = product.observer.store
    assert "Only quagga" in str(product.get("/api/search", project=zebra, q="quagga"))
    (notes := Notebook(store, zebra)).add_item("pinned.md", "Pinned", "Mind the quagga")
    candidates(product)
    product.post("/api/projects/untrack", path=zebra)
    with own.turn("Untracked quagga"):
        pass
    product.settle()

    assert product.post("/api/projects/forget", path=zebra)[1]["error"]["code"] == "unconfirmed"
    assert b"quagga" in stored(home)
    _, answer = product.post("/api/projects/forget", path=zebra, confirm=True)
    assert answer == {"forgotten": zebra, "turns_kept_in": {str(api): 1}}
    with own.turn("Later quagga"):
        pass
    product.post("/api/projects/track", path=str(work / "My App"))
    assert (prompts(product, api), notes.folder.exists()) == (["Both"], False)
    assert b"quagga" not in stored(home)
    assert product.post("/api/projects/forget", path=zebra, confirm=True)[0] == 404

    product.post("/api/projects/track", path=zebra)
    assert prompts(product, zebra) == ["Only quagga", "Mixed quagga", "Both", "Untracked quagga", "Later quagga"]


def test_a_tracked_folder_above_inherits_a_forgotten_project_that_is_gone(home, work, start):
    with ClaudeLog(home, work).turn("Inner") as log:
        log.write("zebra/a.js")
    product = start(work, work / "zebra")
    (work / "zebra").rename(work / "moved")
    _, answer = product.post("/api/projects/forget", path=str(work / "zebra"), confirm=True)
    assert answer["turns_kept_in"] == {str(work): 1}
    assert prompts(product, work) == ["Inner"]


def test_the_doctor_in_the_terminal_tracks_nothing_and_knows_worktrees(home, work):
    with ClaudeLog(home, work / "zebra").turn("Stripes") as log:
        log.record("holo\x1bgram")
    observe(make_repository(work / "api"))
    told = run_command("doctor", cwd=work / "zebra").stdout
    assert "but it is not tracked" in told
    assert f"  Claude Code: 1 log, 1 turn\n      found       {home / '.claude/projects'}\n" in told
    assert ("missing" in told, "No folder of logs for Codex" in told) == (False, True)
    assert f"missing     {home / '.codex/sessions'}\n" in run_command("doctor", "--all", cwd=work / "zebra").stdout
    assert "gram (1)" in told
    assert "\x1b" not in told
    found = json.loads(run_command("doctor", "--json", "--project", add_worktree(work / "api", home / "fix")).stdout)
    assert (found["project"], found["verdict"], found["turns"]["untracked"]) == (str(work / "api"), "elsewhere", 1)
