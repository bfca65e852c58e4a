"""PHP names lead to the file that declares them, with Composer's autoloading as the judge; `require` names a path."""

from collections import defaultdict
from collections.abc import Iterator

from graph.imports.base import LanguageResolver, folders_above, join
from graph.imports.declared import DeclaredNames
from graph.imports.nearest import nearest
from snapshot.facts import Import, Snapshot
from snapshot.languages.php import is_importable
from snapshot.languages.references import REFERENCE
from snapshot.paths import folder_of


class PhpResolver(LanguageResolver):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._declared = DeclaredNames(self.files)
        self._autoload: dict[str, list[str]] = defaultdict(list)  # the folders of each namespace
        self._namespaces: set[str] = set()
        for path, file in self.files.items():
            facts = file.facts
            if file.language == "php":
                self._namespaces.add(facts.package)
                names = (f"{facts.package}.{each.name}".lstrip(".") for each in facts.symbols if is_importable(each))
                for name in facts.settings.get("declares", names):
                    self._declared.add(name, path)
            elif path.endswith("composer.json"):
                for namespace, folders in facts.settings.get("autoload", {}).items():
                    self._autoload[namespace] += (join(folder_of(path), folder) for folder in folders)

    def targets(self, path: str, imported: Import) -> list[str]:
        if imported.form == REFERENCE:
            found = {self.file_of_bare_name(path, imported.module, name) for name in imported.names}
        elif imported.form == "require" or imported.module.endswith(".php"):
            found = {self._required(path, imported.module)}
        else:
            found = {self.file_of(path, imported.module)}
        return sorted(filter(None, found))

    def outside_package(self, path: str, imported: Import) -> str | None:
        """Its top namespaces, since only the installed packages know which of them holds a class."""
        parts = imported.module.split(".")[:-1][:2]
        package = ".".join(parts)
        is_ours = package in self._namespaces or any(".".join(parts[:size]) in self._autoload for size in (1, 2))
        return None if imported.form or is_ours else "\\".join(parts) or None

    def file_of(self, path: str, name: str) -> str | None:
        """The file that declares a whole name."""
        if len(self._declared.files_of(name)) != 1 and (loaded := list(self._autoloaded(name))):
            return nearest(path, loaded)
        return self._declared.find(path, name)

    def file_of_bare_name(self, path: str, namespace: str, name: str) -> str | None:
        """Functions and constants, unlike classes, are also looked for in the global namespace."""
        found = self._declared.find(path, f"{namespace}.{name}") if namespace else None
        if found or (namespace and name[0].isupper() and not name.isupper()):
            return found
        return self.file_of(path, name) if "." in name else self._declared.find(path, name)

    def _autoloaded(self, name: str) -> Iterator[str]:
        parts = name.split(".")
        for size in reversed(range(len(parts))):
            for folder in self._autoload.get(".".join(parts[:size]), ()):
                if (file := join(folder, *parts[size:]) + ".php") in self.files:
                    yield file

    def _required(self, path: str, written: str) -> str | None:
        folders = [folder_of(path)] if written.startswith(("./", "../")) else folders_above(path)
        return next((file for folder in folders if (file := join(folder, written)) in self.files), None)
