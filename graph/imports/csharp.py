"""C# names, looked up in the namespaces around a file, then in those that it and its project use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graph.imports.base import LanguageResolver, folders_above
from graph.imports.cycles import reachable
from graph.imports.declared import DeclaredNames
from snapshot.facts import FileFacts, Import, Snapshot
from snapshot.languages.csharp_members import TYPE_KINDS
from snapshot.languages.references import REFERENCE
from snapshot.paths import folder_of


class Found(NamedTuple):
    file: str
    name: str  # whole, with its namespace


class _Scope(NamedTuple):
    around: list[str]  # the namespaces that hold the file, the innermost first
    used: list[str]  # namespaces, and types whose members are imported
    aliases: dict[str, str]


class CSharpResolver(LanguageResolver):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._declared = DeclaredNames(self.files)
        self._namespaces: set[str] = set()
        self._projects = {path.rpartition("/")[2]: folder_of(path) for path in self.files if path.endswith(".csproj")}
        self._manifests: dict[str, list[FileFacts]] = defaultdict(list)
        self._global_usings: dict[str | None, list[Import]] = defaultdict(list)
        self._homes: dict[str, str | None] = {folder_of(p): folder_of(p) for p in self.files if p.endswith(".csproj")}
        self._reached: dict[str, set[str] | None] = {}
        self._last_scope: tuple[str, _Scope] | None = None
        for path, file in self.files.items():
            if file.language == "csharp":
                self._add(path, file.facts)
            elif "projects" in file.facts.settings:
                self._manifests[folder_of(path)].append(file.facts)

    def targets(self, path: str, imported: Import) -> list[str]:
        if imported.form == REFERENCE:
            return sorted({found.file for name in imported.names if (found := self.find(path, name))})
        if not imported.form.endswith("namespace"):
            found = self._below(path, self._scope(path).around, imported.module)
            return [found.file] if found else []
        if imported.module not in self._namespaces:
            return []
        # A using alone names no file, so it stands for those of the namespace that the file uses.
        importer = self.files.get(path)
        used = (name for each in (importer.facts.imports if importer else ()) for name in each.names)
        names = (name for name in used if _joined(imported.module, name) in self._declared)
        return sorted({found.file for name in names if (found := self.find(path, name))})

    def outside_package(self, path: str, imported: Import) -> str | None:
        parts = imported.module.split(".")
        if imported.form == REFERENCE or parts[0] == "System" or ".".join(parts[:2]) in self._namespaces:
            return None
        return None if parts[0] in self._namespaces and parts[0] != "Microsoft" else ".".join(parts[:2])

    def find(self, path: str, name: str) -> Found | None:
        """The type that a name, which may be dotted, starts with. ".Name" finds an extension method."""
        scope = self._scope(path)
        first, dot, rest = name.partition(".")
        if first in scope.aliases:
            return self._below(path, scope.around, scope.aliases[first] + dot + rest)
        return self._below(path, (*scope.around, *scope.used), name)

    def parts_of(self, namespace: str, name: str) -> list[str]:
        """The files that declare a type: several, if it is partial."""
        return self._declared.files_of(_joined(namespace, name))

    def _below(self, path: str, namespaces: Sequence[str], name: str) -> Found | None:
        first, *rest = [name] if name.startswith(".") else name.split(".")
        for namespace in namespaces:
            whole = _joined(namespace, first)
            for part in rest:
                if whole not in self._namespaces and f"{whole}.{part}" not in self._declared:
                    break
                whole = f"{whole}.{part}"
            if whole in self._declared and (file := self._declared.find(path, whole, lambda to: self._sees(path, to))):
                return Found(file, whole)
        return None

    def _add(self, path: str, facts: FileFacts) -> None:
        homes = facts.settings.get("namespaces", {})
        for symbol in facts.symbols:
            if symbol.kind in TYPE_KINDS:
                self._declared.add(_joined(homes.get(symbol.name.partition(".")[0], facts.package), symbol.name), path)
        for method in facts.settings.get("extensions", ()):
            self._declared.add(_joined(facts.package, f".{method}"), path)
        self._namespaces.update(*map(_outwards, {facts.package, *homes.values()}))
        self._global_usings[self._project(path)] += (each for each in facts.imports if each.form.startswith("global"))

    def _scope(self, path: str) -> _Scope:
        """Files are resolved one after another, so only the last scope is kept."""
        if self._last_scope is None or self._last_scope[0] != path:
            facts, project = self.files[path].facts if path in self.files else FileFacts(), self._project(path)
            own = {facts.package, *facts.settings.get("namespaces", {}).values()}
            own.update(_joined(facts.package, each.name) for each in facts.symbols[:1])  # it may have nested types
            around = sorted({outer for name in own for outer in _outwards(name)}, key=lambda name: (-len(name), name))
            usings = [each for each in (*self._global_usings[project], *facts.imports) if each.form != REFERENCE]
            written = [each.module for each in usings if not each.names] + list(self._listed(project, "usings"))
            # A using inside a namespace may be relative to it.
            whole = (_joined(outer, name) for name in written for outer in around)
            used = [name for name in whole if name in self._namespaces or name in self._declared]
            aliases = {each.names[0]: each.module for each in usings if each.names}
            self._last_scope = path, _Scope(around, used, aliases)
        return self._last_scope[1]

    def _project(self, path: str) -> str | None:
        """The nearest folder with a .csproj."""
        folder = folder_of(path)
        if folder not in self._homes:
            self._homes[folder] = self._project(folder) if folder else None
        return self._homes[folder]

    def _listed(self, project: str | None, setting: str) -> Iterator[str]:
        """What the project's file, and any Directory.Build.props above it, list."""
        for folder in () if project is None else folders_above(f"{project}/.".lstrip("/")):
            if folder == project or self._homes.get(folder) != folder:
                yield from (value for facts in self._manifests.get(folder, ()) for value in facts.settings[setting])

    def _referred(self, project: str) -> list[str]:
        return [self._projects[name] for name in self._listed(project, "projects") if name in self._projects]

    def _sees(self, path: str, other: str) -> bool:
        project, theirs = self._project(path), self._project(other)
        if project is None or theirs is None or project == theirs:
            return True
        if project not in self._reached:
            reached = reachable([project], self._referred)
            links_files = any(facts.settings["links_files"] for facts in self._manifests[project])
            self._reached[project] = None if links_files else set(reached)
        visible = self._reached[project]
        return visible is None or theirs in visible


def _joined(namespace: str, name: str) -> str:
    return f"{namespace}.{name}" if namespace else name


def _outwards(namespace: str) -> Iterator[str]:
    while namespace:
        yield namespace
        namespace = namespace.rpartition(".")[0]
    yield ""
