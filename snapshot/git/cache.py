"""What is worth keeping between two looks at a repository. It holds names, ids and counts, and no file's text."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from snapshot.git.index import Index
from snapshot.git.objects import Entry

_Value = TypeVar("_Value")


class Kept(Generic[_Value]):
    """A bounded store that drops its older half when full. Each step is atomic, so threads may share it."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._newer: dict[Hashable, _Value] = {}
        self._older: dict[Hashable, _Value] = {}

    def get(self, key: Hashable) -> _Value | None:
        value = self._newer.get(key)
        if value is None and (value := self._older.get(key)) is not None:
            self.put(key, value)
        return value

    def put(self, key: Hashable, value: _Value) -> None:
        if len(self._newer) * 2 >= self._limit:
            self._older, self._newer = self._newer, {}
        self._newer[key] = value

    def get_or_make(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        value = self.get(key)
        if value is None:
            self.put(key, value := make())
        return value


@dataclass(frozen=True, slots=True)
class Counts:
    """Lines added and deleted, or else why they are unknown: "binary", "too_large", "missing" or "sensitive"."""

    additions: int | None = None
    deletions: int | None = None
    unreadable: str | None = None


@dataclass(frozen=True, slots=True)
class GitCache:
    """Every key holds all that its value depends on, so one cache serves all projects and is never cleared."""

    trees: Kept[dict[str, Entry]] = field(default_factory=lambda: Kept(16))
    indexes: Kept[Index] = field(default_factory=lambda: Kept(16))
    merge_bases: Kept[str] = field(default_factory=lambda: Kept(2000))
    squashed: Kept[bool] = field(default_factory=lambda: Kept(2000))
    blob_ids: Kept[str] = field(default_factory=lambda: Kept(100_000))
    counts: Kept[Counts] = field(default_factory=lambda: Kept(100_000))
