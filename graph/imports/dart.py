"""Dart's directives: a relative address, or `package:name/file.dart` for a file in that package's `lib`."""

from collections import defaultdict

from graph.imports.base import LanguageResolver, folders_above, join
from graph.imports.nearest import nearest
from snapshot.facts import Import, Snapshot
from snapshot.paths import folder_of

_MANIFEST = "pubspec.yaml"


class DartResolver(LanguageResolver):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._manifests: dict[str, list[str]] = defaultdict(list)  # by the package's name
        for path, file in self.files.items():
            if path.rpartition("/")[2] == _MANIFEST:
                self._manifests[file.facts.package].append(path)

    def targets(self, path: str, imported: Import) -> list[str]:
        package, within = _split(imported.module)
        if not package:
            # Inside `lib`, a leading slash starts from that folder.
            folder = f"/{path}".rpartition("/lib/")[0][1:] if within.startswith("/") else folder_of(path)
            target = join(folder, f"lib{within}" if within.startswith("/") else within)
        elif (root := self._root_of(path, package)) is not None:
            target = join(root, "lib", within)
        else:
            return []
        return [target] if target in self.files else []

    def outside_package(self, path: str, imported: Import) -> str | None:
        package = _split(imported.module)[0]
        return package if package and package not in self._manifests else None

    def _root_of(self, path: str, package: str) -> str | None:
        """The folder that the importer's manifest gives the package, or else the nearest package of that name."""
        if package not in self._manifests:
            return None
        options = self._manifests[package]
        above = (self.files.get(join(folder, _MANIFEST)) for folder in folders_above(path))
        if len(options) > 1 and (own := next(filter(None, above), None)):
            named = join(folder_of(own.path), own.facts.settings.get("folders", {}).get(package, ""), _MANIFEST)
            options = [named] if named in options else options
        return folder_of(nearest(path, options))


def _split(address: str) -> tuple[str, str]:
    """The package, which is "" if the address names none, and the path."""
    if not address.startswith("package:"):
        return "", address
    package, _, within = address.removeprefix("package:").partition("/")
    return package, within
