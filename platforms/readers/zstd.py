"""Opens logs that are compressed with zstd. Before Python 3.14 the `zstd` program unpacks them, into memory."""

import io
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import IO

from platforms.readers.files import open_regular, require_regular
from snapshot.errors import UserError

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_SECONDS = 20.0
_LOOK_SECONDS = 0.2


@contextmanager
def open_zstd(path: str) -> Iterator[IO[bytes]]:
    status = os.stat(path)
    require_regular(status)
    if sys.version_info >= (3, 14):
        from compression import zstd

        with open_regular(path) as file:
            packed = io.BytesIO(file.read())
        try:
            yield zstd.open(packed)
        except (zstd.ZstdError, EOFError) as error:
            raise UserError("compressed", f"It is compressed with zstd, and damaged: {error}.") from error
    else:
        yield io.BytesIO(_unpacked(path, status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=1)
def _unpacked(path: str, size: int, modified_ns: int) -> bytes:
    """One log is opened many times in a row, so the last is kept while its size and time stay."""
    program = shutil.which("zstd")
    if not program:
        raise UserError("compressed", "It is compressed with zstd. Install the zstd program, or use Python 3.14.")
    with open_regular(path) as file:
        process = subprocess.Popen([program, "-dcq"], stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with process:
        data = _output(process)
    if len(data) > MAX_UNPACKED_BYTES:
        raise UserError("too_large", f"It unpacks to over {MAX_UNPACKED_BYTES // 2**20} MB, which needs Python 3.14.")
    if process.returncode:
        raise UserError("compressed", f"The zstd program found it damaged, or took over {MAX_SECONDS:g} seconds.")
    return data


def _output(process: subprocess.Popen[bytes]) -> bytes:
    """It is ended once it has taken too long or printed too much."""
    deadline = time.monotonic() + MAX_SECONDS
    while True:
        try:
            return process.communicate(timeout=_LOOK_SECONDS)[0]
        except subprocess.TimeoutExpired as waiting:
            data = waiting.stdout or b""
            if len(data) > MAX_UNPACKED_BYTES or time.monotonic() > deadline:
                process.kill()
                return data
