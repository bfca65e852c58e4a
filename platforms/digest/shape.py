"""The `Digest` of a patch and its stored form."""

from base64 import b64decode, b64encode
from dataclasses import dataclass
from struct import pack
from typing import Any, NamedTuple
from zlib import crc32

from platforms.digest.edits import line_chunks
from snapshot.facts import Import

SKIPPED = "skipped"  # the kind of `Loosening` of a test that no longer runs

_COUNTS = ("additions", "deletions")
_IMPORTS = ("imports_added", "imports_removed")
_NAMES = ("symbols", "packages_added", "tests_removed", "tests_added", "tightened")
_SIGNALS = ("skips_added", "skips_removed", "has_credential", "is_cosmetic")


def line_hash(line: str) -> bytes:
    """Four bytes that are the same in every process, however the line is indented."""
    return crc32(line.encode("utf-8", "replace").strip()).to_bytes(4)


def line_hashes(text: str) -> bytes:
    """The `line_hash` of each line that is not blank, made without a Python step for each."""
    packed = []
    for chunk in line_chunks(text):
        sums = list(map(crc32, filter(None, map(bytes.strip, chunk.encode("utf-8", "replace").split(b"\n")))))
        packed.append(pack(f">{len(sums)}I", *sums))
    return b"".join(packed)


class Loosening(NamedTuple):
    """A test, an assertion or a check's setting that lets more through than it did."""

    kind: str
    name: str  # of the test or the setting; "" when the patch does not show it
    line: int | None
    replaced: str = ""  # the `line_hash` of the stricter line, in hex
    check: str = ""  # for a setting, the kind of check that it governs, or "any"


class Shortcut(NamedTuple):
    kind: str  # "suppression" or "stub"
    gained: int  # added, less those removed
    line: int | None  # of the first that was added


_RECORDS = {"loosened": Loosening, "shortcuts": Shortcut}


@dataclass(slots=True)  # freezing would treble the cost of making one
class Digest:
    additions: int | None = None  # None when the log does not say
    deletions: int | None = None
    line_hashes: bytes = b""  # the `line_hash` of each added line that is not blank, in order
    line_runs: tuple[tuple[int, str, str], ...] = ()  # how those lines are grouped; see `runs.py`
    imports_added: tuple[Import, ...] = ()
    imports_removed: tuple[Import, ...] = ()
    symbols: tuple[str, ...] = ()  # defined or removed by the changed lines, or enclosing them
    packages_added: tuple[str, ...] = ()
    tests_removed: tuple[str, ...] = ()
    tests_added: tuple[str, ...] = ()
    skips_added: int = 0
    skips_removed: int = 0
    has_credential: bool = False
    loosened: tuple[Loosening, ...] = ()
    tightened: tuple[str, ...] = ()  # the names of tests and settings that demand more than they did
    shortcuts: tuple[Shortcut, ...] = ()
    is_cosmetic: bool = False  # only white space or comments changed

    def to_json(self) -> dict[str, Any]:
        """Leaves out the fields that have their default."""
        data = {name: value for name in _COUNTS if (value := getattr(self, name)) is not None}
        if self.line_hashes:
            data["line_hashes"] = b64encode(self.line_hashes).decode("ascii")
        if self.line_runs:
            data["line_runs"] = [list(run) for run in self.line_runs]
        for name in _IMPORTS:
            if imports := getattr(self, name):
                data[name] = [[module, list(names), *rest] for module, names, *rest in imports]
        for name in _NAMES:
            if names := getattr(self, name):
                data[name] = list(names)
        for name in _RECORDS:
            if records := getattr(self, name):
                data[name] = [list(record) for record in records]
        for name in _SIGNALS:
            if signal := getattr(self, name):
                data[name] = signal
        return data

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Digest":
        fields: dict[str, Any] = {}
        for name, value in data.items():
            if name in _COUNTS or name in _SIGNALS:
                fields[name] = value
            elif name in _NAMES:
                fields[name] = tuple(value)
            elif name in _IMPORTS:
                fields[name] = tuple(Import(module, tuple(names), *rest) for module, names, *rest in value)
            elif name in _RECORDS:
                fields[name] = tuple(_RECORDS[name](*record) for record in value)
            elif name == "line_runs":
                fields[name] = tuple(map(tuple, value))
            elif name == "line_hashes":
                fields[name] = b64decode(value)
        return cls(**fields)
