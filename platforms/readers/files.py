"""Opens agents' files. What was a log a moment ago may now be a pipe or a device, where a plain `open` could hang."""

import errno
import os
import stat
from pathlib import Path
from typing import IO

from snapshot.opening import open_to_read


def open_regular(path: str | Path, buffering: int = -1) -> IO[bytes]:
    """Raises OSError for anything but a regular file."""
    return open(path, "rb", buffering, opener=_regular_descriptor)


def require_regular(status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "It is not a regular file")


def _regular_descriptor(path: str, _flags: int) -> int:
    descriptor = open_to_read(os.fspath(path))
    try:
        require_regular(os.fstat(descriptor))
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
