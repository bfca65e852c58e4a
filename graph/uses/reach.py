"""Which routes, pages, commands and tests lead to some symbols. It follows their uses outwards, within a bound."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from graph.system.model import Route, System
from graph.uses import Definition, Uses
from graph.uses.entries import Entries, Entry, request_pattern
from graph.uses.parsed import last_part
from snapshot.facts import Snapshot

MOST_FOLLOWED = 300  # symbols whose uses are looked up for one question
MOST_LISTED = 100  # of each kind
_MOST_TEST_FILES = 400  # that are searched for requests
_CONSTRUCTORS = ("__init__", "__post_init__", "__new__", "constructor", "initialize", "__construct", "init")


@dataclass(frozen=True, slots=True)
class Reached:
    name: str
    file: str
    line: int
    through: tuple[str, ...] = ()  # the symbols from it to the changed one
    sure: bool = True  # False when a step of the way is only a "may be"


@dataclass
class SymbolReach:
    routes: list[Reached] = field(default_factory=list)
    pages: list[Reached] = field(default_factory=list)
    commands: list[Reached] = field(default_factory=list)
    tests: list[Reached] = field(default_factory=list)
    untested: list[Reached] = field(default_factory=list)  # the changed symbols that no test leads to
    totals: dict[str, int] = field(default_factory=dict)  # of each list, before it was cut
    followed: int = 0  # changed symbols
    absent: int = 0  # changed symbols that the code no longer has, or does not have yet
    cut: bool = False  # the bound was met


@dataclass
class _Users:
    """What leads directly to one symbol, and whether each is sure."""

    symbols: dict[Definition, bool] = field(default_factory=dict)
    entries: dict[Entry, bool] = field(default_factory=dict)


def reach_of(changed: Mapping[str, Sequence[str]], snapshot: Snapshot, system: System, uses: Uses) -> SymbolReach:
    """`changed` holds qualified names by file. Changed tests are left out, since nothing leads to them."""
    roles = {path: file.role for path in changed if (file := snapshot.files.get(path))}
    named = [(path, name) for path, names in changed.items() if roles.get(path) != "test" for name in names]
    found = [own.by_name.get(name) if (own := uses.parsed(path)) else None for path, name in named[:MOST_FOLLOWED]]
    starts = list(dict.fromkeys(filter(None, found)))
    search = _Search(snapshot, system, uses)
    reach = SymbolReach(followed=len(starts), absent=found.count(None))
    lists = {"route": reach.routes, "page": reach.pages, "command": reach.commands, "test": reach.tests}
    for entry, reached in search.entries_to(starts).items():
        lists[entry.kind].append(reached)
    reach.untested = [Reached(one.name, one.path, one.start) for one in starts if search.is_untested(one)]
    reach.cut = search.is_cut or len(named) > MOST_FOLLOWED
    for kind in ("routes", "pages", "commands", "tests", "untested"):
        whole = sorted(getattr(reach, kind), key=lambda one: (not one.sure, len(one.through), one.file, one.line))
        reach.totals[kind] = len(whole)
        setattr(reach, kind, whole[:MOST_LISTED])
    return reach


class _Search:
    def __init__(self, snapshot: Snapshot, system: System, uses: Uses) -> None:
        self._snapshot, self._system, self._uses = snapshot, system, uses
        self._entries = Entries(snapshot, system, uses)
        self._users: dict[Definition, _Users] = {}
        self._requests: dict[Route, list[tuple[str, int, bool]]] = {}
        self.is_cut = False

    def entries_to(self, starts: Sequence[Definition]) -> dict[Entry, Reached]:
        """Each by its shortest way. Sure ways are followed first, so they win and the bound cuts guesses."""
        found: dict[Entry, Reached] = {}
        certain = deque[tuple[Definition, tuple[str, ...]]]((one, (one.name,)) for one in starts)
        guessed = deque[tuple[Definition, tuple[str, ...]]]()
        while certain or guessed:
            is_sure = bool(certain)
            symbol, way = (certain or guessed).popleft()
            if symbol in self._users:
                continue
            if len(self._users) == MOST_FOLLOWED:
                self.is_cut = True
                break
            users = self._users[symbol] = self._users_of(symbol)
            for entry, sure in users.entries.items():
                if entry not in found or (sure and is_sure and not found[entry].sure):
                    found[entry] = Reached(entry.name, entry.file, entry.line, way, sure and is_sure)
            for user, sure in users.symbols.items():
                (certain if sure and is_sure else guessed).append((user, (user.name, *way)))
        return found

    def is_untested(self, start: Definition) -> bool:
        """False too when the bound left that unknown."""
        waiting, seen = [start], {start}
        for symbol in waiting:
            users = self._users.get(symbol)
            if users is None or any(entry.kind == "test" for entry in users.entries):
                return False
            waiting += users.symbols.keys() - seen
            seen.update(users.symbols)
        return True

    def _users_of(self, symbol: Definition) -> _Users:
        users = _Users()
        uses = self._uses.uses_of(symbol)
        if not uses and self._is_test(symbol.path) and "conftest" not in symbol.path:
            users.entries[Entry("test", symbol.name, symbol.path, symbol.start)] = True  # only a runner calls it
        self._note_entries(users, symbol.path, symbol.start, sure=True)
        declared = {(entry.file, entry.line) for entry in users.entries}
        for use in uses:
            if (use.path, use.line) not in declared:  # to register a handler is not to run it
                self._note(users, use.path, use.line, use.sure)
        holder, _, name = symbol.name.rpartition(".")
        is_constructor = holder and name in (*_CONSTRUCTORS, last_part(holder))
        if is_constructor and (owner := self._uses.find(symbol.path, holder)):
            users.symbols[owner] = True
        return users

    def _note(self, users: _Users, path: str, line: int, sure: bool) -> None:
        file = self._uses.parsed(path)
        owner = file.owner(line) if file else None
        if self._is_test(path) and (owner is None or last_part(owner.name).lower().startswith("test")):
            test = Entry("test", owner.name if owner else path, path, owner.start if owner else 1)
            users.entries[test] = sure or users.entries.get(test, False)
        elif owner and self._entries.at(path, line) in ([], self._entries.at(path, owner.start)):
            users.symbols[owner] = sure or users.symbols.get(owner, False)
        else:  # a handler with no name; the function that registers it does not run it
            self._note_entries(users, path, line, sure)

    def _note_entries(self, users: _Users, path: str, line: int, sure: bool) -> None:
        for entry in self._entries.at(path, line):
            is_new = entry not in users.entries
            users.entries[entry] = sure or users.entries.get(entry, False)
            if is_new and entry.route:
                for caller, at, is_sure in self._requests_for(entry.route):
                    self._note(users, caller, at, sure and is_sure)

    def _requests_for(self, route: Route) -> list[tuple[str, int, bool]]:
        if route not in self._requests:
            self._requests[route] = list(self._find_requests(route))
        return self._requests[route]

    def _find_requests(self, route: Route) -> Iterator[tuple[str, int, bool]]:
        """The project's own HTTP calls, and the tests that spell the route's address, which only may mean it."""
        for call in self._system.calls:
            if (call.path, call.route_file) == (route.path, route.file) and route.method in (call.method, "ANY"):
                yield call.file, call.line, True
        if pattern := request_pattern(route):
            word = next(part for part in reversed(route.path.split("/")) if part and part[0] != "{").partition("{")[0]
            for path, text in self._test_texts.items():
                for match in pattern.finditer(text) if word in text else ():
                    yield path, text.count("\n", 0, match.end()) + 1, False

    @cached_property
    def _test_texts(self) -> dict[str, str]:
        paths = [path for path, file in self._snapshot.files.items() if file.role == "test" and file.language]
        self.is_cut |= len(paths) > _MOST_TEST_FILES
        return {path: self._uses.text(path) or "" for path in paths[:_MOST_TEST_FILES]}

    def _is_test(self, path: str) -> bool:
        return path in self._snapshot.files and self._snapshot.files[path].role == "test"
