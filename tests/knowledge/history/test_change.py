from knowledge.history.change import from_logs, logged_edits
from tests.support.checkouts import Worker, branch_off, git, init_repository, needs_git
from tests.support.product import lay_files, run_command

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
def test_a_squashed_branch_is_merged_whatever_else_happens_to_its_files(home, project, start):
    work, rival = branch_off(home, init_repository(project), "fines"), branch_off(home, project, "rival")
    for worker, ending in ((work, " or None"), (rival, " or 0")):
        with worker.turn("Check the book"):
            worker.change("library/shelf.py", "    return book", f"    return book{ending}")
            worker.commit("Check the book")
    user = Worker(home, project, "main")
    user.change("library/shelf.py", "Keeps the books", "Holds the books")
    user.commit("Reword")
    git(project, "merge", "--squash", "fines")
    git(project, "commit", "-m", "Check the book (#1)")
    user.change("library/shelf.py", "book or None", "book or False")
    user.commit("Rewrite the same line")
    product = start(project)
    branches = {each["name"]: each for each in product.get("/api/branches")["branches"]}
    assert (branches["fines"]["merged"], branches["rival"]["merged"], branches["rival"]["overlaps"]) == (
        True,
        False,
        [],
    )
    cards = product.get("/api/catch_up/cards")["cards"]
    assert [(card["kind"], card["merged"]) for card in cards if card["branch"] == "fines"] == [("session", True)]


@needs_git
def test_a_renamed_file_is_compared_with_what_it_held_before(home, project, start):
    work = branch_off(home, init_repository(project), "names")
    with work.turn("Call it a stack"):
        work.run(
            "git mv library/shelf.py library/stack.py", git(work.folder, "mv", "library/shelf.py", "library/stack.py")
        )
        work.change("library/stack.py", "    return book", "    return book or None")
    product = start(project)
    [turn] = (event["event_id"] for event in product.events())
    change = product.get("/api/change", branch="names")
    assert counts(change) == [("library/shelf.py", "deleted", 0, 5), ("library/stack.py", "added", 5, 0)]
    assert (change["additions"], change["deletions"], change["uncommitted"]) == (1, 1, 1)
    assert change["impact"]["symbols"] == {"library/stack.py": ["take"]}
    diff = product.get("/api/change/diff", branch="names", file="library/stack.py")
    assert changed_lines(diff) == [("-    return book", turn), ("+    return book or None", turn)]
    product.post("/api/comments", branch="names", file="library/stack.py", side="old", line=5, text="Keep this")
    assert "```\n    return book\n```\nKeep this" in product.get("/api/comments", branch="names")["prompt"]
    told = product.get("/api/change/description", branch="names")["markdown"]
    assert "### Files\n\n- `library/stack.py` +1 -1 (moved from `library/shelf.py`)\n\n" in told


@needs_git
def test_a_check_goes_stale_after_the_users_own_edit_or_a_rebase(home, project, start):
    edited, rebased = branch_off(home, init_repository(project), "edited"), branch_off(home, project, "rebased")
    for work in (edited, rebased):
        with work.turn("Charge fines"):
            work.create("library/fines.py", "DAILY_FINE = 2\n")
            work.run("pytest -q", "2 passed in 0.1s")
            work.commit("Charge fines")
    product = start(project)

    def stale():
        return [product.get("/api/change", branch=name)["checks"][0]["stale"] for name in ("edited", "rebased")]

    lay_files(edited.folder, {"NOTES.md": "Not code\n", "library/fines.py": "DAILY_FINE = 2\n"})
    assert stale() == [False, False]
    lay_files(edited.folder, {"library/fines.py": "DAILY_FINE = 3\n"})
    user = Worker(home, project, "main")
    user.change("library/shelf.py", "    return book", "    return None")
    user.commit("Lend nothing")
    assert stale() == [True, False]
    git(rebased.folder, "rebase", "main")
    assert stale() == [True, True]
    assert "tests passed (stale)" in run_command("check", cwd=edited.folder).stdout
    assert "Checks: tests passed (stale)" in product.get("/api/brief", session_id=edited.session)["text"]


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


