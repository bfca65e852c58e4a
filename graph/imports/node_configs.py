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
_CONFIG_FOLDER = "${configDir}"
_NOT_OURS = ("test", "vendored", "generated")


@dataclass(frozen=True, slots=True)
class Aliases:
    """A tsconfig's `paths` and `baseUrl` and other ways to find a module, with those that it inherits."""

    paths: PathMap  # from the project's root
    base_folder: str | None
    root_folders: tuple[str, ...]  # `rootDirs`, which act as one folder
    suffixes: tuple[str, ...]  # `moduleSuffixes`

    def places(self, module: str) -> list[str]:
        places = [join(path) for path in expand(self.paths, module)]
        return places if self.base_folder is None else [*places, join(self.base_folder, module)]

    def in_other_roots(self, place: str) -> list[str]:
        holders = [root for root in self.root_folders if not root or place.startswith(f"{root}/")]
        rest = place[len(max(holders, key=len, default="")) :].lstrip("/")
        return [join(root, rest) for root in self.root_folders] if holders else []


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
        if not folders:
            return None
        above = [folder for folder in folders_above(importer) if folder in folders]
        members = [folder for folder in folders if any(fnmatchcase(folder, each) for each in self._members)]
        manifests = (self.settings(folder) for folder in folders_above(importer))
        asking = next((each for each in manifests if name in each.get("dependencies", ())), {})
        if (wanted := asking.get("from_registry", {}).get(name)) is not None:
            # A workspace links its member in place of the registry's package only if the version fits.
            fitting = (each for each in members if not wanted or self.settings(each).get("major", wanted) == wanted)
            return next(fitting, None)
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

        def option(name: str, default: Any) -> tuple[str, Any]:
            return next(((folder, each[name]) for folder, each in lineage if name in each), ("", default))

        def place(folder: str, written: str) -> str:
            """`${configDir}` is the folder of the configuration that extends, not of the one that says it."""
            rest = written.removeprefix(_CONFIG_FOLDER)
            return join(folder, written) if rest == written else join(folder_of(config), rest.lstrip("/"))

        folder, base_url = option("baseUrl", None)
        base = None if base_url is None else place(folder, base_url)
        folder, written = option("paths", {})
        start = folder if base is None else base
        paths = {pattern: [place(start, each) for each in places] for pattern, places in written.items()}
        folder, roots = option("rootDirs", ())
        return Aliases(
            paths, base, tuple(place(folder, root) for root in roots), tuple(option("moduleSuffixes", ())[1])
        )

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
            if package is None:
                place = join(folder_of(config), written)
            else:
                manifest = self.settings(package)
                exported = expand(manifest.get("exports", {}), f"./{rest}" if rest else ".")
                unexported = rest or manifest.get("tsconfig", "")
                place = join(package, next((path for path in exported if path.endswith(".json")), unexported))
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
