"""Compare a file with an earlier version of which only the hashes of its lines were kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from knowledge.history.line_matching import writers
from platforms.digest import Digest, line_hash

State = Literal["current", "changed", "gone"]

_HASH_BYTES = 4
_BLANK = line_hash("")
_MOST_REPLACING = 10  # lines beyond their own number that changed lines are taken to have become


class Difference(NamedTuple):
    old: range
    new: range


@dataclass(frozen=True, slots=True)
class Place:
    """Where some lines are now, counted from 0. For lines that are gone, it is the line that follows the gap."""

    lines: range
    state: State


def differences(old_hashes: bytes, new_hashes: bytes) -> list[Difference]:
    old, new = _unpack(old_hashes), _unpack(new_hashes)
    # The matcher is slow on long files, and most of a file is usually the same at both ends.
    head = _same_at_start(old, new)
    tail = _same_at_start(old[head:][::-1], new[head:][::-1])
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    return [
        Difference(range(head + old_start, head + old_end), range(head + new_start, head + new_end))
        for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        if tag != "equal"
    ]


def hashes_of(lines: Sequence[str]) -> bytes:
    """What `follow` needs to be kept of a file. Indentation does not count."""
    return b"".join(map(line_hash, lines))


def follow(old_hashes: bytes, wanted: range, lines: Sequence[str]) -> Place:
    """Where the `wanted` lines of the earlier version are among `lines`."""
    old, new_hashes = _unpack(old_hashes)[wanted.start : wanted.stop], hashes_of(lines)
    changes = differences(old_hashes, new_hashes)
    start, stop = _now(wanted.start, changes).start, _now(wanted.stop - 1, changes).stop
    if _unpack(new_hashes)[start:stop] == old:
        return Place(range(start, stop), "current")
    if moved := _moved(old, lines, changes):
        return Place(moved, "current")
    if any(line.strip() for line in lines[start:stop]):
        return Place(range(start, min(stop, start + len(old) + _MOST_REPLACING)), "changed")
    start = max(0, min(start, len(lines) - 1))
    return Place(range(start, start + 1), "gone")


def _now(line: int, changes: list[Difference]) -> range:
    """The line itself, or whatever stands in its place."""
    shift = 0
    for old, new in changes:
        if line < old.start:
            break
        if line in old:
            if len(old) != len(new):
                return new
            shift = new.start - old.start
            break
        shift = new.stop - old.stop
    return range(line + shift, line + shift + 1)


def _moved(old: list[bytes], lines: Sequence[str], changes: list[Difference]) -> range | None:
    """A diff shows moved lines as removed and added. A copy that was there all along is not them."""
    written = [digest for digest in old if digest != _BLANK]
    owners = writers(lines, [Digest(line_hashes=b"".join(written))])
    found = [number for number, owner in enumerate(owners) if owner is not None]
    if not found or len(found) != len(written) or not any(found[0] in change.new for change in changes):
        return None
    place = range(found[0], found[-1] + 1)
    return place if len(place) <= len(old) else None


def _same_at_start(old: list[bytes], new: list[bytes]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (was, now) in pairs if was != now), min(len(old), len(new)))


def _unpack(hashes: bytes) -> list[bytes]:
    return [hashes[at : at + _HASH_BYTES] for at in range(0, len(hashes), _HASH_BYTES)]
