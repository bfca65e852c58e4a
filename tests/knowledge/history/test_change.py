from tests.support.checkouts import Worker, branch_off, git, init_repository, needs_git
from tests.support.product import lay_files

TOKEN = "ghp_" + "Ab3Xv8Lk2Mn7Bc4Rt6Yw1Hd5Gf9Js0Pa8Ue2"


def counts(change):
    return sorted((file["path"], file["status"], file["additions"], file["deletions"]) for file in change["files"])


def changed_lines(diff):
    pairs = (pair for hunk in diff["hunks"] for pair in zip(hunk["lines"], hunk["authors"], strict=True))
    return [pair for pair in pairs if pair[0][0] != " "]


@needs_git
def test_a_branch_is_its_net_change_with_an_author_for_each_line(home, project, start):
    work, rival = branch_off(home, init_repository(project), "fines"), branch_off(home, project, "rival")
    with work.turn("Add a fines class"):
        work.create("library/fines.py", "class Fines:\n    rate = 2\n")
    with work.turn("Check the book"):
        work.change("library/shelf.py", "    return book", "    return book or None")
        work.commit("Check the book")
    with work.turn("No classes"):
        work.remove("library/fines.py")
        work.create("library/rates.py", "from library import shelf\n\n\ndef rate():\n    return 2\n")
    with rival.turn("The same line on another branch"):
        rival.change("library/shelf.py", "    return book", "    return book or None")
    lay_files(work.folder, {"a.lock": "x\n", "migrations/0001_fines.sql": "DROP TABLE fines;\n"})
    product = start(project)
    _, second, third, _ = (event["event_id"] for event in product.events())

    change = product.get("/api/change", branch="fines")
    assert [(file["path"], file["group"], file["turns"], file["uncommitted"]) for file in change["files"]] == [
        ("migrations/0001_fines.sql", "first", [], True),
        ("library/rates.py", "component", [third], True),
        ("library/shelf.py", "component", [second], False),
        ("a.lock", "generated", [], True),
    ]
    assert [turn["undone"] for turn in change["turns"]] == [True, False, False]
    assert [commit["subject"] for commit in change["commits"]] == ["Check the book"]
    assert change["impact"]["symbols"] == {"library/rates.py": ["rate"], "library/shelf.py": ["take"]}
    assert {"from": "library/rates.py", "to": "library/shelf.py", "line": 1} in change["impact"]["imports_added"]
    assert change["overlaps"] == [{"branch": "rival", "paths": ["library/shelf.py"]}]

    diff = product.get("/api/change/diff", branch="fines", file="library/shelf.py")
    assert changed_lines(diff) == [("-    return book", second), ("+    return book or None", second)]
    assert diff["hunks"][0]["heading"] == "def take(book):"
    unfolded = product.get("/api/change/lines", branch="fines", file="library/shelf.py", start=4, end=4)
    assert unfolded["lines"] == ["def take(book):"]


@needs_git
def test_credentials_and_binary_files_are_not_shown_and_errors_name_their_cause(home, project, start):
    work = branch_off(home, init_repository(project), "keys")
    lay_files(work.folder, {".env": "A=1\n", "logo.png": "\0\1", "client.py": f"KEY = '{TOKEN}'\n"})
    product = start(project)
    files = product.get("/api/change/diff", branch="keys", files=".env\nlogo.png\nREADME.md\nclient.py")["files"]
    assert [file["gap"] for file in files] == ["sensitive", "binary", "not_in_change", None]
    assert files[3]["hunks"][0]["authors"] == [None]
    assert TOKEN not in str([files, product.get("/api/change/lines", branch="keys", file="client.py")])
    assert product.get("/api/change/lines", branch="keys", file=".env")["lines"] == []
    queries = [{"branch": "nope"}, {"session": "nope"}, {}, {"branch": "keys"}]
    assert [product.try_get("/api/change/diff", file="../x", **query)[1]["error"]["code"] for query in queries] == [
        "unknown_branch",
        "unknown_session",
        "bad_parameter",
        "file_not_in_change",
    ]


@needs_git
def test_a_session_on_the_default_branch_leaves_out_what_another_did(home, project, start):
    work, other = Worker(home, init_repository(project), "main"), Worker(home, project, "main")
    with work.turn("Lend twice"):
        work.change("library/loans.py", "shelf.take(book)", "shelf.take(book) * 2")
        work.remove("library/app.py")
    with other.turn("Reword"):
        other.change("library/loans.py", "Lends books.", "Lends.")
    change = start(project).get("/api/change", session=work.session)
    assert counts(change) == [("library/app.py", "deleted", 0, 5), ("library/loans.py", "modified", 1, 1)]


@needs_git
def test_a_merged_branch_is_told_by_its_turns(home, project, start):
    work = branch_off(home, init_repository(project), "fines")
    with work.turn("Add fines"):
        work.create("library/fines.py", "RATE = 2\n")
        work.commit("Add fines")
    git(project, "merge", "-q", "fines")
    change = start(project).get("/api/change", branch="fines")
    assert (change["merged"], change["source"], counts(change)) == (True, "git", [("library/fines.py", "added", 1, 0)])


@needs_git
def test_work_begun_before_the_branch_was_belongs_to_it(home, project, start):
    work = Worker(home, init_repository(project), "main")
    with work.turn("Add fines"):
        work.create("library/fines.py", "RATE = 2\n")
    git(project, "switch", "-qc", "fines")
    work.fields["gitBranch"] = "fines"
    with work.turn("Explain it"):
        work.read("library/fines.py")
    product = start(project)
    assert product.get("/api/change", branch="fines")["files"][0]["turns"] == [product.events()[0]["event_id"]]


def test_without_git_the_logs_tell_what_is_left_and_what_is_unknown(home, project, start):
    work = Worker(home, project)
    with work.turn("Try things"):
        work.create("library/fines.py", "RATE = 2\n")
        work.change("library/shelf.py", "Keeps", "Holds")
        work.change("library/loans.py", "Lends", "Gives")
    with work.turn("Take most of it back"):
        work.remove("library/fines.py")
        work.change("library/shelf.py", "Holds", "Keeps")
        work.remove("library/app.py")
    change = start(project).get("/api/change", session=work.session)
    assert counts(change) == [("library/app.py", "deleted", None, None), ("library/loans.py", "modified", 1, 1)]
    assert (change["source"], change["partial"]) == ("logs", True)
