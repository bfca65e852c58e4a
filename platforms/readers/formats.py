"""Recognises a store that is kept in a way that no reader knows, which is worth a warning unlike a passing fault."""

from snapshot.errors import UserError

_ENCODINGS = {
    "UTF-16": (b"\xff\xfe", b"\xfe\xff", b'{\0"\0', b'\0{\0"'),
    "gzip": (b"\x1f\x8b",),
    "zstd": (b"\x28\xb5\x2f\xfd",),
    "SQLite": (b"SQLite format 3\0",),
}
_SAMPLE_BYTES = 256
_NOT_TEXT = frozenset(range(1, 32)) - frozenset(b"\t\n\r\x1b")


class UnknownFormatError(UserError):
    """Its message names the encoding or the table, and quotes nothing of the store."""


def require_text(head: bytes) -> None:
    """Refuse a log that does not begin as UTF-8. Zeros and stray bytes are only damage, and the rest can be read."""
    if head.startswith(b'{"'):
        return
    found = next((name for name, marks in _ENCODINGS.items() if head.startswith(marks)), None)
    sample = head[:_SAMPLE_BYTES]
    if found or (b'{"' not in head and sum(byte in _NOT_TEXT for byte in sample) > len(sample) / 16 + 2):
        raise UnknownFormatError("unknown_encoding", f"It is {found or 'binary or encrypted'}, not JSON in UTF-8.")
