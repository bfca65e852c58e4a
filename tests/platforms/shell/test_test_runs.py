import pytest

from platforms.shell import examine


def outcome(command, code=0, output=""):
    return examine(command, "/p", code, output).tests


@pytest.mark.parametrize(
    "command",
    [
        "python3.12 -W error -m pytest -x",
        "PYTHONPATH=. .venv/bin/python -m unittest discover",
        "source .venv/bin/activate && coverage run -m pytest",
        "uv run --with pytest-cov pytest",
        "timeout -k 5 60 env -u A B=1 poetry run python manage.py test",
        "python tests/runtests.py admin",
        "python test_cart.py",
        "PY=.venv/bin/python; $PY -m pytest",
        "tox -e py311,lint",
        "npx --yes jest",
        "pnpm --filter web exec vitest run",
        "pnpm -r test",
        "npm run test:unit -- --silent",
        "yarn workspace web test",
        "bun test",
        "node --test",
        "npx playwright test",
        "go test -run X ./...",
        "cargo +nightly nextest run",
        "./mvnw -q verify",
        "./gradlew :app:testDebugUnitTest",
        "ctest --test-dir build",
        "make -C build -j4 check",
        "bundle exec rspec",
        "vendor/bin/phpunit",
        "dotnet test",
        "swift test",
        "mix test",
        "./run_tests.sh",
        "bash scripts/test.sh",
        "docker compose -f dev.yml exec -T web pytest",
        "docker run --rm -v .:/app image sh -c 'cd app && pytest'",
    ],
)
def test_a_runners_own_exit_code_decides(command):
    assert (outcome(command, 0), outcome(command, 1)) == ("passed", "failed")


@pytest.mark.parametrize(
    "command",
    [
        "pytest --collect-only",
        "pytest --version",
        "npm install -D jest",
        "uv add pytest",
        "which pytest; command -v pytest; echo pytest",
        "cat tests/test_a.py",
        "test -f a.py",
        "cargo test --no-run",
        "go vet ./...",
        "npm run build:test",
        "make clean",
        "mvn package -DskipTests",
        "./gradlew build -x test",
        "tox -e lint",
        "python -m py_compile test_a.py",
        "python -c 'import pytest'",
        "git commit -m 'run pytest'",
        "pytest > log.txt &",
    ],
)
def test_these_run_no_tests(command):
    assert outcome(command) is None


@pytest.mark.parametrize(
    ("runner", "passing", "failing"),
    [
        ("pytest", "=== 4 passed, 1 xfailed, 2 warnings in 0.1s ===", "=== 2 passed, 1 error in 0.1s ==="),
        ("pytest", "\x1b[32m4 passed\x1b[0m\x1b[32m in 0.1s\x1b[0m", "FAILED tests/a.py::test_a - assert 0"),
        ("python -m unittest", "Ran 2 tests in 0.0s\r\n\r\nOK", "FAILED (errors=1)"),
        ("npm test", "Tests:       9 passed, 9 total", "Test Suites: 1 failed, 1 total\nTests: 3 passed, 3 total"),
        ("vitest", "      Tests  3 passed (3)", "      Tests  1 failed | 2 passed (3)"),
        ("mocha", "  3 passing (4ms)", "  3 passing (4ms)\n  1 failing"),
        ("node --test", "# pass 2\n# fail 0", "ℹ pass 2\nℹ fail 1"),
        ("pnpm -r test", "web test:  Tests  3 passed (3)",
         "web:test:  Tests  1 failed (1)\napi:test:  Tests  1 passed"),
        ("go test", "ok  \tshop\t(cached)", "FAIL\tshop/a [build failed]\nok  \tshop/b\t0.1s"),
        ("cargo test", "test result: ok. 3 passed; 0 failed",
         "test result: ok. 1 passed\ntest result: FAILED. 0 passed"),
        ("cargo nextest run", " Summary [ 0.1s] 3 tests run: 3 passed",
         " Summary [ 0.1s] 3 tests run: 2 passed, 1 failed"),
        ("mvn test", "[INFO] Tests run: 3, Failures: 0, Errors: 0", "[ERROR] Tests run: 3, Failures: 0, Errors: 1"),
        ("gradle test", "BUILD SUCCESSFUL in 2s", "3 tests completed, 1 failed"),
        ("ctest", "100% tests passed, 0 tests failed out of 3", "67% tests passed, 1 tests failed out of 3"),
        ("rspec", "3 examples, 0 failures", "3 examples, 1 failure"),
        ("rails test", "3 runs, 5 assertions, 0 failures, 0 errors", "3 runs, 5 assertions, 0 failures, 1 errors"),
        ("phpunit", "OK (3 tests, 5 assertions)", "FAILURES!"),
        ("dotnet test", "Passed!  - Failed: 0, Passed: 3", "Failed!  - Failed: 1, Passed: 2"),
        ("swift test", "Executed 3 tests, with 0 failures", "Executed 3 tests, with 1 failure"),
        ("mix test", "1 doctest, 3 tests, 0 failures", "1 doctest, 3 tests, 2 failures"),
    ],
)  # fmt: skip
def test_behind_a_pipe_the_summary_decides(runner, passing, failing):
    found = [outcome(f"{runner} 2>&1 | tail", 0, output) for output in (passing, failing, "collecting")]
    assert found == ["passed", "failed", "unknown"]


