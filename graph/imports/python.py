"""Python imports: a module is looked for under each folder that is likely to be on the importer's `sys.path`."""

import sys
from collections import defaultdict

from graph.imports.base import LanguageResolver, folders_above, join
from snapshot.facts import Import, Snapshot
from snapshot.paths import folder_of

# The project may run on another Python than ours, so modules that came or went since 3.11 are added.
_STANDARD = sys.stdlib_module_names | frozenset(
    """aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr imp lib2to3
    mailcap msilib nis nntplib ossaudiodev pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib __main__ _typeshed
    """.split()  # noqa: SIM905
)
_MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")
_SOURCE_FOLDERS = ("", "src", "lib", "python")
_PROGRAMS = ("main.py", "app.py", "server.py", "manage.py")
# Best first, as a package hides a module of the same name and a stub only stands in for one.
_ENDINGS = ("/__init__.py", ".py", ".pyw", "/__init__.pyi", ".pyi")


class PythonResolver(LanguageResolver):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._modules: dict[str, str] = {}  # a module's path without its ending, to its file
        paths = [path for path, file in self.files.items() if file.language == "python"]
        for ending in reversed(_ENDINGS):
            self._modules |= {path[: -len(ending)]: path for path in paths if path.endswith(ending)}
        if "__init__.py" in self.files:
            self._modules[""] = "__init__.py"
        self._packages = {module for module, path in self._modules.items() if module == folder_of(path)}
        self._folders = {folder for each in set(map(folder_of, paths)) for folder in (each, *folders_above(each))}
        self._script_folders = {folder_of(path) for path in self._modules.values() if self.files[path].facts.startup}
        self._root_name = snapshot.root.name if "" in self._packages else None
        self._shared_roots = self._find_shared_roots()
        self._search_paths: dict[tuple[str, str], list[str]] = {}

    def targets(self, path: str, imported: Import) -> list[str]:
        for module in self._places(path, imported.module):
            own = self._modules.get(module)
            found = [self._modules.get(_under(module, name), own) for name in imported.names] or [own]
            if any(found):
                return [target for target in dict.fromkeys(found) if target]
        return []

    def outside_package(self, path: str, imported: Import) -> str | None:
        top = imported.module.partition(".")[0]
        if not top or top in _STANDARD or top == self._root_name:
            return None
        # A bare folder may only share its name with a library, as `docker/` or `redis/` often do.
        for root in self._search_path(folder_of(path), top):
            if join(root, top) in self._modules or ("." in imported.module and self._holds(root, imported.module)):
                return None
        return top

    def _holds(self, root: str, module: str) -> bool:
        """Whether a namespace package under `root` is where the module would be."""
        return _under(root, module.rpartition(".")[0].replace(".", "/")) in self._folders

    def _places(self, path: str, module: str) -> list[str]:
        """Where the module would be, likeliest first."""
        name = module.lstrip(".")
        relative = name.replace(".", "/")
        if dots := len(module) - len(name):
            return [join(folder_of(path), "../" * (dots - 1) + relative)]
        top, _, rest = relative.partition("/")
        places = [_under(root, relative) for root in self._search_path(folder_of(path), top)]
        return [*places, rest] if top == self._root_name else places

    def _search_path(self, folder: str, top: str) -> list[str]:
        """The roots that hold the top-level name, as seen from a folder."""
        if (folder, top) not in self._search_paths:
            self._search_paths[folder, top] = self._find_search_path(folder, top)
        return self._search_paths[folder, top]

    def _find_search_path(self, folder: str, top: str) -> list[str]:
        if top in _STANDARD:
            # Only the root or a script's folder is surely on the path. In a namespace package `types.py` hides nothing.
            sure = (folder, "") if folder in self._script_folders else ("",)
            return [root for root in sure if _under(root, top) in self._modules and root not in self._packages]
        above = [folder, *folders_above(folder)]
        # What is inside a package is not on the path, though an `__init__.py` at the very top may be a stray.
        outermost = max((index for index, each in enumerate(above) if each and each in self._packages), default=-1)
        near = [f"{each}/{source}".strip("/") for each in above[outermost + 1 :] for source in _SOURCE_FOLDERS]
        shared = sorted(self._shared_roots.get(top, ()), key=lambda root: (-_shared_depth(root, above), root))
        roots = [root for root in near if self._has(root, top) and (not root or root not in self._packages)] + shared
        if outermost >= 0 and folder in self._script_folders and self._has(folder, top):
            roots.append(folder)
        if not roots and outermost >= 0 and self._has(above[outermost], top) and self._is_run_inside(above[outermost]):
            roots.append(above[outermost])
        return list(dict.fromkeys(roots))

    def _is_run_inside(self, package: str) -> bool:
        """Whether its `__init__.py` is a stray: its program imports its neighbours by their bare names, and only so."""
        programs = (self.files.get(f"{package}/{name}") for name in _PROGRAMS)
        tops = {each.module.partition(".")[0] for file in programs if file for each in file.facts.imports}
        is_used_as_package = "" in tops or package.rpartition("/")[2] in tops
        names_them_in_text = f"{package}/manage.py" in self.files  # as Django's settings do
        imports_them = any(self._has(package, top) for top in tops - _STANDARD)
        return (names_them_in_text or imports_them) and not is_used_as_package

    def _has(self, root: str, name: str) -> bool:
        path = _under(root, name)
        if path in self._folders:
            return True
        # A `celery.py` that imports `celery` is named after the library that it sets up.
        file = self._modules.get(path)
        return file is not None and all(imported.module != name for imported in self.files[file].facts.imports)

    def _find_shared_roots(self) -> dict[str, set[str]]:
        """For each top-level name, the roots from which the whole project may import it once it is installed."""
        declared = set()
        for path, file in self.files.items():
            if path.endswith(_MANIFESTS):
                declared |= {join(folder_of(path), root) for root in ("src", *file.facts.settings.get("roots", ()))}
        roots = defaultdict(set)
        for module in self._modules.keys() | self._folders:
            root, _, name = module.rpartition("/")
            is_top_package = module in self._packages and self._packages.isdisjoint(filter(None, folders_above(module)))
            if root in declared or (is_top_package and self._is_shared(module)):
                roots[name].add(root)
        return roots

    def _is_shared(self, package: str) -> bool:
        """Packages among tests, examples and vendored code often borrow a library's name."""
        return self.files[self._modules[package]].role == "source"


def _under(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def _shared_depth(root: str, above: list[str]) -> int:
    """The length of the deepest folder that holds both the root and the importer."""
    return next(len(folder) for folder in above if not folder or f"{root}/".startswith(f"{folder}/"))
