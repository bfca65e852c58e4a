"""Find the project's own names in a selection.

A selection that is just a name always counts. Within a sentence a name must stand out from ordinary words, since
projects are full of functions called `run` and `add`.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePosixPath
from posixpath import dirname

from graph.components.architecture import Component
from graph.system.model import Route
from knowledge.bank.mentions import stands_in
from knowledge.bank.terms import normalise, plural
from snapshot.facts import ProjectFile, Snapshot, Symbol

MOST_NAMESAKES = 3
_SHORTEST_PLAIN_NAME = 4
_ROUTE_FOLDER = r"(?:\([\w.-]++\)|\[++[\w.-]++\]++)"  # such as `(shop)` and `[id]`
_PATH = rf"(?:[\w@./\\-]|(?<=/){_ROUTE_FOLDER}|(?<![\w\[]){_ROUTE_FOLDER}(?=/))++"
_ASCII_PATH = re.compile(_PATH, re.ASCII)
_ANY_PATH = re.compile(_PATH)
_NAME = r"[A-Za-z_$][\w$]*+(?:(?:\.|::)[A-Za-z_$][\w$]*+)*+"
_KIND = "function|method|class|type|struct|interface|enum|constant|函数|方法|类"
_NO_NAME = "(?!(?:now|is|was|has|that|which|to|in|for|and|also|will|can)\\b)"  # "the class now caches"
_NAMES = re.compile(_NAME, re.ASCII)
_SPELLED_AS_CODE = re.compile(r"[_$.:]|[a-z0-9][A-Z]")
_CONSTANT_OR_TYPE = re.compile(r"(?<![\w./])(?:[A-Z][A-Z\d_]{4,}|[A-Za-z][a-z\d]+[A-Z_]\w+|(?<=`)\w+(?=`))\b", re.ASCII)
_ELEMENT = re.compile(r"</?([A-Z][\w.]*+) ?/?>")
_OWN_SCOPE = re.compile(r"^(?:crate|self|super|this)\.")
_ROUTE_PARAMETER = re.compile(r"(?<=/)[:{<\[][^/]++")
_MARKED_AS_CODE = re.compile(
    rf"`({_NAME})|\b({_NAME})(?=\(| ?(?:{_KIND}))|(?<![A-Za-z])(?:{_KIND}) ?\b{_NO_NAME}({_NAME})"
    r"|(?<=[a-z,] )([A-Z]\w++)",  # a capital in mid-sentence
    re.ASCII,
)


def files_in(text: str, snapshot: Snapshot, near: Collection[str]) -> list[ProjectFile]:
    """The files named by path, path ending or dotted module. Of files with one name, those in `near` come first."""
    words = [word.replace("\\", "/").rstrip(".") for word in _ASCII_PATH.findall(text) + _ANY_PATH.findall(text)]
    root = _root_as_word(snapshot)
    names = [word.removeprefix(root).removeprefix("./") for word in words if "." in word or "/" in word]
    by_stem: dict[str, list[ProjectFile]] = {}
    for file in snapshot.files.values():
        by_stem.setdefault(_stem(file.path), []).append(file)
    found: list[ProjectFile] = []
    for name in dict.fromkeys([*names, bare(text)]):
        module = name.replace(".", "/")
        alike = by_stem.get(_stem(name), []) + by_stem.get(_stem(module), [])
        fitting = {file.path: file for file in alike if _is_called(file, name, module)}
        ranked = sorted(fitting.values(), key=lambda file: _standing(file, near))
        found += [fitting[name]] if name in fitting else ranked[:MOST_NAMESAKES]
    return list({file.path: file for file in found}.values())


def symbols_in(text: str, snapshot: Snapshot, near: Collection[str]) -> list[tuple[ProjectFile, Symbol]]:
    """The symbols that the text names. An ordinary word matches only symbols of the files in `near`."""
    names = list(dict.fromkeys(name.replace("::", ".") for name in _NAMES.findall(text)))
    marked = {name for groups in _MARKED_AS_CODE.findall(text) for name in groups} | {bare(text)}
    last_parts = {name.rpartition(".")[2] for name in names}
    defined: dict[str, list[tuple[ProjectFile, Symbol]]] = {}
    for file in snapshot.files.values():
        for symbol in file.facts.symbols:
            if (last := symbol.name.rpartition(".")[2]) in last_parts:
                defined.setdefault(last, []).append((file, symbol))
    found: list[tuple[ProjectFile, Symbol]] = []
    for name in names:
        stands_out = name in marked or _SPELLED_AS_CODE.search(name)
        fitting = [
            (file, symbol)
            for file, symbol in defined.get(name.rpartition(".")[2], [])
            if goes_by(name, file.path, symbol.name)
            and (stands_out or (file.path in near and len(name) >= _SHORTEST_PLAIN_NAME))
        ]
        found += sorted(fitting, key=lambda pair: _standing(pair[0], near))[:MOST_NAMESAKES]
    return list({(file.path, symbol.name): (file, symbol) for file, symbol in found}.values())


def goes_by(name: str, path: str, defined: str) -> bool:
    """Whether a name may mean what a file defines. It may begin with that file's module, or with its package."""
    name, module = _OWN_SCOPE.sub("", name), PurePosixPath(path).with_suffix("").parts
    return any(".".join(["", *scope, defined]).endswith(f".{name}") for scope in (module, module[:-1]))


