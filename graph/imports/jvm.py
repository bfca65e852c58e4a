"""Java and Kotlin imports, which name what a package declares, whatever folder its files are in."""

from collections import defaultdict
from collections.abc import Iterable

from graph.imports.base import LanguageResolver
from graph.imports.nearest import nearest
from snapshot.facts import Import, ProjectFile, Snapshot
from snapshot.paths import folder_of, stem_of

_STANDARD_PACKAGES = ("java", "javax", "jdk", "sun", "kotlin", "android")
_DOMAINS = ("com", "org", "net", "io", "dev", "edu", "de", "fr", "uk", "ch", "cn", "me", "co")
_MAX_SEGMENTS = 32


class JvmResolver(LanguageResolver):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._packages: dict[str, dict[str, list[str]]] = {}  # package, then name, then the files that declare it
        for path, file in self.files.items():
            if file.language in ("java", "kotlin"):
                declared = self._packages.setdefault(file.facts.package, defaultdict(list))
                for name in _declared_names(file):
                    declared[name].append(path)

    def targets(self, path: str, imported: Import) -> list[str]:
        if imported.form and imported.module in self._packages:
            return self._in_use(path, imported)
        # A nested class or a static member lives in the file of its top-level class.
        parts = imported.module.split(".")[:_MAX_SEGMENTS]
        for size in range(len(parts) - 1, 0, -1):
            if files := self._packages.get(".".join(parts[:size]), {}).get(parts[size]):
                return [nearest(path, files)]
        return []

    def outside_package(self, path: str, imported: Import) -> str | None:
        parts = imported.module.split(".")[:_MAX_SEGMENTS]
        is_ours = any(".".join(parts[:size]) in self._packages for size in range(1, len(parts) + 1))
        if imported.form == "package" or parts[0] in _STANDARD_PACKAGES or is_ours:
            return None
        package = [part for part in parts[: 3 if parts[0] in _DOMAINS else 2] if part[:1].islower()]
        return ".".join(package) or None

    def _in_use(self, path: str, imported: Import) -> list[str]:
        """The files of a whole package that declare a name which the importing file uses."""
        declared, importer = self._packages[imported.module], self.files.get(path)
        names = set(imported.names)
        if importer and imported.form == "wildcard":
            # A fragment of a patch shows the import without the code that needs it.
            names.update(*(other.names for other in importer.facts.imports if other.module == imported.module))
        sees_tests = importer is None or importer.role == "test"
        found = set()
        for name in names & declared.keys():
            files = [
                file
                for file in declared[name]
                if (sees_tests or self.files[file].role != "test")
                and (imported.module or folder_of(file) == folder_of(path))  # the unnamed package is one folder
            ]
            if files and path not in files:
                found.add(nearest(path, files))
        return sorted(found)


def _declared_names(file: ProjectFile) -> Iterable[str]:
    if file.language == "java":
        return {symbol.name for symbol in file.facts.symbols if "." not in symbol.name}
    stem = stem_of(file.path)
    return [*file.facts.settings.get("declares", ()), f"{stem[:1].upper()}{stem[1:]}Kt"]  # as Java sees the file
