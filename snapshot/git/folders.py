"""Find git's own folders through the small files that point to them. Git itself is not run."""

import os
from pathlib import Path

_MAX_BYTES = 2**16


def git_folder(checkout: Path) -> Path:
    """In a submodule or a linked worktree, `.git` is a file that names it."""
    return read_pointer(checkout / ".git", "gitdir:") or checkout / ".git"


def common_folder(checkout: Path) -> Path | None:
    """The folder that a linked worktree shares with the others; None for any other checkout."""
    return read_pointer(git_folder(checkout) / "commondir")


def read_pointer(file: Path, label: str = "") -> Path | None:
    """The path in a one-line file, which may be relative to that file."""
    text = read_small(file)
    if not text or not text.startswith(label) or "\0" in text:
        return None
    return Path(os.path.normpath(file.parent / text.removeprefix(label).strip()))


def read_small(file: Path, from_end: bool = False) -> str:
    """The first or last 64 KB of a regular file; empty for anything else."""
    if not os.path.isfile(file):
        return ""
    try:
        with file.open("rb") as opened:
            if from_end:
                opened.seek(max(0, os.fstat(opened.fileno()).st_size - _MAX_BYTES))
            return opened.read(_MAX_BYTES).decode(errors="replace")
    except OSError:  # git is removing it, or it is not ours to read
        return ""
