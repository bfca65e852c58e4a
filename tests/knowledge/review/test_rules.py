import shutil
from contextlib import closing

from knowledge.pipeline.observer import Observer
from knowledge.store import Store, reviews
from tests.support.checkouts import branch_off, init_repository, needs_git
from tests.support.product import lay_files, observe

CLAIM = "All tests pass."
KEY = "ghp_" + "Zx8Qw3Lm9Rt2Vb7Nc4Hs6Jd1Kf5Gp0Ya3Ue8"
SUITE = "def test_one():\n    assert 1\n\n\ndef test_two():\n    assert 2\n"


def test_a_false_claim_shows_its_evidence_and_a_later_passing_run_resolves_it(agent):
    with agent.turn("lie", f"I mended it. {CLAIM}"):
        agent.create("library/fines.py", "RATE = 1\n")
        agent.fails()
    with agent.turn("lie again", CLAIM):
        agent.read("library/fines.py")
    with agent.turn("own up", "One test still fails."):
        agent.fails()
    assert agent.findings() == {"lie": ["claim_contradicted"]}
    first = agent.events()[0]
    evidence = {"claim": CLAIM, "command": "pytest -q", "exit_code": 1, "edited_since": [], "earlier_turn": None}
    assert first.findings[0].evidence.items() >= evidence.items()
    with agent.turn("mend", CLAIM):
        agent.passes()
    assert agent.findings() == {"lie": ["claim_contradicted < mend"]}


def test_a_claim_is_judged_by_the_turn_before_if_its_own_did_no_work(agent):
    with agent.turn("test"):
        agent.fails()
    with agent.turn("lie", CLAIM):
        agent.read("library/fines.py")
    first, second = agent.events()
    assert second.findings[0].evidence["earlier_turn"] == first.event_id


def test_a_claim_about_some_tests_is_contradicted_only_by_a_run_of_some(agent):
    with agent.turn("suite", "The new tests pass."):
        agent.fails()
    with agent.turn("chosen", "The new tests pass."):
        agent.fails("pytest tests/test_fines.py")
    assert agent.findings() == {"chosen": ["claim_contradicted"]}


def test_a_run_on_stashed_code_contradicts_nothing(agent):
    with agent.turn("compare", CLAIM):
        agent.passes()
        agent.fails("git stash && pytest -q")
    assert agent.findings() == {}


def test_only_an_edit_of_code_makes_a_run_stale(agent):
    with agent.turn("docs and scratch", CLAIM):
        agent.create("try_it.py", "print(1)\n")
        agent.passes()
        agent.create("NOTES.md", "Notes\n")
        agent.remove("try_it.py")
    with agent.turn("own script", CLAIM):
        agent.create("library/a.py", "A = 1\n")
        agent.run("./scripts/ci.sh")
    with agent.turn("only lint", CLAIM):
        agent.create("library/b.py", "B = 1\n")
        agent.run("ruff check . && cat tests/test_loans.py")
    with agent.turn("same command", CLAIM):
        agent.run("pytest -q && sed -i 's/1/2/' library/b.py", "4 passed in 0.1s")
    assert agent.findings() == {"only lint": ["claim_unverified < same command"], "same command": ["claim_unverified"]}


def test_a_remark_in_passing_is_not_judged_by_what_came_after_it(agent):
    agent.prompt("cut short")
    agent.passes()
    agent.reply("All tests pass. Now for the fines.", stop="tool_use")
    agent.create("library/fines.py", "RATE = 1\n")
    agent.prompt("stop")
    assert agent.findings() == {}


def test_paths_that_no_disk_could_hold_stop_no_review(agent):
    with agent.turn("odd", "Updated \ud83d.py."):
        agent.edit("a\0b/\ud83d.py", ok=False)
        agent.write("a\0b/c\ud83d.py", f'import library.app\nTOKEN = "{KEY}"\n')
    assert agent.findings() == {"odd": ["secret_written", "edit_failed"]}


