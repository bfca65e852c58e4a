"""Which folder a check works in and what it selects there, as far as its arguments tell."""

import posixpath
from collections.abc import Iterator, Sequence

from platforms.shell.arguments import names, program_name
from platforms.shell.checks.tools import NamedCheck
from platforms.shell.paths import join
from snapshot.patterns import lazy

_FOLDER_OPTIONS = names("-C --prefix --cwd --dir --directory --cd --project-dir --package-path --working-dir")
_WORKSPACE_OPTIONS = names("--filter -F -w --workspace workspace --scope --projects")
_WORKSPACE_TOOLS = names("npm pnpm yarn bun turbo nx lerna")
# Every tool's way to select, under one name for each meaning.
_FILTERS = {
    **dict.fromkeys(names("-k -t -g -run --grep --filter --tests -Dtest --testNamePattern -R --name"), "--name"),
    **dict.fromkeys(names("--test-name-pattern --example -only-testing -FullNameFilter"), "--name"),
    **dict.fromkeys(names("--deselect --ignore --exclude -skip --skip --testPathIgnorePatterns"), "--skip"),
    **dict.fromkeys(names("--package -pl"), "--package"),
    **{option: option for option in names("-m --test --bin --testPathPattern --testsuite --project --select --shard")},
}
_SWITCHES = names("--lf --last-failed --lib --doc -short --onlyChanged --onlyFailures --changed --staged")
_SETTINGS = _FOLDER_OPTIONS | names(
    "-c -n -p -j -o -f -W -I -r --config --manifest-path --reporter --rootdir --tb --timeout -timeout --cov -count"
    " --cov-report --format --output-format --features --target --ext -tags -coverprofile --junitxml --test-dir"
    " --max-warnings --import --require --outDir --settings --python-version --pretty --configuration -Output"
)
_VERBS = names("test run check nextest discover analyse analyze lint build")
_WHOLE_SUITE = names("test tests spec specs src")
_LIKE_PATH = lazy(r"/|::|\.[A-Za-z]|^test_")
_GO_TAGS = lazy(r"-tags[= ](\w++)")
_MAX_PICKS = 30


def folder_of(argv: Sequence[str], folder: str | None) -> str:
    for option, value in _options(argv):
        if option in _FOLDER_OPTIONS or option == "--manifest-path":
            path = (posixpath.dirname(value) or ".") if option == "--manifest-path" else value
            return "" if "$" in path else join(folder, path) or ""
    return folder or ""


def suite_of(named: NamedCheck) -> str:
    tags = _GO_TAGS.search(" ".join(named.arguments)) if named.runner == "go" else None
    return tags[1] if tags else named.suite


def selection_of(argv: Sequence[str], named: NamedCheck, folder: str) -> tuple[str, ...]:
    picks = set(_picks(named, folder))
    if program_name(argv[0]) in _WORKSPACE_TOOLS:
        own = argv[: argv.index("--")] if "--" in argv else argv
        packages = {value for option, value in _options(own) if option in _WORKSPACE_OPTIONS}
        picks -= {pick for name in packages for pick in (f"--name={name}", name.removeprefix("./"))}
        picks |= {f"--package={name}" for name in packages if name != "*" and name[:1] != "-"}
    if "." in picks:
        picks = {pick for pick in picks if pick.startswith("-")}
    return tuple(sorted(picks)[:_MAX_PICKS])


def _options(argv: Sequence[str]) -> Iterator[tuple[str, str]]:
    for word, following in zip(argv, [*argv[1:], ""], strict=False):
        option, equals, value = word.partition("=")
        if equals or following:
            yield option, value if equals else following


def _picks(named: NamedCheck, folder: str) -> Iterator[str]:
    is_tests, runner = named.kinds[0] == "tests", named.runner
    filters = _FILTERS | ({"-p": "--package"} if runner in ("cargo", "clippy", "rustfmt") else {})
    if runner == "tsc":
        filters = {"-p": "--project", "--project": "--project"}
    elif runner == "node":
        del filters["--test"]  # Cargo's takes a name, and Node's is a switch
    has_path = False
    for before, word in zip(["", *named.arguments], named.arguments, strict=False):
        option, equals, value = word.partition("=")
        if before in filters:
            option, equals, value = before, "=", word
        if equals and option in filters:
            if value not in ("tsconfig.json", "."):
                yield f"{filters[option]}={value}"
        elif word in _SWITCHES:
            yield word
        elif word.startswith(("-", "+")) or equals or before in _SETTINGS or word in _VERBS or word.isdigit():
            continue
        elif runner == "gradle":
            if module := word.rpartition(":")[0].strip(":"):
                yield f"--package={module}"
        elif runner == "cargo" and is_tests:
            yield f"--name={word}"
        elif runner != "maven" and (word == "." or _LIKE_PATH.search(word) or _takes_bare_paths(named, before)):
            has_path = True
            yield _place(word, named, folder)
    if runner in ("go", "go vet") and not has_path:
        yield "*.go"


def _takes_bare_paths(named: NamedCheck, before: str) -> bool:
    if named.is_script:
        return before == "--"
    return not before.startswith("--") and named.kinds[0] != "build"


def _place(word: str, named: NamedCheck, folder: str) -> str:
    is_project_file = word.endswith((".sln", ".slnx", ".csproj", ".fsproj"))  # it stands for its folder
    path = posixpath.normpath(posixpath.dirname(word) if is_project_file else word.removesuffix("..."))
    if folder and (path + "/").startswith(folder + "/"):
        path = path[len(folder) + 1 :] or "."
    if named.runner in ("go", "go vet"):  # a package does not hold those below it
        return path if word.endswith(("...", ".go")) else posixpath.normpath(f"{path}/*.go")
    return "." if named.kinds[0] == "tests" and path in _WHOLE_SUITE else path
