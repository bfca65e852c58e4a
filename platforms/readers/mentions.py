"""Tells from raw bytes whether a log could concern some folders, so that other projects' logs are never parsed.

A session that started anywhere can write into a project, by an absolute or a relative path, but it has to spell the
folder's name to do so. Finding a name costs far less than parsing JSON. An unclear match counts as a mention.
The exception is a session that started behind a symbolic link, so the first working folder in each chunk is followed.
"""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from urllib.parse import quote

from platforms.paths.links import Links
from platforms.paths.spelling import absolute, ignores_case, parts

_LOOK_BACK = 120
_PARENT = re.compile(rb"/([\w-][\w.-]*)/\Z")
_WORD = re.compile(rb"[\w-]")
_CWD = re.compile(rb'"cwd": ?("(?:[^"\\\n]|\\.){1,1024}")')
_BARE_PATH = re.compile(rb"/[^\n]{1,1024}")


class Mentions:
    # Chunks that are searched one after another must overlap by this much.
    OVERLAP = 2048

    def __init__(self, folders: Iterable[str], follow: Callable[[str], str] | None = None) -> None:
        """`folders` may map each to what it stands for. `follow` tells where a working folder really is."""
        paths = self._paths = sorted({absolute(folder) for folder in folders})
        meanings = sorted(folders.items()) if isinstance(folders, Mapping) else paths
        self._follow = follow or Links(paths).real
        self._leads_here = lru_cache(maxsize=256)(self._follows_to_here)  # every chunk of a log names the same folder
        self._parents: dict[bytes, set[bytes]] = {}
        self._ignores_case = any(ignores_case(parts(path)) for path in paths)
        for path in paths:
            *_, parent, name = ["", *parts(path)]
            for spelled in self._spellings(name):
                parents = self._parents.setdefault(self._folded(spelled.encode()), set())
                parents.add(parent.lower().rstrip(":").encode())
        beyond_ascii = sorted(name for name in self._parents if not name.isascii())
        self.fingerprint = blake2b(ascii([*meanings, *beyond_ascii]).encode(), digest_size=8).hexdigest()

    def found_in(self, data: bytes) -> bool:
        return self._is_named(data) or self._leads_here(_working_folder(data))

    def _follows_to_here(self, cwd: str) -> bool:
        real = self._follow(cwd) if cwd else cwd
        return real != cwd and any(Path(a).is_relative_to(real) or Path(real).is_relative_to(a) for a in self._paths)

    def _is_named(self, data: bytes) -> bool:
        data = self._folded(data)
        for name, parents in self._parents.items():
            at = data.find(name)
            while at >= 0:
                if not name or _could_be_ours(data, at, at + len(name), parents):
                    return True
                at = data.find(name, at + len(name))
        return False

    def _spellings(self, name: str) -> Iterator[str]:
        """Composed or not, and escaped or not. Folding bytes changes the case of ASCII letters only."""
        for cased in {name, name.lower(), name.upper()} if self._ignores_case else {name}:
            for form in {cased, unicodedata.normalize("NFC", cased), unicodedata.normalize("NFD", cased)}:
                yield from (form, json.dumps(form)[1:-1], json.dumps(form, ensure_ascii=False)[1:-1], quote(form))

    def _folded(self, data: bytes) -> bytes:
        return data.lower() if self._ignores_case else data


def _could_be_ours(data: bytes, start: int, end: int, parents: set[bytes]) -> bool:
    after_escape = data[start - 2 : start - 1] == b"\\"  # as in "\n"
    if _WORD.match(data, end) or (start and _WORD.match(data, start - 1) and not after_escape):
        return False
    parent = _PARENT.search(data, max(0, start - _LOOK_BACK), start)
    # A worktree gives a project's folder another parent.
    return parent is None or parent[1].lower() in parents or data.endswith(b"worktrees", 0, parent.start())


def _working_folder(data: bytes) -> str:
    """`data` is JSON, or else a working folder by itself."""
    if _BARE_PATH.fullmatch(data):
        return absolute(data.decode(errors="replace"))
    found = _CWD.match(data, max(0, data.find(b'"cwd"')))
    return _decoded_folder(found[1]) if found else ""


@lru_cache(maxsize=256)
def _decoded_folder(quoted: bytes) -> str:
    try:
        return absolute(json.loads(quoted))
    except ValueError:  # a torn line
        return ""