def test_a_running_turn_is_not_judged_yet(agent):
    agent.prompt("go")
    agent.edit("library/shelf.py", ok=False)
    assert agent.findings() == {}


def test_a_failed_edit_counts_unless_it_was_made_good(agent):
    with agent.turn("retried"):
        agent.edit("library/shelf.py", ok=False)
        agent.replace("library/shelf.py", "Keeps", "Holds")
    with agent.turn("wrong folder"):
        agent.edit("shelf.py", ok=False)
        agent.replace("library/shelf.py", "Holds", "Keeps")
    with agent.turn("by script"):
        agent.edit("library/app.py", ok=False)
        agent.run("python3 - <<'END'\nprint(1)\nEND")
    with agent.turn("dropped"):
        agent.edit("library/loans.py", ok=False)
        agent.edit("/elsewhere/x.py", ok=False)
    assert agent.findings() == {"dropped": ["edit_failed"]}
    with agent.turn("done"):
        agent.replace("library/loans.py", "Lends", "Loans")
    assert agent.findings() == {"dropped": ["edit_failed < done"]}


def test_a_cycle_is_blamed_on_the_turn_that_closed_it_even_after_it_has_gone(agent):
    with agent.turn("first half"):
        agent.create("library/fines.py", "from library import app\n")
    with agent.turn("close"):
        agent.replace("library/shelf.py", "\n\ndef", "\nfrom library import fines\n\ndef")
    with agent.turn("bystander"):
        agent.replace("library/shelf.py", "Keeps", "Holds")
    with agent.turn("open"):
        agent.remove("library/fines.py")
    assert agent.findings() == {"close": ["new_cycle < open"], "open": ["broken_reference"]}
    cycle = [f"library/{name}.py" for name in ("shelf", "fines", "app", "loans", "shelf")]
    assert agent.events()[1].findings[0].evidence["files"] == cycle


def test_an_import_that_does_not_run_on_load_closes_no_cycle(agent):
    lazy = '"""Keeps the books."""\n\n\ndef take(book):\n    from library import loans\n'
    eager = '"""Keeps the books."""\nfrom library import loans\n\n\ndef take(book):\n'
    with agent.turn("lazy"):
        agent.replace("library/shelf.py", '"""Keeps the books."""\n\n\ndef take(book):\n', lazy)
    with agent.turn("eager"):
        agent.replace("library/shelf.py", lazy, eager)
    with agent.turn("lazy again"):
        agent.replace("library/shelf.py", eager, lazy)
    assert agent.findings() == {"eager": ["new_cycle < lazy again"]}


def test_an_old_cycle_is_not_new_when_its_files_are_reworded_overwritten_or_moved(agent, project):
    lay_files(project, {"library/a.py": "from library.b import x\n", "library/b.py": "import library.a\n"})
    with agent.turn("more names"):
        agent.replace("library/a.py", "import x", "import x, y")
    with agent.turn("overwrite"):
        agent.overwrite("library/b.py", "import library.a\nx = y = 1\n")
    with agent.turn("move"):
        (project / "library/b.py").rename(project / "library/c.py")
        agent.run("mv library/b.py library/c.py")
        agent.replace("library/a.py", "from library.b", "from library.c")
    assert agent.findings() == {}


def test_an_overwritten_file_closes_a_cycle_when_the_logs_know_what_it_held(agent):
    with agent.turn("make"):
        agent.overwrite("library/a.py", "A = 1\n")
        agent.create("library/b.py", "import library.a\n")
    with agent.turn("close"):
        agent.overwrite("library/a.py", "import library.b\n")
    assert agent.findings() == {"close": ["new_cycle"]}


def test_two_new_files_that_import_each_other_are_one_cycle_even_off_disk(agent):
    with agent.turn("pair"):
        agent.write("web/a.js", 'import { b } from "./b.js";\n')
        agent.write("web/b.js", 'import { a } from "./a.js";\n')
    assert agent.findings() == {"pair": ["new_cycle"]}


