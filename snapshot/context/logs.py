"""`text`: logs and command output. Lines that differ only in numbers fold into the first of them, and errors stay."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from snapshot.context.answer import LIFT_THE_CAP, Answer, answer, covered_tokens, excerpt, fit
from snapshot.context.log_words import ERROR, NAME, NUMBER, STATUS, TIME, WARNING
from snapshot.context.request import Limits, Request
from snapshot.redact.redactor import redact
from snapshot.text import counted, split_lines
from snapshot.tokens import cut_to_tokens, estimate_tokens

_FEWEST_REPEATS = 4
_FEW_VALUES = 8  # a number with no more than these is a state rather than a measure
_WIDTH, _NARROW_WIDTH = 500, 160
_LONGEST_TRACE = 100  # lines; more than that is ordinary output that happens to be indented
_GAP_TOKENS = 9  # for the "… 120 lines" that may follow a kept line
_MEASURE = re.compile(
    r"(-?[\d,]++(?:\.\d++)?(?:e[-+]\d++)?)[a-f.]?"
)  # NUMBER takes in a full stop, or the start of a unit
_TRACEBACK = "Traceback (most recent call last)"

TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)?|\(B)")


@dataclass(slots=True)
class _Entry:
    """A line, or an error with the indented lines under it."""

    number: int
    lines: list[str]
    is_error: bool
    repeats: int = 1
    last: int = 0  # the line of the last repeat
    variants: set[str] = field(default_factory=set)  # the texts of its repeats, without their times
    differences: str = ""

    def __str__(self) -> str:
        first, *others = map(_shortened, self.lines)
        note = f" [×{self.repeats}, last at line {self.last}{self.differences}]" * (self.repeats > 1)
        return "\n".join([first + note, *others])

    @property
    def timeless(self) -> str:
        return TIME.sub("@", "\n".join(self.lines))


class _Level(IntEnum):
    ERROR = 0
    TRACE = 1
    NOTABLE = 2  # a warning, or one of the two ends
    OTHER = 3


class _Rank(NamedTuple):
    """How important a line is. Lines of the lowest rank are dropped last."""

    level: _Level
    nth: int  # one error of each kind goes before the second of any
    from_end: int


def run(request: Request, limits: Limits) -> Answer:
    source = request.source()
    plain = TERMINAL_CODE.sub("", source)
    hidden = redact(plain)
    lines = split_lines(hidden)
    wanted = request.window(len(lines), "lines")
    entries = list(_entries(lines, wanted))
    for loosely in (False, True):
        folded = _fold(entries, _shapes(entries, loosely=loosely))
        body = uncapped = "\n".join(map(str, folded))
        rest = LIFT_THE_CAP * loosely
        if estimate_tokens(body) <= limits.budget:
            break
    else:
        body, errors_left_out = _most_telling(folded, limits.budget)
        rest = f"{errors_left_out} errors did not fit, {LIFT_THE_CAP}" if errors_left_out else LIFT_THE_CAP
    # The part of a long line that is cut off is no saving.
    original = "\n".join(map(_shortened, split_lines(source)[wanted.start - 1 : wanted.stop - 1]))
    cut = sum(len(_shortened(line)) < len(line) for entry in folded for line in entry.lines)
    notes = [
        f"{counted(len(wanted), 'line')}, {sum(entry.is_error for entry in entries)} with errors",
        f"{counted(cut, 'long line')} cut" if cut else "",
    ]
    before = covered_tokens(estimate_tokens(original), uncapped, body)
    return answer("text", before, body, notes=notes, rest=rest, held_secrets=hidden != plain)


def _entries(lines: Sequence[str], wanted: range) -> Iterator[_Entry]:
    entry, error_indent = None, 0
    for number in wanted:
        line = lines[number - 1].rstrip()
        indent = len(line) - len(line.lstrip())
        if entry and entry.is_error and indent > error_indent and len(entry.lines) <= _LONGEST_TRACE:
            entry.lines.append(line)
        elif line:
            is_error = ERROR.search(line) is not None
            if entry:
                is_error |= len(entry.lines) > 1 and _TRACEBACK in entry.lines[0]  # its exception, whatever the name
                yield entry
            entry, error_indent = _Entry(number, [line], is_error), indent
    if entry:
        yield entry


def _fold(entries: Sequence[_Entry], shapes: Sequence[str]) -> list[_Entry]:
    """Each repeat is counted on the first of its kind. The last line stays too, since it is often a summary."""
    counts = Counter(shapes)
    firsts: dict[str, _Entry] = {}
    folded = []
    for entry, shape in zip(entries, shapes, strict=True):
        first = firsts.get(shape)
        repeats = first is not None and (entry.is_error or counts[shape] >= _FEWEST_REPEATS)
        if first and repeats and (entry is not entries[-1] or entry.lines == first.lines):
            first.repeats, first.last = first.repeats + 1, entry.number
            first.variants.add(entry.timeless)
        else:
            folded.append(_Entry(entry.number, entry.lines, entry.is_error))
            firsts.setdefault(shape, folded[-1])
    for first in firsts.values():
        if first.variants - {first.timeless}:
            first.differences = _differences(first.variants | {first.timeless})
    return folded


def _differences(texts: set[str]) -> str:
    """The range of each number that varies, so that "disk 60% full" does not hide a rise to 99%."""
    if len({tuple(NUMBER.sub("#", text).split()) for text in texts}) > 1:
        return "; names and numbers vary"
    columns = (set(column) for column in zip(*map(NUMBER.findall, texts), strict=False))
    ranges = [_range_of(column) for column in columns if len(column) > 1]
    return f"; varies: {', '.join(dict.fromkeys(ranges))}" if ranges else ""


def _range_of(numbers: set[str]) -> str:
    measures = [_MEASURE.fullmatch(number) for number in numbers]
    values = sorted((float(match[1].replace(",", "")), match[1]) for match in measures if match)
    return f"{values[0][1]} to {values[-1][1]}" if all(measures) else "ids"


def _shapes(entries: Sequence[_Entry], *, loosely: bool) -> list[str]:
    """The keys by which repeated lines are grouped. Errors are grouped only if just their times differ."""
    shapes = []
    alike = defaultdict[str, dict[int, list[str]]](dict)
    for index, entry in enumerate(entries):
        text = entry.timeless
        if entry.is_error:
            shapes.append(f"!{text}")
            continue
        shape = " ".join(NUMBER.sub("#", text).split())
        alike[shape][index] = NUMBER.findall(text)
        shapes.append(" ".join([NAME.sub("#", shape) if loosely else shape, *STATUS.findall(text)]))
    for numbers in alike.values():
        for index, value in _rare_values(numbers):
            shapes[index] += f" {value}"
    return shapes


def _rare_values(numbers: dict[int, list[str]]) -> Iterator[tuple[int, str]]:
    """Find lines whose number differs from that of most similar lines, such as a 137 among zeros."""
    for column in zip(*numbers.values(), strict=False):
        counts = Counter(column)
        if len(counts) <= min(_FEW_VALUES, len(column) // 2):
            rare = max(counts.values()) // _FEWEST_REPEATS
            yield from ((index, value) for index, value in zip(numbers, column, strict=True) if counts[value] <= rare)


def _most_telling(entries: Sequence[_Entry], budget: int) -> tuple[str, int]:
    """The most important entries that fit the budget, and the number of errors left out."""
    rows, ranks = zip(*_ranked_rows(entries), strict=True)
    order = sorted(range(len(rows)), key=ranks.__getitem__)
    kept, room = set(), budget - _GAP_TOKENS
    for at in order:
        neighbours = (at - 1 in kept) + (at + 1 in kept)
        cost = estimate_tokens(rows[at] + "\n") + _GAP_TOKENS * (1 - neighbours)
        if cost <= room:
            kept.add(at)
            room -= cost
        elif ranks[at].level == _Level.OTHER:
            break
    errors = [at for at in order if ranks[at].level == _Level.ERROR]
    if not kept.issuperset(errors):  # then the room goes to them alone, and none to marking gaps
        short = {at: _shortened(rows[at], _NARROW_WIDTH) for at in errors}
        start, count = fit(list(short.values()), budget)
        return "\n".join(short[at] for at in sorted(errors[:count])) or start, len(errors) - count
    return cut_to_tokens("\n".join(_with_gaps(rows, kept)) if kept else rows[order[0]], budget), 0


def _ranked_rows(entries: Sequence[_Entry]) -> Iterator[tuple[str, _Rank]]:
    seen = Counter[str]()
    for index, entry in enumerate(entries):
        from_end = min(2 * index, len(entries) - 1 - index)
        first, *trace = str(entry).split("\n")
        if entry.is_error:
            kind = NUMBER.sub("#", entry.lines[0])
            seen[kind] += 1
            yield first, _Rank(_Level.ERROR, seen[kind], from_end)
            for row in trace:
                yield row, _Rank(_Level.ERROR if ERROR.search(row) else _Level.TRACE, seen[kind], from_end)
        else:
            is_notable = from_end <= 4 or WARNING.search(first)
            yield first, _Rank(_Level.NOTABLE if is_notable else _Level.OTHER, 0, from_end)


def _with_gaps(rows: Sequence[str], kept: set[int]) -> Iterator[str]:
    done = 0
    for at in [*sorted(kept), len(rows)]:
        if at > done:
            yield f"… {at - done} lines"
        yield from rows[at : at + 1]
        done = at + 1


def _shortened(line: str, width: int = _WIDTH) -> str:
    if len(line) <= width:
        return line
    error = ERROR.search(line)
    return excerpt(line, error.start() if error else 0, width * (2 if error else 1))
