"""The private data folder, and writes into it that a crash cannot leave half done."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from snapshot.errors import UserError

T = TypeVar("T")

_PAUSES = [0.001 * step for step in range(1, 60)] if os.name == "nt" else []  # under two seconds in all
_one_at_a_time = threading.Lock()


def data_folder() -> Path:
    """Where the data folder is, or would be."""
    return Path(os.environ.get("TOPOCODE_DATA") or "~/.TopoCode").expanduser()


def prepare_data_folder(folder: Path | None = None) -> Path:
    """Make the data folder, for its owner alone, and return its real path."""
    folder = folder.expanduser() if folder else data_folder()
    advice = "Set TOPOCODE_DATA to a folder you can write to."
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK | os.X_OK):
            raise UserError("data_folder", f"The data folder {folder} is not writable. {advice}", 500)
        if os.name == "posix" and folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        raise UserError(
            "data_folder", f"Cannot use the data folder {folder}: {error.strerror}. {advice}", 500
        ) from error
    return folder.resolve()


def file_identity(file: Path | int) -> tuple[int, int] | None:
    """What tells a file, given by path or descriptor, from a later one of the same name. None if there is none."""
    try:
        status = os.stat(file)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_dev, status.st_ino


def when_free(action: Callable[[], T]) -> T:
    """Windows refuses to replace or delete a file while anyone reads it, and to read one while it is being replaced.

    Our own threads take turns, or a busy reader would outlast every try. The pauses are for other programs.
    """
    for pause in _PAUSES:
        with _one_at_a_time, suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def write_atomically(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Replace a file whole, readable by its owner alone. `durable` outlasts a power cut, at the cost of a flush."""
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        when_free(lambda: os.replace(draft, path))
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise UserError("cannot_write", f"Cannot write {path}: {error.strerror}.", 507) from error
