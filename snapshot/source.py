"""Read code on demand, redacted, for the local caller who asked. Nothing read here may be stored."""

import os
import stat
from dataclasses import dataclass

from snapshot.errors import UserError
from snapshot.opening import open_to_read
from snapshot.paths import SafePath
from snapshot.redact.redactor import redact
from snapshot.text import decode, split_lines, well_formed

MAX_FILE_BYTES = 512 * 1024
MAX_BLOCK_LINES = 2000


@dataclass(frozen=True, slots=True)
class CodeBlock:
    start: int
    lines: list[str]
    total_lines: int


def read_text(path: SafePath, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The whole file, redacted, with "\\n" line ends."""
    return redact(read_unredacted(path, max_bytes))


def read_block(path: SafePath, start: int, end: int) -> CodeBlock:
    """Lines `start` to `end`, cut at the end of the file. The whole file is redacted first, since keys span lines."""
    if start < 1 or end < start:
        raise UserError("bad_range", f"Lines {start} to {end} are no range: lines count from 1, and start comes first.")
    lines = split_lines(read_text(path))
    if start > max(len(lines), 1):
        raise UserError("bad_range", f"{path.relative} has {len(lines)} lines, so there is no line {start}.")
    block = lines[start - 1 : end]
    if len(block) > MAX_BLOCK_LINES:
        raise UserError("bad_range", f"A block holds at most {MAX_BLOCK_LINES:,} lines; ask for a shorter range.")
    return CodeBlock(start, block, len(lines))


def read_unredacted(path: SafePath, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The file as it is, to take names and line numbers from. Never show this text."""
    if path.real.is_dir():
        raise UserError("not_a_file", f"{path.relative or path.root} is a folder, not a file.")
    try:
        data = read_start(str(path.real), max_bytes + 1)
    except FileNotFoundError as error:
        raise UserError("file_not_found", f"{path.relative} does not exist in the project.", 404) from error
    except OSError as error:
        raise UserError("unreadable_file", f"Cannot read {path.relative}: {error.strerror}.", 403) from error
    if len(data) > max_bytes:
        raise UserError("file_too_large", f"{path.relative} is larger than {max_bytes // 1024:,} KB.", 413)
    text = decode(data)
    if text is None:
        raise UserError("binary_file", f"{path.relative} is not a text file.", 415)
    return well_formed(text)


def read_start(location: str, max_bytes: int) -> bytes:
    """Up to `max_bytes` of a regular file; OSError for anything else."""
    descriptor = open_to_read(location, follow_link=False)  # it may have been swapped since it was checked
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(0, "it is not a regular file")
        with open(descriptor, "rb", closefd=False) as file:
            return file.read(min(max_bytes, status.st_size))
    finally:
        os.close(descriptor)
