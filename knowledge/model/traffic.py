"""Lets one background request at a time use a chat endpoint. A user's own request never waits.

A local server often answers one request at a time, so that requests sent together use up each other's deadlines.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_GLANCE_SECONDS = 1.0  # how soon a waiting job sees that the user chose another endpoint


class Traffic:
    def __init__(self, address_in_use: Callable[[], str]) -> None:
        self._address_in_use = address_in_use
        self._busy: list[str] = []  # an address for each call and turn under way
        self._waiting: deque[object] = deque()
        self._changed = threading.Condition()

    @contextmanager
    def call(self, address: str) -> Iterator[None]:
        """Mark a request as running. It starts at once, and background requests to this address wait for it."""
        with self._changed:
            self._busy.append(address)
        try:
            yield
        finally:
            self._free(address)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Waits, in order of arrival, until nothing else is under way at the endpoint in use."""
        ticket = object()
        with self._changed:
            self._waiting.append(ticket)
            try:
                while (address := self._address_in_use()) in self._busy or self._waiting[0] is not ticket:
                    self._changed.wait(_GLANCE_SECONDS)
                self._busy.append(address)
            finally:
                self._waiting.remove(ticket)
        try:
            yield
        finally:
            self._free(address)

    def _free(self, address: str) -> None:
        with self._changed:
            self._busy.remove(address)
            self._changed.notify_all()
