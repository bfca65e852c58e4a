"""Tell from its arguments which check a command names, and whether it could start one that it does not name."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from platforms.shell.arguments import names, program_name
from platforms.shell.checks.run import PACKAGE_SCRIPT, TASK, CheckKind
from platforms.shell.checks.runners import (
    COVERAGE_TASKS,
    INTERPRETERS,
    NO_RUN,
    PACKAGE_MANAGERS,
    TASK_RUNNERS,
    is_suite_script,
    operands_of,
    runs_tests,
)
from snapshot.patterns import lazy


class NamedCheck(NamedTuple):
    kinds: tuple[CheckKind, ...]  # `make test lint` names two
    runner: str
    arguments: Sequence[str] = ()  # those after the tool's or script's name
    suite: str = ""

    @property
    def is_script(self) -> bool:
        return self.runner in (PACKAGE_SCRIPT, TASK)


def _table(kind: CheckKind, listed: str) -> dict[str, tuple[CheckKind, str]]:
    """Entries are "program", "program verb", or either with "=runner" where the runner has another name."""
    entries = (entry.strip().partition("=") for entry in listed.split(","))
    return {typed: (kind, runner or typed.split()[0]) for typed, _, runner in entries}


_TOOLS = {
    **_table(
        "lint",
        "ruff check, flake8, pylint, pyflakes, bandit, eslint, next lint=eslint, biome check, biome lint, biome ci,"
        "oxlint, stylelint, deno lint, golangci-lint run, staticcheck, go vet=go vet, cargo clippy=clippy, ktlint,"
        "detekt, checkstyle, clang-tidy, cppcheck, cpplint, phpcs, rubocop, standardrb=rubocop, swiftlint, shellcheck,"
        "dart analyze, flutter analyze=dart, vp check, actionlint, hadolint, yamllint",
    ),
    **_table(
        "types",
        "mypy, pyright, basedpyright=pyright, ty check, pyrefly check, tsc, tsgo=tsc, vue-tsc=tsc, svelte-check,"
        "deno check, flow check, phpstan, psalm, srb tc, steep check",
    ),
    **_table(
        "build",
        "go build, cargo build, cargo check, rustc, javac, kotlinc, gcc=cc, g++=cc, cc, c++=cc, clang=cc, clang++=cc,"
        "meson compile=cc, dotnet build, msbuild=dotnet, swift build, xcodebuild=swift, flutter build=dart, vite build,"
        "dart compile, next build, webpack, tsup, rollup, ng build, bazel build, py_compile, compileall=py_compile",
    ),
}
# A formatter is a check only when it is told to report and not to rewrite.
_FORMATTERS = _table(
    "lint",
    "ruff format=ruff format, black, isort, prettier, gofmt, gofumpt=gofmt, goimports=gofmt, cargo fmt=rustfmt,"
    "rustfmt, clang-format, dotnet format=dotnet format, dart format=dart format, deno fmt=deno fmt, pint,"
    "php-cs-fixer",
)
_REPORTS_ONLY = names("--check --check-only -l -d --list-different --verify-no-changes --set-exit-if-changed --test")
_TEST_RUNNERS = _table(
    "tests",
    "pytest, py.test=pytest, unittest, manage.py=unittest, django-admin=unittest, jest, vitest, mocha, ava, jasmine,"
    "playwright, cypress, bun test, deno test, node, tsx=node, go, gotestsum=go, cargo, ctest, rspec, rails=minitest,"
    "phpunit, pest=phpunit, paratest=phpunit, artisan=phpunit, dotnet, swift, xcodebuild=swift, dart, flutter=dart,"
    "mix, invoke-pester=pester, bats",
)
_BUILD_SYSTEMS = {"mvn": "maven", "mvnw": "maven", "gradle": "gradle", "gradlew": "gradle"}
_HOOK_RUNNERS = names("pre-commit prek lefthook lint-staged")
_PROGRAMS = {typed.split()[0] for typed in (*_TOOLS, *_FORMATTERS, *_TEST_RUNNERS)} - {"vp"}  # it also runs scripts
_TASK_WORDS: dict[CheckKind, frozenset[str]] = {
    "types": names("typecheck types type tsc mypy pyright typing phpstan"),
    "lint": names("lint eslint ruff clippy vet biome rubocop ktlint detekt checkstyle spotbugs pmd analyze flake8"),
    "tests": names("test tests spec e2e"),
    "build": names("build compile assemble package"),
}
_FORMAT_WORDS = names("format fmt prettier spotless")
_CHORES = names("gen generate install setup clean watch dev deps update docker image serve start init")
_PLAIN_WORDS = names(
    "run check fix cov cover coverage once quiet verbose race sh py js mjs ps1 t pytest jest vitest"
).union(*(words - {"e2e"} for words in _TASK_WORDS.values()))
_FILLERS = names("run run-script run-many affected exec x r task workspaces foreach")
_GROUP = lazy(r"[a-z-]{1,20}")  # it is stored, so a plain word and never a token
_WORDS = lazy(r"[A-Z]?[a-z0-9]++")
# These show or move text, however much it looks like a run.
_RUNS_NOTHING = names(
    "cat bat less more head tail nl tac grep egrep fgrep rg ag ack sed gsed awk gawk jq yq cut sort uniq tr wc tee diff"
    " echo printf ls tree find fd xargs cd pushd popd pwd set export unset source . test [ [[ true false : exit sleep"
    " rm mv cp mkdir touch chmod ln which type stat file du df ps kill lsof date read strings zcat unzip tar base64"
    " gh glab curl wget ssh scp journalctl tmux screen sqlite3 psql mysql perl apply_patch patch claude codex gemini"
    " get-content gc select-string select-object get-childitem write-host write-output out-string set-location pip"
    " push-location pop-location"
) | {""}
_LOOKS_BACK = lazy(r"(?:^|[\W_])(?:logs?|show|view|cat|tail|print|history|explain|replay)(?:$|[\W_])|\.(?:out|jsonl)$")
_HOOKED = names("commit push merge rebase cherry-pick")


@lru_cache(maxsize=1024)  # agents repeat their commands
def named_check(argv: tuple[str, ...]) -> NamedCheck | None:
    """`argv` starts at the real program, after wrappers such as `uv run`."""
    is_test_run = runs_tests(argv)
    if not is_test_run and not NO_RUN.isdisjoint(argv):
        return None
    name, arguments = _tool_of(argv)
    operands = operands_of(arguments)
    with_verb = f"{name} {operands[0]}" if operands else name
    typed = next((key for key in (with_verb, name) if key in _table_for(is_test_run, arguments)), None)
    if typed:
        kind, runner = _table_for(is_test_run, arguments)[typed]
        return NamedCheck((kind,), runner, arguments if typed == name else _after(arguments, operands[0]))
    if name in _HOOK_RUNNERS:
        return None
    if name in PACKAGE_MANAGERS or name in TASK_RUNNERS or name in _BUILD_SYSTEMS or name == "deno":
        return _script(name, arguments, is_test_run)
    if is_test_run and is_suite_script(name):
        if any(text.startswith("/tmp/") for text in argv[:2]):
            return None  # an agent's experiment, whose failure no later run would end
        group = [text for text in operands[:1] if _GROUP.fullmatch(text)]
        return NamedCheck(("tests",), TASK, (), _suite(" ".join([name, *group])))
    if is_test_run:
        return NamedCheck(("tests",), TASK, [name, *arguments] if "_" in name or ".test." in name else arguments)
    is_script = ("/" in argv[0] or name != program_name(argv[0]) or name == "lint") and name not in _PROGRAMS
    kind_named = task_kind(name) if is_script and name.partition(".")[0] in ("lint", "typecheck", "build") else None
    return NamedCheck((kind_named,), TASK, arguments) if kind_named else None


def _table_for(is_test_run: bool, arguments: Sequence[str]) -> dict[str, tuple[CheckKind, str]]:
    if is_test_run:
        return _TEST_RUNNERS
    return _TOOLS if _REPORTS_ONLY.isdisjoint(arguments) or "-w" in arguments else _TOOLS | _FORMATTERS


def _tool_of(argv: Sequence[str]) -> tuple[str, Sequence[str]]:
    """Looks through an interpreter, and through a package manager that is given a tool's name."""
    name, arguments = program_name(argv[0]), argv[1:]
    if name == "node" and "--run" in arguments[:1]:
        return "npm", arguments[1:]  # it runs a script of package.json
    if (name in INTERPRETERS and "--test" not in arguments) or name in PACKAGE_MANAGERS:
        first = next((text for text in operands_of(arguments) if text not in _FILLERS and text != "coverage"), "")
        if first and (name in INTERPRETERS or first in _PROGRAMS):
            return program_name(first), _after(arguments, first)
    return name, arguments


