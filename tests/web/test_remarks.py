"""Viewed marks and remarks on a branch, through the routes and the MCP tool."""

import json
from contextlib import contextmanager

import pytest

from knowledge.pipeline.project_removal import forget
from tests.support.checkouts import Worker, branch_off, git, init_repository, needs_git
from tests.support.product import Product, run_command

pytestmark = needs_git

FINES = "library/fines.py"
TOKEN = "ghp_" + "Kd8Wn2Xq5Lr7Tb3Vm9Yc4Hz6Js1Pf0Ga2Ue7"


@pytest.fixture
def worker(home, project):
    worker = branch_off(home, init_repository(project), "fines")
    with worker.turn("Charge fines"):
        worker.create(FINES, "DAILY_RATE = 20\n\n\ndef fine(days):\n    return days * DAILY_RATE\n")
        worker.change("library/shelf.py", "    return book\n", "    return None\n")
    return worker


@contextmanager
def serving(project):
    product = Product(project)
    try:
        yield product.settle()
    finally:
        product.stop()


def remark(product, **fields):
    status, answer = product.post("/api/comments", **{"branch": "fines", "file": FINES, "text": "Why?", **fields})
    assert status == 200, answer
    return answer["id"]


def listed(product):
    return product.get("/api/comments", branch="fines")


def places(product, kind="comments"):
    return [(one["line"], one["end_line"], one["state"]) for one in listed(product)[kind]]


def test_remarks_and_drafts_follow_their_lines_across_a_restart(worker, project):
    with serving(project) as product:
        remark(product, line=1, text="Read it from settings")
        remark(product, line=4, end_line=5, text="Cap it")
        remark(product, line=5, draft=True)
    with worker.turn("Explain and raise it"):
        worker.change(FINES, "DAILY_RATE = 20\n", "DAILY_RATE = 25\nGRACE = 1\n")
    with serving(project) as product:
        assert places(product) == [(1, 2, "changed"), (5, 6, "current")]
        assert places(product, "drafts") == [(6, 6, "current")]
        assert listed(product)["prompt"].split("\n\n")[1:] == [
            f"## 1. {FINES}:1-2 (changed since the remark was made; this is the code now)\n"
            "```\nDAILY_RATE = 25\nGRACE = 1\n```\nRead it from settings",
            f"## 2. {FINES}:5-6\n```\ndef fine(days):\n    return days * DAILY_RATE\n```\nCap it",
        ]
        with worker.turn("Drop it"):
            worker.remove(FINES)
        assert places(product.settle()) == [(1, 1, "gone"), (4, 5, "gone")]
        stored = b"".join(path.read_bytes() for path in product.observer.store.folder.glob("topocode.db*"))
        assert b"days * DAILY_RATE" not in stored


def test_a_remark_is_kept_as_typed_and_can_be_edited_resolved_and_deleted(worker, project):
    typed = "  <b>别</b> `this`\n\n\t* {a}  "
    with serving(project) as product:
        one = remark(product, file="library/shelf.py", side="old", line=5)
        product.post("/api/comments/edit", id=one, text=typed)
        assert listed(product)["prompt"].endswith(
            f"shelf.py:5 (removed by this change; numbered as before it)\n```\n    return book\n```\n{typed}"
        )
        product.post("/api/comments/resolve", id=one)
        assert ([each["resolved"] for each in listed(product)["comments"]], listed(product)["prompt"]) == ([True], "")
        product.post("/api/comments/resolve", id=one, resolved=False)
        product.post("/api/comments/delete", id=one)
        assert listed(product)["comments"] == []
        product.post("/api/comments/delete", id=one, deleted=False)
        assert [(each["text"], each["resolved"]) for each in listed(product)["comments"]] == [(typed, False)]

        with worker.turn("Put it back"):
            worker.change("library/shelf.py", "    return None\n", "    print(book)\n    return book\n")
        assert places(product.settle()) == [(6, 6, "restored")]

        forget(product.observer, product.project)
        product.observer.track(str(project))
        assert listed(product.settle())["comments"] == []


def test_bad_remarks_are_refused(worker, project):
    good = {"branch": "fines", "file": FINES, "line": 1, "text": "Why?"}
    faults = [{"line": 6}, {"line": 3, "end_line": 2}, {"text": " \n"}, {"text": f"Use {TOKEN}"}, {"file": "../a"}]
    with serving(project) as product:
        codes = [product.post("/api/comments", **good | fault)[1]["error"]["code"] for fault in faults]
        assert codes == ["bad_range", "bad_parameter", "bad_parameter", "credential_in_remark", "file_not_in_change"]
        assert product.post("/api/comments/resolve", id="none")[0] == 404
        assert listed(product)["comments"] == []


