"""Divide source files along the project's own folders. Nothing is merged, and no folder is cut by a guess.

A folder is one part unless it only holds code (`src`), is or holds an app, or is most of its app. An opened folder
gives its subfolders, its main files, and one part for the rest of the files that lie directly in it.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from graph.components.architecture import Kind
from graph.components.entry_points import Start
from graph.components.survey import Survey
from graph.components.words import CONTAINERS, FACADES, common_folder
from graph.imports.base import folders_above, join
from snapshot.languages import traits_of
from snapshot.paths import folder_of, stem_of

_DOMINANT = 0.55  # of an app's code; such a folder is the app's real top
_ONE_SIDE = 0.2  # of an app's code; from there on, a folder in `_SIDES` is opened
_NEARLY_ALL = 0.8
_MANY_SMALL = 0.15  # when no subfolder has this share, the folder is a collection and stays whole
_FEW_MODULES = 8  # an app this small shows every module
_LONGEST_FLAT_LIST = 40
_MOST_MAIN_FILES = 5
_LARGE_FILE = 0.04  # of an app's code
_JVM_ROOT = re.compile(r"(?:^|/)src/\w+/(?:java|kotlin|scala)$")
# The `app` folders of Rails and Laravel.
_APP_FOLDER_MARKERS = ("controllers/application_controller.rb", "Providers/AppServiceProvider.php")
_SIDES = frozenset(("server", "backend", "client", "frontend"))  # of an app that has both under one manifest
_COLLECTIONS = frozenset(("components", "pages", "routes", "views", "widgets"))


class Place(NamedTuple):
    kind: Kind
    home: str
    files: tuple[str, ...]


def divide(survey: Survey, kept: Iterable[Place] = ()) -> list[Place]:
    """The parts of the whole project. Those in `kept` stay parts for as long as they exist."""
    return list(_Divider(survey, kept).app("", survey.sources))


def divide_inside(files: Sequence[str]) -> list[Place]:
    """The subfolders and the modules of one component."""
    subfolders, loose = _contents(common_folder(files), files)
    if len(subfolders) == 1 and not loose:  # a folder with the file that heads it
        subfolders, loose = _contents(next(iter(subfolders)), files)
    return [*(_whole(home, paths) for home, paths in subfolders.items()), *_modules(loose)]


class _Divider:
    def __init__(self, survey: Survey, kept: Iterable[Place]) -> None:
        self._survey = survey
        self._kept = {key_of(place.kind, place.home) for place in kept}
        self._opened = {folder for _, home in self._kept for folder in folders_above(home)}
        self._opened |= {home for kind, home in self._kept if kind == "files"}
        self._above_apps = {folder for app in survey.apps for folder in folders_above(app.root)}

    def app(self, root: str, files: Sequence[str]) -> Iterator[Place]:
        inner = tuple(f"{other}/" for other in self._survey.app_roots if len(other) > len(root))
        return self._folder(root, files, [path for path in files if not path.startswith(inner)], is_top=True)

    def _folder(self, home: str, files: Sequence[str], app: Sequence[str], is_top: bool) -> Iterator[Place]:
        """The parts of an opened folder. `app` holds the files of the app that it lies in."""
        subfolders, loose = _contents(home, files)
        for child, paths in subfolders.items():
            is_new_top = is_top and self._is_top(child, paths, app, len(subfolders) == 1)
            if ("folder", child) in self._kept:
                yield Place("folder", child, tuple(paths))
            elif child in self._survey.app_roots or _JVM_ROOT.search(child):
                yield from self.app(child, paths)
            elif is_new_top or child in self._opened or child in self._above_apps or _only_holds_code(child, paths):
                yield from self._folder(child, paths, app, is_new_top)
            else:
                yield _whole(child, paths)
        if loose:
            yield from self._loose(home, loose, app, is_top)

    def _is_top(self, home: str, files: Sequence[str], app: Sequence[str], is_alone: bool) -> bool:
        """Whether the folder is where most of an app's code really starts."""
        weight, total = self._survey.weight(files), self._survey.weight(app)
        if home.rpartition("/")[2] in _SIDES and weight >= _ONE_SIDE * total and len(_contents(home, files)[0]) > 2:
            return True
        if weight < _DOMINANT * total or home in self._above_apps:
            return False
        if is_alone:
            return True
        weights = [self._survey.weight(paths) for paths in _contents(common_folder(files), files)[0].values()]
        is_collection = home.rpartition("/")[2] in _COLLECTIONS or max(weights, default=0) < _MANY_SMALL * weight
        return _is_container(home) or (len(weights) > 1 and (not is_collection or weight > _NEARLY_ALL * total))

    def _loose(self, home: str, files: list[str], app: Sequence[str], is_top: bool) -> Iterator[Place]:
        modules = _modules(files)
        if any(traits_of(path).is_imported_by_folder for path in files):
            apart = []
        elif ("files", home) in self._kept or not is_top:
            apart = [module for module in modules if key_of("file", module.home) in self._kept]
        else:
            main = self._main_files(modules, app)
            apart = [module for module in modules if module in main or key_of("file", module.home) in self._kept]
        rest = [module for module in modules if module not in apart]
        if len(rest) == 1 and ("files", home) not in self._kept and not traits_of(rest[0].home).is_imported_by_folder:
            apart, rest = modules, []
        yield from apart
        if rest:
            yield Place("files", home, tuple(sorted(path for module in rest for path in module.files)))

    def _main_files(self, modules: list[Place], app: Sequence[str]) -> list[Place]:
        survey = self._survey
        real = [module for module in modules if survey.weight(module.files)]
        weight, total = sum(survey.weight(module.files) for module in real), survey.weight(app)
        is_flat = weight > _NEARLY_ALL * total and len(real) <= _LONGEST_FLAT_LIST
        if is_flat or sum(survey.weight([path]) > 0 for path in app) <= _FEW_MODULES:
            return real

        def is_start(module: Place) -> bool:
            return any(survey.entries.get(path, 0) > Start.SCRIPT for path in module.files)

        def is_main(module: Place) -> bool:
            is_used = len(real) <= 2 * _FEW_MODULES and sum(survey.importers[path] for path in module.files) > 2
            return is_start(module) or is_used or survey.weight(module.files) >= _LARGE_FILE * total

        ranked = sorted(filter(is_main, real), key=lambda one: (not is_start(one), -survey.prominence(one.files)))
        return ranked[:_MOST_MAIN_FILES]


