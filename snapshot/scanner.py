"""List a project's files as git sees them, or by a walk where git cannot say. No link is followed.

Paths are plain strings here, since `pathlib` would cost more than the system calls. Paths of folders end in "/".
"""

import os
import stat
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from snapshot.errors import UserError
from snapshot.git.ignore import IgnoreRules, parent_folder
from snapshot.git.listing import git_files
from snapshot.paths import composed, folder_prefix, is_sensitive
from snapshot.text import well_formed

MAX_ENTRIES = 200_000
MAX_DEPTH = 40
UNREAD = -1  # the time given to a file that could not be read, so that the next snapshot tries again

_SKIPPED_FOLDERS = frozenset(
    {"node_modules", "bower_components", "site-packages", "__pycache__", "__pypackages__", ".venv", ".tox", ".nox"}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis", ".cache", ".gradle", ".terraform", ".direnv"}
    | {".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".pnpm-store", ".dart_tool", ".worktrees"}
)
_SKIPPED_PATHS = (
    "/.claude/worktrees/",
    "/.gemini/worktrees/",
    "/.qwen/worktrees/",
    "/.yarn/cache/",
    "/.yarn/unplugged/",
)
_SKIPPED_FILES = frozenset({".DS_Store", "Thumbs.db", ".git"})
# A folder that holds one of these is an environment or a cache, whatever its name.
_SKIP_MARKERS = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")
_SKIPPED_IN_HOME = (".", "Library/", "AppData/")
_JUNCTION_TAG = 0xA0000003


class FileStamp(NamedTuple):
    size: int
    mtime_ns: int


@dataclass(slots=True)
class Listing:
    files: dict[str, FileStamp] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)  # files by reason


def list_files(root: Path, skip_folders: Sequence[Path] = (), max_entries: int = MAX_ENTRIES) -> Listing:
    """The regular files of a project. Shallow folders come first, so a scan that hits its bound is still of use."""
    try:
        os.scandir(root).close()
    except OSError as error:
        raise UserError("project_missing", f"Cannot read the project folder {root}: {error.strerror}.", 404) from error
    return _Scan(Path(os.path.realpath(root)), skip_folders, max_entries).run()


def is_ignored(root: Path, relative: str) -> bool:
    """Whether ignore files or the built-in rules leave the path out. It runs no git, so it cannot know of `add -f`."""
    parts = relative.split("/")[:-1]
    folders = ("/".join(parts[:depth]) + "/" for depth in range(1, len(parts) + 1))
    return any(map(is_skipped_folder, folders)) or IgnoreRules(root).covers(relative)


def is_skipped_folder(folder: str) -> bool:
    """Whether a folder is left out of every project, ignored or not."""
    name = folder[folder.rfind("/", 0, -1) + 1 : -1]
    if name in _SKIPPED_FOLDERS or name == ".." or folder.count("/") > MAX_DEPTH:
        return True
    return "." in folder and (f"/{folder}".endswith(_SKIPPED_PATHS) or is_sensitive(folder))


class _Scan:
    def __init__(self, root: Path, skip_folders: Sequence[Path], max_entries: int) -> None:
        self._root, self._base = root, os.path.join(root, "")
        self._rules = IgnoreRules(root)
        self._skipped = {_folder_within(root, folder) for folder in skip_folders}
        self._home = _folder_within(root, Path(os.path.expanduser("~")))
        self._allowed = {"": True}
        self._entries_left = max_entries
        self._pending = deque([""])
        self._listing = Listing()

    def run(self) -> Listing:
        while self._pending and self._entries_left > 0:
            self._list_folder(self._pending.popleft())
        if self._pending:
            self._listing.left_out["scan_limit"] += len(self._pending)  # at least; these folders were never opened
        return self._listing

    def _list_folder(self, folder: str) -> None:
        try:
            with os.scandir(self._base + folder) as found:
                entries = {composed(entry.name): entry for entry in found}
        except OSError:
            self._listing.left_out["unreadable"] += 1
            return
        if folder and any(marker in entries for marker in _SKIP_MARKERS):
            return
        if (".git" in entries or not folder) and self._add_from_git(folder):
            return
        has_rules = self._rules.may_ignore(folder, entries)
        for name in sorted(entries):
            is_folder = entries[name].is_dir(follow_symlinks=False)
            path = f"{folder}{name}/" if is_folder else folder + name
            if has_rules and self._rules.ignores(path):
                continue
            if is_folder:
                self._add_folder(path)
            else:
                self._add_file(path)

    def _add_from_git(self, folder: str) -> bool:
        repository = self._root / folder if folder else self._rules.repository
        if repository is None or folder == self._home:  # git would visit all of a home folder, without bound
            return False
        paths = [folder + composed(name) for name in git_files(self._root / folder, repository, _SKIPPED_FOLDERS)]
        for path in paths:
            if path.endswith(_SKIP_MARKERS) and (marked := parent_folder(path)) != folder:
                self._allowed[marked] = False
        for path in sorted({path.rstrip("/") for path in paths}, key=lambda path: (path.count("/"), path)):
            if path != folder + "." and self._is_allowed(parent_folder(path)):
                self._add_file(path)
        return bool(paths) and paths != [folder + "./"]

    def _add_folder(self, folder: str) -> None:
        self._entries_left -= 1
        if self._is_allowed(folder, is_real=os.name != "nt"):  # the caller saw that it is no link
            self._pending.append(folder)

    def _add_file(self, path: str) -> None:
        self._entries_left -= 1
        if self._entries_left < 0:
            self._listing.left_out["scan_limit"] += 1
        elif reason := self._stamp(path):
            self._listing.left_out[reason] += 1

    def _stamp(self, path: str) -> str | None:
        """Add the file to the listing, or record why it was left out."""
        try:
            status = os.lstat(self._base + path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return "unreadable"
        if stat.S_ISDIR(status.st_mode):
            if os.path.lexists(f"{self._base}{path}/.git"):  # git names a submodule as it names a file
                self._add_folder(path + "/")
        elif stat.S_ISREG(status.st_mode) and path.rpartition("/")[2] not in _SKIPPED_FILES:
            if is_sensitive(path):
                return "sensitive"
            if not path.isascii() and well_formed(path) != path:
                return "unreadable"
            self._listing.files[path] = FileStamp(status.st_size, status.st_mtime_ns)
        return None

    def _is_allowed(self, folder: str, is_real: bool = False) -> bool:
        if folder not in self._allowed:
            parent = parent_folder(folder)
            self._allowed[folder] = (
                not is_skipped_folder(folder)
                and folder not in self._skipped
                and not (parent == self._home and folder.startswith(_SKIPPED_IN_HOME, len(parent)))
                and self._is_allowed(parent)
                and (is_real or _is_real_folder(self._base + folder[:-1]))
            )
        return self._allowed[folder]


def _is_real_folder(location: str) -> bool:
    """False for a link, and for a Windows junction, which `lstat` calls a folder."""
    try:
        status = os.lstat(location)
    except OSError:
        return False
    return stat.S_ISDIR(status.st_mode) and getattr(status, "st_reparse_tag", 0) != _JUNCTION_TAG


def _folder_within(root: Path, folder: Path) -> str | None:
    real = Path(os.path.realpath(folder))
    return folder_prefix(root, real) if real.is_relative_to(root) else None
