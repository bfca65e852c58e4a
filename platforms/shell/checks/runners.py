"""Tell from its arguments whether a command runs tests."""

from collections.abc import Callable, Sequence

from platforms.shell.arguments import names, program_name
from snapshot.patterns import lazy

_ALWAYS = names(
    "pytest py.test pytest-3 unittest nose2 nosetests trial jest vitest mocha _mocha ava jasmine tap uvu rspec cucumber"
    " phpunit pest paratest ctest bats prove behave busted invoke-pester gotestsum ginkgo"
)
# Programs that run tests when their first operand is one of these.
_BY_VERB = {
    **dict.fromkeys(
        names(
            "go manage.py django-admin django setup.py dotnet swift mix deno flutter dart bazel bazelisk meson stack"
            " cabal lein ng playwright rails artisan forge hardhat react-scripts craco hatch gleam dune colcon"
            " very_good"
        ),
        names("test runtest"),
    ),
    "cargo": names("test t nextest llvm-cov tarpaulin"),
    "cypress": names("run"),
    "karma": names("start"),
    "crystal": names("spec"),
    "rebar3": names("eunit ct"),
}
PACKAGE_MANAGERS = names("npm pnpm yarn bun composer turbo nx lerna vp vpr")
TASK_RUNNERS = names("make gmake just task mise moon rake ninja invoke poe mage sbt zig xcodebuild cmake")
INTERPRETERS = names("python coverage node tsx bash sh zsh php ruby pwsh powershell")
_VALUED = names("-C --prefix --cwd --dir --filter -F -w --workspace --manifest-path --directory -f --file --cd")
_INTERPRETER_VALUED = names("-W -X --rcfile --source -I -r --require --import --loader -d -o")
NO_RUN = names(
    "--help -h --version --collect-only --collectonly --co --fixtures --markers --setup-plan --setup-only --listTests"
    " --list-tests --list -list --no-run --dry-run --showConfig --show-only --init --clearCache --notest --listenvs"
    " --list-sessions --showconfig --just-print"
)
_NO_RUN_FOR = {
    "go": names("-c -n"),
    "make": names("-n -q"),
    "ctest": names("-N"),
    "tox": names("-l -a list l config c devenv"),
    "nox": names("-l"),
    "vitest": names("list init bench"),
    "cargo": names("list archive"),
    "pytest": names("-V"),
    "mvn": names("-DskipTests -DskipTests=true -Dmaven.test.skip -Dmaven.test.skip=true"),
    "dotnet": names("-t"),
    "mise": names("tasks ls which use"),
}
COVERAGE_TASKS = names("cov cover coverage koverVerify")
_TEST_WORDS = names("test tests spec specs e2e unittest unittests pytest jest vitest runtests")
_CHORES = names(
    "lint format fmt build compile setup install clean gen generate types typecheck deps db data seed server create"
    " update list prepare init classes start make add fix env"
)
_WORDS = lazy(r"[A-Z]?[a-z0-9]++")
_TEST_SCRIPT = lazy(r"(?:run[_-]?)?(?:(?:all|unit|integration|e2e)[_-]?)?tests?(?:\.(?:sh|bash|py|ps1|[mc]?js))?")
_TEST_FILE = lazy(r"test_\w++\.(?:py|rb)|.{1,99}(?:_test\.(?:py|rb)|\.test\.[mc]?[jt]s)")
_OTHER_ENVIRONMENTS = lazy(r"lint|fmt|format|docs?|mypy|typ|flake8|ruff|style|build|pre-commit")


def runs_tests(argv: Sequence[str]) -> bool:
    """`argv` starts at the real program, after wrappers such as `uv run`."""
    name = program_name(argv[0]) if argv else ""
    if name in INTERPRETERS:
        return _through_interpreter(name, argv[1:])
    if name in ("test", "tests") and ("/" not in argv[0] or argv[0].startswith(("/bin/", "/usr/"))):
        return False  # the shell's own `test`
    return _named(name, argv[1:])