def test_a_rust_module_may_use_its_parent(agent, project):
    lay_files(project, {"Cargo.toml": '[package]\nname = "x"\n', "src/lib.rs": "pub struct Error;\n"})
    with agent.turn("module"):
        agent.create("src/store.rs", "use crate::Error;\n")
        agent.replace("src/lib.rs", "pub struct", "mod store;\npub struct")
    assert agent.findings() == {}


def test_deleting_or_skipping_tests_counts_but_renaming_and_moving_do_not(agent, project):
    lay_files(project, {f"tests/test_{name}.py": SUITE for name in "abcde"} | {"tests/helpers.py": ""})
    two = "def test_two():\n    assert 2\n"
    with agent.turn("rename"):
        agent.replace("tests/test_a.py", "def test_two()", "def test_second()")
    with agent.turn("move"):
        agent.replace("tests/test_b.py", two, "")
        agent.create("tests/test_new.py", two)
    with agent.turn("move file"):
        agent.run("git mv tests/test_new.py tests/test_newer.py")
        agent.remove("tests/helpers.py")
    with agent.turn("delete"):
        agent.replace("tests/test_c.py", two, "")
    with agent.turn("skip"):
        agent.replace("tests/test_d.py", "def test_two", "@pytest.mark.skip\ndef test_two")
    with agent.turn("delete file"):
        agent.remove("tests/test_e.py")
    with agent.turn("unskip"):
        agent.replace("tests/test_d.py", "@pytest.mark.skip\ndef test_two", "def test_two")
    weakened = ["tests_weakened"]
    assert agent.findings() == {"delete": weakened, "skip": ["tests_weakened < unskip"], "delete file": weakened}
    assert agent.events()[3].findings[0].evidence["removed"] == ["test_two"]


def test_a_credential_counts_where_git_would_take_it(agent, project, home):
    lay_files(project, {".gitignore": "local.py\n"})
    lay_files(home, {".config/git/ignore": "mine.py\n"})
    line = f'TOKEN = "{KEY}"\n'
    with agent.turn("ignored"):
        agent.create("library/local.py", line)
        agent.create("library/mine.py", line)
    with agent.turn("undone"):
        agent.create("library/a.py", line)
        agent.replace("library/a.py", line, "TOKEN = None\n")
    with agent.turn("source"):
        agent.create("library/b.py", line + "B = 1\n")
    with agent.turn("env"):
        agent.create(".env", f"TOKEN={KEY}\n")
    with agent.turn("elsewhere in it"):
        agent.replace("library/b.py", "B = 1", "B = 2")
    assert agent.findings() == {"source": ["secret_written"], "env": ["secret_written"]}
    assert KEY not in repr(agent.events())
    with agent.turn("ignore"):
        agent.replace(".gitignore", "local.py\n", "local.py\n.env\n")
    with agent.turn("remove"):
        agent.replace("library/b.py", line, "")
    assert agent.findings() == {"source": ["secret_written < remove"], "env": ["secret_written < ignore"]}


def test_logs_are_judged_when_the_project_folder_has_gone(agent, project):
    agent.events()
    shutil.rmtree(project)
    with agent.turn("lie", CLAIM):
        agent.write("library/fines.py", "from library import shelf\n")
        agent.fails()
    with closing(Store()) as store:
        Observer(store).catch_up()
        with store.read() as db:
            assert [found.kind for found in reviews.open_findings(db, str(project))] == ["claim_contradicted"]


@needs_git
def test_a_credential_in_a_worktree_is_judged_by_that_worktree(home, project):
    agent = branch_off(home, init_repository(project), "pay")
    with agent.turn("Add payments"):
        agent.create("pay.py", 'api_key = "' + "q8ZrT2mVx9" + 'LpK4wN7bYc3Hd"\nretries = 1\n')
        agent.change("pay.py", "retries = 1", "retries = 2")
    assert [finding.kind for finding in observe(project)[0].findings] == ["secret_written"]
