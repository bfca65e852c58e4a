"""Turn a working file into what git would store, without running a filter."""

import codecs
import hashlib
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from snapshot.git.runner import as_bytes, as_name, run_git

_SETTINGS = r"^(core\.(autocrlf|filemode|symlinks|ignorecase|sparsecheckout)$|extensions\.|filter\.lfs\.)"
_ATTRIBUTES = ("text", "eol", "filter", "ident", "working-tree-encoding", "diff")
_LFS_VERSION = b"version https://git-lfs.github.com/spec/v1\n"
_NOT_TEXT = re.compile(rb"\0|\r(?!\n)")
_IDENT = re.compile(rb"\$Id:[^$\n]*\$")


class Settings(NamedTuple):
    autocrlf: bool
    has_modes: bool
    has_symlinks: bool
    ignores_case: bool
    is_sparse: bool
    has_lfs: bool
    algorithm: str


class Attributes(NamedTuple):
    """Each is "set", "unset", "unspecified" or a value."""

    text: str
    eol: str
    filter: str
    ident: str
    encoding: str
    diff: str


def read_settings(top: Path) -> Settings:
    output = as_name(run_git(top, "config", "-z", "--get-regexp", _SETTINGS, may_find_nothing=True))
    values = dict(record.lower().partition("\n")[::2] for record in output.split("\0"))

    def is_on(name: str, default: bool = False) -> bool:
        return values[name] not in ("false", "no", "off", "0") if name in values else default

    return Settings(
        autocrlf=is_on("core.autocrlf"),
        has_modes=is_on("core.filemode", True),
        has_symlinks=is_on("core.symlinks", True),
        ignores_case=is_on("core.ignorecase"),
        is_sparse=is_on("core.sparsecheckout"),
        has_lfs=is_on("filter.lfs.clean") or is_on("filter.lfs.process"),
        algorithm="sha256" if values.get("extensions.objectformat") == "sha256" else "sha1",
    )


def read_attributes(top: Path, prefix: str, paths: Collection[str]) -> dict[str, Attributes]:
    if not paths:
        return {}
    request = as_bytes("".join(f"{prefix}{path}\0" for path in paths))
    values = as_name(run_git(top, "check-attr", "-z", "--stdin", *_ATTRIBUTES, stdin=request)).split("\0")[2::3]
    count = len(_ATTRIBUTES)
    return {path: Attributes(*values[at * count : (at + 1) * count]) for at, path in enumerate(paths)}


def guesses_line_ends(attributes: Attributes, settings: Settings) -> bool:
    """Whether git decides by a file's content if its line ends are converted."""
    return attributes.text == "auto" or (settings.autocrlf and attributes.text == attributes.eol == "unspecified")


def is_in_lfs(attributes: Attributes, settings: Settings) -> bool:
    return attributes.filter == "lfs" and settings.has_lfs


def lfs_pointer(digest: str, size: int) -> bytes:
    return _LFS_VERSION + f"oid sha256:{digest}\nsize {size}\n".encode()


def as_stored(data: bytes, attributes: Attributes, settings: Settings, keeps_crlf: bool) -> bytes:
    """`keeps_crlf` says that the staged file has CRLF, which a guess never converts. Unknown filters do nothing."""
    if data and is_in_lfs(attributes, settings) and not data.startswith(_LFS_VERSION):
        return lfs_pointer(hashlib.sha256(data).hexdigest(), len(data))
    if attributes.encoding != "unspecified":
        data = _as_utf8(data, attributes.encoding)
    if guesses_line_ends(attributes, settings):
        converts = b"\r" in data and not keeps_crlf and not _NOT_TEXT.search(data)
    else:
        converts = attributes.text == "set" or (attributes.text != "unset" and attributes.eol in ("lf", "crlf"))
    if converts:
        data = data.replace(b"\r\n", b"\n")
    return _IDENT.sub(b"$Id$", data) if attributes.ident == "set" else data


def _as_utf8(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding.upper().removesuffix("-BOM")).encode().removeprefix(codecs.BOM_UTF8)
    except (LookupError, ValueError):  # git also compares such a file as it is
        return data
