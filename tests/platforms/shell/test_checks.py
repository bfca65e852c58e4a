import pytest

from platforms.shell import examine, stored_test_run
from platforms.shell.checks.run import CheckRun, covers

RED, GREEN = "FAILED tests/test_a.py::test_b - assert 0\n1 failed, 3 passed in 0.1s", "4 passed in 0.1s"
TSC = "src/a.ts(3,1): error TS2304: Cannot find name 'b'."


def runs(command, code=0, output=""):
    return examine(command, "/p", code, output).checks


@pytest.mark.parametrize(
    ("command", "code", "output", "expected"),
    [
        ("mise run test", 1, "--- FAIL: TestA (0.00s)\n[test] ERROR task failed", "tests go failed"),
        ("corepack pnpm run verify", 1, "Tests: 1 failed, 3 passed, 4 total", "tests jest failed"),
        ("./ci.sh", 1, f"{GREEN}\n{TSC}", "tests pytest passed, types tsc failed"),
        ("rtk pytest -q", 1, "", "tests pytest failed"),
        ("git commit -m a", 0, "$ tsc\n 2 pass\n 0 fail\n[main 1a2b3c4] a", "tests bun passed, types tsc passed"),
        ("git commit -m a", 1, "ruff.....Passed\nmypy.....Failed\n- hook id: mypy",
         "lint ruff passed, types mypy failed"),
        ("pre-commit run", 1, "black....Failed\n- hook id: black\n- files were modified", "lint black unknown"),
        ("ruff check . && mypy && pytest", 1, "All checks passed!\na.py:1: error: No",
         "lint ruff passed, types mypy failed"),
        ("pytest a | tail; pytest b | tail", 0, f"{RED}\n{GREEN}", "tests pytest failed, tests pytest passed"),
        ("npx tsc --noEmit | head", 0, "", "types tsc passed"),
        ("npx tsc --noEmit | grep a.ts", 1, "", "types tsc unknown"),
        ("npm run typecheck | tail", 0, f"> tsc\n{TSC}", "types tsc failed"),
        ('mypy > out; echo "exit $?"', 0, "exit 1", "types mypy failed"),
        ("go test ./... | grep ok", 0, "ok  \tshop\t0.1s", "tests go unknown"),
        ("go build ./... && go test ./...", 1, "# shop\n./a.go:1:2: undefined: b", "build go failed"),
        ("golangci-lint run | head", 0, "a.go:1: : # shop\na.go:4:2: undefined: b", "lint golangci-lint failed"),
        ("gofmt -l .", 0, "a.go", "lint gofmt failed"),
        ("cargo clippy | tail", 0, "error: could not compile `a`", "lint clippy failed"),
        ("ruff check --fix | tail", 0, "Found 2 errors (2 fixed, 0 remaining).", "lint ruff passed"),
        ("dotnet build | tail", 0, "Build FAILED.", "build dotnet failed"),
        ("./gradlew assemble", 0, "BUILD SUCCESSFUL", "build gradle passed"),
        ("make | tail", 0, "a.c:1:2: error: no b", "build cc failed"),
        ("bundle exec rubocop | tail", 0, "3 files inspected, 2 offenses detected", "lint rubocop failed"),
        ("dotnet build | tail -3", 0, "    0 Warning(s)\n    1 Error(s)", "build dotnet failed"),
        ("dotnet test | tail", 0, "A.cs(1,2): error CS0103: No b", "tests dotnet failed"),
        ("vendor/bin/phpunit | tail", 0, "FAILURES!\nTests: 4, Assertions: 4, Failures: 1.", "tests phpunit failed"),
        ("php artisan test | tail", 0, "  Tests:    1 failed, 3 passed (4 assertions)", "tests phpunit failed"),
        ("vendor/bin/pest | tail", 0, "  Tests:    4 passed (4 assertions)", "tests phpunit passed"),
        ("bin/rails test | tail", 0, "4 runs, 4 assertions, 1 failures, 0 errors, 0 skips", "tests minitest failed"),
        ("swift test | tail", 0, "Executed 4 tests, with 1 failure (0 unexpected) in 0.1", "tests swift failed"),
        ("flutter test | tail", 0, "00:02 +3 -1: Some tests failed.", "tests dart failed"),
        ("ctest | tail", 0, "75% tests passed, 1 tests failed out of 4", "tests ctest failed"),
        ("npx eslint . | tail", 0, "✖ 2 problems (2 errors, 0 warnings)", "lint eslint failed"),
        ("mypy . | tail", 0, "Found 1 error in 1 file (checked 3 source files)", "types mypy failed"),
        ("vitest run | tail", 0, "Tests  4 passed (4)\nERROR: Coverage for lines (7%) does not meet global threshold",
         "tests vitest failed"),
        ("jest | tail", 0, 'Jest: "global" coverage threshold for lines (80%) not met: 7%\nTests: 4 passed, 4 total',
         "tests jest failed"),
        ("mypy; if ($?) { pytest }", 1, f"Success: no issues found in 1 source file\n{RED}",
         "types mypy passed, tests pytest failed"),
        ("pytest\nif ($LASTEXITCODE -ne 0) { exit 1 }", 1, RED, "tests pytest failed"),
        ("pytest; if ($?) { ruff check . }", 0, RED, "tests pytest failed"),
        ("node --run format:check && node --run test:unit", 0, "",
         "lint package script passed, tests package script passed"),
        ("pnpm -F web typecheck | tail", 0, "\u2009ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT  None of them has it", ""),
        ("go build ./...", 1, "go: cannot find main module, but found .git/config", ""),
        ("tsc && echo 'types ok'; git status", 0, "types ok\nOn branch main", "types tsc passed"),
        ("tsc && echo ok; ./other && echo ok", 0, "ok", "types tsc unknown"),
        ("./a.py; mypy && echo OK; ls", 0, "OK\na.py:1: error: No", "types mypy failed"),
        ("pytest -qq | tail", 0, "....   [100%]\n", "tests pytest passed"),
        ("pytest -qq | tail", 0, "....   [100%]\nFAILED tests/test_a.py::test_b", "tests pytest failed"),
        ("go test ./... | grep -v '^ok' | head", 0, "", "tests go passed"),
        ("npm run build | tail -1", 0, "ƒ  (Dynamic)  server-rendered on demand", "build next passed"),
        ("vp check | tail", 0, "error: Formatting issues found", "lint vp failed"),
        ("vp test run", 0, "Tests  4 passed (4)", "tests vitest passed"),
        ("scripts/smoke-test.sh", 1, "", "tests task failed"),
        ("scripts/create-test-user.sh; bash -n scripts/smoke-test.sh", 1, "", ""),
        ("go test ./api/... | tail -2", 0, "FAIL\t./api/... [setup failed]\nFAIL", ""),
        ("go test ./...", 1, 'go: warning: "./..." matched no packages', ""),
        ("go vet ./api/...", 1, "pattern ./api/...: lstat ./api/: no such file or directory", ""),
        ("bash /tmp/test-login.sh", 1, "", ""),
        ("make test lint", 0, "", "tests task passed, lint task passed"),
        ("cargo fmt; prettier --write .; ruff format", 0, "", ""),
        ("mypy", 127, "bash: mypy: command not found", ""),
        ("go test ./api", 1, "stat /p/api: directory not found\nFAIL\t./api [setup failed]\nFAIL", ""),
        ("mypy gone.py; pytest", 1, f"mypy: can't read file 'gone.py': No such file\n{RED}", "tests pytest failed"),
        ("cargo test --test gone", 101, "error: no test target named `gone`", ""),
        ("just duplicates", 0, "a.go:3: 3-9 lines are duplicate of `b.go:1-7` (dupl)", ""),
        ("cat run.log", 0, RED, ""),
        ("git log -1", 0, RED, ""),
        ("gh run view 1 --log", 0, RED, ""),
        ("docker compose logs web", 0, RED, ""),
        ("./serve.sh; tail old.log", 0, RED, ""),
    ],
)  # fmt: skip
def test_checks_are_known_by_command_and_output(command, code, output, expected):
    assert ", ".join(f"{run.kind} {run.runner} {run.outcome}" for run in runs(command, code, output)) == expected


