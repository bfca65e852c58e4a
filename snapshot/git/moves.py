"""When git last rewrote a working tree, and which branch is the default. It reads git's files and runs nothing."""

import os
import re
from pathlib import Path

from snapshot.git.ignore import enclosing_repository

_TAIL_BYTES = 8192
_REFLOG_ENTRY = re.compile(rb"^(\w++) (\w++) [^\t\n]* (\d++) [-+]\d++\t(\w++)", re.MULTILINE)


def last_git_move(root: Path) -> float:
    """In seconds since 1970; 0 outside a repository. A commit leaves the files as they are, so it is no move."""
    folder = _git_folder(root)
    if folder is None:
        return 0
    entries = _REFLOG_ENTRY.findall(_tail(folder / "logs" / "HEAD"))
    if not entries:
        return _modified_at(folder / "HEAD")
    moves = [
        # The log keeps whole seconds, and its own time is more exact for the last entry.
        _modified_at(folder / "logs" / "HEAD") if number == len(entries) else int(seconds) + 1
        for number, (old, new, seconds, action) in enumerate(entries, 1)
        if action != b"commit" and (old != new or action != b"checkout")
    ]
    is_logged = _modified_at(folder / "HEAD") <= _modified_at(folder / "logs" / "HEAD") + 1
    return max(moves, default=0) if is_logged else _modified_at(folder / "HEAD")


def is_git_at_work(root: Path) -> bool:
    folder = _git_folder(root)
    return folder is not None and os.path.lexists(folder / "index.lock")


def remote_default_branch(root: Path) -> str | None:
    """The branch that `origin/HEAD` names."""
    folder = _git_folder(root)
    pointer = os.fsdecode(_tail(folder / "refs/remotes/origin/HEAD")) if folder else ""
    return pointer.partition("refs/remotes/origin/")[2].strip() or None


def _git_folder(root: Path) -> Path | None:
    repository = enclosing_repository(root)
    if repository is None:
        return None
    # In a linked work tree or a submodule, `.git` is a file that names the folder.
    pointer = os.fsdecode(_tail(repository / ".git")).partition("gitdir:")[2].strip()
    return repository / (pointer if pointer and "\0" not in pointer else ".git")


def _tail(path: Path) -> bytes:
    if not os.path.isfile(path):
        return b""
    try:
        with path.open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL_BYTES))
            return file.read(_TAIL_BYTES)
    except OSError:  # git could not use it either
        return b""


def _modified_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
