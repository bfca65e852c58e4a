"""Match paths against .gitignore files without git."""

import os
import re
from collections.abc import Container, Iterable
from pathlib import Path

from snapshot.paths import folder_prefix
from snapshot.source import read_start
from snapshot.text import decode

_MAX_IGNORE_BYTES = 256 * 1024
_GLOB_PIECE = re.compile(r"\\.|\[[!^]?+\]?+(?:\[:[a-z]{5,6}:\]|[^\]]){0,100}+\]|\*+|.", re.DOTALL)
_CLASS_PIECE = re.compile(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_NAMED_CLASSES = {
    "alpha": "A-Za-z",
    "digit": "0-9",
    "alnum": "A-Za-z0-9",
    "upper": "A-Z",
    "lower": "a-z",
    "space": r"\s",
}


class Patterns:
    """Lines in .gitignore syntax, compiled into two expressions: one for names and one for whole paths."""

    def __init__(self, lines: Iterable[str]) -> None:
        by_name, by_path = [], []
        for number, line in enumerate(lines):
            glob = line if line.endswith("\\ ") else line.rstrip(" ")
            if not glob.strip("!/") or glob[0] == "#":
                continue
            verdict = "keep" if glob[0] == "!" else "drop"
            ending = "/" if glob[-1] == "/" else "/?"
            glob = glob.removeprefix("!").removesuffix("/")
            rule = rf"{_translate(glob.removeprefix('/'))}{ending}\Z(?P<{verdict}{number}>)"
            if "/" in glob:
                by_path.append(rule)
            else:
                by_name.append(rule)
        self._by_name, self._by_path = (re.compile("|".join(rules[::-1]) or "(?!)") for rules in (by_name, by_path))

    def verdict(self, path: str) -> bool | None:
        """Whether the last line that matches ignores the path; None when none does. A folder's path ends in "/"."""
        matches = (self._by_name.match(path, path.rfind("/", 0, -1) + 1), self._by_path.match(path))
        rules = [match.lastgroup for match in matches if match and match.lastgroup]
        return max(rules, key=lambda rule: int(rule[4:])).startswith("drop") if rules else None

    def covers(self, path: str) -> bool:
        """Whether the file, or a folder above it, is ignored."""
        return any(map(self.verdict, (*_folders_above(path), path)))


class IgnoreRules:
    """The ignore files that bear on a project, each read when first needed. Paths of folders end in "/"."""

    def __init__(self, root: Path) -> None:
        self._layers: dict[str, tuple[tuple[int, Patterns], ...]] = {}
        self._top, self._prefix = str(root), ""
        self.repository = enclosing_repository(root)
        if self.repository and self.repository != root:
            self._top, prefix = str(self.repository), folder_prefix(self.repository, root)
            if self.covers(prefix):  # the outer repository disowns this folder, so its rules say nothing here
                self._top, self._layers, self.repository = str(root), {}, None
            else:
                self._prefix = prefix

    def may_ignore(self, folder: str, names: Container[str]) -> bool:
        """Whether any rule bears on a folder's entries. Knowing their names spares a walk two look-ups a folder."""
        folder = self._prefix + folder
        if folder and ".git" not in names and ".gitignore" not in names:
            self._layers[folder] = self._layers_of(parent_folder(folder))
        return bool(self._layers_of(folder))

    def ignores(self, path: str) -> bool:
        """Whether the path itself is ignored, given that no folder above it is."""
        path = self._prefix + path
        for offset, patterns in self._layers_of(parent_folder(path)):
            if (verdict := patterns.verdict(path[offset:])) is not None:
                return verdict
        return False

    def covers(self, path: str) -> bool:
        """Whether the path, or a folder above it, is ignored."""
        return any(map(self.ignores, (*_folders_above(path), path)))

    def _layers_of(self, folder: str) -> tuple[tuple[int, Patterns], ...]:
        if folder not in self._layers:
            location = f"{self._top}/{folder}"
            is_top = not folder or os.path.lexists(location + ".git")
            outer = () if is_top else self._layers_of(parent_folder(folder))
            excluded = _read_lines(location + ".git/info/exclude") if is_top else []
            lines = excluded + _read_lines(location + ".gitignore")
            self._layers[folder] = ((len(folder), Patterns(lines)), *outer) if lines else outer
        return self._layers[folder]


def enclosing_repository(folder: Path) -> Path | None:
    return next((place for place in (folder, *folder.parents) if os.path.lexists(place / ".git")), None)


def parent_folder(path: str) -> str:
    """The folder that holds a file or folder, ending in "/"; "" at the top."""
    return path[: path.rfind("/", 0, -1) + 1]


def _folders_above(path: str) -> list[str]:
    return [path[: slash.end()] for slash in re.finditer("/", path[:-1])]


def _read_lines(location: str) -> list[str]:
    try:
        return (decode(read_start(location, _MAX_IGNORE_BYTES)) or "").split("\n")
    except OSError:  # most folders have none, and git passes over one it cannot read too
        return []


def _translate(glob: str) -> str:
    """All wildcards but the last of their kind are atomic, so that no pattern can make matching explode."""
    runs = [""]
    segments = glob.split("/")
    for segment in segments[:-1]:
        if segment == "**":
            runs.append("")
        else:
            runs[-1] += _translate_segment(segment) + "/"
    runs[-1] += "(?s:.+)" if segments[-1] == "**" else "(?=[^/])" + _translate_segment(segments[-1])
    return _join_with_wildcard(runs, "(?:[^/]++/)*")


def _translate_segment(segment: str) -> str:
    runs = [""]
    for piece in _GLOB_PIECE.findall(segment):
        if piece[0] == "*":
            runs.append("")
        elif piece[0] == "[" and len(piece) > 2:
            runs[-1] += _translate_class(piece[1:-1])
        else:
            runs[-1] += "[^/]" if piece == "?" else re.escape(piece[-1])
    return _join_with_wildcard(runs, "[^/]*")


def _join_with_wildcard(runs: list[str], wildcard: str) -> str:
    if len(runs) == 1:
        return runs[0]
    return runs[0] + "".join(f"(?>{wildcard}?{run})" for run in runs[1:-1]) + wildcard + runs[-1]


def _translate_class(body: str) -> str:
    is_negated = body[0] in "!^"
    members = "".join(
        _NAMED_CLASSES.get(named, "") if named else f"{re.escape(low)}-{re.escape(max(low, high))}"
        for named, low, high in _CLASS_PIECE.findall(body[is_negated:])
    )
    if is_negated:
        return f"[^/{members}]"
    return f"(?!/)[{members}]" if members else "(?!)"
