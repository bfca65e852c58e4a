"""Keep ids stable: recognise files that moved, and match new groups to old ones by the files they share."""

import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence

from graph.components.plan import Group
from snapshot.facts import ProjectFile

_LEAST_OVERLAP = 0.3  # shared files over all the files of both


def new_id(name: str, taken: Collection[str]) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall(r"[a-z0-9]+", plain))
    slug = slug or f"part-{zlib.crc32(name.encode(errors='replace')):x}"
    numbered = (f"{slug}-{number}" for number in range(2, len(taken) + 3))
    return next(candidate for candidate in (slug, *numbered) if candidate not in taken)


def predecessors(fresh: Sequence[Collection[str]], old: Sequence[Group]) -> dict[int, Group]:
    """For each fresh set of files that has one, the old group that it continues. The best overlaps choose first."""
    owner = {path: index for index, group in enumerate(old) for path in group.files}
    overlaps = []
    for index, files in enumerate(fresh):
        for other, shared in Counter(owner[path] for path in files if path in owner).items():
            overlap = shared / (len(files) + len(old[other].files) - shared)
            if overlap >= _LEAST_OVERLAP:
                overlaps.append((-overlap, index, other))
    matched: dict[int, int] = {}
    for _, index, other in sorted(overlaps):
        if index not in matched and other not in matched.values():
            matched[index] = other
    return {index: old[other] for index, other in matched.items()}


def moved_files(
    gone: Iterable[str], arrived: Iterable[str], before: Mapping[str, ProjectFile], now: Mapping[str, ProjectFile]
) -> dict[str, str]:
    """Where each file that is gone went, if exactly one new file has its symbols, its stamp or its path's end."""
    clues: list[Callable[[str, ProjectFile | None], Hashable]] = [
        lambda _, file: file and tuple(symbol.name for symbol in file.facts.symbols),
        lambda _, file: file and file.size and (file.size, file.mtime_ns),
        lambda path, _: tuple(path.split("/")[-3:]),
        lambda path, _: tuple(path.split("/")[-2:]),
        lambda path, _: path.rpartition("/")[2],
    ]
    moves: dict[str, str] = {}
    old, new = set(gone), set(arrived)
    for clue in clues if old and new else ():
        sides: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, paths, files in ((0, old, before), (1, new, now)):
            for path in paths:
                if key := clue(path, files.get(path)):
                    sides[key][side].append(path)
        moves.update((left[0], right[0]) for left, right in sides.values() if len(left) == len(right) == 1)
        old, new = old - moves.keys(), new - set(moves.values())
    return moves
