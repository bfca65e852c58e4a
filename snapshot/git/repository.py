"""A project's repository: its branches, worktrees, commits, trees and blobs. Any method may raise `GitError`."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from snapshot.git.folders import common_folder, git_folder, read_small
from snapshot.git.ignore import IgnoreRules
from snapshot.git.objects import MAX_BLOB_BYTES, Entry, blob_sizes, read_blobs, read_tree
from snapshot.git.runner import GitError, as_name, run_git
from snapshot.git.special_files import has_special_records
from snapshot.paths import folder_prefix, real_path

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop", "development", "dev", "default")
_OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_REVISION = re.compile(r"[^-^\0- ][^\0- ]*")
_HEADS, _REMOTES = "refs/heads/", "refs/remotes/"


@dataclass(frozen=True, slots=True)
class Branch:
    name: str
    tip: str
    committed_at: int


@dataclass(frozen=True, slots=True)
class Worktree:
    top: Path
    folder: Path  # the project's folder in it
    branch: str | None  # None when its head is detached
    head: str | None  # None before the first commit


@dataclass(frozen=True, slots=True)
class Commit:
    sha: str
    parents: tuple[str, ...]
    authored_at: int
    committed_at: int
    subject: str  # not redacted


@dataclass(frozen=True, slots=True)
class Refs:
    branches: dict[str, Branch]  # the local ones, the newest first
    default: str | None
    default_tips: tuple[str, ...]  # here and on remotes, since either may be behind


@dataclass(frozen=True, slots=True)
class Repository:
    """Paths that go in and come out are relative to the project, and files outside it are left out."""

    top: Path
    prefix: str  # the project's folder within the repository, ending in "/"; "" at the top

    @classmethod
    def find(cls, project: Path) -> "Repository | None":
        """None when the project is in no repository, or git is absent or refuses it."""
        top = IgnoreRules(project).repository
        if top is None or has_special_records(top):
            return None
        try:
            found = as_name(run_git(top, "rev-parse", "--show-toplevel")).removesuffix("\n")
        except GitError:
            return None
        if real_path(found) != real_path(top):  # git passed over a `.git` that is no repository
            return None
        return cls(top, folder_prefix(top, project))

    def refs(self) -> Refs:
        """The branches and the default one, in one look."""
        fields = "--format=%(refname) %(objectname) %(committerdate:unix) %(symref)"
        output = run_git(self.top, "for-each-ref", "--sort=-committerdate", fields, _HEADS, _REMOTES)
        branches: dict[str, Branch] = {}
        remote_tips: dict[str, list[str]] = {}
        remote_defaults: dict[str, str] = {}
        for line in as_name(output).split("\n")[:-1]:
            ref, tip, time, target = line.split(" ")
            if ref.startswith(_HEADS):
                if not target:
                    branches[ref[len(_HEADS) :]] = Branch(ref[len(_HEADS) :], tip, int(time or 0))
                continue
            remote, _, name = ref[len(_REMOTES) :].partition("/")
            if name == "HEAD" and target:
                remote_defaults[remote] = target.removeprefix(f"{_REMOTES}{remote}/")
            elif remote in ("origin", "upstream"):
                remote_tips.setdefault(name, []).append(tip)
        default = remote_defaults.get("origin") or next(iter(remote_defaults.values()), None)
        default = default or self._likely_default(branches, remote_tips)
        tips = [branches[default].tip] if default in branches else []
        return Refs(branches, default, tuple(dict.fromkeys(tips + remote_tips.get(default or "", []))))

    def worktrees(self) -> list[Worktree]:
        """Those that are still on disk, the main one first."""
        found = []
        for number, record in enumerate(as_name(run_git(self.top, "worktree", "list", "--porcelain")).split("\n\n")):
            fields = dict(line.partition(" ")[::2] for line in record.split("\n"))
            if "worktree" not in fields or "bare" in fields:
                continue
            top = Path(fields["worktree"])
            # For a submodule, git names its own folder in place of the main worktree.
            is_misnamed = number == 0 and not os.path.lexists(top / ".git")
            if is_misnamed or os.path.realpath(top) == os.path.realpath(self.top):
                top = self.top
            if os.path.lexists(top / ".git"):
                branch, head = fields.get("branch", "").removeprefix(_HEADS), fields.get("HEAD", "")
                found.append(Worktree(top, top / self.prefix, branch or None, head if head.strip("0") else None))
        return found

    def resolve(self, revision: str) -> str | None:
        """The whole id of the commit that a name or a short id means."""
        if not _REVISION.fullmatch(revision):
            return None
        output = run_git(self.top, "rev-parse", "--verify", "--quiet", revision + "^{commit}", may_find_nothing=True)
        return output.decode().strip() if _OBJECT_ID.fullmatch(as_name(output).strip()) else None

    def merge_base(self, commit: str, *others: str) -> str | None:
        """The newest commit that this shares with any of the others. A shallow clone may hold none."""
        if not others:
            return None
        output = run_git(self.top, "merge-base", *map(checked, (commit, *others)), may_find_nothing=True)
        return output.decode().strip() or None

    def commits(
        self, *tips: str, exclude: Sequence[str] = (), since: float = 0, limit: int = 1000, changing: Sequence[str] = ()
    ) -> list[Commit]:
        """Commits that lead to a tip and to nothing in `exclude`, the newest first. No tips mean all local branches.

        With `changing`, only those that change one of these files.
        """
        options = [f"--max-count={limit}", "--encoding=UTF-8", "--format=%H%x00%P%x00%at%x00%ct%x00%s"]
        options += [f"--max-age={int(since)}"] if since > 0 else []
        revisions = [*(map(checked, tips) if tips else ["--branches"]), *(f"^{checked(each)}" for each in exclude)]
        paths = [self.prefix + path for path in changing]
        lines = run_git(self.top, "rev-list", *options, *revisions, "--", *paths).decode(errors="replace").split("\n")
        return [
            Commit(sha, tuple(parents.split()), int(authored or 0), int(committed or 0), subject)
            for sha, parents, authored, committed, subject in (line.split("\0", 4) for line in lines if "\0" in line)
        ]

    def commit_at(self, tip: str, moment: float) -> str | None:
        """The newest commit that leads to the tip and was made by then."""
        output = run_git(self.top, "rev-list", "--max-count=1", f"--min-age={int(moment)}", checked(tip), "--")
        return output.decode().strip() or None

    def tree(self, commit: str) -> dict[str, Entry]:
        return read_tree(self.top, checked(commit), self.prefix)

    def blobs(self, ids: Iterable[str]) -> dict[str, bytes]:
        """Not redacted. Blobs that are too large, or that a partial clone lacks, are left out."""
        sizes = blob_sizes(self.top, ids)
        return read_blobs(self.top, (each for each, size in sizes.items() if size <= MAX_BLOB_BYTES))

    def _likely_default(self, branches: dict[str, Branch], remote_tips: dict[str, list[str]]) -> str | None:
        """With no remote to say: a usual name, the configured one, or else the branch that the others grew from."""
        if usual := next((name for name in _USUAL_DEFAULTS[:2] if name in branches or name in remote_tips), None):
            return usual
        setting = run_git(self.top, "config", "-z", "--get-regexp", r"^init\.defaultbranch$", may_find_nothing=True)
        names = (as_name(setting).rpartition("\n")[2].rstrip("\0"), *_USUAL_DEFAULTS)
        return next((name for name in names if name in branches), None) or self._first_branch(branches)

    def _first_branch(self, branches: dict[str, Branch]) -> str | None:
        """The first commit or clone begins its branch's reflog, where `git branch` and `git switch -c` say so."""
        logs = (common_folder(self.top) or git_folder(self.top)) / "logs" / _HEADS
        for name in branches:
            if re.match(r"[^\t\n]*\t(?:commit \(initial\)|clone):", read_small(logs / name)):
                return name
        in_main_worktree = next((each.branch for each in self.worktrees()), None)
        return in_main_worktree or next(reversed(branches), None)


def checked(revision: str) -> str:
    """A revision from outside must not be read as an option."""
    if not _REVISION.fullmatch(revision):
        raise GitError(f"{revision!r} is not the name of a branch or commit.")
    return revision
