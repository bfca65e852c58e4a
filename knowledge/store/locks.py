"""A lock that holds across processes and that the system frees when its holder dies."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from snapshot.errors import UserError

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


class FileLock:
    """Two of these on one path exclude each other, also within a process."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._descriptor: int | None = None

    def try_acquire(self) -> bool:
        """Take the lock unless another holds it. True also when this object holds it already."""
        if self._descriptor is None:
            descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
            try:
                _lock(descriptor)
            except (BlockingIOError, PermissionError):
                os.close(descriptor)
                return False
            self._descriptor = descriptor
        return True

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None


@contextmanager
def locked(path: Path, seconds: float = 15) -> Iterator[None]:
    """Hold the lock at `path` for a block, waiting for it at most `seconds`."""
    lock, deadline = FileLock(path), time.monotonic() + seconds
    if not path.parent.is_dir():
        raise UserError("data_folder_deleted", f"The folder {path.parent} was deleted. Try again in a moment.", 503)
    while not lock.try_acquire():
        if time.monotonic() > deadline:
            raise UserError("locked", f"Another TopoCode process is holding {path}. Try again in a moment.", 503)
        time.sleep(0.02)
    try:
        yield
    finally:
        lock.release()
