"""Compare two lists of lines in O(n log n), where `difflib` alone can take cubic time on repetitive text."""

from bisect import bisect_left
from collections import Counter
from difflib import SequenceMatcher

_MAX_EXACT_CELLS = 2500  # old lines times new lines of a stretch that is still compared exactly


def diff_lines(old: list[str], new: list[str]) -> list[str]:
    """All lines of both, each marked "-", "+" or " "."""
    shortest = min(len(old), len(new))
    head = tail = 0
    while head < shortest and old[head] == new[head]:
        head += 1
    while tail < shortest - head and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    middle = _between_anchors(old[head : len(old) - tail], new[head : len(new) - tail])
    return _marked(" ", old[:head]) + middle + _marked(" ", old[len(old) - tail :])


def _marked(mark: str, lines: list[str]) -> list[str]:
    return [mark + line for line in lines]


def _between_anchors(old: list[str], new: list[str]) -> list[str]:
    if len(old) * len(new) <= _MAX_EXACT_CELLS:
        return _stretch(old, new)
    marked: list[str] = []
    old_from = new_from = 0
    for old_at, new_at in _anchors(old, new):
        marked += _stretch(old[old_from:old_at], new[new_from:new_at])
        marked.append(" " + old[old_at])
        old_from, new_from = old_at + 1, new_at + 1
    return marked + _stretch(old[old_from:], new[new_from:])


def _stretch(old: list[str], new: list[str]) -> list[str]:
    if len(old) * len(new) > _MAX_EXACT_CELLS or set(old).isdisjoint(new):
        return _marked("-", old) + _marked("+", new)
    marked: list[str] = []
    old_from = new_from = 0
    for old_at, new_at, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        marked += _marked("-", old[old_from:old_at]) + _marked("+", new[new_from:new_at])
        marked += _marked(" ", old[old_at : old_at + size])
        old_from, new_from = old_at + size, new_at + size
    return marked


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The longest run, in the same order on both sides, of lines that each side has just once."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {line: index for index, line in enumerate(new) if new_counts[line] == 1 == old_counts[line]}
    pairs = [(index, places[line]) for index, line in enumerate(old) if line in places]
    lowest_ends: list[int] = []
    lengths = []
    for _, place in pairs:
        length = bisect_left(lowest_ends, place)
        lowest_ends[length : length + 1] = [place]
        lengths.append(length)
    run: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(lowest_ends) - len(run) - 1:
            run.append(pair)
    return run[::-1]
