"""Viewed marks. A mark holds while the file's content hash is the one marked; after that it tells which lines are new.

`change` is "branch:NAME" or "session:ID".
"""

from collections.abc import Sequence
from zlib import crc32

from knowledge.history.line_tracking import differences
from knowledge.store import Store, viewed


def mark_viewed(store: Store, project: str, change: str, path: str, content_hash: str, lines: Sequence[str]) -> None:
    with store.write() as db:
        viewed.mark(db, project, change, path, content_hash, _exact_hashes(lines))


def unmark_viewed(store: Store, project: str, change: str, path: str) -> None:
    with store.write() as db:
        viewed.unmark(db, project, change, path)


def viewed_files(store: Store, project: str, change: str) -> dict[str, str]:
    """The content hash that each file had when it was marked."""
    with store.read() as db:
        return viewed.content_hashes(db, project, change)


def new_since_viewed(store: Store, project: str, change: str, path: str, lines: Sequence[str]) -> list[int] | None:
    """Which of `lines`, counted from 1, were not there when the file was marked. None if it never was."""
    with store.read() as db:
        seen = viewed.line_hashes(db, project, change, path)
    if seen is None:
        return None
    return [line + 1 for difference in differences(seen, _exact_hashes(lines)) for line in difference.new]


def _exact_hashes(lines: Sequence[str]) -> bytes:
    """Unlike `line_hash`, these count indentation, since a reviewer needs to see that it changed."""
    return b"".join(crc32(line.rstrip("\r\n").encode("utf-8", "replace")).to_bytes(4) for line in lines)
