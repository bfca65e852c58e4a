"""The one way to run git: commands that only read, with a time limit, and with nothing that the repository names."""

import atexit
import os
import shutil
import subprocess
from pathlib import Path

from snapshot.errors import UserError

TIMEOUT_SECONDS = 20

# `diff`, `status`, `blame` and `log` are absent because they rewrite the index or run filters and text converters.
_ALLOWED = (
    ("cat-file", "--batch"),
    ("cat-file", "--batch-check"),
    ("check-attr",),
    ("config", "-z", "--get-regexp"),
    ("diff-tree", "-r", "-z", "--raw"),
    ("for-each-ref",),
    ("ls-files", "-z", "--others"),
    ("ls-tree",),
    ("merge-base",),
    ("rev-list",),
    ("rev-parse",),
    ("worktree", "list"),
)
_SETTINGS = ("core.fsmonitor=false", "core.untrackedCache=false")
_OPTIONS = ("--no-pager", "--no-optional-locks", *(word for setting in _SETTINGS for word in ("-c", setting)))
_ENVIRONMENT = {
    # A partial clone would fetch what it lacks, through whatever transport program its config names.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_TERMINAL_PROMPT": "0",
    # Git writes even when it only reads an index that is sparse or split, so it gets none: this path names no file.
    "GIT_INDEX_FILE": os.path.abspath(f"{__file__}.no-index"),
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TRACE2": "0",
    "GIT_TRACE2_EVENT": "0",
    "GIT_TRACE2_PERF": "0",
    "LC_ALL": "C",
}
_running: set[subprocess.Popen[bytes]] = set()
_is_exiting = False


class GitError(UserError):
    """Git is absent, refused, failed or took too long."""

    def __init__(self, message: str) -> None:
        super().__init__("git_unavailable", message, 409)


def run_git(folder: Path, *arguments: str, stdin: bytes = b"", may_find_nothing: bool = False) -> bytes:
    """What the command prints. With `may_find_nothing`, exit status 1 is an empty answer and no failure."""
    if not any(arguments[: len(allowed)] == allowed for allowed in _ALLOWED):
        raise ValueError(f"git {' '.join(arguments[:2])} is not known to be read-only")
    if _is_exiting:
        raise GitError("TopoCode is stopping.")
    process = _start(folder, arguments)
    _running.add(process)
    with process:
        try:
            output, complaint = process.communicate(stdin, TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired as error:
            raise GitError(f"git {arguments[0]} gave no answer in {TIMEOUT_SECONDS} seconds in {folder}.") from error
        finally:
            process.kill()
            _running.discard(process)
    if process.returncode == 0 or (may_find_nothing and process.returncode == 1):
        return output
    lines = complaint.decode(errors="replace").splitlines() or [f"exit status {process.returncode}"]
    cause = next((line for line in lines if line.startswith("fatal: ")), lines[0]).removeprefix("fatal: ")
    raise GitError(f"git {arguments[0]} failed in {folder}: {cause}")


def as_name(raw: bytes) -> str:
    """A path or other name from git, in a form that opens the same file again."""
    return raw.decode("utf-8", "surrogateescape")


def as_bytes(name: str) -> bytes:
    return name.encode("utf-8", "surrogateescape")


@atexit.register
def _end_running() -> None:
    """End the calls that are still waited for, and refuse those that would follow them."""
    global _is_exiting
    _is_exiting = True
    for process in tuple(_running):
        process.kill()


def _start(folder: Path, arguments: tuple[str, ...]) -> subprocess.Popen[bytes]:
    git = shutil.which("git")
    if git is None or not os.path.isabs(git):  # a relative one could be the project's own program
        raise GitError("git is not installed, or not on the PATH.")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    command = (git, "-C", str(folder), *_OPTIONS, *arguments)
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(command, env=inherited | _ENVIRONMENT, stdin=pipe, stdout=pipe, stderr=pipe)
    except (OSError, ValueError) as error:
        raise GitError(f"git could not be started: {error}") from error
