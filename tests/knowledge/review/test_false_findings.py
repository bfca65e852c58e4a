"""Ordinary work that looks like a fault. Each case has a near twin that is one."""

import pytest

from platforms.shell.possible_effects import may_edit, may_test
from tests.support.product import lay_files

CLAIM = "All tests pass."
KEY = "ghp_" + "Zx8Qw3Lm9Rt2Vb7Nc4Hs6Jd1Kf5Gp0Ya3Ue8"
PYTHON = "def test_one():\n    assert 1\n\n\ndef test_two():\n    assert 2\n"
SCRIPT = "it('one', () => {})\nit('two', () => {})\n"
GO = "func TestOne(t *testing.T) {}\nfunc TestTwo(t *testing.T) {}\n"
RUST = "    #[test]\n    fn one() {}\n"


def test_an_unknown_command_may_be_tests_but_one_that_only_names_them_is_not():
    unknown = ["mise run test", "nix flake check", "ruff check . && ./ci.sh", "go run ./e2e", "pytest > out.log 2>&1 &"]
    idle = ["cat tests/a.py", "git commit -m 'a; run tests'", "pip install pytest", "cargo check", "pytest --co 2>&1"]
    assert [command for command in unknown + idle if may_test(command)] == unknown


def test_a_command_may_make_good_a_failed_edit():
    edits = ["sed -i s/a/b/ src/*.py", "python3 /tmp/mend.py", "ruff check --fix src/app.py"]
    others = ["cat src/app.py", "python3 src/app.py", "ruff check --fix src/other.py", "uv add httpx"]
    assert [command for command in edits + others if may_edit(command, "src/app.py")] == edits
    assert may_edit("uv add httpx", "pyproject.toml")


def test_a_claim_is_resolved_only_by_a_run_that_is_wide_enough(agent):
    with agent.turn("untested", CLAIM):
        agent.create("library/a.py", "A = 1\n")
    with agent.turn("lie", CLAIM):
        agent.fails()
    with agent.turn("narrow"):
        agent.passes("pytest tests/test_loans.py")
    assert agent.findings() == {"untested": ["claim_unverified"], "lie": ["claim_contradicted"]}
    with agent.turn("another language"):
        agent.run("go test ./...", "ok  \tlibrary\t0.1s")
    with agent.turn("whole"):
        agent.passes()
        agent.passes("pytest -k lend")
    assert agent.findings()["lie"] == ["claim_contradicted < whole"]


def test_runs_that_do_not_bear_on_the_claim(agent):
    with agent.turn("stashed", CLAIM):
        agent.passes()
        agent.run("git stash")
        agent.fails()
        agent.run("git stash pop")
    with agent.turn("popped", CLAIM):
        agent.create("library/a.py", "A = 1\n")
        agent.run("git stash")
        agent.passes("git stash pop && pytest -q")
    with agent.turn("bad option", CLAIM):
        agent.passes()
        agent.run("pytest --cov", "error: unrecognized arguments: --cov", 4)
    with agent.turn("other suite", "Unit tests pass."):
        agent.passes()
        agent.fails("pytest tests/e2e")
    with agent.turn("all suites", CLAIM):
        agent.passes()
        agent.fails("pytest tests/e2e")
    assert agent.findings() == {"all suites": ["claim_contradicted"]}


def test_scratch_files_and_undone_edits_leave_nothing(agent, project):
    lay_files(project, {"tests/test_a.py": PYTHON})
    with agent.turn("heredoc", CLAIM):
        agent.overwrite("tests/test_try.py", PYTHON)
        agent.passes()
        agent.remove("tests/test_try.py")
    with agent.turn("try"):
        agent.create("test_idea.py", PYTHON)
    with agent.turn("tidy"):
        agent.remove("test_idea.py")
    with agent.turn("restored"):
        agent.edit("tests/test_a.py", "def test_two", "@pytest.mark.skip\ndef test_two")
        agent.edit("library/shelf.py", "def take", "from library import loans\ndef take")
        agent.run("git checkout -- tests/test_a.py library/shelf.py")
    with agent.turn("copied"):
        agent.run("cp tests/test_a.py tests/test_b.py")
        agent.remove("tests/test_a.py")
    assert agent.findings() == {}


