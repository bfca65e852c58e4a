"""Has background requests take turns at a chat endpoint. A user's own request never waits.

A local server often answers one request at a time, so that requests sent together use up each other's deadlines.
But a request that hangs must not hold up the rest, so after a while the next one goes too, with a later deadline.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

LONGEST_WAIT_SECONDS = 15.0  # how long one request may keep background work waiting
_POLL_SECONDS = 1.0  # how soon a waiting job sees that this has passed, or that the user chose another endpoint


@dataclass(eq=False)
class Use:
    """A call under way, or with no purpose a job's turn."""

    address: str
    purpose: str = ""
    ends_at: float = 0
    began_at: float = field(default_factory=time.monotonic)
    thread: int = field(default_factory=threading.get_ident)
    cancelled: threading.Event = field(default_factory=threading.Event)


class Traffic:
    def __init__(self, address_in_use: Callable[[], str]) -> None:
        self._address_in_use = address_in_use
        self._uses: list[Use] = []
        self._waiting: deque[object] = deque()
        self._changed = threading.Condition()

    @contextmanager
    def call(self, address: str, purpose: str, seconds: float) -> Iterator[Use]:
        """Mark a request as running. It starts at once, and background requests to this address wait for it."""
        use = Use(address, purpose)
        with self._changed:
            in_background = any(other.thread == use.thread for other in self._uses)
            ahead = [other.ends_at for other in self._uses if in_background and other.address == address]
            use.ends_at = max([use.began_at, *ahead]) + seconds
            self._uses.append(use)
        try:
            yield use
        finally:
            self._free(use)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Waits, in order of arrival, until the endpoint in use is free or has been waited for long enough."""
        ticket = object()
        with self._changed:
            self._waiting.append(ticket)
            try:
                while self._is_taken(address := self._address_in_use()) or self._waiting[0] is not ticket:
                    self._changed.wait(_POLL_SECONDS)
                self._uses.append(use := Use(address))
            finally:
                self._waiting.remove(ticket)
        try:
            yield
        finally:
            self._free(use)

    def cancel(self, purpose: str) -> int:
        with self._changed:
            calls = [use for use in self._uses if use.purpose == purpose]
        for call in calls:
            call.cancelled.set()
        return len(calls)

    def _is_taken(self, address: str) -> bool:
        lately = time.monotonic() - LONGEST_WAIT_SECONDS
        return any(use.address == address and use.began_at > lately for use in self._uses)

    def _free(self, use: Use) -> None:
        with self._changed:
            self._uses.remove(use)
            self._changed.notify_all()