def key_of(kind: Kind | None, home: str) -> tuple[Kind | None, str]:
    """What makes two parts the same one. A module is the same whichever of its files come and go."""
    return kind, join(folder_of(home), stem_of(home)) if kind == "file" else home


def real_place(files: Collection[str], survey: Survey) -> Place | None:
    """The folder or module that holds exactly these source files, if there is one."""
    folder = common_folder(files)
    inside = [path for path in survey.sources if not folder or path.startswith(f"{folder}/")]
    candidates = [Place("folder", folder, tuple(inside))] * bool(folder) + _modules(_contents(folder, inside)[1])
    return next((place for place in candidates if set(place.files) == set(files)), None)


def _contents(folder: str, files: Sequence[str]) -> tuple[dict[str, list[str]], list[str]]:
    """The files of each subfolder, and those that lie directly in the folder."""
    start = len(folder) + bool(folder)
    subfolders: dict[str, list[str]] = defaultdict(list)
    direct: list[str] = []
    for path in files:
        end = path.find("/", start)
        (subfolders[path[:end]] if end > 0 else direct).append(path)
    loose: list[str] = []
    for path in direct:
        namesake = path.rpartition(".")[0]
        heads = namesake in subfolders and traits_of(path).heads_its_folder
        (subfolders[namesake] if heads else loose).append(path)
    return {home: sorted(paths) for home, paths in sorted(subfolders.items())}, loose


def _whole(home: str, files: Sequence[str]) -> Place:
    """Its home is the deepest folder that holds it all, so that a new folder beside that is a new part."""
    return Place("folder", max(home, common_folder(files), key=len), tuple(files))


def _modules(files: Sequence[str]) -> list[Place]:
    """A header and its implementation are one module, and so are a widget and its styles."""
    by_stem: dict[str, list[str]] = defaultdict(list)
    for path in files:
        by_stem[stem_of(path)].append(path)
    return [Place("file", paths[0], tuple(paths)) for paths in by_stem.values()]


def _is_container(home: str) -> bool:
    return home.rpartition("/")[2].lower() in CONTAINERS or f"/{home}".endswith("/src/main")


def _only_holds_code(home: str, files: Sequence[str]) -> bool:
    if any(f"{home}/{marker}" in files for marker in _APP_FOLDER_MARKERS):
        return True
    subfolders, loose = _contents(home, files)
    return _is_container(home) and len(subfolders) > (1 if any(stem_of(path) not in FACADES for path in loose) else 0)
