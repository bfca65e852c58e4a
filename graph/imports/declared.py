"""Which file declares a type or constant, for languages in which files use one another with no import line."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from graph.imports.nearest import nearest
from snapshot.facts import ProjectFile


class DeclaredNames:
    """Names are whole and dotted, such as "Shop.Orders.Cart"."""

    def __init__(self, files: Mapping[str, ProjectFile]) -> None:
        self._files = files
        self._declaring: dict[str, list[str]] = defaultdict(list)

    def __contains__(self, name: str) -> bool:
        return name in self._declaring

    def add(self, name: str, path: str) -> None:
        if path not in self._declaring[name][-1:]:
            self._declaring[name].append(path)

    def files_of(self, name: str) -> list[str]:
        return self._declaring.get(name, [])

    def find(self, path: str, name: str, is_visible: Callable[[str], bool] = lambda file: True) -> str | None:
        """The file that `path` means by the name, which may be `path` itself. Only tests see what tests declare.

        Of a type that is declared in parts, the part that is named after it stands for the whole.
        """
        if name not in self._declaring:
            return None
        importer = self._files.get(path)
        sees_tests = importer is None or importer.role == "test"
        found = [
            file
            for file in self._declaring[name]
            if (sees_tests or self._files[file].role != "test") and is_visible(file)
        ]
        if len(found) < 2 or path in found:
            return path if path in found else next(iter(found), None)
        last = name.rpartition(".")[2].lower()
        return nearest(path, [file for file in found if _stem(file) == last] or found)


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0].replace("_", "").lower()
