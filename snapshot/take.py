"""Take a snapshot of a project: list its files, choose those that fit, and read the ones that changed."""

import os
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from snapshot.facts import FileFacts, ProjectFile, Role, Snapshot
from snapshot.frameworks import concerns_a_framework, with_system_facts
from snapshot.git.ignore import Patterns
from snapshot.languages import has_facts, language_of, read_facts
from snapshot.project_roles import imported_tools, roles_of
from snapshot.roles import is_build_output, is_left_out_of_build, looks_generated, looks_minified
from snapshot.scanner import UNREAD, FileStamp, list_files
from snapshot.selection import MAX_SNAPSHOT_FILES, select_files
from snapshot.source import read_start
from snapshot.text import decode, well_formed

MAX_PARSED_BYTES = 2 * 1024 * 1024

_PROGRESS_STEP = 100
_OUTSIDE_THE_SYSTEM = ("test", "docs")
_NO_FACTS = FileFacts()


def take_snapshot(
    root: Path,
    *,
    known: Mapping[str, ProjectFile],
    max_files: int = MAX_SNAPSHOT_FILES,
    exclude: Sequence[str] = (),
    skip_folders: Sequence[Path] = (),
    rank: Mapping[str, float] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Snapshot:
    """Unchanged files are not read again; their objects in `known` are reused.

    `exclude` holds patterns in .gitignore syntax. `progress` hears how many files are done, and of how many.
    """
    taken_ns = time.time_ns()
    listing = list_files(root, skip_folders)
    excluded = Patterns(exclude)
    paths = [path for path in listing.files if not (exclude and excluded.covers(path))]
    roles = _unchanged_roles(paths, listing.files, known) or roles_of(paths)
    selection = select_files(roles, max_files, rank)
    files = {}
    for done, path in enumerate(selection.paths):
        if progress and done % _PROGRESS_STEP == 0:
            progress(done, len(selection.paths))
        file, stamp, role = known.get(path), listing.files[path], roles[path]
        files[path] = file if file and _is_current(file, stamp, role) else _read_file(root, path, stamp, role)
    files |= {path: replace(files[path], role="source") for path in imported_tools(files)}
    if progress:
        progress(len(files), len(files))
    left_out = listing.left_out + Counter({**selection.coverage.left_out, "excluded": len(listing.files) - len(paths)})
    coverage = replace(selection.coverage, total=len(files) + left_out.total(), left_out=dict(left_out))
    return Snapshot(root, files, coverage, taken_ns)


def _unchanged_roles(
    paths: Sequence[str], stamps: Mapping[str, FileStamp], known: Mapping[str, ProjectFile]
) -> dict[str, Role] | None:
    """The roles as they were, if no file came, went or changed."""
    roles = {path: file.role for path, file in known.items() if (file.size, file.mtime_ns) == stamps.get(path)}
    return roles if len(roles) == len(known) and roles.keys() == set(paths) else None


def _is_current(file: ProjectFile, stamp: FileStamp, role: Role) -> bool:
    return (file.size, file.mtime_ns) == stamp and file.role in (role, "generated", "asset")


def _read_file(root: Path, path: str, stamp: FileStamp, role: Role) -> ProjectFile:
    facts = _NO_FACTS
    is_readable = has_facts(path) or (role not in _OUTSIDE_THE_SYSTEM and concerns_a_framework(path))
    if role != "vendored" and is_readable and not (role == "generated" and is_build_output(path)):
        try:
            role, facts = _examine(os.path.join(root, path), path, stamp.size, role)
        except OSError:  # locked, forbidden or just removed: it keeps its place in the tree
            stamp = FileStamp(stamp.size, UNREAD)
    return ProjectFile(path, stamp.size, stamp.mtime_ns, language_of(path), role, facts)


def _examine(location: str, path: str, size: int, role: Role) -> tuple[Role, FileFacts]:
    """The file's facts, and its role as corrected by its text."""
    if size > MAX_PARSED_BYTES:
        return "generated", _NO_FACTS
    text = decode(read_start(location, MAX_PARSED_BYTES))
    if text is None:
        return "asset", _NO_FACTS
    is_code = language_of(path) != ""
    if is_code and looks_minified(text):
        return "generated", _NO_FACTS
    if is_code and looks_generated(text):
        role = "generated"
    elif role == "source" and is_left_out_of_build(path, text):
        role = "tooling"
    text = well_formed(text)
    facts = read_facts(path, text)
    return role, facts if role in _OUTSIDE_THE_SYSTEM else with_system_facts(path, text, facts)
