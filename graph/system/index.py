"""The system facts of a project by kind, and what the names in them refer to."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from graph.imports import Resolver
from graph.imports.base import folders_above
from snapshot.facts import Import, Snapshot
from snapshot.languages import traits_of
from snapshot.paths import folder_of
from snapshot.patterns import lazy
from snapshot.system_facts import Alias, Constant, Handler, Ref, Router, Table, UrlPath

Fact = TypeVar("Fact")

_CONSTANT = lazy(r"\$\{([^}]*)\}")
_SETTING = lazy(r"(?i)(?:settings|config)\.(\w+)$")
_MANIFESTS = (
    *("package.json", "pyproject.toml", "manage.py", "go.mod", "Cargo.toml", "pom.xml", "build.gradle"),
    *("build.gradle.kts", "Gemfile", "composer.json", ".csproj"),
)
_MOST_STEPS = 24  # ends a circle of names
_MOST_CONSTANTS = 12  # within one another
_LONGEST_CONSTANT = 10_000  # those that are built from each other could otherwise double at every step


class Name(NamedTuple):
    """A definition. `file` is "" for one outside the project."""

    file: str
    name: str


class FactIndex:
    """Tests, documentation and vendored code contribute nothing."""

    def __init__(self, snapshot: Snapshot, resolver: Resolver) -> None:
        self.snapshot = snapshot
        self.resolver = resolver
        self._by_kind: dict[type, list[tuple[str, Any]]] = defaultdict(list)
        self._defined: dict[Name, dict[type, Any]] = defaultdict(dict)
        self._files_defining: dict[str, list[str]] = defaultdict(list)
        self._passed_on: dict[str, list[Ref]] = defaultdict(list)
        self._resolved: dict[tuple[str, Ref], Name] = {}
        self._texts: dict[tuple[Name, int], UrlPath] = {}
        self._searched: set[Name] = set()  # by the `resolve` at hand, through modules that pass on all their names
        self._homes = {folder_of(path) for path in snapshot.files if path.endswith(_MANIFESTS)}
        for path in sorted(path for path, file in snapshot.files.items() if file.facts.system):
            if snapshot.files[path].role not in ("test", "docs", "vendored"):
                self._add(path)

    def all(self, kind: type[Fact]) -> list[tuple[str, Fact]]:
        """Each fact of a kind with its file, in the order of paths."""
        return self._by_kind.get(kind, [])

    def definition(self, name: Name, kind: type[Fact]) -> Fact | None:
        """The `Constant`, `Router`, `Handler` or `Table` of that name."""
        found: Fact | None = self._defined.get(name, {}).get(kind)
        return found

    def resolve(self, path: str, ref: Ref) -> Name:
        """Follows imports and aliases. Two references to one thing give the same name, whether it has facts or not."""
        if (path, ref) not in self._resolved:
            self._searched.clear()
            self._resolved[path, ref] = self._follow(path, ref, _MOST_STEPS)
        return self._resolved[path, ref]

    def text(self, path: str, text: UrlPath, steps: int = _MOST_CONSTANTS) -> UrlPath:
        """With its constants filled in. One that is not found stays as "${ref}"."""

        def filled(written: str) -> str:
            ref, has_default, default = written.partition("|")
            name = self.resolve(path, ref)
            if not self.definition(name, Constant) and (setting := _SETTING.search(ref)):
                name = self._only_constant(path, setting[1]) or name
            found = self.definition(name, Constant) if steps else None
            if found and (name, steps) not in self._texts:
                self._texts[name, steps] = self.text(name.file, found.text, steps - 1)
            if found and len(self._texts[name, steps]) <= _LONGEST_CONSTANT:
                return self._texts[name, steps]
            return default if has_default else f"${{{ref}}}"

        return _CONSTANT.sub(lambda found: filled(found[1]), text) if "${" in text else text

    def home(self, path: str) -> str:
        """The nearest folder with a manifest, which bounds what holds for a whole app."""
        return next((folder for folder in folders_above(path) if folder in self._homes), "")

    def _only_constant(self, path: str, last_name: str) -> Name | None:
        """A settings object is often chosen at run time, so a setting goes by its name if all agree on its value."""
        found = {
            each.text: Name(file, each.name)
            for file, each in self.all(Constant)
            if each.name.rpartition(".")[2] == last_name and self.home(file) == self.home(path)
        }
        return found.popitem()[1] if len(found) == 1 else None

    def _add(self, path: str) -> None:
        for fact in self.snapshot.files[path].facts.system:
            self._by_kind[type(fact)].append((path, fact))
            if isinstance(fact, Alias) and fact.name == "*":
                self._passed_on[path].append(fact.target)
            elif isinstance(fact, Constant | Alias | Router | Handler | Table):
                name = fact.model if isinstance(fact, Table) else fact.name
                self._defined[Name(path, name)][type(fact)] = fact
                self._files_defining[name].append(path)

    def _follow(self, path: str, ref: Ref, steps: int) -> Name:
        module, colon, name = ref.rpartition(":")
        if not steps or not ref:
            return Name(path, name)
        if colon:
            return self._in_module(path, Import(module), name, steps - 1) or Name("", name or module)
        if ref[0] == "@":
            files = [file for file in self._files_defining.get(ref, ()) if self.home(file) == self.home(path)]
            main = min(files, key=lambda file: file.count("/"), default="")  # a second program lies deeper
            return self._in_file(main, ref, steps - 1) if main else Name(self.home(path), ref)
        return self._in_file(path, ref, steps - 1)

    def _in_file(self, path: str, name: str, steps: int) -> Name:
        file = self.snapshot.files[path]
        shares_folder = traits_of(path).shares_folder
        for head, rest in _splits(name):
            owner = self._owner(path, head, shares_folder)
            alias = self.definition(Name(owner, head), Alias) if owner else None
            if alias and not f"{name}.".startswith(f"{alias.target}."):
                target = alias.target + rest
                return self._follow(owner, target.replace(":.", ":"), steps)
            if owner and not rest:
                return Name(owner, name)
        first = name.partition(".")[0]
        if not self._declares(path, first):
            for imported in file.facts.imports:
                names_it = first in imported.names or imported.module.endswith(f".{first}")
                if names_it and (found := self._in_module(path, imported, name, steps)):
                    return found
            if found := self._passed_through(path, name, steps):
                return found
            if shares_folder:
                path = next((other for other in self._by_folder[folder_of(path)] if self._declares(other, first)), path)
        return Name(path, name)

    def _passed_through(self, path: str, name: str, steps: int) -> Name | None:
        """Looks in the modules all of whose names the file takes over. Each is searched once."""
        if Name(path, name) in self._searched:
            return None
        self._searched.add(Name(path, name))
        imports = self.snapshot.files[path].facts.imports if traits_of(path).imports_are_members else ()
        for module in (*self._passed_on.get(path, ()), *(each.module for each in imports if "*" in each.names)):
            found = self._follow(path, f"{module.removesuffix(':')}:{name}", steps)
            if found in self._defined or (found.file and self._declares(found.file, name.partition(".")[0])):
                return found
        return None

    def _in_module(self, path: str, imported: Import, name: str, steps: int) -> Name | None:
        resolver = self.resolver.for_file(path)
        if resolver is None or not steps:
            return None
        first, _, rest = name.partition(".")
        whole = resolver.targets(path, imported._replace(names=()))
        imported = imported._replace(names=(first,) if first else ())
        targets = resolver.targets(path, imported) or whole
        files = resolver.linked_files(path, imported, targets)
        if not files:
            return None
        if targets != whole and traits_of(files[0]).imports_are_members:  # `first` is a module in a package
            module = f"{imported.module}{'' if imported.module.endswith('.') else '.'}{first}"
            # `from .carts import carts` in the package hides the module behind its router.
            hiding = None if rest else self._in_file(files[0], first, steps - 1)
            if hiding and Router in self._defined.get(hiding, ()):
                return hiding
            return self._in_module(path, Import(module), rest, steps - 1)
        return self._in_file(next((file for file in files if self._declares(file, first)), files[0]), name, steps - 1)

    def _owner(self, path: str, name: str, shares_folder: bool) -> str:
        files = self._files_defining.get(name, ())
        if Name(path, name) in self._defined:
            return path
        return next((file for file in files if folder_of(file) == folder_of(path)), "") if shares_folder else ""

    def _declares(self, path: str, name: str) -> bool:
        file = self.snapshot.files.get(path)
        symbols = file.facts.symbols if file else ()
        return Name(path, name) in self._defined or any(symbol.name == name for symbol in symbols)

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        folders = defaultdict(list)
        for path, file in self.snapshot.files.items():
            if file.role != "test":
                folders[folder_of(path)].append(path)
        return folders


def _splits(name: str) -> Iterator[tuple[str, str]]:
    """Each leading part of a dotted name with what follows it, the longest first."""
    head = name
    while head:
        yield head, name[len(head) :]
        head = head.rpartition(".")[0]
