"""Where a patch's added lines stand: in unbroken runs, each between two lines that were there before.

A run is stored as how many lines it has, and the hashes of the lines above and below it ("" where the patch shows
none). Blank lines never count. This is what tells one `}` from another.
"""

from collections.abc import Iterator
from string import whitespace
from typing import NamedTuple

from platforms.digest.edit_lines import EditLines
from platforms.digest.shape import Digest, line_hash

_HASH_BYTES = 4


class LineRun(NamedTuple):
    hashes: list[bytes]  # of the added lines, with the neighbours that are known
    added: range  # which of them were added


def is_blank(line: str) -> bool:
    """As `line_hashes` sees it."""
    return not line.strip(whitespace)


def line_runs(change: EditLines) -> tuple[tuple[int, str, str], ...]:
    """Nothing for one run with no neighbours, such as a whole file."""
    if len(change.hunks) == 1 and not change.has_context:
        return ()
    runs = []
    for hunk in change.hunks:
        count, above = 0, ""
        for line in hunk.lines:
            if line[:1] == "-" or not line[1:].strip(whitespace):
                continue
            if line[0] == "+":
                count += 1
                continue
            if count:
                runs.append((count, _hex(above), _hex(line)))
            count, above = 0, line
        if count:
            runs.append((count, _hex(above), ""))
    return tuple(runs)


def runs_of(digest: Digest) -> Iterator[LineRun]:
    packed = digest.line_hashes
    hashes = [packed[at : at + _HASH_BYTES] for at in range(0, len(packed), _HASH_BYTES)]
    done = 0
    for count, above, below in digest.line_runs or [(len(hashes), "", "")]:
        head, tail = ([bytes.fromhex(known)] if known else [] for known in (above, below))
        yield LineRun(head + hashes[done : done + count] + tail, range(len(head), len(head) + count))
        done += count


def _hex(marked_line: str) -> str:
    return marked_line and line_hash(marked_line[1:]).hex()
