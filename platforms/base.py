"""What is needed to support an agent: where its logs are, a reader that gets records out of them, and an adapter."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from platforms.readers.mentions import Mentions
from platforms.turns.signals import Signal

Record = dict[str, Any]
Facts = dict[str, str]  # first values for an adapter's fields


@dataclass
class Adapter(ABC):
    """Turns records into signals, with no I/O.

    Its fields are all that it remembers. They are stored as JSON between reads, so they hold ids and paths, never text.
    A record of the wrong shape may simply raise: it is skipped and counted.
    """

    @abstractmethod
    def read(self, record: Record) -> Iterable[Signal]: ...

    def for_replay(self) -> Self:
        """An adapter that gives the calls and results of records read before, where this one would pass them over."""
        return self


class Stamp(NamedTuple):
    """A log as the file system shows it. While this stays the same, there is nothing new to read."""

    inode: int
    size: int
    modified_ns: int
    changed_ns: int


class Bookmark(NamedTuple):
    position: int = 0
    proof: str = ""  # of what was read up to there, so that a rewrite is noticed


@dataclass(slots=True)
class Batch:
    """A bounded run of records, each with the place where `Reader.record_at` finds it again."""

    records: list[tuple[int, Record]] = field(default_factory=list)
    bookmark: Bookmark = field(default_factory=Bookmark)
    from_start: bool = False  # these begin a log afresh, so whatever was remembered no longer applies
    skipped: int = 0
    too_long: int = 0  # those of the skipped that were not even parsed


class Reader(ABC):
    """Does all the I/O for one way of keeping a log, and changes nothing."""

    only_grows = False  # if so, a file that changed without growing is read again from its start
    holds_many = False  # if so, a file is no log itself, and `logs_in` lists those that it holds

    def stamp(self, path: str) -> Stamp:
        status = os.stat(path)
        return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def logs_in(self, path: str) -> dict[str, Stamp]:
        """Each log of a file, by the path that the other methods take."""
        return {path: self.stamp(path)}

    def unknown_tables(self, path: str) -> list[str]:
        """Tables of a database that may hold turns, and that this reader does not read."""
        return []

    def search(self, path: str, start: int, mentions: Mentions) -> int | None:
        """Where to search on from, if the log surely concerns no tracked project. None means that it must be read."""
        return None

    @abstractmethod
    def batches(self, path: str, bookmark: Bookmark) -> Iterator[Batch]:
        """What follows the bookmark, or everything if the log was rewritten."""

    @abstractmethod
    def record_at(self, path: str, place: int) -> Record | None: ...


@dataclass(frozen=True, slots=True)
class SessionStatus:
    title: str = ""
    awaits_approval_since: float | None = None


@dataclass(frozen=True)
class StatusFiles:
    """Small files in which an agent says of its sessions what its logs do not."""

    pattern: str  # a glob, from the folder above a root
    read: Callable[[Sequence[Path]], dict[str, SessionStatus]]  # by session id


@dataclass(frozen=True)
class Agent:
    id: str
    name: str
    version: int  # of its adapter; raising it has every log read again
    roots: Callable[[Mapping[str, str], Path], list[Path]]  # its log folders, given the environment and a home folder
    is_log: Callable[[str], bool]  # given a path relative to a root, with "/"
    depth: int  # how many folders deep logs may lie under a root
    reader: Reader
    adapter: type[Adapter]
    # What a log's place and the files beside it tell, such as its "cwd". It is given folders that a hash may stand for.
    facts: Callable[[str, Sequence[str]], Facts] = lambda path, known_folders: {}
    resume: str = ""  # the command that, followed by a session's id, takes that session up again
    status_files: StatusFiles | None = None


def configured_folders(environment: Mapping[str, str], variable: str, default: Path) -> list[Path]:
    """The folders that an agent's variable names, separated as in PATH, or else the default."""
    named = [part.strip() for part in environment.get(variable, "").split(os.pathsep)]
    return [Path(os.path.expanduser(part)).absolute() for part in named if part] or [default]


def settings_folders(environment: Mapping[str, str], home: Path) -> list[Path]:
    """Where desktop programs keep their data on Linux, macOS and Windows. A home folder may be another system's."""
    return [
        *configured_folders(environment, "XDG_CONFIG_HOME", home / ".config"),
        home / "Library/Application Support",
        *configured_folders(environment, "APPDATA", home / "AppData/Roaming"),
    ]
