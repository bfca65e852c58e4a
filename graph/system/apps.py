"""A project's apps: the parts that are run or shipped on their own, as its manifests and container files tell."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import Any

from graph.imports import RESOLVERS
from graph.imports.base import folders_above, join
from graph.system.app_kinds import CLIENT_MODULES, MANIFEST_ENDINGS, MANIFESTS, STACKS, TEMPLATE_ENDINGS, Stack
from graph.system.model import App, AppKind
from snapshot.facts import ProjectFile, Snapshot
from snapshot.paths import folder_of, stem_of
from snapshot.redact.redactor import redact
from snapshot.resources import NAMES

_SEPARATOR = re.compile(r"[./:]")
_NOT_DEPLOYED = re.compile(r"(?:^|[/.-])(?:tests?|e2e|ci|examples?|docs)[/.-]|(?:^|/)\.")
_PACKAGING = re.compile(r"(?:^|/)(?:docker|deploy(?:ment)?|packaging)$")  # it ships the folder above it
_NAMELESS_END = re.compile(r"(?<!apps)(?<!packages)/(?:app|src)$|^src$")  # `frontend/app` is called Frontend
_TEST_SERVICE = re.compile(r"(?:^|[-_])(?:tests?|e2e|playwright|cypress)(?:$|[-_])")
_SERVER_FILES = ("main", "app", "server", "wsgi", "asgi", "manage", "worker")
_COMPILED = ("go", "rust", "java", "kotlin", "c", "cpp", "swift", "dart", "csharp")
_NOT_PROGRAMS = ("", "css", "html", "shell", "powershell", "sql", "graphql", "protobuf", "terraform")
_FEWEST_TEMPLATES = 3
_MOST_LOOSE_FILES = 3  # beside other apps, so few files at the root only configure them


def find_apps(snapshot: Snapshot, project_name: str = "") -> tuple[App, ...]:
    """Sorted by root. A project with source and no manifest is one app."""
    started = {_PACKAGING.sub("", folder) for folder in _started_folders(snapshot)}
    roots = {"", *(folder_of(path) for path in snapshot.files if _is_manifest(path, snapshot))}
    # A container file marks an app only where it does not just package a part of one.
    roots |= {folder for folder in started if not any(above in roots for above in folders_above(folder) if above)}
    owned: dict[str, list[ProjectFile]] = defaultdict(list)
    nearest = {folder: _nearest(f"{folder}/.", roots) for folder in set(map(folder_of, snapshot.files))}
    for path, file in snapshot.files.items():
        owned[nearest[folder_of(path)]].append(file)
    sources = {root: code for root, files in owned.items() if (code := list(filter(_is_program_source, files)))}
    started |= {_nearest(folder, sources) for folder in started if folder not in sources}
    apps: list[App] = []
    for root in sorted(sources):
        kind, framework = _kind(snapshot, root, owned[root], sources[root], root in started)
        if root or len(sources) == 1 or (framework and kind != "library") or len(sources[root]) > _MOST_LOOSE_FILES:
            shown = redact(root)  # in an id or a title, a credential could no longer be recognised
            name = _NAMELESS_END.sub("", shown).rpartition("/")[2] or redact(project_name or snapshot.root.name)
            taken = {app.id for app in apps} | NAMES.keys()  # a link names either by its id
            slug = next(
                each for each in (_slug(name), _slug(shown), _slug(f"{shown}-app-{len(apps)}")) if each not in taken
            )
            apps.append(App(slug, _title(name) if _NAMELESS_END.sub("", root) else name, root, kind, framework))
    return tuple(apps)


def app_holding(path: str, apps: Iterable[App]) -> App | None:
    """The innermost app that holds the file or folder."""
    holders = (app for app in apps if not app.root or f"{path}/".startswith(f"{app.root}/"))
    return max(holders, key=lambda app: len(app.root), default=None)


def unread_languages(snapshot: Snapshot) -> tuple[str, ...]:
    used = {file.language for file in snapshot.files.values() if _is_program_source(file)}
    return tuple(sorted(used - RESOLVERS.keys()))


def compose_files(snapshot: Snapshot) -> Iterator[tuple[str, dict[str, dict[str, Any]]]]:
    """Each with its services, less those that set up an editor, a test or an example."""
    for path, file in snapshot.files.items():
        if "services" in file.facts.settings and not _NOT_DEPLOYED.search(path):
            services = file.facts.settings["services"].items()
            yield path, {name: service for name, service in services if not _TEST_SERVICE.search(name)}


def built_folder(compose_path: str, service: dict[str, str]) -> str:
    """The folder of the Dockerfile that a compose service is built from."""
    return folder_of(join(folder_of(compose_path), service["context"], service.get("dockerfile", "Dockerfile")))


def _is_manifest(path: str, snapshot: Snapshot) -> bool:
    name, facts = path.rpartition("/")[2], snapshot.files[path].facts
    if name in ("manage.py", "setup.py", "package.json") and join(folder_of(path), "__init__.py") in snapshot.files:
        return False  # inside a Python package it is a file like any other
    if name == "requirements.txt" and "/" in path and join(folder_of(path), "../__init__.py") in snapshot.files:
        return False  # it belongs to a plug-in of the package above
    if name == "package.json":  # one that only sets the type of its modules declares nothing
        return bool(facts.package or facts.settings)
    return name in MANIFESTS or path.endswith(MANIFEST_ENDINGS)


def _is_program_source(file: ProjectFile) -> bool:
    return file.role == "source" and file.language not in _NOT_PROGRAMS


def _nearest(path: str, roots: Container[str]) -> str:
    return next((folder for folder in folders_above(path) if folder in roots), "")


def _started_folders(snapshot: Snapshot) -> Iterator[str]:
    for path, file in snapshot.files.items():
        if file.facts.settings.get("starts") and not (path.endswith("package.json") or _NOT_DEPLOYED.search(path)):
            yield folder_of(path)
    for path, services in compose_files(snapshot):
        yield from (built_folder(path, service) for service in services.values() if "context" in service)


def _kind(
    snapshot: Snapshot, root: str, files: list[ProjectFile], sources: list[ProjectFile], in_container: bool
) -> tuple[AppKind, str]:
    manifests = {file.path.rpartition("/")[2]: file.facts for file in files if folder_of(file.path) == root}
    package = manifests["package.json"].settings if "package.json" in manifests else {}
    package = next((facts.settings for name, facts in manifests.items() if name.endswith(".csproj")), package)
    if root and "package.json" in manifests and "go.mod" not in manifests:  # a Go file here only embeds the front end
        sources = [file for file in sources if file.language != "go"]
    has_main = any(file.facts.startup and file.language in _COMPILED for file in sources)
    has_command = package.get("has_command") or any(
        manifests[name].settings.get("entries") for name in ("pyproject.toml", "setup.cfg") if name in manifests
    )
    # A workspace's server exports its types for its clients, and is no library for that.
    is_deployed = bool(root) and package.get("starts") and (in_container or root.startswith("apps/"))
    is_published = bool(package.get("peers") or (package.get("exports") and not is_deployed))
    stack = _stack(snapshot, root, sources, () if is_published else package.get("dependencies", ()))
    if stack and stack.needs_main and not has_main:
        stack = None
    is_run = (
        has_main
        or "manage.py" in manifests
        or "config.ru" in manifests
        or (not is_published and (in_container or package.get("starts") or "index.html" in manifests))
        or any(_is_server_file(file, stack) for file in sources if not is_published)
        or not any(facts.package for facts in manifests.values())
    )
    serves = has_main and in_container and any(each.module == "net/http" for f in sources for each in f.facts.imports)
    if not (is_run and (stack or serves)):
        if has_command or has_main:
            return "cli", ""
        if package.get("starts") and root.endswith("worker"):
            return "worker", ""
        return "service" if in_container and is_run else "library", ""
    kind = stack.kind if stack else "service"
    templates = sum(file.path.endswith(TEMPLATE_ENDINGS) and "mail" not in file.path for file in files)
    return "web" if kind == "service" and templates >= _FEWEST_TEMPLATES else kind, stack.name if stack else ""


def _stack(snapshot: Snapshot, root: str, sources: list[ProjectFile], dependencies: Iterable[str]) -> Stack | None:
    imports = [each for file in sources if file.language not in ("c", "cpp") for each in file.facts.imports]
    listed = {name for stack in STACKS if stack.needs_no_import for name in stack.packages} & set(dependencies)
    loaded = {each.module for each in imports if not each.deferred}  # a client imports its server's types
    named = {each.module for each in imports}
    return _first_stack(snapshot, root, loaded | listed) or _first_stack(snapshot, root, named)


def _first_stack(snapshot: Snapshot, root: str, modules: set[str]) -> Stack | None:
    used = {name for module in modules - CLIENT_MODULES for name in package_prefixes(module)}
    for stack in STACKS:
        # A framework's own repository is no app of it.
        own = (join(root, top, stack.packages[0], "__init__.py") for top in ("", "src"))
        if used.intersection(stack.packages) and not any(path in snapshot.files for path in own):
            return stack
    return None


def package_prefixes(module: str) -> list[str]:
    """The module, then each shorter name that may be its package."""
    return [module, *(module[: match.start()] for match in reversed(list(_SEPARATOR.finditer(module))))]


def _is_server_file(file: ProjectFile, stack: Stack | None) -> bool:
    is_named = stem_of(file.path) in _SERVER_FILES
    return bool(stack and is_named and any(each.module in stack.packages for each in file.facts.imports))


def _slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-") or "app"


def _title(name: str) -> str:
    if name in ("api", "ui", "cli", "sdk", "db", "mcp"):
        return name.upper()
    return name[:1].upper() + re.sub("[-_]", " ", name[1:])
