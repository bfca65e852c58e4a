"""Find one's way around a snapshot: its file tree, who imports a file, and search by path or symbol."""

import heapq
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from snapshot.facts import ProjectFile, Role, Snapshot, Symbol
from snapshot.languages import traits_of

Imports = Mapping[str, Sequence[str]]  # a target is a file or, in Go, a package's folder

_MAX_TERMS = 8
# As compilers, test runners and code hosts write a line: `a.py:12`, `a.py:12:5:`, `a.cs(12,5)`, `a.py#L12-L20`.
_LINE = re.compile(r"(?:(?<!:):|#L|\()(\d{1,9})(?:[:,-]L?\d+)?\)?:?$")
_ROLE_ORDER: Mapping[Role, int] = {"source": 0, "tooling": 1, "docs": 1, "test": 2}
_LAST_ROLE = 3
# How well a query fits a name; lower is better.
_EXACT, _PREFIX, _INSIDE, _IN_CONTEXT, _SCATTERED = range(5)


@dataclass(frozen=True, slots=True)
class TreeFile:
    path: str
    language: str
    role: Role
    component: str | None
    imports: tuple[str, ...]
    lines: int


@dataclass(frozen=True, slots=True)
class SearchHit:
    path: str
    symbol: Symbol | None = None  # None when the path itself matched
    line: int | None = None  # the symbol's, or the one that the query named


def file_tree(snapshot: Snapshot, imports: Imports, component_of: Mapping[str, str]) -> list[TreeFile]:
    """Every file, in the order a tree shows them: folders before files, names without regard to case."""
    return [
        TreeFile(path, file.language, file.role, component_of.get(path), tuple(imports.get(path, ())), file.facts.lines)
        for path, file in sorted(snapshot.files.items(), key=lambda item: _tree_order(item[0]))
    ]


def importers(imports: Imports, path: str) -> list[str]:
    """The files that import this one, sorted. A Go file is imported with its package, unless it is a test."""
    targets = {path}
    if traits_of(path).is_imported_with_folder(path):
        targets.add(path.rpartition("/")[0] or ".")
    return sorted(source for source, named in imports.items() if source != path and not targets.isdisjoint(named))


def search(snapshot: Snapshot, query: str, limit: int = 50) -> list[SearchHit]:
    """Files and symbols, best first. The last word is sought in a name, and any others anywhere in its path too."""
    query, line = _without_line(query.strip().strip("\"'`"))
    terms = _relative(snapshot, query.replace("\\", "/")).lower().replace("::", ".").split()[-_MAX_TERMS:]
    if not terms:
        return []
    found = (
        (fit, file, symbol)
        for file in snapshot.files.values()
        for fit, symbol in _candidates(file, terms)
        if not (line and symbol)
    )
    best = heapq.nsmallest(limit, found, key=_standing)
    return [SearchHit(file.path, symbol, symbol.start if symbol else line) for _, file, symbol in best]


def _without_line(query: str) -> tuple[str, int | None]:
    match = _LINE.search(query)
    return (query[: match.start()], int(match[1]) or None) if match else (query.removesuffix(":"), None)


def _relative(snapshot: Snapshot, query: str) -> str:
    """A path as the project names it. An absolute one may be of a worktree or a container, so its end decides."""
    if not re.match(r"/|~/|\.\.?/|[A-Za-z]:/|file://", query):
        return query
    inside = query.removeprefix(f"{snapshot.root.as_posix()}/")
    parts = [part for part in inside.split("/") if part not in (".", "..")]
    endings = ("/".join(parts[index:]) for index in range(len(parts)))
    return next((ending for ending in endings if ending in snapshot.files), "/".join(parts))


def _tree_order(path: str) -> tuple[list[str], str, str]:
    folder, _, name = path.rpartition("/")
    # The last entry sorts after any folder name, which puts a folder's own files below its subfolders.
    return [*(f"{part.lower()}\0{part}" for part in folder.split("/") if part), "\U0010ffff"], name.lower(), name


def _candidates(file: ProjectFile, terms: list[str]) -> Iterator[tuple[int, Symbol | None]]:
    path, sought = file.path.lower(), terms[-1]
    missing = [term for term in terms[:-1] if term not in path]
    if not missing and (fit := _fit_of_path(path, sought)) is not None:
        yield fit, None
    # In `shop.cart.total`, the module comes first and may be followed by a name in it.
    module = _module_of(path) if "." in sought and not missing else ""
    if module.endswith(f".{sought}") and fit is None:
        yield _EXACT, None
    qualifiers = [(sought[:at], sought[at + 1 :]) for at, mark in enumerate(sought) if mark == "."] if module else []
    in_module = {rest for qualifier, rest in qualifiers if module.endswith(f".{qualifier}")}
    for symbol in file.facts.symbols:
        name = symbol.name.lower()
        if name in in_module:
            yield _EXACT, symbol
        elif sought in name and all(term in name for term in missing):
            yield _fit(name, sought, separator="."), symbol


def _module_of(path: str) -> str:
    """`.shop.cart` for shop/cart.py, and for the file that stands for the folder shop/cart."""
    stem = f"/{path}".rpartition(".")[0].replace("/", ".")
    return stem.removesuffix(".__init__").removesuffix(".index").removesuffix(".mod")


def _fit_of_path(path: str, sought: str) -> int | None:
    if sought in path:
        stem = path.rpartition(".")[0]
        return _EXACT if f"/{stem}".endswith(f"/{sought}") else _fit(path, sought, separator="/")
    letters = iter(path.rpartition("/")[2])
    return _SCATTERED if len(sought) > 2 and all(letter in letters for letter in sought) else None


def _fit(qualified: str, sought: str, separator: str) -> int:
    """How well a name matches. A query of N parts is compared with the last N parts of the name."""
    tail = separator.join(qualified.split(separator)[-1 - sought.count(separator) :])
    if tail.startswith(sought):
        return _EXACT if tail == sought else _PREFIX
    return _INSIDE if sought in tail else _IN_CONTEXT


def _standing(candidate: tuple[int, ProjectFile, Symbol | None]) -> tuple[int, int, int, int, str]:
    fit, file, symbol = candidate
    return fit, _ROLE_ORDER.get(file.role, _LAST_ROLE), len(symbol.name) if symbol else 0, len(file.path), file.path
