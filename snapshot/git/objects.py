"""Read trees and blobs, many in one call."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from snapshot.git.runner import GitError, as_name, run_git

FILE, EXECUTABLE, SYMLINK, SUBMODULE = 0o100644, 0o100755, 0o120000, 0o160000
MAX_BLOB_BYTES = 8 * 2**20


class Entry(NamedTuple):
    mode: int
    id: str  # of a blob, or of a submodule's commit


def read_tree(top: Path, tree: str, folder: str = "") -> dict[str, Entry]:
    """The files in a folder of a tree or commit, by their paths from that folder, which ends in "/"."""
    output = run_git(top, "ls-tree", "-r", "-z", "--full-tree", tree, "--", *filter(None, [folder]))
    files = {}
    for record in as_name(output).split("\0")[:-1]:
        about, _, path = record.partition("\t")
        files[path[len(folder) :]] = Entry(int(about[:6], 8), about.rpartition(" ")[2])
    return files


def tree_differences(top: Path, old: str, new: str, folder: str) -> dict[str, tuple[Entry | None, Entry | None]]:
    """Both sides of each file that differs between two commits."""
    options = ("-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none")
    fields = as_name(run_git(top, "diff-tree", *options, old, new, "--", *filter(None, [folder]))).split("\0")
    pairs = {}
    for about, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old_id, new_id, _ = about[1:].split()
        was, now = Entry(int(old_mode, 8), old_id), Entry(int(new_mode, 8), new_id)
        pairs[path[len(folder) :]] = (was if was.mode else None, now if now.mode else None)
    return pairs


def blob_sizes(top: Path, ids: Iterable[str]) -> dict[str, int]:
    """Blobs that a partial clone lacks are left out."""
    request = _request(ids)
    if not request:
        return {}
    try:
        output = run_git(top, "cat-file", "--batch-check", stdin=request)
    except GitError:  # some versions stop at the first blob that they may not fetch
        options = ("--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
        output = run_git(top, "cat-file", "--batch-check", stdin=run_git(top, "rev-list", *options, stdin=request))
    rows = map(str.split, as_name(output).splitlines())
    return {row[0]: int(row[2]) for row in rows if row[1] == "blob"}


def read_blobs(top: Path, ids: Iterable[str]) -> dict[str, bytes]:
    """The contents of blobs that `blob_sizes` found."""
    request = _request(ids)
    output = run_git(top, "cat-file", "--batch", stdin=request) if request else b""
    blobs, at = {}, 0
    while at < len(output):
        start = output.index(b"\n", at) + 1
        header, at = as_name(output[at:start]).split(), start
        if len(header) == 3:
            at += int(header[2]) + 1
            blobs[header[0]] = output[start : at - 1]
    return blobs


def blob_id(data: bytes, algorithm: str) -> str:
    return hashlib.new(algorithm, b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


def _request(ids: Iterable[str]) -> bytes:
    return "".join(f"{each}\n" for each in dict.fromkeys(ids)).encode()