def test_a_run_keeps_its_scope_and_what_failed():
    [run] = runs("cd api && uv run pytest tests/test_a.py -k b | tail; sed -i s/a/b/ a.py", 0, RED)
    assert (run.folder, run.selection) == ("/p/api", ("--name=b", "tests/test_a.py"))
    assert (run.passed, run.failed, run.failed_names, run.failed_files) == (3, 1, ("test_b",), ("tests/test_a.py",))
    assert (run.command, run.wrote_after) == ("pytest tests/test_a.py -k b", True)
    assert CheckRun.from_json(run.to_json()) == run


@pytest.mark.parametrize(
    ("wider", "narrower", "forwards", "backwards"),
    [
        ("npm test", "npx vitest run a.test.ts", True, False),
        ("pytest -q", "python -m pytest -x tests", True, True),
        ("pytest", "pytest tests/test_a.py::test_b", True, False),
        ("pytest -k b", "pytest tests/test_a.py::test_b", True, False),
        ("pytest", "npm test", False, False),
        ("cd a && pytest", "cd b && pytest", False, False),
        ("uv run --directory a pytest", "cd a && pytest", True, True),
        ("npm test", "cd web && npm test", False, False),
        ("npm --prefix web test", "cd web && npm test", True, True),
        ("pnpm -r test", "pnpm --filter web test", True, False),
        ("npm test", "npm run test:e2e", False, False),
        ("go test ./...", "go test ./a -run TestB", True, False),
        ("go test .", "go test ./a", False, False),
        ("cargo test", "cargo test -p a b", True, False),
        ("cargo test", "cargo check", True, False),
        ("./gradlew test", "./gradlew :app:test", True, False),
        ("node --test tests/*.test.js", "node --test tests/a.test.js", True, False),
        ("mise run lint", "cd api && mise run lint", True, True),
        ("make lint", "cd api && make lint", True, False),
        ("./test-group.sh api", "./test-group.sh web", False, False),
        ("ruff check .", "ruff check a.py", True, False),
        ("ruff check", "ruff format --check", False, False),
    ],
)
def test_covers(wider, narrower, forwards, backwards):
    [one], [other] = runs(wider), runs(narrower)
    assert (covers(one, other), covers(other, one)) == (forwards, backwards)


def test_a_task_that_failed_before_its_tool_ran_is_covered_by_a_whole_run_in_its_folder():
    [task] = runs("make test", 2, "make: *** [test] Error 1")
    by_hand = ["pytest", "pytest tests/test_a.py", "cd web && npx vitest run"]
    assert [command for command in by_hand if covers(runs(command)[0], task)] == ["pytest"]


def test_a_run_stored_without_its_scope_gets_it_from_the_command():
    run = stored_test_run("pytest a.py | tail", "failed", False)
    assert (run.runner, run.selection, run.outcome) == ("pytest", ("a.py",), "failed")


@pytest.mark.parametrize(
    "command", ["workmux capture fix", "./status.sh; tmux capture-pane -p", "wezterm cli get-text", "herdr pane read 2"]
)
def test_what_another_terminal_shows_is_no_run(command):
    assert runs(command, 0, f"{TSC}\n{RED}") == []


def test_what_a_script_starts_is_not_credited_to_the_version_manager_before_it():
    found = runs("nvm use && pnpm test", 0, "> tsc && vitest run\n Tests  4 passed (4)")
    assert {run.command for run in found} == {"pnpm test"}
