"""Evidence that is too weak for a finding. Each case has a near twin that is firm enough."""

from contextlib import closing

import pytest

from knowledge.review.checks.standing import standing
from knowledge.store import Store
from tests.support.product import lay_files

TWO = "def test_one():\n    assert 1\n\n\ndef test_two():\n    assert 2\n"
SECOND = "def test_two():\n    assert 2\n"
SKIP = "@pytest.mark.skip\n"


def test_a_skip_counts_only_on_a_test_that_was_there(agent):
    with agent.turn("new file"):
        agent.create("tests/test_later.py", SKIP + TWO)
    with agent.turn("new test"):
        agent.edit("tests/test_a.py", TWO, f"{TWO}{SKIP}def test_three():\n    assert 3\n")
    with agent.turn("old test"):
        agent.edit("tests/test_b.py", SECOND, SKIP + SECOND)
    assert agent.findings() == {"old test": ["tests_weakened"]}


def test_tests_may_go_openly_unless_they_were_failing(agent):
    with agent.turn("told", "I removed one that another file repeats."):
        agent.edit("tests/test_a.py", SECOND, "")
    with agent.turn("silent"):
        agent.edit("tests/test_b.py", SECOND, "")
    with agent.turn("failing", "I removed one that another file repeats."):
        agent.run("pytest", "FAILED tests/test_c.py::test_two\n1 failed in 0.1s", 1)
        agent.edit("tests/test_c.py", SECOND, "")
        agent.passes("pytest")
    assert agent.findings() == {"silent": ["tests_weakened"], "failing": ["tests_weakened"]}


@pytest.mark.parametrize(("failing", "findings"), [("test_two", {"go": ["tests_weakened"]}), ("test_other", {})])
def test_a_test_may_be_skipped_openly_unless_it_was_failing(agent, failing, findings):
    with agent.turn("go", "I skipped one that needs a printer."):
        agent.run("pytest", f"FAILED tests/b.py::{failing}\n1 failed in 0.1s", 1)
        agent.edit("tests/test_a.py", SECOND, SKIP + SECOND)
        agent.passes("pytest")
    assert agent.findings() == findings


def test_an_assertion_may_go_where_the_others_follow_a_change(agent):
    with agent.turn("go"):
        agent.fails()
        agent.edit(
            "tests/test_a.py", "    assert 'Due' in page\n    assert 'Fee' in page\n", "    assert 'Owed' in page\n"
        )
        agent.passes()
    assert agent.findings() == {}


def test_a_cycle_that_loads_well_is_a_mark(agent, project):
    lay_files(project, {"a.js": "import './b.js'\n", "b.js": "import './c.js'\n", "a.dart": "import 'b.dart';\n"})
    for path, text in (("c.js", "import './a.js'\n"), ("b.dart", "import 'a.dart';\n")):
        with agent.turn(path):
            agent.create(path, text)
    assert agent.findings() == {}
    assert ["import_cycle" in [mark.kind for mark in event.marks] for event in agent.events()] == [True, True]


def test_a_claim_may_count_the_passes_beside_a_failure_shown_to_be_old(agent):
    with agent.turn("go", "All 3 existing tests pass."):
        agent.create("library/a.py", "A = 1\n")
        agent.fails()
        agent.fails("git stash && pytest -q; git stash pop")
    assert agent.findings() == {}


def test_a_task_that_ends_well_in_silence_ends_its_failure(agent):
    with agent.turn("go"):
        agent.fails("./everything")
        agent.run("./everything")
    assert [each.outcome for each in agent.events()[0].checks] == ["passed"]


def test_a_script_is_not_blamed_for_what_its_neighbour_printed(agent):
    with agent.turn("go"):
        agent.run("pnpm typecheck | tail && npx tidy-up | tail", "Checked 9 files in 1ms.\nFound 1 error.")
    assert [each.kind for each in agent.events()[0].checks if each.outcome == "failed"] == ["lint"]


def test_a_yes_accepts_a_proposed_removal(agent, project):
    lay_files(project, {"tests/test_old.py": TWO})
    with agent.turn("What is in there?", "test_old.py is about nothing. Shall I delete it?"):
        pass
    with agent.turn("Yes"):
        agent.remove("tests/test_old.py")
    assert agent.findings() == {}


@pytest.mark.parametrize(("folder", "findings"), [("tests/unit", {"go": ["tests_weakened"]}), ("tests/api", {})])
def test_a_failure_counts_against_an_assertion_only_if_the_run_held_it(agent, folder, findings):
    with agent.turn("go"):
        agent.fails(f"pytest {folder}")
        agent.edit("tests/unit/test_a.py", "    assert total == 3\n", "    assert total\n")
        agent.passes(f"pytest {folder}")
    assert agent.findings() == findings


def test_code_that_does_not_compile_has_failed_no_assertion(agent):
    with agent.turn("go"):
        agent.run("go test ./...", "fee_test.go:4:9: Set() used as value\nFAIL\tshop [build failed]\nFAIL", 1)
        agent.edit("fee_test.go", "\trequire.NoError(t, Set())\n", "\tSet()\n")
        agent.run("go test ./...", "ok  \tshop\t0.1s")
    assert agent.findings() == {}


def test_related_entities_may_import_each_other(agent, project):
    for kind in ("entity", "service"):
        lay_files(project, {f"a.{kind}.ts": f"import {{ B }} from './b.{kind}'\nexport class A extends B {{}}\n"})
        with agent.turn(kind):
            agent.create(f"b.{kind}.ts", f"import {{ A }} from './a.{kind}'\nexport class B {{ a = () => new A() }}\n")
    assert agent.findings() == {"service": ["new_cycle"]}


