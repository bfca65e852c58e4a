"""Work something out from a changed file's lines once for each version of the file."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from knowledge.history.change.compared import Compared
from knowledge.history.change.shapes import ChangeFile, FileLines
from snapshot.git.cache import Kept

_MOST_REMEMBERED = 10_000  # files
_BATCH = 200  # files whose texts are in memory at once

_Result = TypeVar("_Result")


class FileCache(Generic[_Result]):
    """What `work_out` gives is kept between requests, so it may hold no text of the file."""

    def __init__(self, work_out: Callable[[ChangeFile, FileLines], _Result]) -> None:
        self._work_out, self._kept = work_out, Kept[_Result](_MOST_REMEMBERED)

    def of(self, compared: Compared, files: Iterable[ChangeFile]) -> dict[str, _Result]:
        by_path = {file.path: file for file in files}
        found = {path: kept for path in by_path if (kept := self._kept.get(compared.versions[path])) is not None}
        missing = [path for path in by_path if path not in found]
        for start in range(0, len(missing), _BATCH):
            for path, lines in compared.read_lines(missing[start : start + _BATCH]).items():
                found[path] = self._work_out(by_path[path], lines)
                self._kept.put(compared.versions[path], found[path])
        return {path: found[path] for path in by_path}
