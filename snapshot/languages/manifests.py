"""The registry of manifests and READMEs: files that are not code, yet name and describe a part of the project."""

import fnmatch
import re
from collections.abc import Callable

from snapshot.facts import FileFacts
from snapshot.loading import load

Reader = Callable[[str], FileFacts]

# By file name, in any letter case; `*` stands for any run of characters. A reader is loaded on first use.
MANIFESTS = {
    "package.json": "node_manifests.read_package",
    "*tsconfig*.json": "node_manifests.read_tsconfig",
    "jsconfig*.json": "node_manifests.read_tsconfig",
    "pnpm-workspace.yaml": "node_manifests.read_pnpm_workspace",
    "pyproject.toml": "python_manifests.read_pyproject",
    "setup.cfg": "python_manifests.read_setup_cfg",
    "go.mod": "go.read_module",
    "go.work": "go.read_module",
    "cargo.toml": "cargo.read_cargo",
    "*.gemspec": "ruby.read_gemspec",
    "*.csproj": "csproj.read_project",
    "directory.build.props": "csproj.read_project",
    "pubspec.yaml": "pubspec.read_pubspec",
    "package.swift": "swift_package.read_package",
    "composer.json": "composer.read_composer",
    "dockerfile": "containers.read_dockerfile",
    "dockerfile.prod*": "containers.read_dockerfile",
    "*.dockerfile": "containers.read_dockerfile",
    "containerfile": "containers.read_dockerfile",
    "procfile": "containers.read_procfile",
    "compose*.y*ml": "containers.read_compose",
    "docker-compose*.y*ml": "containers.read_compose",
    "readme": "readme.read",
    "readme.md": "readme.read",
    "readme.mdx": "readme.read",
    "readme.markdown": "readme.read",
    "readme.rst": "readme.read",
    "readme.txt": "readme.read",
    "readme.adoc": "readme.read",
}

_READERS = tuple(MANIFESTS.values())
_NAMES = re.compile("|".join(f"({fnmatch.translate(name)})" for name in MANIFESTS), re.IGNORECASE)
# A configuration that others extend may have any name, so it is known by the package that shares it.
_SHARED_TSCONFIG = re.compile(
    r"(?:^|/)(?:base|(?:[\w-]*(?:ts-?config|typescript)[\w-]*"
    r"|(?:packages|tooling|libs)/[\w-]*config[\w-]*)/[^/]+)\.json$"
)


def manifest_reader(path: str) -> Reader | None:
    match = _NAMES.match(path.rpartition("/")[2])
    if not match and path.endswith(".json") and _SHARED_TSCONFIG.search(path):
        return _reader("node_manifests.read_tsconfig")
    return _reader(_READERS[match.lastindex - 1]) if match and match.lastindex else None


def _reader(name: str) -> Reader:
    reader: Reader = load(f"snapshot.languages.{name}")
    return reader