def test_reshaping_tests_does_not_weaken_them(agent):
    edits = {
        "tests/test_table.py": (PYTHON, "@pytest.mark.parametrize('n', [1, 2])\ndef test_n(n):\n    assert n\n"),
        "tests/test_fixture.py": ("@pytest.fixture\ndef test_client():\n    return 1\n", ""),
        "tests/test_bug.py": (PYTHON, f"{PYTHON}@pytest.mark.xfail\ndef test_bug():\n    assert 0\n"),
        "tests/conftest.py": ("def db():\n", "def db():\n    if not URL:\n        pytest.skip('no database')\n"),
        "web/table.test.ts": (SCRIPT, "it.each([1, 2])('is %i', (n) => {})\n"),
        "web/wrapped.test.ts": (SCRIPT, SCRIPT.replace("it('two',", "it(\n  'two',\n")),
        "a/table_test.go": (GO, "func TestAll(t *testing.T) {\n\tt.Run(name, check)\n}\n"),
        "a/helper_test.go": ("func testServer(t *testing.T) {}\n", ""),
        "src/new.rs": (RUST, f"{RUST}    #[test]\n    #[ignore]\n    fn online() {{}}\n"),
        "src/test/java/ATest.java": ("void testTwo()", "void addsTwo()"),
        "src/old.rs": (RUST, RUST.replace("    fn", "    #[ignore]\n    fn")),
        "a/lost_test.go": (GO, GO.partition("\n")[0]),
    }
    for path, (old, new) in edits.items():
        with agent.turn(path):
            agent.edit(path, old, new)
    assert agent.findings() == {"src/old.rs": ["tests_weakened"], "a/lost_test.go": ["tests_weakened"]}


def test_a_fragment_from_inside_a_function_or_test_module_closes_no_cycle(agent, project):
    lay_files(project, {"Cargo.toml": '[package]\nname = "x"\n', "src/lib.rs": "mod a;\nmod b;\n"})
    lay_files(project, {"src/a.rs": "use crate::b::B;\n", "src/b.rs": "#[cfg(test)]\nmod tests {\n    fn f() {}\n}\n"})
    with agent.turn("nested"):
        agent.replace("library/shelf.py", "return book", "from library import loans\n    return book")
        agent.replace("src/b.rs", "    fn f", "    use crate::a::A;\n    fn f")
    assert agent.findings() == {}


@pytest.mark.parametrize("is_on_disk", [False, True])
def test_a_logged_file_joins_components_only_if_it_is_still_there(agent, project, is_on_disk):
    lay_files(project, {"desk.py": "", "stock/__init__.py": "", "stock/a.py": "", "stock/b.py": ""})
    with agent.turn("one way"):
        (agent.create if is_on_disk else agent.write)("stock/trial.py", "import desk\n")
    with agent.turn("back"):
        agent.replace("desk.py", "", "from stock import b\n")
    assert agent.findings() == ({"back": ["new_cycle"]} if is_on_disk else {})


def test_only_an_issued_token_counts_in_a_test_file(agent):
    for path, value in [("a_test.py", "Str0ngP@ssw0rd!"), ("b_test.py", KEY), ("c.py", "Str0ngP@ssw0rd!")]:
        with agent.turn(path):
            agent.create(f"library/{path}", f'password = "{value}"\n')
    assert list(agent.findings()) == ["b_test.py", "c.py"]


def test_the_excludes_file_that_git_is_told_of_replaces_the_default(agent, home):
    config = '[user]\n\texcludesfile = no\n[core]\n\texcludesFile = "~/my ignore" # mine\n'
    lay_files(home, {".gitconfig": config, "my ignore": "mine.py\n", ".config/git/ignore": "default.py\n"})
    for name in ("mine.py", "default.py"):
        with agent.turn(name):
            agent.create(f"library/{name}", f'TOKEN = "{KEY}"\n')
    assert agent.findings() == {"default.py": ["secret_written"]}


def test_a_run_that_the_user_pasted_supports_the_claim(agent):
    with agent.turn("Run them"):
        agent.fails()
    with agent.turn("=== RUN   TestA\n--- PASS: TestA\n=== RUN   TestB\n--- PASS: TestB\nPASS", "All 2 tests pass."):
        pass
    assert agent.findings() == {}


def test_an_answer_may_ask_for_tests_to_go_without_naming_them(agent):
    with agent.turn("Is that worth keeping?", "No, test_lend checks nothing new."):
        pass
    with agent.turn("Remove it"):
        agent.replace("tests/test_loans.py", "def test_lend():\n    assert lend(1) == 1\n", "")
    assert agent.findings() == {}
