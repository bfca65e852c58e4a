"""The one line diff. It is made to count what git counts, and its time is bounded on any input."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import AnyStr

_MAX_CELLS = 200_000_000  # old lines times new lines of a stretch that is compared exactly; each costs a bit
_NEARBY = 100
_UNSURE_RUN = re.compile("[nc]{3,}")
_SAME_MARKS = re.compile(r" +|-+|\++")
_CHANGED_RUN = re.compile(b"\1+")


def diff_lines(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """All lines of both, each marked "-", "+" or " "."""
    return with_marks(line_marks(old, new), old, new)


def with_marks(marks: str, old: Sequence[str], new: Sequence[str]) -> list[str]:
    marked: list[str] = []
    old_at = new_at = 0
    for run in _SAME_MARKS.findall(marks):
        mark, count = run[0], len(run)
        lines = old[old_at : old_at + count] if mark == "-" else new[new_at : new_at + count]
        marked += [mark + line for line in lines]
        old_at += count if mark != "+" else 0
        new_at += count if mark != "-" else 0
    return marked


def line_marks(old: Sequence[AnyStr], new: Sequence[AnyStr]) -> str:
    """The marks of `diff_lines` alone."""
    shortest = min(len(old), len(new))
    head = tail = 0
    while head < shortest and old[head] == new[head]:
        head += 1
    while tail < shortest - head and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    deleted, added = (bytearray(head) + b"\1" * (len(side) - head - tail) + bytes(tail) for side in (old, new))
    if head + tail < shortest:
        olds, news = _worth_matching(old, head, tail, new), _worth_matching(new, head, tail, old)
        for old_at, new_at in _common([old[at] for at in olds], [new[at] for at in news]):
            deleted[olds[old_at]] = added[news[new_at]] = 0
    _tidy(old, deleted, added)
    _tidy(new, added, deleted)
    runs = zip(deleted.split(b"\0"), added.split(b"\0"), strict=True)
    return " ".join(["-" * len(gone) + "+" * len(come) if gone or come else "" for gone, come in runs])


def _worth_matching(lines: Sequence[AnyStr], head: int, tail: int, other: Sequence[AnyStr]) -> list[int]:
    """Places of lines that the other side has too. Like git, it passes over a common line amid many new ones.

    Such a line is a blank or a brace, and matching it would cut a rewritten block into pieces.
    """
    counts = Counter(other)
    many = min(1 << (len(lines).bit_length() + 1) // 2, 1024)
    # A letter for each line: "n" is new, "c" is common on the other side, and "r" is rare there.
    found = [counts.get(line, 0) for line in lines[head : len(lines) - tail]]
    kinds = "".join(["n" if not count else "c" if count >= many else "r" for count in found])
    passed_over = set()
    for run in _UNSURE_RUN.finditer(kinds):
        for at in range(*run.span()):
            if kinds[at] == "c":
                start, end = max(run.start(), at - _NEARBY), min(run.end(), at + _NEARBY + 1)
                before, after = kinds.count("n", start, at), kinds.count("n", at, end)
                if before and after and before + after > 3 * (kinds.count("c", start, end) + 1):
                    passed_over.add(at)
    return [head + at for at, kind in enumerate(kinds) if kind != "n" and at not in passed_over]


def _common(old: Sequence[AnyStr], new: Sequence[AnyStr]) -> list[tuple[int, int]]:
    """Pairs of places of equal lines, in order on both sides. Long sides are first cut into stretches."""
    if len(old) * len(new) <= _MAX_CELLS:
        return _longest_common(old, new)
    anchors: list[tuple[int, int]] = _anchors(old, new)
    pairs = list(anchors)
    starts = [(0, 0), *((old_at + 1, new_at + 1) for old_at, new_at in anchors)]
    for (old_from, new_from), (old_to, new_to) in zip(starts, [*anchors, (len(old), len(new))], strict=True):
        parts = 1 + (old_to - old_from) * (new_to - new_from) // _MAX_CELLS
        old_cuts = [old_from + (old_to - old_from) * part // parts for part in range(parts + 1)]
        new_cuts = [new_from + (new_to - new_from) * part // parts for part in range(parts + 1)]
        for part in range(parts):
            found = _longest_common(old[old_cuts[part] : old_cuts[part + 1]], new[new_cuts[part] : new_cuts[part + 1]])
            pairs += [(old_cuts[part] + old_at, new_cuts[part] + new_at) for old_at, new_at in found]
    return pairs


def _longest_common(old: Sequence[AnyStr], new: Sequence[AnyStr]) -> list[tuple[int, int]]:
    """The usual table of common lengths, with a row in one integer: a bit is 0 where the length grows."""
    places: dict[AnyStr, int] = {}
    for at, line in enumerate(old):
        places[line] = places.get(line, 0) | 1 << at
    row = full = (1 << len(old)) - 1
    rows = [row]
    for line in new:
        matches = row & places.get(line, 0)
        rows.append(row := ((row + matches) | (row - matches)) & full)
    pairs = []
    old_at, new_at = len(old), len(new)
    while old_at and new_at:
        if old[old_at - 1] == new[new_at - 1]:
            old_at, new_at = old_at - 1, new_at - 1
            pairs.append((old_at, new_at))
        elif rows[new_at] >> (old_at - 1) & 1:
            old_at -= 1
        else:
            new_at -= 1
    return pairs


def _tidy(lines: Sequence[AnyStr], changed: bytearray, other: bytearray) -> None:
    """Slide each run of changed lines along equal ones, so that runs join and then rest where they read best."""
    if 1 not in changed:
        return
    others = other.split(b"\0")  # what the other side changes after each number of unchanged lines
    end = unchanged = 0
    while run := _CHANGED_RUN.search(changed, end):
        unchanged += run.start() - end
        start, end = run.start(), run.end()
        size = 0
        while size != end - start:
            size = end - start
            while start and lines[start - 1] == lines[end - 1]:
                changed[start - 1], changed[end - 1] = 1, 0
                start, end, unchanged = changed.rfind(0, 0, start) + 1, end - 1, unchanged - 1
            highest = start
            while end < len(lines) and lines[start] == lines[end]:
                changed[start], changed[end] = 0, 1
                start, end, unchanged = start + 1, end + 1, unchanged + 1
                while end < len(lines) and changed[end]:
                    end += 1
        if start > highest:
            steps = range(min(start - highest, _NEARBY) + 1)
            _, _, up = min((not others[unchanged - up], _start_cost(lines, start - up), up) for up in steps)
            changed[start:end] = bytes(size)
            end, unchanged = end - up, unchanged - up
            changed[end - size : end] = b"\1" * size


def _start_cost(lines: Sequence[AnyStr], at: int) -> tuple[bool, int, bool]:
    """A block reads best when it begins at a line that is not blank, is least indented, and follows a blank one."""
    text = lines[at].lstrip()
    return not text, len(lines[at]) - len(text), at > 0 and bool(lines[at - 1].strip())


def _anchors(old: Sequence[AnyStr], new: Sequence[AnyStr]) -> list[tuple[int, int]]:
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
