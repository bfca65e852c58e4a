"""One spelling for the paths in logs, whichever system wrote them. Nothing here touches the disk."""

import os
import posixpath
import re
import sys
import unicodedata
from functools import lru_cache
from urllib.parse import unquote

from snapshot.paths import folded
from snapshot.redact.redactor import redact
from snapshot.text import well_formed

# What stands before the path in a file URL. Before a drive, programs write two slashes or three.
_FILE_URL = re.compile(r"file:(?://(?:localhost)?(?:/?(?=[a-z](?::|%3a))|(?=/))|(?=/))", re.IGNORECASE)
_WINDOWS_STYLE = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_WSL_SHARE = re.compile(r"//(?:\?/UNC/)?wsl(?:\$|\.localhost)/[^/]+", re.IGNORECASE)
_DRIVE = re.compile(r"(?://\?/|/)?([A-Za-z]):(?=/|$)")
_MOUNTED_DRIVE = re.compile(r"/(?:mnt/|cygdrive/)?([A-Za-z])(?=/|$)")


@lru_cache(maxsize=4096)
def absolute(path: str, cwd: str = "") -> str:
    """A logged path as it is stored: absolute where `cwd` allows, with "/", and a drive as "C:"."""
    path, cwd = _plain(path, cwd), _plain(cwd, "")
    if not (path.startswith("/") or _DRIVE.match(path)):
        path = posixpath.join(cwd, path)
    return redact(well_formed(posixpath.normpath(path))) if path else ""


def parts(path: str) -> list[str]:
    """The names along a stored path. A drive is one part, also when it is spelled /c or /mnt/c."""
    if drive := _MOUNTED_DRIVE.match(path):
        path = f"{drive[1].upper()}:{path[drive.end() :]}"
    return [part for part in path.split("/") if part] if _DRIVE.match(path) else path.rstrip("/").split("/")


def comparable(names: list[str]) -> tuple[str, ...]:
    """`parts` in the form that two spellings of one file share. Agents log `é` composed, whatever the disk has."""
    if ignores_case(names):
        return tuple(map(folded, names))
    return tuple([unicodedata.normalize("NFC", name) for name in names])


def path_key(path: str) -> tuple[str, ...]:
    """What all spellings of a whole path share."""
    return comparable(parts(absolute(path)))


def ignores_case(names: list[str]) -> bool:
    """On Windows and macOS, one folder may be typed and logged in any case."""
    return sys.platform == "darwin" or bool(names and names[0].endswith(":"))


def _plain(path: str, cwd: str) -> str:
    if url := _FILE_URL.match(path):
        path = unquote(path[url.end() :])
    elif path == "~" or path.startswith("~/"):
        path = os.path.expanduser(path)
    # Elsewhere a backslash is an ordinary character of a name.
    if _WINDOWS_STYLE.match(path) or _WINDOWS_STYLE.match(cwd):
        path = path.replace("\\", "/")
    if share := _WSL_SHARE.match(path):
        return path[share.end() :] or "/"
    if drive := _DRIVE.match(path):
        return f"{drive[1].upper()}:{path[drive.end() :]}"
    return path