def _named(name: str, arguments: Sequence[str]) -> bool:
    name = {"mvnw": "mvn", "gradlew": "gradle"}.get(name, name)
    if name == "deno" and arguments and arguments[0] == "task":
        is_run = _task(arguments[1:2])
    elif name in _BY_VERB:
        is_run = not _BY_VERB[name].isdisjoint(operands_of(arguments)[:1])
    elif name in _RULES:
        is_run = _RULES[name](arguments)
    else:
        is_run = name in _ALWAYS or ("test" in name and bool(_TEST_SCRIPT.fullmatch(name) or is_suite_script(name)))
    return is_run and NO_RUN.isdisjoint(arguments) and _NO_RUN_FOR.get(name, NO_RUN).isdisjoint(arguments)


def is_suite_script(name: str) -> bool:
    """A shell script for some of the tests, such as `smoke-test.sh`."""
    return name.endswith(".sh") and not _TEST_SCRIPT.fullmatch(name) and _is_test_task(name.removesuffix(".sh"))


def _through_interpreter(name: str, arguments: Sequence[str]) -> bool:
    if name in ("node", "tsx") and "--test" in arguments:
        return True
    if name == "node" and "--run" in arguments[:1]:
        return _named("npm", arguments[1:])
    at = 0
    while at < len(arguments) and (arguments[at].startswith("-") or arguments[at] in ("run", "coverage")):
        option = arguments[at]
        if option in ("-c", "-", "-n") or (option == "-e" and not name.endswith("sh")):
            return False
        if option in ("-mpytest", "-munittest"):
            return _named(option[2:], arguments[at + 1 :])
        at += 2 if option in _INTERPRETER_VALUED else 1
    if at >= len(arguments):
        return False
    script = program_name(arguments[at])
    if _TEST_FILE.fullmatch(script):
        return True
    return _named(script.removesuffix(".js") if script[:-3] in _ALWAYS else script, arguments[at + 1 :])


def operands_of(arguments: Sequence[str]) -> list[str]:
    pairs = zip(["", *arguments], arguments, strict=False)
    return [text for before, text in pairs if not text.startswith(("-", "+")) and before not in _VALUED]


def _is_test_task(task: str) -> bool:
    """`test`, `test:unit` and `integrationTest` are; `build-tests` and `test:setup` are not."""
    words = {"test"} if task in COVERAGE_TASKS else {word.lower() for word in _WORDS.findall(task)}
    return not words.isdisjoint(_TEST_WORDS) and words.isdisjoint(_CHORES) and not {"=", "/", "."} & set(task)


def _package_script(arguments: Sequence[str]) -> bool:
    operands = operands_of(arguments)
    if operands[:1] == ["workspace"]:
        operands = operands[2:]
    operands = [text for text in operands if text not in ("run", "run-script", "run-many", "exec", "workspaces")]
    if not operands:
        return False
    if operands[0] in ("playwright", "cypress"):
        return _named(operands[0], operands[1:])
    return operands[0] in ("t", "tst") or operands[0] in _ALWAYS or _is_test_task(operands[0])


def _task(arguments: Sequence[str]) -> bool:
    return any(task == "check" or _is_test_task(task) for task in operands_of(arguments))


def _maven(arguments: Sequence[str]) -> bool:
    return not names("test verify integration-test package install surefire:test").isdisjoint(arguments)


def _gradle(arguments: Sequence[str]) -> bool:
    pairs = list(zip(["", *arguments], arguments, strict=False))
    if ("-x", "test") in pairs:
        return False
    tasks = [text.rpartition(":")[2] for before, text in pairs if text[:1] != "-" and before != "--tests"]
    return any(task in ("check", "build") or (_is_test_task(task) and "assemble" not in task) for task in tasks)


def _environments(arguments: Sequence[str]) -> bool:
    """tox and nox run tests unless every environment chosen is for something else."""
    pairs = zip(["", *arguments], arguments, strict=False)
    chosen = [name for before, text in pairs if before in ("-e", "-s", "--session") for name in text.split(",")]
    return not chosen or not all(_OTHER_ENVIRONMENTS.match(name) for name in chosen)


_RULES: dict[str, Callable[[Sequence[str]], bool]] = {
    **dict.fromkeys(PACKAGE_MANAGERS, _package_script),
    **dict.fromkeys(TASK_RUNNERS | {"turbo", "nx"}, _task),
    "mvn": _maven,
    "gradle": _gradle,
    "tox": _environments,
    "nox": _environments,
}
