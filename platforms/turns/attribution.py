"""Which projects a turn belongs to, and what it changed in each. A working folder is only where a session started."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import get_args

from platforms.digest.edits import FileStatus
from platforms.paths.spelling import absolute, comparable, parts, path_key
from platforms.turns.steps import Change, Proof, Step
from snapshot.git.ignore import IgnoreRules
from snapshot.paths import composed

_Key = tuple[str, ...]

# A file's status so far in a turn, then what happens to it. None: it came and went. Otherwise the later one holds.
_NET_STATUS: dict[tuple[FileStatus, FileStatus], FileStatus | None] = {
    ("added", "modified"): "added",
    ("added", "written"): "added",
    ("added", "deleted"): None,
    ("modified", "added"): "modified",
    ("modified", "written"): "modified",
    ("written", "modified"): "written",
    ("written", "added"): "written",
    ("written", "deleted"): None,  # a scratch file; nobody overwrites a file in order to remove it
    ("deleted", "added"): "modified",
    ("deleted", "written"): "modified",
}
_DISPOSABLE = re.compile(r"__pycache__|node_modules|\.?venv|build|dist|target|coverage|\..*cache|\.next|.*\.egg-info")
# Worktrees that are kept inside their repository are known by their place, also when they are long gone.
_INNER_WORKTREE = re.compile(r"/\.(?:claude/|gemini/|qwen/)?worktrees/[^/]+")


class Projects:
    """Finds the most specific project that holds a path."""

    def __init__(self, spellings: Mapping[str, str], foreign: Iterable[str] = ()) -> None:
        """`spellings` maps a project to itself, and an alias to the folder that it stands for.

        `foreign` folders, the agents' own, are in no project.
        """
        self.spellings, self.foreign = spellings, tuple(foreign)
        self.names = frozenset(folder for spelling, folder in spellings.items() if spelling == folder)
        self._projects: dict[_Key, str | None] = {path_key(folder): None for folder in self.foreign}
        self._projects.update({path_key(project): project for project in self.names})
        self._spellings = {path_key(spelling): folder for spelling, folder in spellings.items()} | self._projects
        self.locate = lru_cache(maxsize=4096)(self._locate)

    def _locate(self, path: str) -> tuple[str, str] | None:
        """The project and the path within it, which is "" for its own folder."""
        folder, inner = _deepest(self._spellings, path)
        worktree = _INNER_WORKTREE.search(path)
        if worktree and len(inner) > path.count("/", worktree.end()):  # nothing more specific is known of it
            return self._locate(path[: worktree.start()] + path[worktree.end() :])
        if folder and len(self.spellings) > len(self.names):  # an alias also leads to the projects under its folder
            folder, inner = _deepest(self._projects, "/".join([absolute(folder).rstrip("/"), *inner]))
        return (folder, composed("/".join(inner))) if folder and ".git" not in inner else None

    def real(self, path: str) -> str | None:
        """A path of some project, spelled through that project's own folder."""
        found = self.locate(path)
        return absolute(f"./{found[1]}", found[0]) if found else None

    def relative(self, project: str, path: str) -> str | None:
        """The path within this project, if it names something that belongs to it."""
        found = self.locate(path)
        return found[1] if found and found[0] == project and found[1] else None


@dataclass(frozen=True, slots=True)
class NetChange:
    """What a whole turn did to one file."""

    path: str
    status: FileStatus
    evidence: str
    additions: int | None
    deletions: int | None


def attribute(steps: Sequence[Step], cwd: str, projects: Projects) -> dict[str, list[NetChange]]:
    """The turn's projects, each with just its own files. A turn that changed none goes by what it read."""
    files: dict[str, dict[str, NetChange]] = {}
    folders: set[str] = set()
    for change in (change for step in steps if step.evidence for change in step.evidence.changes):
        if (found := projects.locate(change.path)) and found[1]:
            _apply(files.setdefault(found[0], {}), folders, found[1], change)
            if change.is_folder:
                folders.add(found[1])
    if files:
        return {project: _without_ignored_removals(project, net, folders) for project, net in files.items()}
    project = project_without_changes(looked_at(steps), cwd, projects)
    return {project: []} if project else {}


def project_without_changes(seen: Iterable[str], cwd: str, projects: Projects) -> str | None:
    """The project that a turn looked at most, or else the one that it started in."""
    read = Counter(found[0] for path in seen if (found := projects.locate(path)))
    started_in = projects.locate(cwd)
    return read.most_common(1)[0][0] if read else started_in[0] if started_in else None


def looked_at(steps: Iterable[Step]) -> Iterator[str]:
    for step in steps:
        if step.evidence:
            yield from step.evidence.reads
            yield from step.evidence.failed_writes
            yield from step.evidence.attempted


def _without_ignored_removals(project: str, files: dict[str, NetChange], folders: set[str]) -> list[NetChange]:
    """The files in order. A turn that edits a `.gitignore` may remove what git held until then, so it keeps all."""
    removed = [path for path, file in files.items() if file.status == "deleted"]
    ignored = set()
    if removed and not any(path.endswith(".gitignore") for path in files):
        rules = IgnoreRules(Path(project))
        ignored = {path for path in removed if rules.covers(f"{path}/" if path in folders else path)}
    return [files[path] for path in sorted(files.keys() - ignored)]


def _apply(files: dict[str, NetChange], folders: set[str], path: str, change: Change) -> None:
    """`folders` holds every folder above a changed file, so that deleting a file needs no search for its contents."""
    if change.status == "deleted" and path in folders:
        for inner in [name for name in files if name.startswith(f"{path}/")]:
            _apply(files, folders, inner, replace(change, is_folder=False))
    parent = path
    while (parent := parent.rpartition("/")[0]) and parent not in folders:
        folders.add(parent)
    if change.is_folder and _DISPOSABLE.fullmatch(path.rpartition("/")[2]):
        return  # these are cleared "just in case", so nothing shows that one was there
    additions, deletions = change.digest.additions, change.digest.deletions
    if change.status == "written":
        deletions = None  # what it replaced is unknown
    earlier = files.pop(path, None)
    if earlier is None:
        files[path] = NetChange(path, change.status, change.proof, additions, deletions)
    elif status := _NET_STATUS.get((earlier.status, change.status), change.status):
        evidence = min(earlier.evidence, change.proof, key=get_args(Proof).index)  # the strongest
        net = NetChange(path, status, evidence, _sum(earlier.additions, additions), _sum(earlier.deletions, deletions))
        if status == "added":  # lines that came and went within the turn were never there
            kept = None if net.additions is None or net.deletions is None else max(0, net.additions - net.deletions)
            net = replace(net, additions=additions if change.status == "written" else kept, deletions=0)
        files[path] = net


def _sum(first: int | None, second: int | None) -> int | None:
    return None if first is None or second is None else first + second


def _deepest(folders: Mapping[_Key, str | None], path: str) -> tuple[str | None, list[str]]:
    """What is listed for the deepest of these folders that holds a path, and the names that lead on from there."""
    names = parts(path)
    key = comparable(names)
    depth = next((depth for depth in range(len(key), 0, -1) if key[:depth] in folders), 0)
    return folders.get(key[:depth]), names[depth:]
