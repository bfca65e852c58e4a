"""Ruby's requires, and its constants, which are found whether or not anything requires their files, as in Rails."""

from collections import defaultdict
from collections.abc import Sequence

from graph.imports.base import LanguageResolver, folders_above, join
from graph.imports.nearest import nearest
from snapshot.facts import Import, Snapshot
from snapshot.paths import folder_of

_STANDARD_LIBRARY = """
    base64 benchmark bigdecimal bundler cgi coverage csv date delegate digest English erb etc fcntl fiber fileutils find
    forwardable io ipaddr irb json logger matrix monitor mutex_m net objspace observer open-uri open3 openssl optparse
    ostruct pathname pp prettyprint pstore psych rbconfig readline resolv ripper rubygems securerandom set shellwords
    singleton socket stringio strscan tempfile thread time timeout tmpdir tsort uri weakref yaml zlib
"""
# A project that opens one of these only adds to it.
_NOT_OURS = """
    Array BasicObject Class Comparable Date DateTime Dir Enumerable Exception FalseClass File Float Hash IO Integer
    Kernel Module NilClass Numeric Object Proc Range Regexp Set String Struct Symbol Thread Time TrueClass
    ActionController ActionDispatch ActionMailer ActionView ActiveJob ActiveModel ActiveRecord ActiveSupport Rails
"""
_STANDARD, _REOPENED = frozenset(_STANDARD_LIBRARY.split()), frozenset(_NOT_OURS.split())
_LOAD_FOLDERS = ("lib", "test", "spec")
_MOST_SUPERCLASSES = 12


class RubyResolver(LanguageResolver):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._openings: dict[str, list[str]] = defaultdict(list)  # by a constant's dotted name
        self._on_load_path: dict[str, list[str]] = defaultdict(list)
        self._namespaces: set[str] = set()
        self._parents: dict[str, tuple[str, str]] = {}  # by class: its file, and its superclass as written there
        self._whole_parents: dict[str, str] = {}
        for path, file in self.files.items():
            if file.language != "ruby" or "db/migrate/" in path:  # migrations declare stand-ins for models
                continue
            self._parents |= {name: (path, parent) for name, parent in file.facts.settings.get("parents", {}).items()}
            if "/lib/" in f"/{path}":
                self._on_load_path[f"/{path}".rpartition("/lib/")[2]].append(path)
            for name in {symbol.name for symbol in file.facts.symbols if symbol.kind not in ("method", "function")}:
                self._openings[name].append(path)
                self._namespaces.add(name.rpartition(".")[0])

    def targets(self, path: str, imported: Import) -> list[str]:
        if imported.form in ("require", "relative"):
            return self._required(path, imported)
        if not imported.form and path in self.files:  # a framework's fact names it as the file does
            imported = next((own for own in self.files[path].facts.imports if own.module == imported.module), imported)
        found = self.constant(path, imported.module, imported.form.split()[1:])
        return [found[0]] if found else []

    def outside_package(self, path: str, imported: Import) -> str | None:
        gem = imported.module.partition("/")[0]
        is_ours = f"{gem}.rb" in self._on_load_path or gem in ("", ".", "..")
        return None if imported.form != "require" or is_ours or gem in _STANDARD else gem

    def constant(self, path: str, written: str, nesting: Sequence[str]) -> tuple[str, str] | None:
        """The file and dotted name of a constant, or of its longest known prefix. The nearest scope with it wins."""
        parts = written.removeprefix("::").split("::")
        around = [] if written.startswith("::") or not nesting else [*nesting, *self._superclasses(nesting[0])]
        for scope in (*(name.replace("::", ".") + "." for name in around), ""):
            if self._visible(path, scope + parts[0]) or scope + parts[0] in self._namespaces:
                names = (scope + ".".join(parts[:size]) for size in range(len(parts), 0, -1))
                name = next((name for name in names if self._visible(path, name)), "")
                home = self._home(path, name) if name else None
                return (home, name) if home else None
        return None

    def _superclasses(self, name: str) -> list[str]:
        """The nearest first."""
        found = [name]
        while len(found) <= _MOST_SUPERCLASSES and (parent := self._superclass(found[-1])):
            found.append(parent)
        return found[1:]

    def _superclass(self, name: str) -> str:
        """Its whole name, or "" if it is not in the project."""
        if name in self._parents and name not in self._whole_parents:
            self._whole_parents[name] = ""  # in case the search leads back to this class
            path, written = self._parents[name]
            parts = name.split("::")
            found = self.constant(path, written, ["::".join(parts[:size]) for size in range(len(parts) - 1, 0, -1)])
            parent = found[1].replace(".", "::") if found else ""
            if parent.endswith(written.removeprefix("::")):  # else only a prefix of it is ours
                self._whole_parents[name] = parent
        return self._whole_parents.get(name, "")

    def _visible(self, path: str, name: str) -> list[str]:
        """Source does not see what tests and tools declare."""
        importer, files = self.files.get(path), self._openings.get(name, [])
        if importer and importer.role == "source":
            return [file for file in files if self.files[file].role in ("source", "vendored", "generated")]
        return [file for file in files if file == path or not file.endswith(("_test.rb", "_spec.rb"))]

    def _home(self, path: str, name: str) -> str | None:
        """Of the files that open a class or module, the one named after it."""
        files, parts = self._visible(path, name), name.lower().replace("_", "").split(".")
        for size in range(len(parts), 0, -1):
            ending = "/" + "/".join(parts[-size:]) + ".rb"
            named = [file for file in files if f"/{file}".lower().replace("_", "").endswith(ending)]
            if named and name not in _REOPENED:
                return nearest(path, sorted(named, key=len))
        is_patch = name.partition(".")[0] in _REOPENED and (name in _REOPENED or name.endswith(".Base"))
        return path if path in files else files[0] if len(files) == 1 and not is_patch else None

    def _required(self, path: str, imported: Import) -> list[str]:
        name = imported.module if imported.module.endswith((".rb", ".rake")) else f"{imported.module}.rb"
        if imported.form == "relative":
            options = [join(folder_of(path), name)]
        elif name.startswith("."):  # from the folder that the program is run in
            options = [join(folder, name) for folder in folders_above(path)]
        else:
            options = [join(folder, top, name) for folder in folders_above(path) for top in _LOAD_FOLDERS]
            options += [nearest(path, self._on_load_path[name])] if name in self._on_load_path else []
        return [option for option in options if option in self.files][:1]
