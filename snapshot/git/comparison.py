"""The files that differ between a commit and a worktree or another commit, as `git diff --no-renames` counts them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from snapshot.git.cache import Counts, GitCache
from snapshot.git.conversion import read_attributes
from snapshot.git.objects import MAX_BLOB_BYTES, SUBMODULE, Entry, blob_sizes, read_blobs, tree_differences
from snapshot.git.repository import Repository, Worktree, checked
from snapshot.git.working_files import WorkingFiles
from snapshot.line_diff import line_marks
from snapshot.paths import is_sensitive
from snapshot.text import decode, split_lines, well_formed

_BINARY_SAMPLE = 8000  # git calls a file binary when it finds a NUL in this many bytes
_BATCH_BYTES = 32 * 2**20
_WORD = re.compile(rb"\w+")

_Pair = tuple[Entry | None, Entry | None]


@dataclass(frozen=True, slots=True)
class ChangedFile:
    path: str
    status: str  # "added", "modified" or "deleted"
    old: Entry | None
    new: Entry | None  # its id is the same before and after the file is committed
    additions: int | None
    deletions: int | None
    unreadable: str | None  # why there are no counts or lines: "binary", "too_large", "missing" or "sensitive"


class ComparedLines:
    """Both sides of a file without their line ends. They are not redacted, and may never be stored."""

    def __init__(self, old: bytes, new: bytes) -> None:
        self.old, self.new, self._sides = _text_lines(old), _text_lines(new), (old, new)

    @cached_property
    def marks(self) -> str:
        """A "-", "+" or " " for each line of the diff, which also sees a change in a line's end."""
        return line_marks(*map(_raw_lines, self._sides))


class Comparison:
    """From commit `base`, or from nothing, to a commit or to a worktree as it is now, with its untracked files."""

    def __init__(self, repository: Repository, base: str | None, target: str | Worktree, cache: GitCache) -> None:
        """Commits are given by their ids, since what they hold is cached."""
        self._repository, self._cache = repository, cache
        self._working: WorkingFiles | None = None
        if isinstance(target, Worktree):
            self._working = WorkingFiles(target.top, repository.prefix, cache)
            old = self._tree(base)
            pairs = _differences(old, self._working.entries(old))
        elif base:
            pairs = tree_differences(repository.top, checked(base), checked(target), repository.prefix)
        else:
            pairs = _differences({}, self._tree(target))
        self._pairs = dict(sorted(pairs.items()))

    @property
    def entries(self) -> dict[str, _Pair]:
        """The old and new entry of each changed path, which costs no diff."""
        return self._pairs

    @cached_property
    def files(self) -> list[ChangedFile]:
        """In the order of their paths."""
        counts = {path: self._known_counts(path) for path in self._pairs}
        for path, sides in self._contents([path for path, known in counts.items() if known is None]):
            counts[path] = found = Counts(unreadable=sides) if isinstance(sides, str) else _count(*sides)
            if found.unreadable != "missing":
                self._cache.counts.put(self._pairs[path], found)
        return [_changed_file(path, *self._pairs[path], each) for path, each in counts.items() if each]

    def lines(self, paths: Iterable[str]) -> dict[str, ComparedLines]:
        """Files that did not change or are `unreadable` are left out. Ask for many at once: git runs twice for all."""
        wanted = [path for path in paths if path in self._pairs and not self._refusal(path)]
        return {path: ComparedLines(*sides) for path, sides in self._contents(wanted) if not isinstance(sides, str)}

    def _tree(self, commit: str | None) -> dict[str, Entry]:
        if commit is None:
            return {}
        return self._cache.trees.get_or_make((commit, self._repository.prefix), lambda: self._repository.tree(commit))

    @cached_property
    def _declared_binary(self) -> set[str]:
        if self._working:
            attributes = self._working.attributes(self._pairs)
        else:
            attributes = read_attributes(self._repository.top, self._repository.prefix, self._pairs)
        return {path for path in self._pairs if attributes[path].diff == "unset"}

    @cached_property
    def _once_sensitive(self) -> set[str]:
        """Added files that are much like a deleted sensitive one, as after a rename and an edit."""
        deleted = [path for path, (_, new) in self._pairs.items() if new is None and is_sensitive(path)]
        if not deleted:
            return set()
        hidden = [_words(sides[0]) for _, sides in self._contents(deleted) if not isinstance(sides, str)]
        added = [path for path, (old, _) in self._pairs.items() if old is None and not is_sensitive(path)]
        return {
            path
            for path, sides in self._contents(added)
            if not isinstance(sides, str) and _is_like_any(_words(sides[1]), hidden)
        }

    def _refusal(self, path: str) -> str | None:
        if is_sensitive(path) or path in self._once_sensitive:
            return "sensitive"
        return "binary" if path in self._declared_binary else None

    def _known_counts(self, path: str) -> Counts | None:
        refusal = self._refusal(path)
        return Counts(unreadable=refusal) if refusal else self._cache.counts.get(self._pairs[path])

    def _contents(self, paths: list[str]) -> Iterator[tuple[str, tuple[bytes, bytes] | str]]:
        """Both sides of each file, or why they cannot be compared. Blobs are read in batches of bounded size."""
        sizes = blob_sizes(self._repository.top, (each for path in paths for each in self._blob_ids(path)))
        batches: list[list[str]] = [[]]
        total = 0
        for path in paths:
            own_sizes = [sizes.get(each, 0) for each in self._blob_ids(path)]
            if max(own_sizes, default=0) > MAX_BLOB_BYTES:
                yield path, "too_large"
                continue
            if (total := total + sum(own_sizes)) > _BATCH_BYTES:
                batches.append([])
                total = sum(own_sizes)
            batches[-1].append(path)
        for batch in batches:
            ids = (each for path in batch for each in self._blob_ids(path) if each in sizes)
            blobs = read_blobs(self._repository.top, ids)
            yield from ((path, self._sides(path, blobs)) for path in batch)

    def _blob_ids(self, path: str) -> list[str]:
        sides = self._pairs[path][:1] if self._working and path in self._working.on_disk else self._pairs[path]
        return [entry.id for entry in sides if entry and entry.mode != SUBMODULE]

    def _sides(self, path: str, blobs: dict[str, bytes]) -> tuple[bytes, bytes] | str:
        old, new = (_stored(entry, blobs) for entry in self._pairs[path])
        if self._working and path in self._working.on_disk:
            new = self._working.read(path)
            if new is None and self._working.size(path) > MAX_BLOB_BYTES:
                return "too_large"
        if old is None or new is None:
            return "missing"
        return "binary" if b"\0" in old[:_BINARY_SAMPLE] or b"\0" in new[:_BINARY_SAMPLE] else (old, new)


