"""Build `Edit`s from the ways logs describe a change: whole files, replaced strings, diffs and patch envelopes."""

import re
from collections import UserList
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from platforms.digest.edits import Edit, FileStatus, Hunk, WholeText
from snapshot.line_diff import diff_lines

_HUNK_HEADER = re.compile(r"@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})(?:,\d+)? @@(.*)")
_ENVELOPE_HEADER = re.compile(r"\*\*\* (Add|Update|Delete) File: (.+)")
_MOVE_HEADER = "*** Move to: "
_NO_FILE = "/dev/null"
_CONTEXT = 3  # lines
_NEAR_CHANGES = re.compile(r"[-+]++(?: {1,6}+[-+]++)*+")  # whose context would touch


class _Difference(UserList[str]):
    """The marked lines between two texts, worked out on first use: a call's result often brings its own patch."""

    def __init__(self, old: str, new: str) -> None:
        if not isinstance(old, str) or not isinstance(new, str):
            raise TypeError("a replacement is made of two texts")
        self._old, self._new = old, new

    @cached_property
    def data(self) -> list[str]:  # type: ignore[override]
        return diff_lines(_lines(self._old), _lines(self._new))

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def __getitem__(self, index: Any) -> Any:
        return self.data[index]


def whole_file(path: str, content: str, status: FileStatus = "written") -> Edit:
    """Every line added or, for a deleted file, every line removed."""
    if not isinstance(content, str):
        raise TypeError("a file's content is a text")
    if status == "deleted":
        return Edit(path, status, [Hunk(WholeText("-", content) if content else [], 1, 0)])
    return Edit(path, status, [Hunk(WholeText("+", content) if content else [], 0, 1)])


def replacements(path: str, pairs: Iterable[tuple[str, str]]) -> Edit:
    """One hunk for each old and new string, with their common lines as context."""
    status: FileStatus = "modified"
    hunks: list[Hunk] = []
    for old, new in pairs:
        if not old and not hunks:
            status = "added"
            hunks.append(Hunk(["+" + line for line in _lines(new)], 0, 1))
        else:
            hunks.append(Hunk(_Difference(old, new)))
    return Edit(path, status, hunks or None)


def between(path: str, before: str, after: str) -> Edit:
    """The change from one whole text of a file to another. A file that had no text counts as new."""
    if not before:
        return whole_file(path, after, "added")
    lines, hunks = diff_lines(_lines(before), _lines(after)), []
    marks = "".join([line[0] for line in lines])
    for run in _NEAR_CHANGES.finditer(marks):
        start = max(0, run.start() - _CONTEXT)
        old_start, new_start = (start + 1 - marks.count(mark, 0, start) for mark in "+-")
        hunks.append(Hunk(lines[start : run.end() + _CONTEXT], old_start, new_start))
    return Edit(path, "modified", hunks, before)


def unified(path: str, diff_text: str, status: FileStatus = "modified") -> Edit:
    """One file's unified diff, with or without its file header."""
    return Edit(path, status, _hunks(_lines(diff_text)) or None)


def structured(
    path: str, patch: list[dict[str, Any]], status: FileStatus = "modified", before: str | None = None
) -> Edit:
    """Hunks in the shape of the jsdiff library. A malformed one leaves the change without hunks."""
    hunks = []
    for hunk in patch:
        lines = hunk.get("lines") if isinstance(hunk, dict) else None
        if not isinstance(lines, list):
            return Edit(path, status, None, before)
        kept = [line or " " for line in lines if isinstance(line, str) and line[:1] != "\\"]
        hunks.append(Hunk(kept, _number(hunk.get("oldStart")), _number(hunk.get("newStart"))))
    return Edit(path, status, hunks, before)


def renamed(old: str, new: str, hunks: Sequence[Hunk] | None = None) -> list[Edit]:
    """A rename is a deleted and an added file; `hunks` are what changed on the way."""
    if old == new:
        return [Edit(new, "modified", hunks)]
    return [Edit(old, "deleted"), Edit(new, "added", hunks, moved_from=old)]


def apply_patch(text: str) -> list[Edit]:
    """The files of a `*** Begin Patch` envelope."""
    edits = []
    for action, path, body in _envelope_sections(_lines(text)):
        if action == "Delete":
            edits.append(Edit(path, "deleted"))
        elif action == "Add":
            edits.append(Edit(path, "added", [Hunk([line for line in body if line[:1] == "+"], 0, 1)]))
        elif body and body[0].startswith(_MOVE_HEADER):
            edits += renamed(path, body[0].removeprefix(_MOVE_HEADER).strip(), _hunks(["@@", *body[1:]]))
        else:
            edits.append(Edit(path, "modified", _hunks(["@@", *body])))
    return edits


def unified_files(diff_text: str, strip: int = 1) -> list[Edit]:
    """The files of a diff with `---` and `+++` headers, each path less its first `strip` folders."""
    lines = _lines(diff_text)
    starts = [index for index in range(len(lines)) if _is_file_header(lines, index)]
    edits = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        old, new = _header_path(lines[start], strip), _header_path(lines[start + 1], strip)
        hunks = _hunks(lines[start + 2 : end])
        if new == _NO_FILE:
            edits.append(Edit(old, "deleted", hunks))
        elif _follows_rename(lines, start):
            edits += renamed(old, new, hunks)
        else:
            edits.append(Edit(new, "added" if old == _NO_FILE else "modified", hunks))
    return [edit for edit in edits if edit.path not in ("", _NO_FILE)]


def _lines(text: str) -> list[str]:
    """Not `splitlines`, which also breaks at form feeds and other characters that source may hold."""
    lines = (text.replace("\r\n", "\n") if "\r" in text else text).split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def _number(value: object) -> int | None:
    return value if isinstance(value, int) else None


def _hunks(lines: list[str]) -> list[Hunk]:
    """Goes by each line's mark, because the counts in headers that models write are often wrong."""
    hunks: list[Hunk] = []
    body: list[str] | None = None
    for index, line in enumerate(lines):
        mark = line[:1]
        if line.startswith("@@"):
            body = []
            hunks.append(_open_hunk(line, body))
        elif body is None or mark == "\\":
            continue
        elif mark in ("+", " ", "") or (mark == "-" and not _is_file_header(lines, index)):
            body.append(line or " ")
        else:
            body = None
    return [hunk for hunk in hunks if hunk.lines]


def _open_hunk(header: str, body: list[str]) -> Hunk:
    if numbered := _HUNK_HEADER.match(header):
        return Hunk(body, int(numbered[1]), int(numbered[2]), numbered[3].strip())
    return Hunk(body, heading=header.strip("@ "))


def _is_file_header(lines: list[str], index: int) -> bool:
    return (
        lines[index].startswith("--- ")
        and index + 2 < len(lines)
        and lines[index + 1].startswith("+++ ")
        and lines[index + 2].startswith("@@")
    )


def _follows_rename(lines: list[str], header: int) -> bool:
    return any(line.startswith("rename to ") for line in lines[max(0, header - 2) : header])


def _header_path(header: str, strip: int) -> str:
    path = header[4:].partition("\t")[0].strip().strip('"')
    return path if path == _NO_FILE else path.split("/", strip)[-1]


def _envelope_sections(lines: list[str]) -> Iterator[tuple[str, str, list[str]]]:
    starts = [(index, found) for index, line in enumerate(lines) if (found := _ENVELOPE_HEADER.match(line))]
    ends = [index for index, _ in starts[1:]] + [len(lines)]
    for (start, header), end in zip(starts, ends, strict=False):
        if path := header[2].strip():
            yield header[1], path, lines[start + 1 : end]
