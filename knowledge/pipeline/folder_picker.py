"""Folders as a person names them: by pasting a path, or by browsing."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from platforms.agents.log_folders import typed_folder
from platforms.paths.spelling import absolute
from snapshot.errors import UserError
from snapshot.text import well_formed

MAX_FOLDERS = 2000

_QUOTES_AND_SPACE = "\"'`\u201c\u201d\u2018\u2019 \t\r\n"


@dataclass(frozen=True, slots=True)
class Child:
    name: str
    path: str


@dataclass(frozen=True, slots=True)
class Listing:
    path: str
    parent: str | None
    folders: list[Child]
    truncated: bool


def pasted_folder(text: str) -> Path:
    """The folder that a pasted path names, with its links still in it. A relative one starts from the home folder."""
    if os.path.isabs(text) and os.path.isdir(text):  # a name may hold quotes, spaces or backslashes of its own
        return Path(text)
    plain = text.strip(_QUOTES_AND_SPACE)
    as_dropped = re.sub(r"\\(\W)", r"\1", plain)  # into a terminal, which escapes it
    readings = [path for reading in (text, plain, as_dropped, absolute(plain)) if (path := typed_folder(reading))]
    if not readings:
        raise UserError("bad_path", "The path is empty, or holds a character that no folder's name can.")
    if found := next(filter(os.path.isdir, readings), None):
        return found
    raise UserError("no_such_folder", f"There is no folder at {readings[0]}.", 404)


def browse(text: str) -> Listing:
    """The folders in one, without the hidden ones. None of them is entered."""
    folder = pasted_folder(text or "~").resolve()
    try:
        with os.scandir(folder) as entries:
            names = sorted((entry.name for entry in entries if _is_offered(entry)), key=str.casefold)
    except OSError as error:
        raise UserError("unreadable_folder", f"Cannot list {folder}: {error.strerror}.", 403) from error
    parent = None if folder == folder.parent else str(folder.parent)
    children = [Child(name, str(folder / name)) for name in names[:MAX_FOLDERS]]
    return Listing(str(folder), parent, children, truncated=len(names) > MAX_FOLDERS)


def _is_offered(entry: os.DirEntry[str]) -> bool:
    try:
        return not entry.name.startswith(".") and well_formed(entry.name) == entry.name and entry.is_dir()
    except OSError:  # a link that loops, or leads where we may not look
        return False
