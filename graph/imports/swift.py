"""Swift's names. A file sees what its own module declares, and what the modules that it imports do.

A module is a target of a Package.swift. Xcode's project files are not read, so all other files count as one module,
in which the nearest declaration wins.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from graph.imports.base import LanguageResolver, folders_above, join
from graph.imports.cycles import reachable
from graph.imports.declared import DeclaredNames
from snapshot.facts import Import, Snapshot
from snapshot.languages.references import REFERENCE
from snapshot.paths import folder_of

_NO_TARGET = ""
# Apple's types that projects often declare too. From another module, the project's needs the module's name before it.
_APPLE_TYPES = frozenset(
    """List Image Text Label Section Group Link Menu Button Color Font Form Table Tab Grid Alert State Environment
    Notification Data Task""".split()  # noqa: SIM905
)
_APPLE_MODULE = re.compile(
    r"Foundation\w*|Swift(?:UI|Data)?|Combine|Dispatch|Darwin|Glibc|Musl|WinSDK|ObjectiveC|os|OSLog|XCTest|Testing|Cocoa"
    r"|Observation|Security|Network|Photos(?:UI)?|Contacts|Charts|Metal|Vision|Accelerate|QuartzCore|AVFoundation|simd"
    r"|(?:UI|App|Web|Map|Store|Cloud|Crypto|Health|Widget|Watch|Sprite|Scene|AR|AV|PDF|Event|Game|Pass|Metal|Activity)Kit"
    r"|Core(?:Data|Graphics|Location|Image|Text|Media|Motion|Bluetooth|ML|Foundation|Services|Video|Audio|Haptics)"
    r"|UserNotifications|AuthenticationServices|LocalAuthentication|SafariServices|UniformTypeIdentifiers|AppIntents"
    r"|MobileCoreServices|SystemConfiguration|CommonCrypto|ImageIO|MessageUI|PackageDescription|Synchronization|_\w+"
    r"|NaturalLanguage|QuickLook|LinkPresentation|Intents|Translation|AudioToolbox|CoreTransferable|RegexBuilder|Speech"
    r"|JavaScriptCore|BackgroundTasks|TipKit|CallKit|PencilKit|RealityKit|IOKit|MediaPlayer"
)


class SwiftResolver(LanguageResolver):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        code = {path: file for path, file in self.files.items() if file.language == "swift"}
        self._targets = {
            join(folder_of(path), folder): re.sub(r"\W", "_", name)
            for path, file in code.items()
            for name, folder in file.facts.settings.get("targets", {}).items()
        }
        self._modules = {path: self._find_module(path) for path in code}
        self._own_names = {*self._modules.values(), *(part for path in code for part in path.split("/")[:-1])}
        self._declared = DeclaredNames(self.files)
        self._exports: dict[str, set[str]] = defaultdict(set)
        method_files: dict[str, set[str]] = defaultdict(set)
        for path, file in code.items():
            for name in file.facts.settings.get("declares", ()):
                self._declared.add(name, path)
            for symbol in file.facts.symbols:
                method_files[symbol.name.rpartition(".")[2]].add(path)
            self._exports[self._modules[path]] |= {
                each.module for each in file.facts.imports if each.form == "exported"
            }
        for path, file in code.items():
            for name in file.facts.settings.get("adds", ()):
                if len(method_files[name]) == 1:  # the receiver's type is not known, so the name alone must tell
                    self._declared.add(f".{name}", path)

    def targets(self, path: str, imported: Import) -> list[str]:
        """Importing a module points at no file; the names that are used from it do."""
        if imported.form != REFERENCE:
            return []
        tests = self._visibility(path)
        return sorted({file for name in imported.names for file in self._files_named(path, name, tests)})

    def outside_package(self, path: str, imported: Import) -> str | None:
        is_ours = imported.form in (REFERENCE, "testable") or imported.module in self._own_names
        return None if is_ours or _APPLE_MODULE.fullmatch(imported.module) else imported.module

    def visible(self, path: str, others: Sequence[str]) -> list[str]:
        """Those of the other Swift files whose declarations `path` sees, with its own module's first."""
        return [other for sees in self._visibility(path) for other in others if sees(other)]

    def _find_module(self, path: str) -> str:
        for folder in folders_above(path):
            if folder in self._targets:
                return self._targets[folder]
            package, _, group = folder_of(folder).rpartition("/")
            # The manifest may compute its targets, or give the whole of `Sources` to one.
            is_usual = group in ("Sources", "Tests") and self._targets.keys().isdisjoint((folder_of(folder), package))
            if is_usual and join(package, "Package.swift") in self.files:
                return folder.rpartition("/")[2]
        return _NO_TARGET

    def _visibility(self, path: str) -> list[Callable[[str], bool]]:
        """Tests for the files that `path` sees: those of its own module, which hide those of the imported ones."""
        file = self.files.get(path)
        own = self._modules[path] if path in self._modules else self._find_module(path)
        imported = (each.module for each in (file.facts.imports if file else ()) if each.form != REFERENCE)
        seen = set(reachable([own, *imported], lambda module: self._exports.get(module, ())))
        hidden = ("tooling", "docs", "vendored") if own == _NO_TARGET and file and file.role == "source" else ()
        return [
            lambda other: self._modules[other] == own and self.files[other].role not in hidden,
            lambda other: self._modules[other] != own and self._modules[other] in seen,
        ]

    def _files_named(self, path: str, name: str, tests: list[Callable[[str], bool]]) -> Iterator[str]:
        """`A.B` names the files of both. A type nested in one that the file declares or extends comes first."""

        def find(dotted: str) -> str | None:
            found = (self._declared.find(path, dotted, test) for test in tests)
            return next(filter(None, found), None) if dotted in self._declared else None

        if name in _APPLE_TYPES and path in self.files and self.files[path].role != "test":
            tests = tests[:1]
        parts = [name] if name[0] == "." else name.split(".")
        if len(parts) > 1 and parts[0] not in self._declared and parts[0] in self._own_names:
            del parts[0]  # the module's name
        scopes = self.files[path].facts.settings.get("scopes", ()) if path in self.files else ()
        # A bare call may be to a method that an extension adds to the enclosing type.
        spellings = (*(f"{scope}.{parts[0]}" for scope in scopes), parts[0], f".{parts[0]}")
        first = next(filter(find, spellings if scopes and not name.islower() else spellings[:-1]), parts[0])
        yield from filter(None, (find(".".join((first, *parts[1:size]))) for size in range(1, len(parts) + 1)))
