"""What a command may have done beyond what its log proves. A review uses this to hold back uncertain findings."""

from functools import lru_cache

from snapshot.patterns import lazy

START = r"(?:^|[;&|(\n])\s*+(?:\w++=\S*+ ++|timeout \S++ ++|(?:uv|poetry) run ++)*+"

_HINTS_AT_TESTS = lazy(r"[Tt]est|spec\b|verify|\b(?:ci|e2e|checks?|precommit|validate)\b")
_QUOTED = lazy(r"\"[^\"]*+\"|'[^']*+'")
_SIMPLE_COMMAND = lazy(rf"{START}([^;&|\n]++)")
# These name tests all day without running them. So does a runner whose run would have been recognised.
_RUNS_NO_TESTS = lazy(
    r"(?:cat|ls|cd|echo|printf|e?grep|rg|find|fd|sed|awk|head|tail|wc|nl|tree|diff|git|rm|mv|cp|mkdir|touch|chmod|tee"
    r"|xargs|sort|which|test|\[|if|for|export|curl|pytest|jest|vitest|gh (?:pr|issue) (?!checks)\w++|npm ci"
    r"|(?:cargo|go) (?:check|build|vet|clippy|fmt|test))(?: |$)"
    r"|.*?(?:ruff|eslint|prettier|biome|tsc|mypy|lint|type-?check|format|py_compile| install | add "
    r"|-m pytest|--(?:collect-only|list|help|version|no-run))"
)
_IN_BACKGROUND = lazy(r"(?<![&>|])&(?![&>])")
_RUNNER = lazy(r"\b(?:pytest|jest|vitest|(?:cargo|go) test)\b")
_EDITS_ANYTHING = lazy(
    rf"{START}(?:(?:python[\d.]*+|node|ruby|perl|bash)(?:(?: -)? *+<<| /tmp/| -[ce] …)|git apply|patch )"
    r"|\bsed -i[^;&|\n]*\*|(?:xargs|-exec) (?:sed|perl) "
)
_EDITS_WHAT_IT_NAMES = lazy(r" (?:--fix|--write|-w|-p?i)\b|\b(?:python[\d.]*+ -c|node -e) ")
_INSTALLS = lazy(r" (?:add|install|i|get|require|remove|uninstall) \S")
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "Gemfile", "composer.json")
_STASHES = lazy(r"\bgit stash(?! (?:list|show|drop|clear))( pop| apply)?|(?<![\w/.-])(?:\w*test|jest|rspec|tox)\b")


@lru_cache(maxsize=512)  # agents repeat their commands
def may_test(command: str) -> bool:
    """For a command in which no finished test run was recognised."""
    if not _HINTS_AT_TESTS.search(command):
        return False
    if _IN_BACKGROUND.search(command) and _RUNNER.search(command):
        return True
    parts = _SIMPLE_COMMAND.findall(_QUOTED.sub(lambda quote: "test" if "test" in quote[0] else "", command))
    return any(_HINTS_AT_TESTS.search(part) and not _RUNS_NO_TESTS.match(part) for part in parts)


def may_edit(command: str, path: str) -> bool:
    name = path.rpartition("/")[2]
    return bool(
        _EDITS_ANYTHING.search(command)
        or (name in command and _EDITS_WHAT_IT_NAMES.search(command))
        or (name in _MANIFESTS and _INSTALLS.search(command))
    )


def follow_stash(command: str, is_stashed: bool) -> tuple[bool, bool]:
    """Whether the turn's changes were in the stash during the command's last test run, and at its end."""
    during, was_pushed = None, False
    for found in _STASHES.finditer(command):
        if found[0].startswith("git stash"):
            is_stashed = not found[1]
            was_pushed |= is_stashed
        else:
            during = is_stashed
    return (was_pushed or is_stashed) if during is None else during, is_stashed
