"""The reader for logs that are one JSON document, written anew after every message."""

import json
from collections.abc import Iterator
from hashlib import blake2b

from platforms.base import Batch, Bookmark, Record
from platforms.readers.files import open_regular
from platforms.readers.formats import UnknownFormatError, require_text
from platforms.readers.lines import LineReader, parse_record
from platforms.readers.mentions import Mentions
from snapshot.errors import UserError

MAX_DOCUMENT_BYTES = 128 * 2**20


class DocumentReader(LineReader):
    """Gives a `.json` file's other fields as its first record, then the items of one list. Other files are lines.

    A place is a record's number. The last item may still be filled in, so it is given again after each change.
    """

    def __init__(self, list_name: str) -> None:
        self._list_name = list_name

    def search(self, path: str, start: int, mentions: Mentions) -> int | None:
        return super().search(path, 0 if self.is_document(path) else start, mentions)

    def batches(self, path: str, bookmark: Bookmark) -> Iterator[Batch]:
        if not self.is_document(path):
            yield from super().batches(path, bookmark)
        elif records := self.records(path):
            start = bookmark.position if bookmark == _bookmark(records, bookmark.position) else 0
            placed = list(enumerate(records[start:], start))
            yield Batch(placed, _bookmark(records, len(records) - 1), from_start=start == 0)

    def record_at(self, path: str, place: int) -> Record | None:
        if not self.is_document(path):
            return super().record_at(path, place)
        return next(iter(self.records(path)[place:]), None)

    def is_document(self, path: str) -> bool:
        return path.endswith(".json")

    def records(self, path: str) -> list[Record]:
        if not (data := read_document(path)):
            return []
        if (document := parse_record(data)) is None:
            raise UserError("damaged", "It is not a whole JSON document.")
        if not isinstance(items := document.pop(self._list_name, None), list):
            raise UnknownFormatError("unknown_encoding", f"It has no list of {self._list_name}.")
        return [document, *items]


def read_document(path: str) -> bytes:
    with open_regular(path) as file:
        data = file.read(MAX_DOCUMENT_BYTES + 1)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise UserError("too_large", f"It is one JSON document of more than {MAX_DOCUMENT_BYTES // 2**20} MB.")
    require_text(data)
    return data


def _bookmark(records: list[Record], position: int) -> Bookmark:
    """The proof leaves out the first record, whose fields change with every write."""
    position = min(position, len(records) - 1)
    return Bookmark(position, blake2b(json.dumps(records[1:position]).encode(), digest_size=8).hexdigest())
