"""When git last rewrote a working tree, when a branch began and which is the default, read from git's own files."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from snapshot.git.folders import common_folder, git_folder, read_small
from snapshot.git.ignore import enclosing_repository
from snapshot.git.repository import Repository

_REFLOG_ENTRY = re.compile(r"^(\w++) (\w++) [^\t\n]* (\d++) [-+]\d++\t(\w++)", re.MULTILINE)
_SAME_COMMAND = 2.0  # seconds between two files that one git command writes


class Merge(NamedTuple):
    """A branch's tips before and after it took in other commits."""

    before: str
    after: str
    seconds: int


def last_git_move(root: Path) -> float:
    """In seconds since 1970; 0 outside a repository. A commit leaves the files as they are, so it is no move."""
    top = enclosing_repository(root)
    if top is None:
        return 0
    own = git_folder(top)
    common = common_folder(top) or own
    # `git stash pop` moves no head. It leaves the result of its merge, and rewrites the list of stashes, which all
    # worktrees share. A reftable holds both with all other refs, so there a commit counts as a move too.
    listed = max(
        map(_modified_at, (common / "logs/refs", common / "reftable/tables.list", own / "reftable/tables.list"))
    )
    was_here = _modified_at(own / "index") >= listed - _SAME_COMMAND
    return max(_last_head_move(own), _modified_at(own / "AUTO_MERGE"), listed if was_here else 0)


def is_git_at_work(root: Path) -> bool:
    top = enclosing_repository(root)
    return top is not None and os.path.lexists(git_folder(top) / "index.lock")


def remote_default_branch(root: Path) -> str | None:
    """The branch that `origin/HEAD` names."""
    top = enclosing_repository(root)
    if top is None:
        return None
    common = common_folder(top) or git_folder(top)
    if os.path.isdir(common / "reftable") and (repository := Repository.find(top)):
        return repository.refs().default
    return read_small(common / "refs/remotes/origin/HEAD").partition("refs/remotes/origin/")[2].strip() or None


def branch_created_at(root: Path, branch: str) -> int:
    """In seconds since 1970; 0 if its log no longer says. Git deletes that log with the branch."""
    top = enclosing_repository(root)
    if top is None:
        return 0
    first = _REFLOG_ENTRY.match(read_small(_branch_log(top, branch)))
    return int(first[3]) if first and not first[1].strip("0") and first[4] == "branch" else 0


def merges_into(root: Path, branch: str) -> list[Merge]:
    """The latest merges, pulls and rebases that the branch's log holds, the oldest first."""
    top = enclosing_repository(root)
    if top is None:
        return []
    entries = _REFLOG_ENTRY.findall(read_small(_branch_log(top, branch), from_end=True))
    return [Merge(old, new, int(at)) for old, new, at, action in entries if action in ("merge", "pull", "rebase")]


def _branch_log(top: Path, branch: str) -> Path:
    return (common_folder(top) or git_folder(top)) / "logs/refs/heads" / branch


def _last_head_move(folder: Path) -> float:
    entries = _REFLOG_ENTRY.findall(read_small(folder / "logs" / "HEAD", from_end=True))
    if not entries:
        return _modified_at(folder / "HEAD")
    moves = [
        # The log keeps whole seconds, and its own time is more exact for the last entry.
        _modified_at(folder / "logs" / "HEAD") if number == len(entries) else int(seconds) + 1
        for number, (old, new, seconds, action) in enumerate(entries, 1)
        if action != "commit" and (old != new or action != "checkout")
    ]
    is_logged = _modified_at(folder / "HEAD") <= _modified_at(folder / "logs" / "HEAD") + 1
    return max(moves, default=0) if is_logged else _modified_at(folder / "HEAD")


def _modified_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
