"""Follows symbolic links in logged paths, where that can neither raise a consent prompt nor wake a mount.

`realpath` would enter every folder that an agent ever worked in. This reads one link at a time from the top, and stops
at another file system, or at a folder that macOS guards, unless the user chose a folder there.
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from platforms.paths.spelling import absolute

_GUARDED = ("Desktop", "Documents", "Downloads", "Library", "Movies", "Music", "Pictures")
_DEEPEST = 64


class Links:
    """Remembers what it has seen, so make a new one for each piece of work."""

    def __init__(self, chosen: Iterable[str]) -> None:
        home = Path.home()
        self._chosen = [Path(folder) for folder in chosen if is_local(folder)]
        self._guarded = {home / name for name in _GUARDED} if sys.platform == "darwin" else set()
        usual = [home, Path(home.anchor), Path("/tmp"), *self._chosen]
        self._devices = {_device(folder, follow=True) for folder in usual} - {None}
        self._real: dict[Path, Path] = {}
        self._open: dict[Path, bool] = {}

    def real(self, path: str) -> str:
        """Unchanged if it is another system's path, or as far as it cannot be looked at."""
        return self._follow(Path(path)).as_posix() if is_local(path) else path

    def last_link(self, path: str) -> tuple[str, str] | None:
        """The last link on the way to a path, as it is spelled there, and where it leads."""
        if is_local(path):
            for place in (Path(path), *Path(path).parents):
                if (real := self._follow(place)) != self._follow(place.parent) / place.name:
                    return place.as_posix(), real.as_posix()
        return None

    def may_enter(self, folder: Path) -> bool:
        """`folder` is a real path."""
        if folder not in self._open:
            self._open[folder] = folder == folder.parent or self._is_harmless(folder)
        return self._open[folder]

    def _is_harmless(self, folder: Path) -> bool:
        if any(chosen.is_relative_to(folder) or folder.is_relative_to(chosen) for chosen in self._chosen):
            return True
        return folder not in self._guarded and self.may_enter(folder.parent) and _device(folder) in self._devices

    def _follow(self, path: Path) -> Path:
        if path == path.parent:
            return path
        if path not in self._real:
            above = self._follow(path.parent)
            here = self._real[path] = above / path.name  # set first, so that a loop of links ends
            if self.may_enter(above) and is_local(target := _target(here)):
                self._real[path] = self._follow(Path(target))
        return self._real[path]


def is_local(path: str) -> bool:
    """Whether a stored path could name something on this system's own disks."""
    return Path(path).is_absolute() and not path.startswith(("//", "\\\\")) and path.count("/") < _DEEPEST


def _target(link: Path) -> str:
    try:
        return absolute(os.readlink(link), link.parent.as_posix())
    except (OSError, ValueError):  # it is no link
        return ""


def _device(folder: Path, follow: bool = False) -> int | None:
    try:
        return os.stat(folder, follow_symlinks=follow).st_dev
    except (OSError, ValueError):
        return None
