"""Read git's index, as gitformat-index(5) describes it. Git cannot read a sparse or split one without writing."""

import os
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from snapshot.git.folders import common_folder, git_folder, read_small
from snapshot.git.runner import GitError, as_name
from snapshot.source import read_start

_MAX_BYTES = 2**29
_SHA256 = re.compile(r"^\s*objectformat\s*=\s*sha256", re.MULTILINE | re.IGNORECASE)
_ASSUME_UNCHANGED, _EXTENDED, _STAGE = 0x8000, 0x4000, 0x3000
_SKIP_WORKTREE, _INTENT_TO_ADD = 0x4000, 0x2000  # among the extended flags


class IndexEntry(NamedTuple):
    mode: int
    id: str
    stamp: tuple[int, int, int] | None  # of the working file when it had this id; None when that proves nothing
    is_assumed: bool  # git is told not to look at the working file
    is_skipped: bool  # the checkout is sparse, and need not have the file


@dataclass(frozen=True, slots=True)
class Index:
    entries: dict[str, IndexEntry]  # by path from the top; a folder that a sparse index leaves out ends in "/"
    written_ns: int = 0


def stamp_of(status: os.stat_result) -> tuple[int, int, int]:
    """A file's times and size, as far as the index keeps them."""
    return status.st_mtime_ns, status.st_ctime_ns // 10**9, status.st_size & 0xFFFFFFFF


def index_version(top: Path) -> tuple[Path, int, int, int] | None:
    """A value that differs once the index is rewritten; None before there is one."""
    try:
        status = os.stat(git_folder(top) / "index")
    except OSError:
        return None
    return top, status.st_mtime_ns, status.st_size, status.st_ino


def read_index(top: Path) -> Index:
    version, folder = index_version(top), git_folder(top)
    if version is None:
        return Index({})
    id_bytes = 32 if _SHA256.search(read_small((common_folder(top) or folder) / "config")) else 20
    try:
        entries, link = _parse(folder / "index", id_bytes)
        if any(link[:id_bytes]):
            shared, _ = _parse(folder / f"sharedindex.{link[:id_bytes].hex()}", id_bytes)
            entries = _joined(shared, entries, link[id_bytes:])
    except (OSError, ValueError, IndexError, struct.error) as error:
        raise GitError(f"Cannot read git's index in {folder}: {error}") from error
    return Index(dict(entries), version[1])


def _parse(file: Path, id_bytes: int) -> tuple[list[tuple[str, IndexEntry]], bytes]:
    """The entries in order, and the extension that links a split index to its shared part."""
    data = read_start(os.path.realpath(file), _MAX_BYTES)
    signature, version, count = struct.unpack_from(">4sII", data)
    if signature != b"DIRC" or version not in (2, 3, 4):
        raise ValueError("its format is unknown")
    fixed = struct.Struct(f">I4xII8xI8xI{id_bytes}sH")
    entries, at, name = [], 12, b""
    for _ in range(count):
        changed, seconds, nanoseconds, mode, size, object_id, flags = fixed.unpack_from(data, at)
        name_at, more_flags = at + fixed.size, 0
        if flags & _EXTENDED:
            name_at, more_flags = name_at + 2, data[name_at] << 8
        if version == 4:  # a name is the last one, less some bytes, and then a new ending
            dropped, name_at = _varint(data, name_at)
            end = data.index(0, name_at)
            name, at = name[: len(name) - dropped] + data[name_at:end], end + 1
        else:
            end = data.index(0, name_at)
            name, at = data[name_at:end], at + ((end - at + 8) & ~7)
        stamp = (
            None if flags & _STAGE or more_flags & _INTENT_TO_ADD else (seconds * 10**9 + nanoseconds, changed, size)
        )
        is_assumed, is_skipped = bool(flags & _ASSUME_UNCHANGED), bool(more_flags & _SKIP_WORKTREE)
        entries.append((as_name(name), IndexEntry(mode, object_id.hex(), stamp, is_assumed, is_skipped)))
    while at + 8 <= len(data) - id_bytes:
        extension, size = struct.unpack_from(">4sI", data, at)
        at += 8 + size
        if extension == b"link":
            return entries, data[at - size : at]
    return entries, b""


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = data[at] & 0x7F
    while data[at] & 0x80:
        at += 1
        value = (value + 1) << 7 | data[at] & 0x7F
    return value, at + 1


def _joined(
    shared: list[tuple[str, IndexEntry]], own: list[tuple[str, IndexEntry]], bitmaps: bytes
) -> list[tuple[str, IndexEntry]]:
    """A split index deletes some shared entries, replaces others with its first ones, and adds the rest."""
    deleted, rest = _set_bits(bitmaps, len(shared))
    replaced, _ = _set_bits(rest, len(shared))
    for place, (_, entry) in zip(sorted(replaced), own, strict=False):
        shared[place] = (shared[place][0], entry)
    return [each for place, each in enumerate(shared) if place not in deleted] + own[len(replaced) :]


def _set_bits(data: bytes, limit: int) -> tuple[set[int], bytes]:
    """The places of the ones in an EWAH bitmap, and the bytes after it."""
    if not data:
        return set(), b""
    count = struct.unpack_from(">4xI", data)[0]
    ones: set[int] = set()
    place = literals = 0
    for word in struct.unpack_from(f">{count}Q", data, 8):
        if literals:
            ones.update(place + bit for bit in range(64) if word >> bit & 1)
            place, literals = place + 64, literals - 1
        else:
            run = 64 * (word >> 1 & 0xFFFFFFFF)
            ones.update(range(place, min(place + run, limit)) if word & 1 else ())
            place, literals = place + run, word >> 33
    return ones, data[12 + 8 * count :]
