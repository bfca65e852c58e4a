"""What is asked, and within which limits."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from snapshot.errors import UserError
from snapshot.paths import SafePath
from snapshot.source import read_unredacted

MODES = ("auto", "slim", "outline", "raw")
MAX_INPUT_BYTES = 64 * 2**20

_FIRST_LINE_TOKENS = 70


@dataclass(frozen=True, slots=True)
class Limits:
    max_tokens: int = 4000  # 0 for no cap
    max_results: int = 50
    regex_seconds: float = 5
    skip_folders: tuple[Path, ...] = ()

    @property
    def budget(self) -> int:
        """The tokens that are left beside the answer's first line."""
        if not self.max_tokens:
            return sys.maxsize
        return max(self.max_tokens - _FIRST_LINE_TOKENS, self.max_tokens // 2)


@dataclass(frozen=True, slots=True)
class ResolvedName:
    """What imports and scopes tell of a name. The caller supplies it, since that work is done in `graph/`."""

    aliases: Mapping[str, Mapping[int, str]]  # by file and line, another word that means it
    means_another: Callable[[str, int], bool]  # whether the word on that line of that file surely means a namesake


@dataclass(frozen=True, slots=True)
class Request:
    operation: str
    path: SafePath | None = None
    text: str | None = None  # in place of a file
    query: str = ""  # a pattern for grep, a name for refs
    mode: str = "auto"
    offset: int | None = None  # the first line, result or item, counted from 1
    limit: int | None = None
    pointer: str = ""
    fixed: bool = False
    ignore_case: bool = False
    origin: str = ""  # who asked: a label for metrics, which no operation looks at
    resolve: Callable[[str], ResolvedName] | None = None  # for refs

    def __post_init__(self) -> None:
        if not isinstance(self.path, SafePath | None):
            raise TypeError("A path must come from safe_path().")

    @property
    def place(self) -> SafePath:
        if self.path is None:
            raise UserError("bad_parameter", f"{self.operation} needs a path.")
        return self.path

    @property
    def is_ranged(self) -> bool:
        return self.offset is not None or self.limit is not None

    def source(self) -> str:
        """The text or the file, not yet redacted."""
        return read_unredacted(self.place, MAX_INPUT_BYTES) if self.text is None else self.text

    def window(self, total: int, things: str, default_limit: int | None = None) -> range:
        """Which of `total` things are wanted, counted from 1."""
        first = self.offset or 1
        if first > max(total, 1):
            raise UserError("bad_range", f"The offset {first} is past the end: there are {total} {things}.")
        return range(first, min(first + (self.limit or default_limit or total), total + 1))
