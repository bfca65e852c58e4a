"""Compare a file with an earlier version of which only the hashes of its lines were kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from knowledge.history.line_matching import writers
from platforms.digest import Digest, line_hash
from snapshot.line_diff import line_marks

State = Literal["current", "changed", "gone"]

_HASH_BYTES = 4
_RUN = re.compile(r"( *)(-*)(\+*)")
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
    found = []
    old_at = new_at = 0
    for same, removed, added in _RUN.findall(line_marks(_unpack(old_hashes), _unpack(new_hashes))):
        old = range(old_at + len(same), old_at + len(same) + len(removed))
        new = range(new_at + len(same), new_at + len(same) + len(added))
        if old or new:
            found.append(Difference(old, new))
        old_at, new_at = old.stop, new.stop
    return found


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


def _unpack(hashes: bytes) -> list[bytes]:
    return [hashes[at : at + _HASH_BYTES] for at in range(0, len(hashes), _HASH_BYTES)]
