"""What the rules for components ask about a project's files, each worked out once."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from graph.components.architecture import Links
from graph.components.entry_points import Start, entry_points
from graph.components.words import FACADES, common_folder
from graph.imports.base import folders_above
from graph.system.apps import app_holding, find_apps
from graph.system.model import App
from snapshot.facts import ProjectFile, Snapshot
from snapshot.languages import traits_of
from snapshot.languages.manifests import manifest_reader
from snapshot.paths import folder_of, stem_of

_VERSION = re.compile(r"/v\d+$|[-_]v?\d+(?:\.\d+)+$")
_SMALL_TOOL = 0.05  # of the project's code


class Survey:
    def __init__(self, snapshot: Snapshot, links: Links) -> None:
        self.snapshot, self.files = snapshot, snapshot.files
        # What the tests inside a source file import is no part of the structure.
        self.links: Links = {path: [link for link in own if not link.for_tests] for path, own in links.items()}

    @cached_property
    def sources(self) -> list[str]:
        """The files that shape the map."""
        return sorted(path for path, file in self.files.items() if file.role == "source")

    @cached_property
    def importers(self) -> Counter[str]:
        """How many source files import each file."""
        return Counter(link.target for path in self.sources for link in self.links.get(path, ()))

    @cached_property
    def entries(self) -> dict[str, Start]:
        return entry_points(self.snapshot, self.importers, self.project_name)

    @cached_property
    def apps(self) -> tuple[App, ...]:
        return find_apps(self.snapshot, self.project_name)

    @cached_property
    def app_roots(self) -> frozenset[str]:
        """The folders below the root that hold something that is run, less a workspace's libraries and small tools."""
        has_server = any(app.kind in ("web", "service") for app in self.apps)
        small = _SMALL_TOOL * self.folder_weights[""] if has_server else 0
        run = (app for app in self.apps if app.root and app.kind != "library")
        return frozenset(app.root for app in run if app.kind != "cli" or self.folder_weights[app.root] >= small)

    def app_id_of(self, files: Sequence[str]) -> str | None:
        app = app_holding(common_folder(files), self.apps)
        return app.id if app else None

    @cached_property
    def notes(self) -> dict[str, list[ProjectFile]]:
        """For each folder, the files that speak for it: manifests, then facades, then READMEs."""
        found: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for path, file in self.files.items():
            if (file.facts.summary or file.facts.package) and (order := _note_order(file)) is not None:
                found[folder_of(path)].append((order, path))
        return {folder: [self.files[path] for _, path in sorted(notes)] for folder, notes in found.items()}

    @cached_property
    def project_name(self) -> str:
        name = self.declared_name("") or self.snapshot.root.name
        return (_VERSION.sub("", name) or name).rpartition("/")[2]

    def declared_name(self, folder: str) -> str:
        """What a manifest in the folder calls it, or ""."""
        declared = (note.facts.package for note in self.notes.get(folder, ()) if _note_order(note) == 0)
        return next(filter(None, declared), "")

    def weight(self, paths: Iterable[str]) -> float:
        """How much code the files hold. The root keeps one huge file from outweighing a package."""
        return sum(map(self._weights.__getitem__, paths))

    def prominence(self, paths: Sequence[str]) -> float:
        """How much code the files hold, and less so how often they are imported."""
        return self.weight(paths) * math.log(3 + sum(self.importers[path] for path in paths))

    @cached_property
    def folder_weights(self) -> dict[str, float]:
        """How much source each folder holds, at any depth."""
        weights: dict[str, float] = defaultdict(float)
        for path in self.sources:
            for folder in folders_above(path):
                weights[folder] += self._weights[path]
        return weights

    def is_data(self, paths: Sequence[str]) -> bool:
        """Whether nearly all of several files only hold tables, templates or styles."""
        inert = [path for path in paths if _is_inert(self.files[path])]
        return len(inert) > 3 and self.weight(inert) > 0.8 * self.weight(paths)

    @cached_property
    def _weights(self) -> dict[str, float]:
        return {path: _weight(file) for path, file in self.files.items()}


def _weight(file: ProjectFile) -> float:
    facts = file.facts
    if facts.symbols or facts.startup or traits_of(file.path).is_component:
        return math.sqrt(facts.lines + 1)
    if stem_of(file.path) in FACADES and not facts.imports and facts.lines < 30:
        return 0  # it only marks its folder as a package
    return math.sqrt(facts.lines + 1) / 2  # data, or a list of exports


def _is_inert(file: ProjectFile) -> bool:
    return not (
        file.facts.symbols or file.facts.startup or len(file.facts.imports) > 1 or traits_of(file.path).is_component
    )


def _note_order(file: ProjectFile) -> int | None:
    stem = stem_of(file.path)
    if stem.lower() == "readme":
        return len(FACADES) + 1
    if stem in FACADES and file.language:
        return FACADES.index(stem) + 1
    if file.facts.summary.startswith(traits_of(file.path).package_comment_starts):
        return len(FACADES)  # any file may hold the package's comment
    return 0 if manifest_reader(file.path) else None
