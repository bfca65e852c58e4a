"""A change to one file as a log describes it. Its lines are held in memory briefly and never stored."""

from collections import UserList
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, Literal

FileStatus = Literal["added", "modified", "deleted", "written"]


_CHUNK = 65_536  # characters


def line_chunks(text: str) -> Iterator[str]:
    """The text in pieces of whole lines. A list of every line of a large file takes many times the file's size."""
    start = 0
    while (end := text.find("\n", start + _CHUNK)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


class WholeText(UserList[str]):
    """The lines of a text that is not empty, all with the same mark. They are split only when asked for."""

    def __init__(self, mark: str, text: str) -> None:
        self.mark = mark
        self.text = (text.replace("\r\n", "\n") if "\r" in text else text).removesuffix("\n")

    @cached_property
    def data(self) -> list[str]:  # type: ignore[override]
        return list(iter(self))

    def __iter__(self) -> Iterator[str]:
        return (self.mark + line for chunk in line_chunks(self.text) for line in chunk.split("\n"))

    def __getitem__(self, index: Any) -> Any:
        return self.data[index]


@dataclass(slots=True)
class Hunk:
    lines: Sequence[str]  # each starts with "+", "-" or " " and has no line end
    old_start: int | None = None
    new_start: int | None = None
    heading: str = ""  # the enclosing definition, where the patch names it

    def line_number(self, index: int) -> int | None:
        """Where that line stands in the new file or, if it was removed, the line that follows it."""
        if self.new_start is None:
            return None
        return max(1, self.new_start + sum(line[:1] != "-" for line in islice(self.lines, index)))


@dataclass(slots=True)
class Edit:
    path: str  # as the log spells it, so it may be relative
    status: FileStatus
    hunks: Sequence[Hunk] | None = None  # None when the log does not say what changed
    before: str | None = None  # the whole file before the edit, where the log gives it
    moved_from: str | None = None  # on the `added` half of a rename
    is_folder: bool = False  # the command named a folder, such as `rm -r`
    excerpts: Sequence[Hunk] = ()  # what a script such as `sed` replaces, which is too little to show or count
