"""The reader for logs that grow by one JSON object a line."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from hashlib import blake2b
from typing import IO

from platforms.base import Batch, Bookmark, Reader, Record
from platforms.readers.files import open_regular, require_regular
from platforms.readers.mentions import Mentions
from snapshot.errors import UserError

MAX_LINE_BYTES = 32 * 2**20
_BATCH_BYTES = 2**17  # so that a batch's records are still in the processor's cache when they are used
_FIRST_SEARCH_BYTES = 2**13  # a project's own log names it at once
_SEARCH_BYTES = 2**19
_PROOF_BYTES = 2048
_decode = json.JSONDecoder().raw_decode  # on a short line, `json.loads` spends a third of its time around this


class LineReader(Reader):
    only_grows = True

    def search(self, path: str, start: int, mentions: Mentions) -> int | None:
        with _open(path) as file:
            file.seek(start)
            size = _FIRST_SEARCH_BYTES
            while chunk := file.read(size):
                if mentions.found_in(chunk):
                    return None
                if len(chunk) < size:
                    break
                file.seek(-Mentions.OVERLAP, os.SEEK_CUR)
                size = _SEARCH_BYTES
            return max(0, file.tell() - Mentions.OVERLAP)

    def batches(self, path: str, bookmark: Bookmark) -> Iterator[Batch]:
        with _open(path) as file:
            position = bookmark.position if bookmark == _bookmark(file, bookmark.position) else 0
            while True:
                batch = Batch(from_start=position == 0)
                end = _fill(batch, file, position, self.parse)
                batch.bookmark = _bookmark(file, end)
                if end > position or position != bookmark.position:
                    yield batch
                if end - position < _BATCH_BYTES:
                    return
                position = end

    def record_at(self, path: str, place: int) -> Record | None:
        with _open(path) as file:
            file.seek(place)
            return self.parse(file.readline(MAX_LINE_BYTES))

    def parse(self, line: bytes) -> Record | None:
        return parse_record(line)


def parse_record(line: bytes) -> Record | None:
    """None for anything but a JSON object. A stray byte spoils one character, not the record."""
    text = line.decode("utf-8", "replace").lstrip("\ufeff\0 \t\r\n")  # a crash can leave zeros before a record
    try:
        record, end = _decode(text)
    except (ValueError, RecursionError):
        return None
    return record if type(record) is dict and not text[end:].strip() else None


def _fill(batch: Batch, file: IO[bytes], start: int, parse: Callable[[bytes], Record | None]) -> int:
    """Add whole lines to the batch, and return where they end. A half-written last line waits for its rest."""
    file.seek(start)
    chunk, done = file.read(_BATCH_BYTES), 0
    while end := chunk.find(b"\n", done) + 1:  # several times faster than `readline`
        _add(batch, start + done, chunk[done:end], parse)
        done = end
    if len(chunk) == _BATCH_BYTES > done:
        line = chunk[done:] + file.readline(MAX_LINE_BYTES - (_BATCH_BYTES - done))
        if line.endswith(b"\n"):
            _add(batch, start + done, line, parse)
            return file.tell()
        if len(line) == MAX_LINE_BYTES and _pass_line(file):
            batch.skipped += 1
            batch.too_long += 1
            return file.tell()
    return start + done


def _add(batch: Batch, place: int, line: bytes, parse: Callable[[bytes], Record | None]) -> None:
    if (record := parse(line)) is not None:
        batch.records.append((place, record))
    elif line.strip():
        batch.skipped += 1


def _pass_line(file: IO[bytes]) -> bool:
    while piece := file.readline(_BATCH_BYTES):
        if piece.endswith(b"\n"):
            return True
    return False


def _bookmark(file: IO[bytes], position: int) -> Bookmark:
    """Hashing all that was read would cost as much as reading it again, so the proof covers its two ends."""
    proof = blake2b(digest_size=8)
    for start in (0, max(0, position - _PROOF_BYTES)):
        file.seek(start)
        proof.update(file.read(min(position, _PROOF_BYTES)))
    return Bookmark(position, proof.hexdigest())


def _open(path: str) -> IO[bytes]:
    if not path.endswith(".zst"):
        return open_regular(path, buffering=2**14)
    if sys.version_info >= (3, 14):
        from compression import zstd

        require_regular(os.stat(path))
        return zstd.open(path)
    raise UserError("compressed", "It is compressed with zstd, which Python reads from version 3.14.")
