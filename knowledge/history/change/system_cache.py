"""What a branch or session does to the application. It is worked out once for each version of its files."""

from collections.abc import Callable

from graph.system.changes import SystemChange
from knowledge.history.change.compared import Compared
from knowledge.history.change.file_cache import FileCache
from knowledge.history.change.net_system import Sides, may_matter, read_file, sides_of, skim_file, system_changes
from knowledge.history.change.shapes import ChangeFile, FileLines
from knowledge.map.project_map import ProjectMap
from snapshot.facts import ProjectFile
from snapshot.git.cache import Kept

_UNKNOWN = Sides(None, None, {})


class SystemCache:
    """Most changes leave the application as it is, so files are skimmed first, and read whole only if one differs."""

    def __init__(self) -> None:
        self._differs = FileCache(lambda file, lines: _sides(file, lines, skim_file).differ)
        self._sides = FileCache(lambda file, lines: _sides(file, lines, read_file))
        self._changes = Kept[list[SystemChange]](100)

    def of(self, compared: Compared, current: ProjectMap) -> list[SystemChange]:
        files = [file for file in compared.change.files if not file.binary and may_matter(file.path)]
        if not any(self._differs.of(compared, files).values()):
            return []
        changed = {path: sides for path, sides in self._sides.of(compared, files).items() if sides is not _UNKNOWN}
        key = (current.version, *(compared.versions[path] for path in changed))
        return self._changes.get_or_make(key, lambda: system_changes(current, changed))


def _sides(file: ChangeFile, lines: FileLines, read: Callable[[str, str], ProjectFile]) -> Sides:
    if lines.gap or not lines.is_whole:
        return _UNKNOWN
    old = None if file.status == "added" else "\n".join(lines.old)
    new = None if file.status == "deleted" else "\n".join(lines.new)
    return sides_of(file.path, old, new, read) or _UNKNOWN