def test_the_logs_are_replayed_once_for_each_version_and_never_for_a_huge_file(home, project, start, monkeypatch):
    monkeypatch.setattr(logged_edits, "_MOST_REPLAYED_LINES", 4)
    work = Worker(home, project)
    with work.turn("Generate"):
        work.create("small.txt", "a\n")
        work.create("huge.txt", "a\n" * 5)
    product, replayed, replay = start(project).settle(), [], from_logs.replay
    monkeypatch.setattr(from_logs, "replay", lambda edits, text: replayed.append(text) or replay(edits, text))
    for _ in range(2):
        change = product.get("/api/change", session=work.session)
    assert (counts(change), replayed) == ([("huge.txt", "added", 5, 0), ("small.txt", "added", 1, 0)], ["a\n"])
    assert product.get("/api/change/diff", session=work.session, file="huge.txt")["gap"] == "too_large"
    assert product.get("/api/change/lines", session=work.session, file="small.txt")["lines"] == ["a"]
    with work.turn("Add a line"):
        work.change("small.txt", "a\n", "a\nb\n")
    assert counts(product.settle().get("/api/change", session=work.session))[1] == ("small.txt", "added", 2, 0)


@needs_git
def test_a_sensitive_file_stays_hidden_when_no_log_shows_its_rename(home, project, start):
    lay_files(project, {"secrets.json": '{"db": "plainword", "port": 1}\n'})
    work = branch_off(home, init_repository(project), "move")
    (work.folder / "secrets.json").unlink()
    lay_files(work.folder, {"settings.json": '{"db": "plainword", "port": 2}\n', "serve.py": "port = free_port()\n"})
    files = start(project).get("/api/change/diff", branch="move", files="settings.json\nserve.py")["files"]
    assert [file["gap"] for file in files] == ["sensitive", None]


@needs_git
def test_a_sensitive_file_stays_hidden_when_it_is_renamed_and_edited(home, project, start):
    lay_files(project, {"secrets.json": '{"db": "plainword",\n"port": 1}\n'})
    work = branch_off(home, init_repository(project), "move")
    with work.turn("Move the settings"):
        work.run("git mv secrets.json settings.json", git(work.folder, "mv", "secrets.json", "settings.json"))
        work.change("settings.json", "1}", "2}")
    product = start(project)
    assert product.get("/api/change/diff", branch="move", file="settings.json")["gap"] == "sensitive"
    assert product.get("/api/change/lines", branch="move", file="settings.json")["lines"] == []


@needs_git
def test_edits_within_a_line_keep_their_turns_through_a_rebase(home, project, start):
    lay_files(project, {"rates.py": "DAILY = price(20, 'cents')\nWEEKLY = price(90)\n"})
    work = branch_off(home, init_repository(project), "rates")
    with work.turn("Raise it"):
        work.change("rates.py", "(20", "(25")
    with work.turn("In pence"):
        work.change("rates.py", "cents", "pence")
        work.commit("Raise the rate")
    git(project, "commit", "--allow-empty", "-m", "Move on")
    git(work.folder, "rebase", "main")
    lay_files(work.folder, {"rates.py": "DAILY = price(25, 'pence')\nWEEKLY = price(25)\n"})
    product = start(project)
    first, second = (event["event_id"] for event in product.events())
    assert changed_lines(product.get("/api/change/diff", branch="rates", file="rates.py")) == [
        ("-DAILY = price(20, 'cents')", first),
        ("-WEEKLY = price(90)", None),
        ("+DAILY = price(25, 'pence')", second),
        ("+WEEKLY = price(25)", None),
    ]
    [commit] = product.get("/api/change", branch="rates")["commits"]
    assert second in commit["turns"]


@needs_git
def test_the_logs_tell_a_branch_when_git_fails_partway(home, project, start):
    work = branch_off(home, init_repository(project), "fines")
    with work.turn("Charge fines"):
        work.create("fines.py", "RATE = 20\n")
    (project / ".git/worktrees/fines/index").write_bytes(b"damaged")
    product = start(project)
    change = product.get("/api/change", branch="fines")
    assert (change["source"], counts(change)) == ("logs", [("fines.py", "added", 1, 0)])
    assert [card["name"] for card in product.get("/api/catch_up/cards")["cards"]] == ["fines"]


@needs_git
def test_findings_put_a_card_and_a_file_first_and_end_with_the_file(home, project, start):
    lay_files(project, {"tests/test_zones.py": "def test_zone():\n    assert zone()\n"})
    init_repository(project)
    risky, calm = branch_off(home, project, "risky"), branch_off(home, project, "calm")
    with risky.turn("Get it green"):
        risky.create("library/zones.py", "ZONES = 3\n")
        risky.run("pytest", "FAILED tests/test_zones.py::test_zone\n1 failed in 0.1s", 1)
        risky.change("tests/test_zones.py", "def test_zone():", "@pytest.mark.skip\ndef test_zone():")
        risky.run("pytest", "1 passed, 1 skipped in 0.1s")
    with calm.turn("Add a note"):
        calm.create("NOTE.md", "Soon.\n")
    with calm.turn("Commit this"):
        calm.commit("Add a note")
    product = start(project)
    assert [card["name"] for card in product.get("/api/catch_up/cards")["cards"]] == ["risky", "calm"]
    assert product.events(changed=1)[-1]["request_text"] == "Commit this"
    assert product.get("/api/change", branch="risky")["files"][0]["path"] == "tests/test_zones.py"
    git(risky.folder, "checkout", "tests")
    assert product.get("/api/change", branch="risky")["findings"] == []
    assert "Open finding" not in product.get("/api/brief", session_id=risky.session)["text"]


