"""File guides, kept for a moment because the page asks for the same ones in bursts."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from graph.uses.calls import find_calls
from snapshot.errors import UserError
from snapshot.guide import Guide, build_guide
from snapshot.paths import SafePath

ENTRIES = 32
SECONDS = 5.0


class _Kept(NamedTuple):
    stamp: tuple[int, int]
    until: float
    guide: Guide


class Guides:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._kept: dict[SafePath, _Kept] = {}  # the least recently used first
        self._lock = threading.Lock()

    def of(self, path: SafePath) -> Guide:
        try:
            status = path.real.stat()
        except OSError as error:
            raise UserError("file_not_found", f"{path.relative} does not exist in the project.", 404) from error
        stamp = (status.st_mtime_ns, status.st_size)
        with self._lock:
            kept = self._kept.pop(path, None)
        if kept is None or kept.stamp != stamp or kept.until <= self._clock():
            kept = _Kept(stamp, self._clock() + SECONDS, build_guide(path, find_calls))
        with self._lock:
            self._kept[path] = kept
            if len(self._kept) > ENTRIES:
                del self._kept[next(iter(self._kept))]
        return kept.guide
