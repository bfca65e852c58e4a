"""Ask git for a folder's files, in the one way that writes nothing and runs nothing the repository names."""

import os
import shutil
import subprocess
from collections.abc import Collection
from pathlib import Path

from snapshot.git.special_files import would_block_git

_TIMEOUT_SECONDS = 20
_SAFE_OPTIONS = ("-c", "core.fsmonitor=false", "-c", "core.untrackedCache=false", "--no-optional-locks")
# A partial clone would fetch what it lacks, through whatever transport program its config names.
_SAFE_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_TERMINAL_PROMPT": "0"}


def git_files(folder: Path, repository: Path, skipped_names: Collection[str]) -> list[str]:
    """Tracked files, and untracked ones that are not ignored; none when git is absent, refuses or would hang.

    Deleted files are among them, and a submodule or nested repository is one entry.
    """
    git = shutil.which("git")
    if git is None or not os.path.isabs(git) or _has_split_index(repository):
        return []
    if would_block_git(folder, repository, skipped_names):
        return []
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    command = (git, "-C", str(folder), *_SAFE_OPTIONS, *listing, *(f"--exclude={name}/" for name in skipped_names))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        output = subprocess.run(
            command,
            env=environment | _SAFE_ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return []
    return output.decode("utf-8", "surrogateescape").split("\0")[:-1]


def _has_split_index(repository: Path) -> bool:
    """Git refreshes the time of a shared index whenever it reads one, and that is a write."""
    try:
        return any(name.startswith("sharedindex.") for name in os.listdir(repository / ".git"))
    except OSError:  # `.git` is a file in work trees and submodules
        return False
