"""Find the lines of past writes in a file as it is now, given only their hashes.

Writes are taken from the newest, and the lines of each are lifted out before the next is looked for, so that an older
write is whole again. A match starts from a few neighbouring lines that occur just once and say something, and grows
from there. So a `}` is matched only through the lines around it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from platforms.digest import Digest, line_hash
from platforms.digest.runs import LineRun, is_blank, runs_of

_Window = tuple[bytes, ...]
_Pairs = set[tuple[int, int]]  # a line of a run, and the spot in the file where it stands
_Where = TypeVar("_Where")

_SEED_LENGTHS = (2, 3, 6)
_LONG_MATCH = 6
_MOST_REPLACED = 20  # lines of a write that a later one may have replaced, without ending the match
_WORD = re.compile(r"[^\W\d]\w*")
_STOCK_WORD = re.compile(
    "async|await|begin|break|case|catch|continue|default|defer|div|do|done|e|elif|else|end|endif|err|error|esac|except"
    "|exception|export|false|fi|finally|if|import|li|loop|nil|none|not|null|nullptr|ok|override|pass|private|property"
    "|public|raise|result|return|self|span|staticmethod|test|then|this|throw|true|try|undefined|value|yield",
    re.IGNORECASE,
)


def writers(lines: Sequence[str], writes: Sequence[Digest], asked: Iterable[int] | None = None) -> list[int | None]:
    """For each line, the index of the write that put it there, or None. `writes` come newest first.

    If only the lines with the numbers in `asked` matter, writes that are too old to have put one there are passed over.
    """
    runs = [list(runs_of(digest)) for digest in writes]
    oldest_with = {digest: index for index, write in enumerate(runs) for run in write for digest in run.hashes}
    wanted = {at for at in (range(len(lines)) if asked is None else asked) if line_hash(lines[at]) in oldest_with}
    found: list[int | None] = [None] * len(lines)
    if not wanted:
        return found
    numbers = [number for number, line in enumerate(lines) if not is_blank(line)]
    file = _File([lines[number] for number in numbers])
    unclaimed = [place for place, number in enumerate(numbers) if number in wanted]
    for index, write in enumerate(runs):
        unclaimed = [at for at in unclaimed if at not in file.owners and oldest_with[file.hashes[at]] >= index]
        if not unclaimed:
            break
        file.claim_with_neighbours(index, write)
        file.claim_unique_lines(index, write)
    for place, index in file.owners.items():
        found[numbers[place]] = index
    for above, below in pairwise(numbers):
        owner = found[above]
        if owner is not None and owner == found[below] and _added_blank_lines(writes[owner], runs[owner]):
            found[above:below] = [owner] * (below - above)
    return found


@lru_cache(maxsize=4096)
def is_distinctive(line: str) -> bool:
    """False for lines such as `}` and `return nil`, which anyone might write."""
    return not all(map(_STOCK_WORD.fullmatch, _WORD.findall(line)))


def _added_blank_lines(digest: Digest, runs: list[LineRun]) -> bool:
    return (digest.additions or 0) > sum(len(run.added) for run in runs)


class _File:
    """The lines that are not blank, each known by its place among them."""

    def __init__(self, lines: list[str]) -> None:
        self.hashes = [line_hash(line) for line in lines]
        self.owners: dict[int, int] = {}
        self._lines, self._counts = lines, Counter(self.hashes)
        self._places = {digest: place for place, digest in enumerate(self.hashes)}
        self._free, self._free_text = list(range(len(lines))), self.hashes  # the lines that have no owner

    def claim_with_neighbours(self, index: int, runs: list[LineRun]) -> None:
        if len(self._free) + len(self.owners) > len(self.hashes):
            self._free = [place for place in self._free if place not in self.owners]
            self._free_text = [self.hashes[place] for place in self._free]
        free, text = self._free, self._free_text
        used: set[tuple[int, int]] = set()
        for run, pairs in sorted(self._matches(runs, text, free), key=lambda match: -len(match[1])):
            fresh = [(source, spot) for source, spot in pairs if (id(run), source) not in used]
            if self._is_enough_to_match(run, [source for source, _ in fresh]):
                used.update((id(run), source) for source, _ in fresh)
                self.owners.update((free[spot], index) for source, spot in fresh if source in run.added)

    def claim_unique_lines(self, index: int, runs: list[LineRun]) -> None:
        """A line that occurs once needs no neighbours if the log gave none, or a later write has replaced them."""
        for run in runs:
            for at in run.added:
                if not self._is_unique(run.hashes[at]):
                    continue
                place = self._places[run.hashes[at]]
                if len(run.hashes) == 1 or any(self.owners.get(place + side, index) < index for side in (-1, 1)):
                    self.owners.setdefault(place, index)

    def _is_distinctive(self, digest: bytes) -> bool:
        return is_distinctive(self._lines[self._places[digest]])

    def _is_unique(self, digest: bytes) -> bool:
        return self._counts.get(digest) == 1 and self._is_distinctive(digest)

    def _matches(self, runs: list[LineRun], text: list[bytes], free: list[int]) -> Iterator[tuple[LineRun, _Pairs]]:
        followed: set[tuple[int, int, int]] = set()
        for run, at, spot in self._seeds(runs, text):
            if (id(run), at, spot) not in followed:
                pairs = {pair for step in (1, -1) for pair in _follow(run.hashes, at, text, spot, free, step)}
                followed.update((id(run), *pair) for pair in pairs)
                yield run, pairs

    def _is_enough_to_match(self, run: LineRun, matched: list[int]) -> bool:
        """Code repeats itself, so a few common lines from the middle of a write may well be someone else's."""
        if len(matched) >= min(len(run.hashes), _LONG_MATCH):
            return True
        return any(self._is_unique(run.hashes[source]) for source in matched)

    def _seeds(self, runs: list[LineRun], text: list[bytes]) -> Iterator[tuple[LineRun, int, int]]:
        """A run, a line of it, and the spot in `text` where that line surely stands."""
        if len(runs) == 1 and runs[0].hashes == text and text:
            yield runs[0], 0, 0
        # Every window that both have begins with a pair of lines that both have, and few pairs are in both.
        written = {pair for run in runs for pair in pairwise(run.hashes)}
        spots = [spot for spot, pair in enumerate(pairwise(text)) if pair in written]
        shared = {(text[spot], text[spot + 1]) for spot in spots}
        starts = [(run, at) for run in runs for at, pair in enumerate(pairwise(run.hashes)) if pair in shared]
        for length in _SEED_LENGTHS:
            in_file = _just_once((tuple(text[spot : spot + length]), spot) for spot in spots)
            in_write = _just_once((tuple(run.hashes[at : at + length]), (run, at)) for run, at in starts)
            for window, (run, at) in in_write.items():
                if len(window) == length and window in in_file and any(map(self._is_distinctive, window)):
                    yield run, at, in_file[window]


def _just_once(windows: Iterator[tuple[_Window, _Where]]) -> dict[_Window, _Where]:
    listed = list(windows)
    counts = Counter(window for window, _ in listed)
    return {window: where for window, where in listed if counts[window] == 1}


def _follow(
    run: list[bytes], at: int, text: list[bytes], spot: int, places: list[int], step: int
) -> Iterator[tuple[int, int]]:
    """Pairs of equal lines, going one way from a match. It passes over lines that a later write stands in place of."""
    while True:
        yield at, spot
        spot += step
        if not 0 <= spot < len(text):
            return
        reach = _MOST_REPLACED if places[spot] - places[spot - step] != step else 1
        ahead = (at + step * distance for distance in range(1, reach + 1))
        at = next((line for line in ahead if 0 <= line < len(run) and run[line] == text[spot]), -1)
        if at < 0:
            return