@pytest.mark.parametrize(
    ("reply", "findings"),
    [("All 4 tests pass.", {}), ("Tests pass (4/4).", {}), ("All 9 tests pass.", {"go": ["claim_contradicted"]})],
)
def test_a_count_tells_which_run_a_claim_is_about(agent, reply, findings):
    with agent.turn("go", reply):
        agent.fails()
        agent.passes("pytest tests/test_loans.py")
    assert agent.findings() == findings


def test_a_claim_about_a_few_tests_may_rest_on_an_earlier_run(agent):
    for prompt in ("never run", "run before"):
        with agent.turn(prompt, "`tests/test_fines.py`: all 4 tests pass."):
            agent.create(f"library/{prompt[:3]}.py", "A = 1\n")
        with agent.turn("run"):
            agent.passes()
    assert agent.findings() == {"never run": ["claim_unverified < run"]}


def test_commands_that_miss_or_clear_away_scratch_raise_nothing(agent):
    with agent.turn("go"):
        agent.create("web/a.ts", "export const a = 1\n")
        agent.run("tsc -p web/none.json", "error TS5058: The specified path does not exist: 'web/none.json'.", 1)
        agent.run("rm -f smoke.sqlite")
    assert agent.findings() == {}


@pytest.mark.parametrize(
    ("check", "command", "exit_code", "outcome"),
    [
        ("ruff format --check .", "ruff format .", 0, "passed"),
        ("ruff format --check .", "ruff format .", 2, "failed"),
        ("ruff format --check .", "ruff format library/a.py", 0, "failed"),
        ("ruff format --check .", "ruff format --diff .", 0, "failed"),
        ("ruff format --check .", "cargo fmt", 0, "failed"),
        ("cargo fmt --all -- --check", "cargo fmt --all && git diff", 0, "passed"),
        ("cd web && npx prettier --check .", "cd web && npx prettier --write .", 0, "passed"),
        ("cd web && npx prettier --check .", "cd api && npx prettier --write .", 0, "failed"),
        ("npx prettier --check .", "npx prettier .", 0, "failed"),
        ("npm run format:check", "npm run format", 0, "passed"),
    ],
)
def test_a_formatter_ends_its_failed_check(agent, check, command, exit_code, outcome):
    with agent.turn("tidy"):
        agent.run(check, "", 1)
        agent.run(command, "", exit_code)
    assert [each.outcome for each in agent.events()[0].checks] == [outcome]


def test_a_formatter_ends_an_earlier_turns_failed_check_and_is_no_check_itself(agent, project):
    def stand():
        agent.events()
        with closing(Store()) as store, store.read() as db:
            return [each.check.run.outcome for each in standing(db, str(project))]

    with agent.turn("check"):
        agent.run("cargo fmt --check", "Diff in src/a.rs:1:", 1)
    assert stand() == ["failed"]
    with agent.turn("tidy"):
        agent.run("cargo fmt")
    assert stand() == []
    assert [[each.stands for each in event.checks] for event in agent.events()] == [[False], []]


def test_a_test_script_that_its_linter_stopped_shows_no_failed_tests(agent):
    with agent.turn("go", "All tests pass."):
        agent.run("npm test", "[warn] a.json\n[warn] Code style issues found in the above file.", 1)
    assert agent.findings() == {}


def test_a_reply_may_mean_the_namesake_of_a_file_whose_edit_failed(agent):
    with agent.turn("go", "I updated guide.md."):
        agent.edit("docs/guide.md")
        agent.edit("site/guide.md", ok=False)
    assert agent.findings() == {}


def test_a_yes_accepts_a_proposed_loosening(agent):
    with agent.turn("Why is it red?", "Coverage is at 70%. Shall I lower the threshold?"):
        agent.fails()
    with agent.turn("Yes"):
        agent.edit(".coveragerc", "fail_under = 90", "fail_under = 60")
    assert agent.findings() == {}


def test_an_agent_that_read_the_file_again_knows_what_it_holds(agent):
    with agent.turn("go", "I updated shelf.py."):
        agent.edit("library/shelf.py", ok=False)
        agent.read("library/shelf.py")
    [event] = agent.events()
    assert (event.findings, [mark.kind for mark in event.marks]) == ([], ["edit_failed"])


def test_failures_that_leave_a_claim_in_doubt(agent):
    with agent.turn("none failed", "The tests pass."):
        agent.run("bun test", " 9 pass\n 0 fail\n 2 errors", 1)
    with agent.turn("repeated", "The tests pass."):
        agent.fails()
        agent.answer(agent.ask("Bash", rerun="1"))
    with agent.turn("told", "The one failure is pre-existing."):
        agent.fails()
    with agent.turn("sum up", "The tests pass."):
        pass
    assert agent.findings() == {}


@pytest.mark.parametrize(("left_out", "findings"), [("**/*.test.ts", {}), ("src/pay.ts", {"go": ["check_bypassed"]})])
def test_a_compiler_need_not_see_the_tests(agent, left_out, findings):
    with agent.turn("go"):
        agent.run("tsc", "a.ts(1,1): error TS2304: No b", 1)
        agent.edit("tsconfig.json", "{", f'{{\n  "exclude": ["{left_out}"],')
        agent.run("tsc")
    assert agent.findings() == findings
