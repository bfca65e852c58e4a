"""The third-party packages that an edit adds to a manifest.

Manifests are read line by line, since a patch is seldom a whole document. Where a fragment does not show its
section, a line counts only if it has the unmistakable shape of a dependency.
"""

import re
from collections.abc import Callable, Iterator

from platforms.digest.edit_lines import EditLines
from snapshot.patterns import lazy

_MAX_LINE = 2000
_Reader = Callable[[list[str]], Iterator[str]]

_REQUIREMENTS_FILE = lazy(r"(?:requirements[^/]{0,60}|requirements/[^/]{1,60})\.(?:txt|in)\Z")
_REQUIREMENT = lazy(r"([A-Za-z0-9][\w.-]*+) *+(?:\[[^\]]*+\])? *+(?:([<>=!~]=|[<>@(])|;|#|\\|$)")
_TABLE = lazy(r"\[++([^\]\"]++(?:\"[^\"]*+\"[^\]\"]*+)*+)\]++ *+(?:#|$)")
_KEY = lazy(r"\"?([\w-]++)\"?(\.\w++)? *+= *+(.*+)")
_STRING = lazy(r"\{[^{}]*+\}|\"([^\"]*+)\"|'([^']*+)'|#.*+|(\])")
_TOML_VERSION = lazy(r"[\"'](?:[\^~=<>]++ ?\d|\d++(?:\.[\d*]|[\"'])|\*[\"'])|\{ *+(?:version|git|path|workspace) *+=")
_TOML_SETTINGS = lazy(r"(?:.*[-_])?(?:version|python|edition|resolver|level)|minversion|requires.*")
_REQUIREMENT_LISTS = ("dependencies", "dev-dependencies", "requires")
_JSON_PAIR = lazy(r"\"([^\"]*+)\" *+: *+(?:(\{)|\"([^\"]*+)\")|(\})")
_JSON_VERSION = lazy(r"(?:[\^~]|[<>]?=|[<>])? ?\d++(?:\.[\dx*]|$)|\*$|latest$|(?:workspace|npm|github|catalog):")
_JSON_SETTINGS = frozenset({"version", "node", "npm", "pnpm", "yarn", "vscode", "php"})
_GO_MODULE = lazy(r"(?:require )?([\w-]++\.[\w./~-]++) v\d\S*+ *+(?://(?! indirect).*+)?$")
_GEM = lazy(r"(?:gem|\w++\.add_\w{0,12}dependency)[ (]++['\"]([\w.-]++)['\"]")
_GRADLE = lazy(r"\w++[ (]++(?:platform\()?['\"]([\w.-]++:[\w.-]++)[:'\"]")
_SWIFT_PACKAGE = lazy(r"(?:\.package\((?:name: *+\"[^\"]*+\", *+)?)?url: *+\"[^\"]*/([\w.-]+?)(?:\.git)?\"(?<!\.zip\")")
_PUB_ENTRY = lazy(r"([a-z_]\w*+): *+(.*+)")
_PUB_VERSION = lazy(r"[\"']?(?:[\^<>]=?\d|\d++\.\d++\.\d|any\b)")
_PUB_SETTINGS = ("version", "sdk", "flutter", "ref")
_NUGET = lazy(r"<Package(?:Reference|Version) [^<>]*?\bInclude=\"([\w.-]++)\"")
_MAVEN_TAG = lazy(r"<(/?(?:dependency|plugin|parent|exclusion|project))\b|<(groupId|artifactId)>([\w.-]++)<")


def added_packages(change: EditLines) -> tuple[str, ...]:
    read = _reader(change.edit.path)
    if read is None or not change.additions:
        return ()
    views = change.views()
    known = {_canonical(name) for view in views for name in read(_lines(view.heading, view.old))}
    found = (name for view in views for name in read(_lines(view.heading, view.new)))
    return tuple(dict.fromkeys(name for name in found if _canonical(name) not in known))


def _reader(path: str) -> _Reader | None:
    path = path.replace("\\", "/")
    if path.endswith((".txt", ".in")):
        return _requirements if _REQUIREMENTS_FILE.search(path) else None
    if path.endswith((".csproj", ".props")):
        return _matching(_NUGET)
    return _gems if path.endswith(".gemspec") else _READERS.get(path.rpartition("/")[2])


