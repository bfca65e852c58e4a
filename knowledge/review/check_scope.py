"""How much of a suite a command runs, as far as its arguments tell."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from platforms.shell.arguments import names
from platforms.shell.parser import Command, commands_in, parse
from snapshot.patterns import lazy

_FILTERS = names(
    """-k -m -t -g -e -run --grep --filter --tests --test --testNamePattern --testPathPattern --test-name-pattern
    --package --workspace -pl -Dtest --deselect --ignore"""
)
_SWITCHES = names("--lf --last-failed --lib --doc -short --onlyChanged --onlyFailures --changed")
_SETTINGS = names(
    "-c -n -p -j -o -f -C -W --config --prefix --manifest-path --reporter --rootdir --tb --timeout -timeout --cov"
)
_WHOLE = lazy(r"(?:\./)?(?:\.|\.\.\.|tests?|specs?|src)?/?")
_NAMES_TESTS = lazy(r"/|::|\.[A-Za-z]|^test_")


class CheckScope(NamedTuple):
    runner: str
    picks: frozenset[str]  # paths and filters; none for the whole suite


def runs_tests(command: str) -> bool:
    return bool(_scopes(command))


def picks_tests(command: str) -> bool:
    """Whether it runs only some of a suite."""
    return any(scope.picks for scope in _scopes(command))


def covers(wider: str, narrower: str) -> bool:
    """Whether one command runs every test that another did."""
    return wider == narrower or all(
        any(_includes(outer, inner) for outer in _scopes(wider)) for inner in _scopes(narrower)
    )


def _includes(outer: CheckScope, inner: CheckScope) -> bool:
    pair = {outer.runner, inner.runner} - {"any"}
    if len(pair) > 1 and pair != {"pytest", "unittest"}:
        return False
    if {pick for pick in outer.picks if pick[0] == "-"} - inner.picks:
        return False
    places, wanted = ([pick for pick in each.picks if pick[0] != "-"] for each in (outer, inner))
    return not places or bool(wanted and all(any(_lies_in(one, place) for place in places) for one in wanted))


def _lies_in(pick: str, place: str) -> bool:
    return pick == place or pick.startswith((f"{place}/", f"{place}::", f"{place}."))


@lru_cache(maxsize=256)  # agents repeat their commands
def _scopes(command: str) -> tuple[CheckScope, ...]:
    runs = commands_in(parse(command))
    return tuple(CheckScope(run.runner, frozenset(_picks(run, _own_arguments(run)))) for run in runs if run.runner)


def _own_arguments(run: Command) -> list[str]:
    """The runner's arguments, without the module or script that an interpreter was given."""
    words = [word.text for word in run.arguments]
    if words[:1] == ["-m"]:
        return words[2:]
    return words[1:] if words and words[0].endswith(("manage.py", "runtests.py")) else words


def _picks(run: Command, words: Sequence[str]) -> Iterator[str]:
    is_cargo = run.runner == "cargo"  # where a bare word is a filter, and -p is a package
    for before, word in zip(["", *words], words, strict=False):
        option, equals, _ = word.partition("=")
        if word in _SWITCHES or (equals and option in _FILTERS):
            yield word
        elif word.startswith("-"):
            continue
        elif (before in _FILTERS and run.program not in ("node", "tsx")) or (is_cargo and before == "-p"):
            yield f"{before}={word}"
        elif before not in _SETTINGS and (_NAMES_TESTS.search(word) or (is_cargo and before == "test")):
            place = word.removesuffix("/...").removeprefix("./").rstrip("/")
            if not _WHOLE.fullmatch(place):
                yield place