def _after(arguments: Sequence[str], word: str) -> Sequence[str]:
    return arguments[arguments.index(word) + 1 :]


def _script(name: str, arguments: Sequence[str], is_test_run: bool) -> NamedCheck | None:
    runner = _BUILD_SYSTEMS.get(name) or (PACKAGE_SCRIPT if name in PACKAGE_MANAGERS - {"composer"} else TASK)
    tasks = [text for text in operands_of(arguments) if text not in _FILLERS and "=" not in text]
    tasks = tasks[2:] if tasks[:1] == ["workspace"] else tasks
    if name in PACKAGE_MANAGERS - {"turbo", "nx"} or name in ("mise", "deno"):
        tasks = tasks[:1]
    named = {kind: task for task in reversed(tasks) if (kind := task_kind(task)) and kind != "tests"}
    if is_test_run:
        task = next((task for task in tasks if task_kind(task) == "tests"), "")
        rest = _after(arguments, task) if task and runner != "gradle" else arguments
        return NamedCheck(("tests", *named), runner, rest, "" if name in _BUILD_SYSTEMS else _suite(task))
    if named:
        task = next(iter(named.values()))
        return NamedCheck(tuple(named), runner, _after(arguments, task), _suite(task))
    if "--build" in arguments or (name in ("make", "gmake", "ninja") and tasks in ([], ["all"])):
        return NamedCheck(("build",), TASK)
    return None


