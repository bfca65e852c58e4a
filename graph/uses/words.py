"""Which words each file holds: a cheap test that spares most files from being parsed."""

from array import array
from bisect import bisect_left
from collections.abc import Mapping

from graph.uses.model import ReadText
from snapshot.facts import ProjectFile
from snapshot.patterns import lazy

_WORD = lazy(r"\w++")


class FileWords:
    def __init__(self) -> None:
        self._hashes: dict[str, array[int]] = {}  # sorted; they take less room than the words

    def has(self, path: str, name: str, read: ReadText) -> bool:
        if path not in self._hashes:
            words = set(_WORD.findall(read(path) or ""))
            self._hashes[path] = array("I", sorted(set(map(_short_hash, words))))
        hashes = self._hashes[path]
        wanted = map(_short_hash, _WORD.findall(name))
        return all((index := bisect_left(hashes, one)) < len(hashes) and hashes[index] == one for one in wanted)

    def of_unchanged(self, before: Mapping[str, ProjectFile], after: Mapping[str, ProjectFile]) -> "FileWords":
        kept = FileWords()
        known = self._hashes.copy()  # another thread may be adding to it
        kept._hashes = {path: known[path] for path in known.keys() & after.keys() if before.get(path) == after[path]}
        return kept


def _short_hash(word: str) -> int:
    return hash(word) & 0xFFFFFFFF
