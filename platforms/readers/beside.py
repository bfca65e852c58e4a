"""Small files beside a log, and folders named by a hash, for agents whose logs do not say where they ran."""

import hashlib
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from platforms.base import Record
from platforms.readers.files import open_regular
from platforms.readers.lines import parse_record

_MAX_BYTES = 4 * 2**20


def read_text(path: Path) -> str:
    return _read(path).decode(errors="replace").strip()


def read_json(path: Path) -> Record:
    """Empty while the file is missing or half written."""
    return parse_record(_read(path)) or {}


def read_lines(path: Path) -> list[Record]:
    return [record for line in _read(path).split(b"\n") if (record := parse_record(line))]


def text_at(record: object, *keys: str) -> str:
    """The text that these keys lead to. Empty if the record has another shape."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record if isinstance(record, str) else ""


def folder_with_hash(algorithm: str, digest: str, candidates: Iterable[str]) -> str:
    """Which of these folders, or of those above them, has a path whose hash begins so. Empty if none has."""
    return _by_hash(algorithm, len(digest), tuple(candidates)).get(digest, "")


@lru_cache(maxsize=4)  # every log of an agent asks about the same folders
def _by_hash(algorithm: str, width: int, candidates: tuple[str, ...]) -> dict[str, str]:
    def digest(folder: str) -> str:
        return hashlib.new(algorithm, folder.encode(errors="replace"), usedforsecurity=False).hexdigest()[:width]

    folders = {str(folder) for path in candidates for folder in (path, Path(path), *Path(path).parents)}
    return {digest(folder): folder for folder in folders}


def _read(path: Path) -> bytes:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with open_regular(path) as file:
        return file.read(_MAX_BYTES)
