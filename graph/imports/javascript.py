"""JavaScript and TypeScript imports, as Node, TypeScript and the usual bundlers resolve them, preferring source."""

from collections.abc import Iterator

from graph.imports.base import LanguageResolver, join
from graph.imports.node_configs import NodeConfigs, expand, split_package
from snapshot.facts import Import, Snapshot
from snapshot.paths import folder_of
from snapshot.patterns import lazy

_TYPED = (".ts", ".tsx", ".d.ts", ".mts", ".cts")
_UNTYPED = (".js", ".jsx", ".mjs", ".cjs")
_OTHER = (".vue", ".svelte", ".json", ".native.js", ".native.tsx", ".ios.js", ".ios.tsx", ".web.js", ".web.tsx")
_SOURCES_OF = {
    ".js": (".ts", ".tsx", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".ts"),
    ".mjs": (".mts", ".d.mts"),
    ".cjs": (".cts", ".d.cts"),
}
# Frameworks set these in configuration that is code or is generated, so they are known by convention.
_CONVENTIONS = {
    "$lib": ["src/lib"],
    "$lib/*": ["src/lib/*"],
    "@/*": ["src/*", "*", "app/*"],
    "~/*": ["src/*", "app/*", "*"],
    "~~/*": ["*"],
    "/*": ["*"],
}
_BUILT_FOLDERS = lazy(r"^(?:(?:dist|build|out|lib|es|esm|cjs|umd|types)/)++")
_BUILT_ENDING = lazy(r"(?:\.(?:d|esm|cjs|min))?\.[cm]?[jt]s$")
_PACKAGE_NAME = lazy(r"(?:@\w[\w.-]*+/)?\w[\w.-]*+")
_NODE_MODULES = lazy(
    "assert|async_hooks|buffer|child_process|cluster|console|constants|crypto|dgram|diagnostics_channel|dns|domain"
    "|events|fs|http|http2|https|inspector|module|net|os|path|perf_hooks|process|punycode|querystring|readline|repl"
    "|stream|string_decoder|sys|timers|tls|trace_events|tty|url|util|v8|vm|wasi|worker_threads|zlib|bun"
)


class JavaScriptResolver(LanguageResolver):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._configs = NodeConfigs(self.files)
        self._resolved: dict[tuple[str, str, bool], list[str]] = {}
        self._folders = {folder_of(path) for path in self.files}

    def targets(self, path: str, imported: Import) -> list[str]:
        typed = not path.endswith(_UNTYPED)
        key = (folder_of(path), imported.module, typed)
        if key not in self._resolved:
            suffixes = next((each.suffixes for each in self._configs.aliases_for(path) if each.suffixes), ())
            places = self._places(path, imported.module.partition("?")[0])
            found = (self._file_at(place + suffix, typed) for place in places for suffix in (*suffixes, ""))
            self._resolved[key] = next(([file] for file in found if file), [])
        return self._resolved[key]

    def outside_package(self, path: str, imported: Import) -> str | None:
        module = imported.module.removeprefix("npm:").partition("?")[0]
        name = split_package(module)[0]
        if not _PACKAGE_NAME.fullmatch(name) or _NODE_MODULES.fullmatch(name):
            return None
        if self._configs.package_folder(name, path) is not None:
            return None
        if name in self._configs.settings(self._configs.home_of(path)).get("dependencies", ()):
            return name
        for aliases in self._configs.aliases_for(path):  # our own name for a file that is missing
            own_paths = {pattern: paths for pattern, paths in aliases.paths.items() if pattern != "*"}
            in_base = aliases.base_folder is not None and join(aliases.base_folder, name) in self._folders
            if in_base or expand(own_paths, module):
                return None
        return name

    def _places(self, path: str, module: str) -> Iterator[str]:
        """Where the module may be, likeliest first. A final "/" allows only a folder."""
        if module.partition("/")[0] in (".", ".."):
            place = join(folder_of(path), module)
            yield place + "/" * module.endswith(("/", "."))
            for aliases in self._configs.aliases_for(path):
                yield from aliases.in_other_roots(place)
            return
        for aliases in self._configs.aliases_for(path):
            yield from aliases.places(module)
        home = self._configs.home_of(path)
        yield from self._with_sources(home, expand(self._configs.settings(home).get("imports", {}), module))
        name, rest = split_package(module)
        if not _NODE_MODULES.fullmatch(name) and (package := self._configs.package_folder(name, path)) is not None:
            yield from self._package_places(package, rest)
        yield from (join(home, place) for place in expand(_CONVENTIONS, module))

    def _package_places(self, package: str, rest: str) -> Iterator[str]:
        settings = self._configs.settings(package)
        exported = expand(settings.get("exports", {}), f"./{rest}" if rest else ".")
        yield from self._with_sources(package, [*exported, *([rest] if rest else settings.get("main", ()))])
        yield from (join(package, root, rest or "index") for root in ("", "src"))

    def _with_sources(self, package: str, paths: list[str]) -> Iterator[str]:
        """The paths that a manifest gives, each after the source that it is probably built from."""
        config = self._configs.settings(package, "tsconfig.json")
        for path in map(join, paths):
            unbuilt = _BUILT_FOLDERS.sub("", path.removeprefix(join(config.get("outDir", "dist")) + "/"))
            stem = _BUILT_ENDING.sub("", unbuilt)
            file = self.files.get(join(package, path))
            if file is None or file.role != "source":
                yield from (join(package, root, stem) for root in (config.get("rootDir", "src"), ""))
            yield join(package, path)

    def _file_at(self, place: str, typed: bool) -> str | None:
        return next((path for path in self._spellings(place, typed) if path in self.files), None)

    def _spellings(self, place: str, typed: bool) -> Iterator[str]:
        endings = (*_TYPED, *_UNTYPED, *_OTHER) if typed else (*_UNTYPED, *_TYPED, *_OTHER)
        if not place.endswith("/") and folder_of(place) in self._folders:
            stem, dot, suffix = place.rpartition(".")
            sources = [stem + ending for ending in _SOURCES_OF.get(dot + suffix, ())]
            yield from (*sources[:1], place, *sources) if typed else (place, *sources)
            yield from (place + ending for ending in endings)
        folder = place.rstrip("/")
        if folder in self._folders:
            for main in (*self._configs.settings(folder).get("main", ()), "index"):
                start = join(folder, main)
                yield from (start + ending for ending in ("", *endings))