def task_kind(task: str) -> CheckKind | None:
    """What a script, a task or a hook checks, going by its name."""
    words = {word.lower() for word in _WORDS.findall(task)}
    if task in COVERAGE_TASKS:
        return "tests"
    if "/" in task or not words.isdisjoint(_CHORES):
        return None
    if not words.isdisjoint(_FORMAT_WORDS):
        return "lint" if "check" in words else None
    if "build" in words and "test" in words:
        return "build"
    return next((kind for kind, known in _TASK_WORDS.items() if not words.isdisjoint(known)), None)


def _suite(task: str) -> str:
    words = [word for word in map(str.lower, _WORDS.findall(task)) if word not in _PLAIN_WORDS]
    if not _FORMAT_WORDS.isdisjoint(words):
        return "format"
    return "all" if words in (["ci"], ["full"]) else ":".join(words)[:40]


def runs_nothing(program: str) -> bool:
    return program in _RUNS_NOTHING


def starts_hooks(argv: Sequence[str]) -> str | None:
    """The verb of a Git command that runs hooks."""
    verbs = [text for text in operands_of(argv[1:]) if "=" not in text] if program_name(argv[0]) == "git" else []
    return verbs[0] if verbs and verbs[0] in _HOOKED else None


@lru_cache(maxsize=1024)
def may_start_checks(argv: tuple[str, ...]) -> bool:
    """Whether a runner's summary in its output would be of a run that it made just now."""
    name = program_name(argv[0])
    if name == "git":
        return starts_hooks(argv) is not None
    if name in INTERPRETERS and (len(argv) == 1 or not {"-", "-c", "-e", "-p"}.isdisjoint(argv[1:2])):
        return False
    if argv[1:2] in (("use",), ("activate",)):  # `nvm use` and the like only prepare for the next command
        return False
    if named := named_check(argv):
        return named.is_script or named.runner in _BUILD_SYSTEMS.values()
    if name in _PROGRAMS - INTERPRETERS - {"bun", "deno", "go", "cargo"} or not NO_RUN.isdisjoint(argv):
        return False
    return not any(_LOOKS_BACK.search(text) for text in (name, *argv[1:5]) if not text.startswith("-"))