def _differences(old: dict[str, Entry], new: dict[str, Entry]) -> dict[str, _Pair]:
    deleted: dict[str, _Pair] = {path: (old[path], None) for path in old.keys() - new.keys()}
    return deleted | {path: (old.get(path), entry) for path, entry in new.items() if old.get(path) != entry}


def _words(data: bytes) -> set[bytes]:
    return set(_WORD.findall(data))


def _is_like_any(words: set[bytes], others: list[set[bytes]]) -> bool:
    """Two texts are alike if they share a third of the words of the longer one."""
    return bool(words) and any(3 * len(words & other) >= max(len(words), len(other)) for other in others)


def _stored(entry: Entry | None, blobs: dict[str, bytes]) -> bytes | None:
    if entry is None:
        return b""
    return f"Subproject commit {entry.id}\n".encode() if entry.mode == SUBMODULE else blobs.get(entry.id)


def _changed_file(path: str, old: Entry | None, new: Entry | None, counts: Counts) -> ChangedFile:
    status = "modified" if old and new else "added" if new else "deleted"
    return ChangedFile(path, status, old, new, counts.additions, counts.deletions, counts.unreadable)


def _count(old: bytes, new: bytes) -> Counts:
    marks = line_marks(_raw_lines(old), _raw_lines(new))
    return Counts(marks.count("+"), marks.count("-"))


def _raw_lines(data: bytes) -> list[bytes]:
    """An unfinished last line is marked, so that it differs from the same line finished, as it does for git."""
    *lines, last = data.split(b"\n")
    return [*lines, last + b"\n"] if last else lines


def _text_lines(data: bytes) -> list[str]:
    """As many as `_raw_lines` gives, whatever the encoding."""
    plain = data.replace(b"\r\n", b"\n").replace(b"\r", b" ")
    lines = split_lines(well_formed(decode(plain) or ""))
    is_aligned = len(lines) == plain.count(b"\n") + (plain[-1:] not in b"\n")
    return lines if is_aligned else split_lines(well_formed(plain.decode(errors="replace")))