@pytest.mark.parametrize(
    ("command", "code", "output", "expected"),
    [
        ("pytest && ruff check", 1, "4 passed in 0.1s\nFound 2 errors.", "passed"),
        ("pytest && pyright", 1, "4 passed in 0.1s\n2 errors, 0 warnings", "passed"),
        ("make test && make lint", 2, "4 passed in 0.1s\nmake: *** [Makefile:9: lint] Error 1", "passed"),
        ("cargo test && cargo clippy", 101, "test result: ok. 3 passed\nerror: could not compile `a`", "passed"),
        ("cargo test | tail", 0, "error: could not compile `a`", "failed"),
        ("cargo test --no-fail-fast | tail", 0, "test result: ok. 0 passed\n\nerror: 1 target failed:", "failed"),
        ("cargo test | head -3", 0, "running 1 test\n\ntest result: ok. 1 passed\n", "unknown"),
        ("cargo test | head -n 30", 0, "running 1 test\n\ntest result: ok. 1 passed\n", "passed"),
        ("pytest -qq | tail -1", 0, "SUBFAILED(i=1) tests/test_a.py::T::test_d - AssertionError", "failed"),
        ("node --test | tail", 0, "✖ failing tests:\n\ntest at t/n.js:1:1", "failed"),
        ("node --test | head", 0, "ok 1 - a\nnot ok 2 - b", "failed"),
        ("mvn -q test | tail -1", 0, "[ERROR] [Help 1] http://example.com/MojoFailureException", "failed"),
        ("pytest && ruff check", 1, "", "unknown"),
        ("ruff check && pytest", 1, "Found 2 errors.", None),
        ("ruff check && pytest", 1, "1 failed in 0.1s", "failed"),
        ("pytest; echo done", 0, "1 failed in 0.1s", "failed"),
        ("pytest && echo done", 0, "", "passed"),
        ("pytest --cov", 1, "4 passed in 0.1s", "failed"),
        ("pytest | grep -c x", 1, "0", "unknown"),
        ("set -o pipefail; pytest | tail -1", 1, "", "failed"),
        ("! pytest", 0, "", "failed"),
        ("pytest | tail -1; pytest | tail -1", 0, "1 failed in 0.1s\n4 passed in 0.1s", "passed"),
        ("pytest a && pytest b", 1, "1 failed in 0.1s", "failed"),
        ("for n in 1 2; do pytest; done", 0, "4 passed in 0.1s", "passed"),
        ("cd no && pytest", 1, "bash: cd: no: No such file or directory", None),
        ("pytest", 127, "bash: pytest: command not found", None),
        ("pytest | tail", 0, "bash: line 1: pytest: command not found", None),
        ("python -m pytest", 1, "/usr/bin/python: No module named pytest", None),
        ("npm test", 1, 'npm error Missing script: "test"', None),
        ("pytest -k nothing", 5, "no tests ran in 0.01s", None),
        ("timeout 5 pytest", 124, "...", "unknown"),
        ("sleep 3; pytest", None, "4 passed in 0.1s", "passed"),
    ],
)
def test_chains(command, code, output, expected):
    assert outcome(command, code, output) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("pytest && sed -i s/a/b/ a.py", True),
        ("sed -i s/a/b/ a.py && pytest", False),
        ("pytest; sed -i s/a/b/ a.py; pytest", False),
        ("pytest | tee run.log; rm -r .pytest_cache /tmp/a.py", False),
    ],
)
def test_wrote_after_tests(command, expected):
    assert examine(command, "/p", 0, "4 passed in 0.1s").wrote_after_tests is expected