def routes_in(text: str, routes: Iterable[Route]) -> list[Route]:
    """Those that the whole selection names, with or without a method, however it writes their parameters."""
    method, _, path = bare(text).rpartition(" ")
    if not path.startswith("/"):
        return []
    wanted = _shape(path.partition("?")[0])
    return [one for one in routes if _shape(one.path) == wanted and (one.method in (method, "ANY") or not method)]


def unlisted_names_in(text: str, found: Collection[str]) -> list[str]:
    """Names that may be constants or type aliases: the whole selection, or words that are spelled as only code is."""
    words = [bare(text)] if _NAMES.fullmatch(bare(text)) else _CONSTANT_OR_TYPE.findall(text)
    known = {part for name in found for part in name.split(".")}
    return [word for word in dict.fromkeys(words) if word.rpartition(".")[2] not in known][:MOST_NAMESAKES]


def folders_in(text: str, snapshot: Snapshot) -> list[str]:
    """A folder is named by a path with a slash, or by a selection that is just its name or that of its package."""
    folders = {path[:at] for path in snapshot.files for at, letter in enumerate(path) if letter == "/"}
    name = bare(text)
    manifests = (file for file in snapshot.files.values() if file.facts.package == name and not file.language)
    packages = [dirname(file.path) for file in manifests if name and "/" in file.path]
    return list(dict.fromkeys(packages + paths_in(text, folders, snapshot)))[:MOST_NAMESAKES]


def paths_in(text: str, paths: Collection[str], snapshot: Snapshot) -> list[str]:
    """Those that the text names, whole or by their ending."""
    words = [bare(text), *(word.rstrip(".") for word in _ANY_PATH.findall(text) if "/" in word or "." in word[:-1])]
    root, found = _root_as_word(snapshot), list[str]()
    for word in words:
        name = word.replace("\\", "/").removeprefix(root).removeprefix("./").rstrip("/")
        found += [name] if name in paths else sorted(path for path in paths if path.endswith(f"/{name}"))
    return list(dict.fromkeys(found))[:MOST_NAMESAKES]


def components_in(text: str, components: Iterable[Component]) -> Iterator[Component]:
    """A name of one English word must be written with its capital, or be called a component."""
    prose, words = normalise(text), set(_ASCII_PATH.findall(text.replace(". ", " ").rstrip(".")))
    for component in components:
        name = normalise(component.name)
        is_one_word = name.isascii() and " " not in name
        phrases = [f"{name} component", f"{name}组件"] if is_one_word else [name]
        is_capitalised = not component.name.islower() and component.name in words
        if prose in (name, normalise(component.id)) or is_capitalised or any(stands_in(one, prose) for one in phrases):
            yield component


def has_term(text: str, term: str) -> bool:
    prose, name = normalise(text), normalise(term)
    return stands_in(name, prose) or stands_in(plural(name), prose)


def _root_as_word(snapshot: Snapshot) -> str:
    """A word ends at a colon, so it holds no drive letter."""
    return re.sub(r"^[A-Za-z]:", "", snapshot.root.as_posix()) + "/"


def _shape(route_path: str) -> str:
    return _ROUTE_PARAMETER.sub("{}", route_path).rstrip("/")


def bare(text: str) -> str:
    """A name without the quotes, brackets and punctuation that were selected with it."""
    name = text.strip(" \t\n`'\"“”‘’,;:，。").rstrip(".").removesuffix("()")
    return element[1] if (element := _ELEMENT.fullmatch(name)) else name


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _is_called(file: ProjectFile, name: str, module: str) -> bool:
    path = f"/{file.path}"
    return path.endswith(f"/{name}") or bool(file.language and path.rpartition(".")[0].endswith(f"/{module}"))


def _standing(file: ProjectFile, near: Collection[str]) -> tuple[bool, bool, int, str]:
    return file.path not in near, file.role != "source", file.path.count("/"), file.path
