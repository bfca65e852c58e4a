"""Give every file its role, taking account of the project's sub-projects and main languages."""

from collections.abc import Collection, Iterable, Mapping

from snapshot.facts import ProjectFile, Role
from snapshot.git.ignore import parent_folder
from snapshot.languages import language_of, traits_of
from snapshot.patterns import lazy
from snapshot.roles import role_of

_MEMBER_MARKERS = (
    "/package.json",
    "/pyproject.toml",
    "/setup.py",
    "/Cargo.toml",
    "/go.mod",
    "/pubspec.yaml",
    "/Package.swift",
)
_SITE_MARKERS = (
    *(f"/docusaurus.config.{ending}" for ending in ("js", "mjs", "ts")),
    *("/siteConfig.js", "/_config.yml", "/book.toml"),
)
_FLUTTER_PLATFORMS = ("android", "ios", "linux", "macos", "web", "windows")
_EXAMPLE_MEMBER = lazy(r"(?:^|/)(?:example(?:[-_][^/]++)?|[^/]+_example)/$")
_IMPORTS_TOOLS = lazy(r"(?:[@~]/|[./]*+)tools(?:[./]|$)")
_SCRIPT_ENDINGS = (".sh", ".bash", ".zsh", ".ps1")
_SCRIPTS_AS_SOURCE = 0.25  # of the source files; fewer only build and ship the rest


def roles_of(paths: Collection[str]) -> dict[str, Role]:
    packages = {folder[:-1] for folder in _folders_with(("/__init__.py",), paths)}
    members, sites = _folders_with(_MEMBER_MARKERS, paths), tuple(_folders_with(_SITE_MARKERS, paths))
    roles = {path: role_of(path, packages) for path in paths}
    runners = _flutter_runners(paths)
    for path in _having("source", roles):
        if path.startswith(sites):
            roles[path] = "docs"
        elif path.startswith(runners):
            roles[path] = "tooling"
        elif _is_test_outside_package(path, packages):
            roles[path] = "test"
        elif member := _member_of(path, members):
            roles[path] = _role_in_member(path, member, packages)
    sources = _having("source", roles)
    scripts = [path for path in sources if path.endswith(_SCRIPT_ENDINGS)]
    if len(scripts) < _SCRIPTS_AS_SOURCE * len(sources):
        roles |= dict.fromkeys(scripts, "tooling")
    if not sources:  # a collection of scripts or examples is about those
        roles |= dict.fromkeys(filter(_is_plain_code, _having("tooling", roles)), "source")
    return roles


def imported_tools(files: Mapping[str, ProjectFile]) -> list[str]:
    """The files of a `tools` folder that nearby source imports, which makes them source too."""
    by_parent: dict[str, list[str]] = {}
    for path, file in files.items():
        if file.role == "tooling" and "/tools/" in f"/{path}" and _is_plain_code(path):
            by_parent.setdefault(path[: f"/{path}".index("/tools/")], []).append(path)
    if not by_parent:
        return []
    importers = [
        path
        for path, file in files.items()
        if file.role == "source" and any(_IMPORTS_TOOLS.match(imported.module) for imported in file.facts.imports)
    ]
    used = (parent for parent in by_parent if any(path.startswith(parent) for path in importers))
    return [path for parent in used for path in by_parent[parent]]


def _having(role: Role, roles: dict[str, Role]) -> list[str]:
    return [path for path, its_role in roles.items() if its_role == role]


def _folders_with(markers: tuple[str, ...], paths: Iterable[str]) -> set[str]:
    """Folders below the root, each ending in "/"."""
    return {parent_folder(path) for path in paths if path.endswith(markers)}


def _flutter_runners(paths: Iterable[str]) -> tuple[str, ...]:
    """The folders that only launch a Flutter app on each platform. A plugin has no main file, and keeps its own."""
    apps = (path.removesuffix("lib/main.dart") for path in paths if path.endswith("lib/main.dart"))
    return tuple(f"{app}{platform}/" for app in apps for platform in _FLUTTER_PLATFORMS)


def _member_of(path: str, members: set[str]) -> str:
    folder = parent_folder(path) if members else ""
    while folder and folder not in members:
        folder = parent_folder(folder)
    return folder


def _role_in_member(path: str, member: str, packages: set[str]) -> Role:
    """`backend/scripts/` is tooling as `scripts/` is, unless it is a Python package."""
    if _EXAMPLE_MEMBER.search(member):
        return "tooling"
    within = path.removeprefix(member)
    return "source" if member + within.partition("/")[0] in packages else role_of(within)


def _is_test_outside_package(path: str, packages: set[str]) -> bool:
    """A nested `test` folder is a library for the tests of others only inside a package."""
    above, nested, _ = path.partition("/test/")
    return bool(nested) and traits_of(path).has_package_files and above not in packages


def _is_plain_code(path: str) -> bool:
    return bool(language_of(path)) and "/." not in f"/{path}" and role_of(path.rpartition("/")[2]) == "source"