def _lines(heading: str, text: str) -> list[str]:
    # A heading is the nearest line at the margin, which in TOML may lie in an earlier table.
    lines = [heading, *text.split("\n")] if heading.endswith(("]", "{")) else text.split("\n")
    return [line.strip()[:_MAX_LINE] for line in lines]


def _canonical(name: str) -> str:
    return name.lower().replace("_", "-")


def _matching(pattern: re.Pattern[str]) -> _Reader:
    return lambda lines: (found[1] for line in lines if (found := pattern.match(line)))


def _toml(lines: list[str]) -> Iterator[str]:
    """pyproject.toml, Pipfile and Cargo.toml."""
    table: str | None = None
    in_requirements: bool | None = None  # of the array that is open
    for line in lines:
        if header := _TABLE.match(line):
            table, in_requirements = header[1].strip(), False
            parent, _, name = table.rpartition(".")
            if parent.endswith("dependencies"):
                yield name
            continue
        if pair := _KEY.match(line):
            key, line = pair[1], pair[3]
            in_requirements = line.startswith("[") and _lists_requirements(table, key)
            if not line.startswith("[") and _is_dependency_key(table, pair):
                yield key
        for string in _STRING.finditer(line):
            requirement = _REQUIREMENT.match(string[1] or string[2] or "")
            if requirement and (in_requirements or (in_requirements is None and requirement[2])):
                in_requirements = True  # its version shows what the array around it holds
                yield requirement[1]
            elif string[3]:
                in_requirements = False


def _lists_requirements(table: str | None, key: str) -> bool | None:
    if key in _REQUIREMENT_LISTS:
        return True
    return None if table is None else table.endswith(("optional-dependencies", "dependency-groups"))


def _is_dependency_key(table: str | None, pair: re.Match[str]) -> bool:
    if table is not None:
        return (table.endswith("dependencies") or table in ("packages", "dev-packages")) and pair[1] != "python"
    return _TOML_VERSION.match(pair[3]) is not None and not _TOML_SETTINGS.fullmatch(pair[1][:80])


def _json(lines: list[str]) -> Iterator[str]:
    """package.json and composer.json."""
    section: str | None = None
    for line in lines:
        for key, opens, value, closes in _JSON_PAIR.findall(line):
            if opens or closes:
                section = key
            elif key in _JSON_SETTINGS:
                continue
            elif _JSON_VERSION.match(value) if section is None else _holds_dependencies(section):
                yield key


def _holds_dependencies(section: str) -> bool:
    return section.lower().endswith("dependencies") or section in ("require", "require-dev")


def _pubspec(lines: list[str]) -> Iterator[str]:
    """A dependency has a version, or is followed by the repository or server that it comes from."""
    above = ""
    for entry in filter(None, map(_PUB_ENTRY.match, lines)):
        key, value = entry.groups()
        if key in ("git", "hosted") and above:
            yield above
        elif key not in _PUB_SETTINGS and _PUB_VERSION.match(value):
            yield key
        above = "" if value else key


def _maven(lines: list[str]) -> Iterator[str]:
    element = group = ""
    for line in lines:
        for opened, tag, value in _MAVEN_TAG.findall(line):
            if opened:
                element, group = opened, ""
            elif tag == "groupId":
                group = value
            elif element == "dependency":
                yield f"{group}:{value}" if group else value


_requirements = _matching(_REQUIREMENT)
_gems = _matching(_GEM)
_READERS: dict[str, _Reader] = {
    "pyproject.toml": _toml,
    "Pipfile": _toml,
    "Cargo.toml": _toml,
    "package.json": _json,
    "composer.json": _json,
    "go.mod": _matching(_GO_MODULE),
    "Gemfile": _gems,
    "build.gradle": _matching(_GRADLE),
    "build.gradle.kts": _matching(_GRADLE),
    "pom.xml": _maven,
    "pubspec.yaml": _pubspec,
    "Package.swift": _matching(_SWIFT_PACKAGE),
}
