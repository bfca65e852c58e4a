"""What an edit of a check's settings lets through: by a threshold, strictness, a rule or an ignored failure."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from platforms.digest.edit_lines import EditLines
from platforms.digest.shape import Loosening, line_hash
from snapshot.patterns import lazy
from snapshot.redact.redactor import redact

_MAX_LINE = 400
_MAX_NAME = 60

_CI = lazy(
    r"(?:^|/)(?:\.github/(?:workflows|actions)/.*\.ya?ml|\.(?:circleci|buildkite|woodpecker)/.*|Jenkinsfile"
    r"|(?:\.gitlab-ci|\.travis|\.drone|azure-pipelines|bitbucket-pipelines|\.?appveyor|cloudbuild)\.ya?ml)\Z"
)
# The files that configure checks, by the kind of check; `any` may hold several kinds.
_CONFIGURATION = lazy(
    r"(?:^|/)(?:(?P<types>[tj]sconfig[\w.-]*\.json|\.?mypy\.ini|pyrightconfig\.json|(?:phpstan|psalm)[\w.-]*)"
    r"|(?P<tests>\.coveragerc|pytest\.ini|(?:jest|vitest|vite|karma|playwright)\.conf[\w.]*|\.(?:nyc|c8|mocha)rc[\w.]*"
    r"|\.?codecov\.ya?ml|phpunit\.xml[\w.]*|\.simplecov|\.?tarpaulin\.toml|\.testcoverage\.ya?ml"
    r"|(?:spec|rails)_helper\.rb|\.rspec|dart_test\.yaml)"
    r"|(?P<lint>\.(?:es|style|ox)lintrc[\w.]*|eslint\.config\.\w+|\.eslintignore|biome\.jsonc?|\.?(?:ruff|clippy)\.toml"
    r"|\.flake8|\.?pylintrc|\.?(?:golangci|rubocop(?:_todo)?|swiftlint|detekt|analysis_options)\.(?:ya?ml|toml)"
    r"|\.clang-tidy|\.editorconfig)"
    r"|(?P<any>(?:pyproject|Cargo|\.?mise)\.toml|setup\.cfg|tox\.ini|(?:package|composer|deno)\.json|Makefile|[Jj]ustfile"
    r"|pom\.xml|build\.gradle(?:\.kts)?|[\w.]+\.(?:csproj|props)|CMakeLists\.txt|\.pre-commit-config\.yaml"
    r"|\.?lefthook\.ya?ml|\.husky/[\w-]+|(?:ci|check|lint|test|verify)\.sh|next\.config\.\w+))\Z"
)
_IS = r"[\"']?[ ?:=>(]++(?:BigDecimal\()?[\"']?"
_FLOOR = lazy(
    r"(?i)\b((?:cov-)?fail[-_]under(?:-lines)?|branches|functions|lines|statements|line|branch|total|target|level|(?<=--)min"
    r"|min(?:imum)?[-_.]?(?:coverage|score|bound|value)|minimum|cover(?:age)?[-_]min|(?:coverage[-_]?)?threshold)"
    rf"{_IS}(\d++(?:\.\d++)?)"
)
_CEILING = lazy(
    rf"(?i)\b(max[-_]?(?:warnings|issues|complexity|line[-_]length)|line[-_]length|errorLevel|(?-i:Max)){_IS}(\d++)"
)
_STRICT = lazy(
    r"(?i)\b(strict\w*+|no(?:Implicit|Unused|Unchecked|Fallthrough|EmitOn)\w++|(?:disallow|warn|check)_\w++|checkJs"
    r"|\w*WarningsAsErrors|(?:fail|halt)On\w++|strict-\w++(?:-\w++)?|check-coverage|typeCheckingMode|Nullable)"
    rf"{_IS}(?:true|strict|enable)"
    r"|\b(level): max\b"
    r"|(--strict\b|-Werror\b|-D ?warnings|--(?:cov-)?fail-under|--max-warnings|\bfail_under)"
)
_LENIENT = lazy(
    rf"(?i)\b(ignore_errors|ignore_missing_imports|skipLibCheck|ignoreBuildErrors|ignoreDuringBuilds){_IS}true"
    rf"|\b(strict\w*+|noImplicit\w++){_IS}false"
)
_RULE_OFF = lazy(
    r"([\w@/.-]++)[\"']? *+[:=] *+\[?[\"'](?:off|allow)[\"']|\b(report[A-Z]\w++)\"? *+[:=] *+(?:false|\"none\")"
    r"|^\s*+(Enabled|active): false|(--deselect|--ignore(?![\w-])|-Wno-[\w-]++|-A clippy::\w++)"
    r"|(-k) [\"']not |go test .*(-skip)\b|dotnet_diagnostic\.(\w++)\.severity *+= *+(?:none|silent|suggestion)"
    r"|^\s*+([a-z]++(?:_[a-z]++)++): ignore$|^ {4}((?:avoid|prefer|always|use|no)_\w++): false$"
    r"|^\s*+(exclude(?:TestsMatching)?)\(?\s*+[\"'][^\"']*Test"
    r"|^\s*+<(exclude)>.*Test"
    r"|[\"']((?:[\w@-]++/)?no-[\w-]++)[\"']: *+0\b"
)
_RULE_WARNS = lazy(r"([\w@/.-]++)[\"']? *+[:=] *+\[?[\"'](?:error|deny)[\"']")
_IGNORES_FAILURE = lazy(
    rf"(?i)\b(continue-?on-?error|allow_failure|soft_fail|(?:is)?ignoreFailures|testFailureIgnore|skipTests"
    rf"|maven\.test\.skip|dangerouslyIgnoreUnhandledErrors){_IS}true|\b(abortOnError){_IS}false"
    r"|(--exit-zero|--issues-exit-code[= ]0)"
    r"|(?:test|lint|tsc|mypy|ruff|clippy|check|vet|rspec|rubocop|jest|phpunit)\b.*(\|\| *+(?:true|exit 0))"
)
_EXCEPTIONS = lazy(
    r"\s*+\[?(?:[\w.]*\.)?[\"']?((?:extend-)?(?:per-file-)?ignores?|ignorePatterns|disable(?:d_rules|_error_code)?|omit"
    r"|(?:extend-)?exclude(?:s|-rules)?|exclusions|Exclude|(?:test|coverage)PathIgnorePatterns"
    r"|ignoreErrors|excludePaths|<NoWarn)[\"']? *+[:=\]>](.*+)"
)
_ENTRY = lazy(r"[\w*@][\w*@/.:-]*+")
_GENERATED = lazy(
    r"[\"'/ ]\.[\w-]++[/\"']|"  # the hidden folders of tools
    r"\.(?:g|freezed|gen|pb|min)\.|node_modules|\b(?:dist|build|out|target|vendor|coverage|venv|generated|worktrees|te?mp)\b"
)
# A check that a script, a hook or a step of CI starts. A line that only names a package has a version, and is left out.
_STARTS_CHECK = lazy(
    r"(?:^\t?|run: |&& |\": \")(?:(?:npx|uv run|poetry run|bundle exec|npm run|npm|pnpm|yarn|bun run|bun) )?"
    r"(tsc|vue-tsc|eslint|jest|vitest|pytest|mypy|ruff check|rspec|rubocop|phpunit|phpstan|golangci-lint|lint-staged"
    r"|(?:go|cargo|dotnet|swift|flutter|dart) (?:test|vet|clippy|analyze)|(?<=[mn] )(?:test|lint|typecheck))"
    r"(?=$|\"(?!:)| (?![=<>~:]))"
)
_NAMES_TESTS = lazy(r"(?<![a-z])(?:(?:vi)?test|spec)s?(?![a-z])")
_DOES_NOTHING = lazy(r"\b(?:echo|true|exit 0)\b")
_SELECTIONS = lazy(r"\s*+((?:extend-)?select|enable|opt_in_rules) *+[:=](.*+)")
_COMMENT = lazy(r"(?:^|\s)#.*")
_TABLES = {"coverage": "tests", "pytest": "tests", "mypy": "types", "pyright": "types", "ruff": "lint", "lint": "lint"}


class _Looser(NamedTuple):
    kind: str
    name: str  # of the setting
    line: str  # that shows it
    replaced: str = ""  # the stricter line, if there was one
    entry: str = ""  # of a list


def is_ci_path(path: str) -> bool:
    return _CI.search(path) is not None


@lru_cache(maxsize=1024)
def configured_check(path: str) -> str | None:
    """The kind of check that the file configures, or "any"; None for other files."""
    path = path.replace("\\", "/")
    found = _CONFIGURATION.search("/".join(path.rsplit("/", 2)[-2:]))
    return found.lastgroup if found else "any" if is_ci_path(path) else None


def changed_gates(change: EditLines) -> tuple[tuple[Loosening, ...], tuple[str, ...]] | None:
    """What was loosened, and the names of the settings that were tightened. None for a file that sets up no check."""
    check = configured_check(change.edit.path) if change.edit.status == "modified" else None
    if check is None:
        return None
    views = change.views()
    old, new = (
        [line[:_MAX_LINE] for text in texts for line in text.split("\n") if not line.lstrip().startswith(("#", "//"))]
        for texts in ([view.old for view in views], [view.new for view in views])
    )
    if change.edit.path.endswith("ignore"):  # the whole file is such a list
        old, new = ["[ignore]", *old], ["[ignore]", *new]
    were, are = Counter(old), Counter(new)
    changed = list((were - are) + (are - were))
    loosened: dict[str, Loosening] = {}
    for kind, name, line, was, entry in _loosened(old, new, changed):
        if check == "types" and name == "exclude" and _NAMES_TESTS.search(entry):
            continue  # a compiler is seldom meant to see the tests
        concerns = _check_at(line, new if line in new else old) if check == "any" else check
        written = line_hash(was).hex() if was else ""
        loosened.setdefault(name, Loosening(kind, _safe(name), change.line_of(line), written, concerns))
    tightened = dict.fromkeys(_safe(each.name) for each in _loosened(new, old, changed))
    return tuple(loosened.values()), tuple(tightened)


def _safe(name: str) -> str:
    return redact(name.removeprefix("<"))[:_MAX_NAME]


def _loosened(old: list[str], new: list[str], changed: list[str]) -> Iterator[_Looser]:
    for pattern, sign in ((_FLOOR, 1), (_CEILING, -1)):
        before, after = _numbers(pattern, old), _numbers(pattern, new)
        for name in before:
            if len(before[name]) == len(after.get(name, ())):
                for (was, old_line), (now, line) in zip(before[name], after[name], strict=True):
                    if sign * now < sign * was:
                        yield _Looser("threshold_lowered", name, line, old_line)
    for name, line in _gained(_STRICT, new, old, changed):
        yield _Looser("strictness_off", name, next((each for each in new if name in each), line), line)
    for name, line in _gained(_RULE_WARNS, new, old, changed):
        if successor := next((each for each in new if name in each and "warn" in each), None):
            yield _Looser("rule_off", name, successor, line)
    for kind, pattern in (("strictness_off", _LENIENT), ("rule_off", _RULE_OFF), ("failure_ignored", _IGNORES_FAILURE)):
        for name, line in _gained(pattern, old, new, changed):
            yield _Looser(kind, name, line)
    yield from _dropped_checks(old, new, changed)
    # A list of what is left out grew, or one of the rules that apply shrank.
    for lists, shorter, longer in ((_EXCEPTIONS, old, new), (_SELECTIONS, new, old)):
        few, many = _entries(lists, shorter), _entries(lists, longer)
        if len(many) > len(few) and (few or lists is _EXCEPTIONS):
            extra = {listed: line for listed, line in many.items() if listed not in few}
            yield from (_Looser("rule_off", key, line, entry=entry) for (key, entry), line in extra.items())


def _dropped_checks(old: list[str], new: list[str], changed: list[str]) -> Iterator[_Looser]:
    """Checks that are no longer started. A line with a new word may start one in their place."""
    if dropped := list(_gained(_STARTS_CHECK, new, old, changed)):
        known = set(_ENTRY.findall("\n".join(old)))
        if all(known.issuperset(_ENTRY.findall(line)) or _DOES_NOTHING.search(line) for line in new):
            yield from (_Looser("rule_off", name, line, line) for name, line in dropped)


def _numbers(pattern: re.Pattern[str], lines: list[str]) -> dict[str, list[tuple[float, str]]]:
    numbers: dict[str, list[tuple[float, str]]] = {}
    for line in lines:
        for name, value in pattern.findall(line):
            numbers.setdefault(name, []).append((float(value), line))
    return numbers


def _gained(pattern: re.Pattern[str], old: list[str], new: list[str], changed: list[str]) -> Iterator[tuple[str, str]]:
    """The settings that the new lines have more often than the old."""
    if not any(map(pattern.search, changed)):
        return
    were, are = (
        [(found[found.lastindex or 0], line) for line in lines for found in pattern.finditer(line)]
        for lines in (old, new)
    )
    for name, line in are:
        if sum(name == each for each, _ in are) > sum(name == each for each, _ in were):
            yield name, line


def _entries(lists: re.Pattern[str], lines: list[str]) -> dict[tuple[str, str], str]:
    """The line of each entry in the lists that the pattern opens, by the list's key and the entry."""
    entries = {}
    key, margin, block = "", 0, ""
    for line in filter(str.strip, lines):
        block = line if line.rstrip().endswith("{") else block
        indent, rest = len(line) - len(line.lstrip()), line
        opened = None if "optimizeDeps" in block else lists.match(line)  # that block is Vite's, not a check's
        if opened:
            key, margin, rest = opened[1], -1 if line.startswith("[") else indent, opened[2]
        elif line.startswith("[") or indent < margin or (indent == margin and not line.lstrip().startswith("- ")):
            key = ""
        rest = _COMMENT.sub("", rest) if key else ""
        if rest and (opened or not _GENERATED.search(rest)):
            found = _ENTRY.findall(rest)
            entries.update({(key, entry): line for entry in found if not _GENERATED.search(entry)})
    return entries


def _check_at(line: str, lines: list[str]) -> str:
    """The kind of check that a line of a shared file is about, by the name of its table."""
    table = next((each for each in reversed(lines[: lines.index(line)]) if each.startswith("[")), "")
    return next((check for word, check in _TABLES.items() if word in table), "any")
