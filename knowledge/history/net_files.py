"""What a set of turns left of the files that they changed, as far as the logs tell."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from knowledge.store.periods import FileChange


@dataclass(slots=True)
class NetFile:
    path: str
    component: str | None
    status: str  # "added", "modified" or "deleted"
    turns: int = 0
    additions: int | None = None  # None when no log gives a count
    deletions: int | None = None
    on_disk_only: bool = True


def net_files(changes: Iterable[FileChange], is_folder: Callable[[str], bool]) -> tuple[list[NetFile], list[NetFile]]:
    """The files, the most changed first, and the folders that a command moved or removed whole.

    `changes` come oldest first. What was made and then deleted is in neither list.
    """
    histories: dict[str, list[FileChange]] = {}
    folders = set()
    for change in changes:
        histories.setdefault(change.path, []).append(change)
        if change.evidence == "shell" and is_folder(change.path):
            folders.add(change.path)
            if change.status == "deleted":
                for path, history in histories.items():
                    if path.startswith(f"{change.path}/") and history[-1].status != "deleted":
                        history.append(change)
    left = [file for history in histories.values() if (file := _net(history))]
    left.sort(key=lambda file: (-(file.additions or 0) - (file.deletions or 0), file.path))
    return [file for file in left if file.path not in folders], [file for file in left if file.path in folders]


def _net(history: list[FileChange]) -> NetFile | None:
    first, last = history[0], history[-1]
    is_new, is_gone = first.status == "added", last.status == "deleted"
    if is_new and is_gone:
        return None
    status = "deleted" if is_gone else "added" if is_new else "modified"
    file = NetFile(first.path, first.component, status, len(history))
    file.on_disk_only = all(change.evidence == "disk" for change in history)
    if is_gone:
        file.deletions = last.deletions if len(history) == 1 else None
        return file
    if is_new:  # only what was written since it was last deleted is still there
        deleted_at = max((index for index, change in enumerate(history) if change.status == "deleted"), default=-1)
        history = history[deleted_at + 1 :]
    file.additions = _sum(change.additions for change in history)
    file.deletions = _sum(change.deletions for change in history)
    if is_new and file.additions is not None:
        file.additions, file.deletions = max(file.additions - (file.deletions or 0), 0), 0
    return file


def _sum(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None
