"""What package.json and tsconfig files say about module names: workspaces, `exports`, `imports`, `paths`, `baseUrl`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from graph.imports.base import folders_above, join
from snapshot.facts import ProjectFile
from snapshot.paths import folder_of

PathMap = Mapping[str, list[str]]  # from a name, which may hold one `*`, to the paths it stands for

_CONFIG_NAMES = ("tsconfig.json", "jsconfig.json")
_NOT_OURS = ("test", "vendored", "generated")


@dataclass(frozen=True, slots=True)
class Aliases:
    """A tsconfig's `paths` and `baseUrl`, with those that it inherits."""

    paths: PathMap
    paths_folder: str
    base_folder: str | None

    def places(self, module: str) -> list[str]:
        base = self.paths_folder if self.base_folder is None else self.base_folder
        places = [join(base, path) for path in expand(self.paths, module)]
        return places if self.base_folder is None else [*places, join(base, module)]


class NodeConfigs:
    def __init__(self, files: Mapping[str, ProjectFile]) -> None:
        self._files = files
        self._aliases: dict[str, list[Aliases]] = {}
        self._members: list[str] = []  # patterns of the folders that some workspace lists
        self._named: dict[str, list[str]] = defaultdict(list)
        for path, file in files.items():
            if path.endswith(("package.json", "pnpm-workspace.yaml")):
                self._members += (join(folder_of(path), each) for each in file.facts.settings.get("workspaces", ()))
                if file.facts.package:
                    self._named[file.facts.package].append(folder_of(path))

    def settings(self, folder: str, name: str = "package.json") -> Mapping[str, Any]:
        file = self._files.get(join(folder, name))
        return file.facts.settings if file else {}

    def home_of(self, path: str) -> str:
        """The folder of the nearest package.json, or the root."""
        return next((folder for folder in folders_above(path) if join(folder, "package.json") in self._files), "")

    def package_folder(self, name: str, importer: str) -> str | None:
        """The folder of the project's own package of that name."""
        folders = self._named.get(name, ())
        above = [folder for folder in folders_above(importer) if folder in folders]
        members = [folder for folder in folders if any(fnmatchcase(folder, each) for each in self._members)]
        # With no workspace to say so, only a package among the source counts: fixtures borrow real packages' names.
        others = [folder for folder in folders if self._files[join(folder, "package.json")].role not in _NOT_OURS]
        return next(iter(above or members or others), None)

    def aliases_for(self, path: str) -> list[Aliases]:
        """Those of the nearest tsconfig.json, then of the configurations that it refers to."""
        folder = folder_of(path)
        if folder not in self._aliases:
            self._aliases[folder] = [self._inherited(config) for config in self._configs_for(path)]
        return self._aliases[folder]

    def keeps_imports(self, path: str) -> bool:
        """Whether the compiler is told to keep the file's imports of types, which it would otherwise erase."""
        for config in self._configs_for(path):
            options: dict[str, bool] = {}
            for _, settings in self._lineage(config):
                options = settings.get("keeps_imports", {}) | options
            if any(options.values()):
                return True
        return False

    def _configs_for(self, path: str) -> list[str]:
        nearby = (join(above, name) for above in folders_above(path) for name in _CONFIG_NAMES)
        nearest = next((config for config in nearby if config in self._files), None)
        return [nearest, *self._configs_named(nearest, "references")] if nearest else []

    def _inherited(self, config: str) -> Aliases:
        lineage = list(self._lineage(config))
        declaring, settings = next(((folder, each) for folder, each in lineage if "paths" in each), lineage[0])
        base = next((join(folder, each["baseUrl"]) for folder, each in lineage if "baseUrl" in each), None)
        return Aliases(settings.get("paths", {}), declaring, base)

    def _lineage(self, config: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
        """The folder and settings of a configuration and of all that it extends, the overriding ones first."""
        pending, seen = [config], set()
        while pending:
            if (config := pending.pop()) not in seen:
                seen.add(config)
                yield folder_of(config), self._files[config].facts.settings
                pending += self._configs_named(config, "extends")

    def _configs_named(self, config: str, setting: str) -> Iterator[str]:
        for written in self._files[config].facts.settings.get(setting, ()):
            name, rest = split_package(written)
            package = self.package_folder(name, config)
            place = join(folder_of(config), written) if package is None else join(package, rest)
            found = [path for path in (place, f"{place}.json", join(place, "tsconfig.json")) if path in self._files]
            yield from found[:1]


def split_package(module: str) -> tuple[str, str]:
    """The package's name, and the path inside it."""
    parts = module.split("/")
    length = 2 if module.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def expand(patterns: PathMap, name: str) -> list[str]:
    """The paths for a name: by the exact key, or else by the matching pattern with the longest prefix."""
    if name in patterns:
        return patterns[name]
    for pattern in sorted((key for key in patterns if "*" in key), key=lambda key: -key.index("*")):
        prefix, _, suffix = pattern.partition("*")
        if name.startswith(prefix) and name[len(prefix) :].endswith(suffix):
            return [path.replace("*", name[len(prefix) : len(name) - len(suffix)]) for path in patterns[pattern]]
    return []
