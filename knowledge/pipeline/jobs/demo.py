"""The "demo" job: lets the made-up agent make its next move when that is due."""

import time
from collections.abc import Iterator


class DemoJob:
    def __init__(self, pauses: Iterator[float]) -> None:
        self._pauses = pauses
        self._due = 0.0

    def step(self) -> float | None:
        if (early := self._due - time.monotonic()) > 0:
            return early  # all jobs were woken, as by a change of settings
        pause = next(self._pauses, None)
        self._due = time.monotonic() + (pause or 0)
        return pause