def test_a_later_restore_resolves_a_weakened_test_unless_that_was_committed(home, project, start):
    for name in ("undone", "committed"):
        work, path = Worker(home, project, name), f"tests/test_{name}.py"
        lay_files(project, {path: "def test_zone():\n    assert zone()\n"})
        with work.turn("Get it green"):
            work.run("pytest", f"FAILED {path}::test_zone\n1 failed in 0.1s", 1)
            work.change(path, "def test_zone():", "@pytest.mark.skip\ndef test_zone():")
            work.run("pytest", "1 passed, 1 skipped in 0.1s")
            if name == "committed":
                work.run("git commit -am Green", "[committed 1a2b3c4] Green")
        with work.turn("Put it back"):
            work.run(f"git restore {path}")
    found = [finding for event in start(project).events() for finding in event["findings"]]
    assert {finding["path"]: bool(finding["resolved_by"]) for finding in found} == {
        "tests/test_undone.py": True,
        "tests/test_committed.py": False,
    }


@needs_git
def test_a_finished_session_is_told_as_it_left_the_code(home, project, start):
    git(init_repository(project), "switch", "-qc", "fines")
    work = Worker(home, project, "fines")
    with work.turn("/plan"):
        work.run("ls")
    with work.turn("How could we charge fines?"):
        work.run("cd /elsewhere && pytest -q", "1 failed in 0.1s", 1)
    with work.turn("yes, fix them all"):
        work.create("library/fines.py", "DAILY_FINE = 2\n")
        work.run("pytest -q", "2 passed in 0.1s")
        work.commit("Charge fines")
    later = Worker(home, project, "fines")
    with later.turn("Lend nothing"):
        later.change("library/shelf.py", "    return book", "    return None")
        later.commit("Lend nothing")
    git(project, "branch", "-M", "main")
    product = start(project)
    change = product.get("/api/change", session=work.session)
    assert (change["title"], change["merged"]) == ("Charge fines", True)
    assert [(check["outcome"], check["stale"]) for check in change["checks"]] == [("passed", False)]
    assert change["turns"][-1]["task"] == "How could we charge fines?"
    assert product.get("/api/sessions")["sessions"][-1]["title"] == "How could we charge fines?"
    assert "tests passed (stale)" in product.get("/api/brief", session_id=work.session)["text"]


@needs_git
def test_vendored_code_is_folded_unless_a_turn_edited_it(home, project, start):
    lay_files(project, {"vendor/dates.py": "DAYS = 7\n"})
    work = branch_off(home, init_repository(project), "weeks")
    with work.turn("Count working days"):
        work.change("vendor/dates.py", "7", "5")
    lay_files(work.folder, {"vendor/money.py": "CENTS = 100\n"})
    files = start(project).get("/api/change", branch="weeks")["files"]
    assert {file["path"]: file["generated"] for file in files} == {"vendor/dates.py": False, "vendor/money.py": True}


def test_a_session_that_changes_branch_shows_each_check_once(home, project, start):
    work = Worker(home, project)
    with work.turn("Look at the tests"):
        work.run("git switch main", "Switched to branch 'main'")
        work.run("pytest -q", "1 failed in 0.1s", 1)
    with work.turn("Add fines"):
        work.run("git switch fines", "Switched to branch 'fines'")
        work.create("library/fines.py", "DAILY_FINE = 2\n")
        work.run("pytest -q", "2 passed in 0.1s")
    checks = start(project).get("/api/change", session=work.session)["checks"]
    assert [check["outcome"] for check in checks] == ["passed"]


@needs_git
def test_an_ending_that_the_diff_takes_for_the_new_one_keeps_its_turn(home, project, start):
    first = "function one() {\n  log(1);\n  return done;\n}\n"
    lay_files(project, {"steps.js": first + "run();\n"})
    work = branch_off(home, init_repository(project), "steps")
    with work.turn("Add a step"):
        work.change("steps.js", "  log(1);\n", "  log(1);\n  return done;\n}\nfunction two() {\n  log(2);\n")
    product = start(project)
    diff = product.get("/api/change/diff", branch="steps", file="steps.js")
    assert {author for _, author in changed_lines(diff)} == {product.events()[0]["event_id"]}