def test_an_agent_gets_the_redacted_prompt_of_its_checkout_with_the_findings(worker, project):
    with worker.turn("Add the client"):
        worker.create("library/client.py", f'TOKEN = "{TOKEN}"\n')
    with serving(project) as product:
        remark(product, file="library/client.py", line=1, text="Use the environment")
        prompt = listed(product)["prompt"]
    assert 'library/client.py:1\n```\nTOKEN = "[redacted]"\n```\nUse the environment\n\n## 2. Finding: ' in prompt
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "remarks", "arguments": {}}}
    done = run_command("mcp", cwd=worker.folder, stdin=json.dumps(call) + "\n")
    assert json.loads(done.stdout)["result"]["content"][0]["text"] == prompt


def test_a_viewed_mark_lasts_until_the_file_changes_and_then_tells_what_is_new(worker, project):
    def marks():
        [file] = [one for one in product.get("/api/change", branch="fines")["files"] if one["path"] == FINES]
        diff = product.get("/api/change/diff", branch="fines", file=FINES)
        return file["viewed"], file["changed_since_viewed"], diff["new_since_viewed"] or []

    with serving(project) as product:
        shown = product.get("/api/change/diff", branch="fines", file=FINES)["content_hash"]
        product.post("/api/change/viewed", branch="fines", file=FINES, viewed=True, hash=shown)
        assert marks() == (True, False, [])
        with worker.turn("Add a grace day"):
            worker.change(FINES, "    return", "    days -= 1\n    return")
        product.settle()
        assert marks() == (False, True, [5])
        assert product.post("/api/change/viewed", branch="fines", file=FINES, hash=shown)[0] == 409
        product.post("/api/change/viewed", branch="fines", file=FINES, viewed=False)
        assert marks() == (False, False, [])


def test_a_remark_follows_a_new_file_that_is_renamed(worker, project, start):
    product = start(project)
    remark(product, line=5)
    with worker.turn("Call them fees"):
        (worker.folder / FINES).rename(worker.folder / "library/fees.py")
        worker.run(f"mv {FINES} library/fees.py")
    [moved] = listed(product.settle())["comments"]
    assert (moved["file"], moved["line"], moved["state"]) == ("library/fees.py", 5, "current")


def test_a_new_branch_does_not_inherit_the_remarks_of_its_name(worker, project, start):
    product = start(project)
    remark(product, line=5)
    git(project, "worktree", "remove", "--force", str(worker.folder))
    git(project, "branch", "-D", "fines")
    git(project, "branch", "fines", date="2090-01-01T00:00:00Z")
    assert listed(product)["comments"] == []


def test_the_prompt_gives_no_line_number_that_the_logs_do_not_hold(home, project, start):
    worker = Worker(home, project)
    with worker.turn("Change the rate"):
        worker.edit("library/shelf.py", "RATE = 1", "RATE = 2")
    product = start(project)
    product.post("/api/comments", session=worker.session, file="library/shelf.py", line=1, text="Why?")
    prompt = product.get("/api/comments", session=worker.session)["prompt"]
    assert prompt.endswith("## 1. library/shelf.py\n```\nRATE = 2\n```\nWhy?")


def test_a_brief_tells_of_the_branch_and_its_open_remarks_without_their_code(worker, project):
    with serving(project) as product:
        remark(product, line=1, text="Read it from settings\n```\nhidden_body()\n```")
        text = product.get("/api/brief")["text"]
    assert "\nBranch: fines, against main; files changed: 2 (+6 -1), uncommitted: 2\n" in text
    assert "\nOpen remark: library/fines.py:1 Read it from settings" in text
    assert "hidden_body" not in text


def test_forgetting_a_project_leaves_no_row_of_its_review(worker, project, start):
    product = start(project)
    remark(product, line=1)
    product.post("/api/change/viewed", branch="fines", file=FINES, viewed=True)
    product.post("/api/rules", rules=[{"from": "library/", "to": "tests/"}])
    for text in ("Fines are daily", "Fines are capped"):
        product.post("/api/memory/pin", text=text)

    def tables_in_use():
        with product.settle().observer.store.read() as db:
            names = [row[0] for row in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
            used = {name for name in names if db.execute(f"SELECT 1 FROM {name}").fetchone()}
        return {name for name in used if not name.startswith(("sqlite_", "search_index"))}

    assert tables_in_use() >= {"remarks", "viewed_files", "project_marks", "note_history"}
    assert product.post("/api/projects/forget", path=str(project), confirm=True)[0] == 200
    assert tables_in_use() <= {"marks", "logs"}
