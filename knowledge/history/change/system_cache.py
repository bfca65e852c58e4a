"""What a branch or session does to the application. It is worked out once for each version of its files."""

from graph.system.changes import SystemChange
from knowledge.history.change.compared import Compared
from knowledge.history.change.net_system import Sides, may_matter, sides_of, system_changes
from knowledge.history.change.shapes import ChangeFile, FileLines
from knowledge.map.project_map import ProjectMap
from snapshot.git.cache import Kept

_BATCH = 200  # files whose texts are in memory at once


class SystemCache:
    def __init__(self) -> None:
        self._sides, self._changes = Kept[dict[str, Sides]](5000), Kept[list[SystemChange]](100)

    def of(self, compared: Compared, current: ProjectMap) -> list[SystemChange]:
        files = [file for file in compared.change.files if not file.binary and may_matter(file.path)]
        key = (current.version, *((file.path, compared.versions[file.path]) for file in files))
        return self._changes.get_or_make(key, lambda: system_changes(current, self._changed(compared, files)))

    def _changed(self, compared: Compared, files: list[ChangeFile]) -> dict[str, Sides]:
        changed: dict[str, Sides] = {}
        for start in range(0, len(files), _BATCH):
            batch = {(file.path, compared.versions[file.path]): file for file in files[start : start + _BATCH]}
            known = {key: self._sides.get(key) for key in batch}
            lines = compared.read_lines([key[0] for key, sides in known.items() if sides is None])
            for key, sides in known.items():
                if sides is None:
                    self._sides.put(key, sides := _known_sides(batch[key], lines[key[0]]))
                changed |= sides
        return changed


def _known_sides(file: ChangeFile, lines: FileLines) -> dict[str, Sides]:
    """Empty unless both texts are known whole."""
    if lines.gap or not lines.is_whole:
        return {}
    old = None if file.status == "added" else "\n".join(lines.old)
    sides = sides_of(file.path, old, None if file.status == "deleted" else "\n".join(lines.new))
    return {file.path: sides} if sides else {}
