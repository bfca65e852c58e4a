"""Find pipes and devices among the files that git would open, since opening one can block for ever."""

import os
import stat
from collections.abc import Container
from pathlib import Path

from snapshot.git.folders import common_folder, git_folder
from snapshot.git.ignore import IgnoreRules

_READ_BY_GIT = ("HEAD", "config", "index", "commondir", "packed-refs", "info/exclude")
_MAX_FOLDERS = 20_000  # beyond these, git's timeout is the only guard


def would_block_git(folder: Path, repository: Path, skipped_names: Container[str]) -> bool:
    """Whether listing `folder` would make git open a special file, in `.git` or as a `.gitignore`."""
    outer = (above / ".gitignore" for above in folder.parents if above.is_relative_to(repository))
    if has_special_records(repository) or any(map(_is_special, outer)):
        return True
    return _holds_special_gitignore(folder, skipped_names)


def has_special_records(repository: Path) -> bool:
    """Whether a file that any git command opens is special."""
    folders = {git_folder(repository), common_folder(repository) or git_folder(repository)}
    files = (folder / name for folder in folders for name in _READ_BY_GIT)
    return any(map(_is_special, (repository / ".git", *files)))


def _holds_special_gitignore(root: Path, skipped_names: Container[str]) -> bool:
    """Like git, it enters no ignored folder and no nested repository."""
    rules, folders = IgnoreRules(root), [""]
    for folder in folders:
        try:
            with os.scandir(f"{root}/{folder}") as found:
                entries = {entry.name: entry for entry in found}
        except OSError:  # git cannot enter it either
            continue
        if folder and ".git" in entries:
            continue
        if ".gitignore" in entries and _is_special(entries[".gitignore"].path):
            return True
        has_rules = rules.may_ignore(folder, entries)
        for name, entry in entries.items():
            if entry.is_dir(follow_symlinks=False) and name != ".git" and name not in skipped_names:
                path = f"{folder}{name}/"
                if len(folders) < _MAX_FOLDERS and not (has_rules and rules.ignores(path)):
                    folders.append(path)
    return False


def _is_special(path: Path | str) -> bool:
    try:
        mode = os.stat(path).st_mode
    except OSError:
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))
