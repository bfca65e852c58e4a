"""The reader for logs that grow by one JSON object a line."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from hashlib import blake2b
from typing import IO

from platforms.base import Batch, Bookmark, Reader, Record
from platforms.readers.damaged_lines import Span, whole_records
from platforms.readers.files import open_regular
from platforms.readers.formats import require_text
from platforms.readers.mentions import Mentions
from platforms.readers.zstd import open_zstd

MAX_LINE_BYTES = 32 * 2**20
_BATCH_BYTES = 2**17  # so that a batch's records are still in the processor's cache when they are used
_FIRST_SEARCH_BYTES = 2**13  # a project's own log names it at once
_SEARCH_BYTES = 2**19
_PROOF_BYTES = 2048
_PADDING = b"\xef\xbb\xbf\0 \t\r\n"
_decode = json.JSONDecoder().raw_decode  # on a short line, `json.loads` spends a third of its time around this


class LineReader(Reader):
    only_grows = True

    def search(self, path: str, start: int, mentions: Mentions) -> int | None:
        with _open(path) as file:
            file.seek(start)
            size = _FIRST_SEARCH_BYTES
            while chunk := file.read(size):
                if start == 0 and size == _FIRST_SEARCH_BYTES:
                    require_text(chunk)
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
            batch = Batch()
            _add(batch, place, file.readline(MAX_LINE_BYTES), self.parse)
            return batch.records[0][1] if batch.records else None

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
    if start == 0:
        require_text(chunk)
    while end := chunk.find(b"\n", done) + 1:  # several times faster than `readline`
        _add(batch, start + done, chunk[done:end], parse)
        done = end
    if len(chunk) < _BATCH_BYTES:
        return start + done + _add_unended(batch, start + done, chunk[done:], parse)
    if done < _BATCH_BYTES:
        line = chunk[done:] + file.readline(MAX_LINE_BYTES - (_BATCH_BYTES - done))
        if line.endswith(b"\n"):
            _add(batch, start + done, line, parse)
            return file.tell()
        if len(line) < MAX_LINE_BYTES:
            return start + done + _add_unended(batch, start + done, line, parse)
        if _pass_line(file):
            batch.skipped += 1
            batch.too_long += 1
            return file.tell()
    return start + done


def _add(batch: Batch, place: int, line: bytes, parse: Callable[[bytes], Record | None]) -> None:
    if (record := parse(line)) is not None:
        batch.records.append((place, record))
    elif line.strip():
        _add_spans(batch, place, line, whole_records(line), parse)


def _add_unended(batch: Batch, place: int, line: bytes, parse: Callable[[bytes], Record | None]) -> int:
    """Add the whole records of a last line that has no newline yet, and return how much of it they take."""
    spans = whole_records(line) if line else []
    if not spans:
        return 0
    _add_spans(batch, place, line[: spans[-1][1]], spans, parse)
    return spans[-1][1]


def _add_spans(
    batch: Batch, place: int, line: bytes, spans: list[Span], parse: Callable[[bytes], Record | None]
) -> None:
    """The line counts as skipped if it holds anything but these records and zeros."""
    done, is_damaged = 0, not spans
    for start, end in spans:
        is_torn = bool(line[done:start].strip(_PADDING))
        if (record := parse(line[start:end] + b"\n")) is not None:
            batch.records.append((place + (start if is_torn else done), record))
        done, is_damaged = end, is_damaged or is_torn
    batch.skipped += is_damaged or bool(line[done:].strip(_PADDING))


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


def _open(path: str) -> AbstractContextManager[IO[bytes]]:
    return open_zstd(path) if path.endswith(".zst") else open_regular(path, buffering=2**14)
