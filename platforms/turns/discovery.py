"""Which folders look like projects, judged by where agents changed files. A working folder is only a weak sign."""

import os
import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, takewhile
from pathlib import Path
from typing import Literal

from platforms.paths import worktrees
from platforms.paths.links import Links, is_local
from platforms.paths.spelling import absolute, comparable, parts
from platforms.turns.attribution import Projects, project_without_changes

MAX_SAMPLES = 5

_MARKERS = frozenset(
    {".git", ".hg", ".svn", ".jj", "pyproject.toml", "setup.py", "Pipfile", "package.json", "deno.json", "Cargo.toml"}
    | {"go.mod", "pom.xml", "build.gradle", "build.gradle.kts", "build.sbt", "composer.json", "Gemfile", "mix.exs"}
    | {"pubspec.yaml", "Package.swift", "build.zig"}
)
_MARKER_ENDINGS = (".sln", ".csproj", ".fsproj", ".xcodeproj", ".cabal")
# These also lie in the parts of a project, so they count only where no folder above has a marker of any kind.
_WEAK_MARKERS = frozenset({"requirements.txt", "CMakeLists.txt", "Makefile", "meson.build"})
_VENDORED = frozenset({"node_modules", "site-packages", ".venv", "venv", "vendor"})


@dataclass(slots=True)
class TurnLocation:
    """Where one turn worked, with its sub-agents."""

    agent: str
    at: str
    cwd: str
    changed: list[str]
    looked_at: list[str]

    def owners(self, projects: Projects) -> set[str]:
        """The projects that it would be attributed to."""
        changed = {found[0] for path in self.changed if (found := projects.locate(path)) and found[1]}
        return changed or {*filter(None, [project_without_changes(self.looked_at, self.cwd, projects)])}


@dataclass(slots=True)
class Candidate:
    path: str
    basis: Literal["modified_file", "cwd_only"] = "cwd_only"
    sample_files: list[str] = field(default_factory=list)
    agents: list[str] = field(default_factory=list)
    turns: int = 0
    last_activity: str = ""


class Nominator:
    """Finds candidate projects. It caches what it saw on disk, so make a new one for each list."""

    def __init__(self, scope: Sequence[str], tracked: Projects) -> None:
        """`scope` holds real paths. No marker is looked for above them."""
        self._scope = Projects({folder: folder for folder in scope}, tracked.foreign)
        self._tracked = tracked
        self._links = Links([*scope, *tracked.names])
        self._never = {absolute(os.path.realpath(Path.home())), absolute(Path.home().anchor)}
        self._real = lru_cache(maxsize=4096)(self._find_real)
        self._root_of = lru_cache(maxsize=4096)(self._find_root)
        self._last_link = lru_cache(maxsize=1024)(self._links.last_link)

    def candidates(self, locations: Iterable[TurnLocation]) -> list[Candidate]:
        """Folders with changed files come first, then the most recent. Tracked projects are included."""
        found: dict[tuple[str, ...], Candidate] = {}
        for location in locations:
            if nominee := self._nominee(location):
                root, files = nominee
                key = comparable(parts(root))
                if key not in found:
                    found[key] = Candidate(str(Path(root)))
                _credit(found[key], location, files)
        return sorted(found.values(), key=lambda c: (c.basis == "modified_file", c.last_activity), reverse=True)

    def follow(self, cwd: str) -> str:
        """Where a working folder really is."""
        return self._real(self._behind_link(cwd, cwd))

    def _nominee(self, location: TurnLocation) -> tuple[str, list[str]] | None:
        touched: dict[str, list[str]] = {}
        loose: list[str] = []  # the folders of files that are in no project
        for path in location.changed:
            folder, _, name = path.rpartition("/")
            real = self._real(self._behind_link(folder or "/", location.cwd))
            if root := self._root_of(real):
                touched.setdefault(root, []).append(f"{real}/{name}"[len(root) :].lstrip("/"))
            else:
                loose.append(real)
        if touched:
            root = self._holder(list(touched))
            if not root or not self._scope.locate(root):
                return None
            paths = (f"{package}/{name}" for package, names in touched.items() for name in names)
            return root, [path[len(root) :].lstrip("/") for path in paths]
        cwd = self.follow(location.cwd)
        if loose and not any(Path(folder).is_relative_to(cwd) for folder in loose):
            return None  # it did its work elsewhere
        root = self._root_of(cwd) or cwd
        return (root, []) if self._scope.locate(root) and root not in self._never and os.path.isdir(root) else None

    def _holder(self, roots: list[str]) -> str | None:
        """The one project, or else the monorepo of which all are packages. A repository is no package of another."""
        if len(roots) == 1:
            return roots[0]
        owners = {found[0] if (found := self._tracked.locate(root)) else None for root in roots}
        if len(owners) > 1 and None not in owners:
            return None  # each of these tracked projects shows its share
        levels = zip(*(root.split("/") for root in roots), strict=False)
        shared = "/".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))
        holder = self._root_of(shared) if shared else None
        return None if not holder or any(".git" in _names_in(Path(r)) for r in roots if r != holder) else holder

    def _behind_link(self, folder: str, cwd: str) -> str:
        """Outside the scope, only the links in a working folder are followed."""
        link = self._last_link(cwd)
        return link[1] + folder.removeprefix(link[0]) if link and f"{folder}/".startswith(f"{link[0]}/") else folder

    def _find_real(self, folder: str) -> str:
        """The folder's local path, with links resolved and a worktree replaced by its main checkout."""
        if known := self._tracked.real(folder):
            return known
        if not (local := self._scope.real(folder)) and "worktrees/" not in folder:
            return folder
        real = self._links.real(local or folder)
        for top in (Path(real), *Path(real).parents) if is_local(real) else ():
            if self._links.may_enter(top) and (main := worktrees.main_checkout(top)):
                return self._links.real((main / Path(real).relative_to(top)).as_posix())
        return real

    def _find_root(self, folder: str) -> str | None:
        """The nearest folder with a marker. A tracked project needs none, and counts also outside the scope."""
        tracked = self._tracked.locate(folder)
        if not (placed := self._scope.locate(folder)):
            return absolute(tracked[0]) if tracked else None
        names_on_way = takewhile(lambda name: name and name not in _VENDORED, placed[1].split("/"))
        weak = None
        for place in reversed([*accumulate(names_on_way, posixpath.join, initial=absolute(placed[0]))]):
            if tracked and place == absolute(tracked[0]):
                return place
            names = [] if place in self._never else _names_in(Path(place))
            if any(name in _MARKERS or name.endswith(_MARKER_ENDINGS) for name in names):
                return place
            weak = weak if _WEAK_MARKERS.isdisjoint(names) else place
        return weak


def _credit(candidate: Candidate, location: TurnLocation, files: list[str]) -> None:
    """Count the turn for this candidate. Sample files of later turns come first."""
    if files:
        is_latest = location.at >= candidate.last_activity
        samples = [*files, *candidate.sample_files] if is_latest else [*candidate.sample_files, *files]
        candidate.basis, candidate.sample_files = "modified_file", list(dict.fromkeys(samples))[:MAX_SAMPLES]
    candidate.agents = sorted({*candidate.agents, location.agent})
    candidate.turns += 1
    candidate.last_activity = max(candidate.last_activity, location.at)


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):  # it is gone, or not ours to read
        return []
