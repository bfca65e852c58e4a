"""A worktree's files as git would commit them. Only those whose times differ from the index are read."""

import hashlib
import os
import stat
import time
from collections.abc import Collection, Container
from pathlib import Path

from snapshot.git import conversion
from snapshot.git.cache import GitCache
from snapshot.git.conversion import Attributes
from snapshot.git.index import Index, IndexEntry, index_version, read_index, stamp_of
from snapshot.git.listing import unignored_files
from snapshot.git.objects import EXECUTABLE, FILE, MAX_BLOB_BYTES, SUBMODULE, SYMLINK, Entry, blob_id, read_tree
from snapshot.git.repository import Repository
from snapshot.paths import DATA_FOLDER, folder_of
from snapshot.source import read_start

_SETTLED_NS = 2 * 10**9  # a file this old cannot change again without its time changing


class WorkingFiles:
    """One look at the project's folder in a worktree."""

    def __init__(self, top: Path, prefix: str, cache: GitCache) -> None:
        self._repository, self._cache = Repository(top, prefix), cache
        self._base = f"{top}/{prefix}"
        self._index = cache.indexes.get_or_make(index_version(top), lambda: _whole_index(top))
        self._settings = conversion.read_settings(top)
        self._attributes: dict[str, Attributes] = {}
        self._real_folders = {"": True}
        self.on_disk: set[str] = set()  # the files that `entries` took from the disk, not from the index

    def entries(self, in_base: Container[str]) -> dict[str, Entry]:
        """Every file, tracked or not. One that is not `in_base` needs no exact id, so it is not read if large."""
        files: dict[str, Entry] = {}
        unsure: dict[str, os.stat_result] = {}
        tracked = self._tracked()
        for path, staged in tracked.items():
            status = self._status(path)
            is_skipped = staged.is_skipped and not (status and self._settings.is_sparse)
            if staged.is_assumed or is_skipped or (status and self._is_as_staged(status, staged)):
                files[path] = Entry(staged.mode, staged.id)
            elif status and stat.S_ISDIR(status.st_mode):
                if staged.mode == SUBMODULE:
                    files[path] = Entry(SUBMODULE, self._submodule_head(path) or staged.id)
            elif status:
                unsure[path] = status
        unsure |= {path: status for path in self._untracked(tracked) if (status := self._status(path))}
        self.attributes(unsure)
        for path, status in unsure.items():
            if (mode := self._mode(status, tracked.get(path))) and self._is_real_folder(folder_of(path)):
                files[path] = Entry(mode, self._id(path, status, path in in_base))
                self.on_disk.add(path)
        return files

    def attributes(self, paths: Collection[str]) -> dict[str, Attributes]:
        unknown = [path for path in paths if path not in self._attributes]
        self._attributes |= conversion.read_attributes(self._repository.top, self._repository.prefix, unknown)
        return self._attributes

    def size(self, path: str) -> int:
        status = self._status(path)
        return status.st_size if status else 0

    def read(self, path: str) -> bytes | None:
        """The file as git would store it; None when it is too large or cannot be read."""
        location, attributes = self._base + path, self.attributes([path])[path]
        try:
            if not self._is_real_folder(folder_of(path)):
                return None
            if os.path.islink(location):
                return os.fsencode(os.readlink(location))
            if (size := self.size(path)) > MAX_BLOB_BYTES:
                is_pointer = conversion.is_in_lfs(attributes, self._settings)
                return conversion.lfs_pointer(_digest(location, "sha256"), size) if is_pointer else None
            data = read_start(location, MAX_BLOB_BYTES)
        except OSError:
            return None
        is_guessed = conversion.guesses_line_ends(attributes, self._settings) and b"\r\n" in data
        return conversion.as_stored(data, attributes, self._settings, is_guessed and self._has_staged_crlf(path, data))

    def _tracked(self) -> dict[str, IndexEntry]:
        prefix, entries = self._repository.prefix, self._index.entries
        if not prefix:
            return entries
        return {path[len(prefix) :]: each for path, each in entries.items() if path.startswith(prefix)}

    def _untracked(self, tracked: Collection[str]) -> list[str]:
        if not os.path.isdir(self._base):
            return []
        found = unignored_files(Path(self._base), [DATA_FOLDER])
        paths = [path for path in found if path not in tracked and path[-1] != "/"]
        lowered = {path.lower() for path in tracked} if paths and self._settings.ignores_case else set()
        return [path for path in paths if path.lower() not in lowered]

    def _status(self, path: str) -> os.stat_result | None:
        try:
            return os.lstat(self._base + path)
        except OSError:
            return None

    def _is_as_staged(self, status: os.stat_result, staged: IndexEntry) -> bool:
        """A file as new as the index may have changed again within one tick of the clock."""
        return (
            stamp_of(status) == staged.stamp
            and status.st_mtime_ns < self._index.written_ns
            and (status.st_mode & 0o170100 == staged.mode & 0o170100 or self._mode(status, staged) == staged.mode)
        )

    def _mode(self, status: os.stat_result, staged: IndexEntry | None) -> int | None:
        """None for what git cannot store, such as a pipe."""
        if not stat.S_ISREG(status.st_mode):
            return SYMLINK if stat.S_ISLNK(status.st_mode) else None
        if staged and staged.mode == SYMLINK and not self._settings.has_symlinks:
            return SYMLINK
        if not self._settings.has_modes:
            return EXECUTABLE if staged and staged.mode == EXECUTABLE else FILE
        return EXECUTABLE if status.st_mode & stat.S_IXUSR else FILE

    def _id(self, path: str, status: os.stat_result, must_be_exact: bool) -> str:
        staged = self._index.entries.get(self._repository.prefix + path)
        times = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
        key = (self._base, path, times, self._attributes[path], self._settings, staged and staged.id)
        if known := self._cache.blob_ids.get(key):
            return known
        algorithm = self._settings.algorithm
        stand_in = blob_id(repr((path, times)).encode(), algorithm)  # it differs whenever the file may
        if (data := self.read(path)) is not None:
            found = blob_id(data, algorithm)
        elif must_be_exact and status.st_size > MAX_BLOB_BYTES:
            try:
                found = _digest(self._base + path, algorithm, b"blob %d\0" % status.st_size)
            except OSError:
                return stand_in
        else:
            return stand_in
        if max(times[:2]) < time.time_ns() - _SETTLED_NS:
            self._cache.blob_ids.put(key, found)
        return found

    def _has_staged_crlf(self, path: str, data: bytes) -> bool:
        staged = self._index.entries.get(self._repository.prefix + path)
        if staged is None or staged.id == blob_id(data.replace(b"\r\n", b"\n"), self._settings.algorithm):
            return False
        return b"\r\n" in self._repository.blobs([staged.id]).get(staged.id, b"")

    def _is_real_folder(self, folder: str) -> bool:
        """A file behind a link is not git's, and may be outside the project."""
        if folder not in self._real_folders:
            is_plain = folder.rpartition("/")[2] != ".." and not os.path.islink(self._base + folder)
            self._real_folders[folder] = is_plain and self._is_real_folder(folder_of(folder))
        return self._real_folders[folder]

    def _submodule_head(self, path: str) -> str | None:
        top = Path(self._base + path)
        inner = Repository.find(top) if os.path.lexists(top / ".git") else None
        return inner.resolve("HEAD") if inner else None


def _whole_index(top: Path) -> Index:
    """With the files of each folder that a sparse index names only by its tree."""
    index = read_index(top)
    for folder in [path for path in index.entries if path.endswith("/")]:
        for path, entry in read_tree(top, index.entries.pop(folder).id).items():
            index.entries[folder + path] = IndexEntry(*entry, stamp=None, is_assumed=False, is_skipped=True)
    return index


def _digest(location: str, algorithm: str, header: bytes = b"") -> str:
    with open(location, "rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.new(algorithm, header, usedforsecurity=False)).hexdigest()
