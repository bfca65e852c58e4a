"""The files of a checkout as git sees them: tracked ones, and untracked ones that are not ignored."""

from collections.abc import Collection
from pathlib import Path

from snapshot.git.index import read_index
from snapshot.git.runner import GitError, as_name, run_git
from snapshot.git.special_files import would_block_git
from snapshot.paths import folder_prefix


def git_files(folder: Path, repository: Path, skipped_names: Collection[str]) -> list[str]:
    """The list is empty when git is absent, refuses or would hang.

    Deleted files are among them, and a submodule or nested repository is one entry.
    """
    if would_block_git(folder, repository, skipped_names):
        return []
    prefix = folder_prefix(repository, folder)
    try:
        on_disk = unignored_files(folder, skipped_names)
        entries = read_index(repository).entries
    except GitError:
        return []
    tracked = (path[len(prefix) :] for path in entries if path.startswith(prefix) and path[-1] != "/")
    return list(dict.fromkeys([*tracked, *on_disk]))


def unignored_files(folder: Path, skipped_names: Collection[str] = ()) -> list[str]:
    """Tracked or not, since git is given no index. A nested repository is one entry, ending in "/"."""
    excludes = (f"--exclude={name}/" for name in skipped_names)
    return as_name(run_git(folder, "ls-files", "-z", "--others", "--exclude-standard", *excludes)).split("\0")[:-1]
