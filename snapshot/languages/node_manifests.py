"""package.json, tsconfig.json and pnpm-workspace.yaml. Only names and paths are kept, never a script's body."""

import json
import posixpath
import re
from typing import Any

from snapshot.facts import FileFacts
from snapshot.languages.containers import programs_in
from snapshot.languages.shapes import string_of, strings_of, table_at
from snapshot.languages.summary import doc_summary

_STRING = r'("(?:[^"\\\n]++|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*+[\]}])")
_PNPM_PACKAGES = re.compile(r"^packages:((?:.*+)(?:\n(?:[ \t#-].*+)?)*+)", re.MULTILINE)
_MAIN_FIELDS = ("source", "module", "main", "svelte", "browser", "types", "typings")
_DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_KEEP_IMPORTS = ("verbatimModuleSyntax", "preserveValueImports", "importsNotUsedAsValues")
_START_SCRIPTS = ("start", "dev", "serve", "start:dev", "start:prod")
_LINKS = ("workspace:", "file:", "link:", "portal:", ".", "*")  # versions that ask for a local package
_MAJOR = re.compile(r"[~^=v]?(\d++)[\w.+-]*+")
_DEEPEST_CONDITION = 8


def read_package(text: str) -> FileFacts:
    package = _parse(text)
    main = [path for field in _MAIN_FIELDS for path in strings_of(package.get(field))]
    exports = table_at(package, "exports")
    if not any(key.startswith(".") for key in exports):
        exports = {".": package.get("exports")}
    workspaces = package.get("workspaces")
    entries = _leaves(package.get("bin")) + _leaves(exports.get(".")) + main
    starts = strings_of([table_at(package, "scripts").get(name) for name in _START_SCRIPTS])
    entries += (program for script in starts for program in programs_in(script))
    versions = {name: version for field in _DEPENDENCY_FIELDS for name, version in table_at(package, field).items()}
    settings = {
        "entries": list(dict.fromkeys(map(posixpath.normpath, entries))),
        "main": main,
        "exports": _path_map(exports),
        "imports": _path_map(table_at(package, "imports")),
        "workspaces": strings_of(workspaces) or strings_of(table_at(workspaces).get("packages")),
        "dependencies": sorted(versions),
        "from_registry": {name: _major(wanted) for name, wanted in versions.items() if _is_from_registry(wanted)},
        "major": _major(package.get("version")),
        "tsconfig": string_of(package.get("tsconfig")),
        "peers": sorted(table_at(package, "peerDependencies")),
        "starts": bool(starts),
        "has_command": bool(_leaves(package.get("bin"))),
    }
    return FileFacts(
        summary=doc_summary(string_of(package.get("description"))),
        package=string_of(package.get("name")),
        settings=_filled(settings),
    )


def read_tsconfig(text: str) -> FileFacts:
    config = _parse(text)
    options, references = table_at(config, "compilerOptions"), config.get("references")
    references = references if isinstance(references, list) else []
    suffixes = options.get("moduleSuffixes")
    settings = {
        "extends": strings_of(config.get("extends")),
        "references": strings_of([table_at(reference).get("path") for reference in references]),
        "rootDirs": strings_of(options.get("rootDirs")),
        "moduleSuffixes": [each for each in suffixes if isinstance(each, str)] if isinstance(suffixes, list) else [],
        "paths": _path_map(table_at(options, "paths")),
        **{name: string_of(options.get(name)) for name in ("baseUrl", "rootDir", "outDir")},
        "keeps_imports": {name: options[name] not in (False, "remove") for name in _KEEP_IMPORTS if name in options},
    }
    return FileFacts(settings=_filled(settings))


def read_pnpm_workspace(text: str) -> FileFacts:
    packages = _PNPM_PACKAGES.search(text)
    lines = packages[1].split("\n") if packages else []
    items = (item.strip(" \t[]'\"") for line in lines for item in line.partition("#")[0].lstrip(" \t-").split(","))
    return FileFacts(settings=_filled({"workspaces": [item for item in items if item]}))


def _is_from_registry(version: object) -> bool:
    return not string_of(version).startswith(_LINKS)


def _major(version: object) -> str:
    """The first number of a version, or of a range that allows no other; else ""."""
    found = _MAJOR.fullmatch(string_of(version))
    return found[1] if found else ""


def _parse(text: str) -> dict[str, Any]:
    """JSON that may hold comments and trailing commas. A half-edited file declares nothing."""
    try:
        return table_at(json.loads(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))))
    except (ValueError, RecursionError):
        return {}


def _leaves(value: object, depth: int = 0) -> list[str]:
    """The paths under every condition, as any of them may be the one that leads to source."""
    if isinstance(value, dict | list) and depth < _DEEPEST_CONDITION:
        children = value.values() if isinstance(value, dict) else value
        return list(dict.fromkeys(leaf for child in children for leaf in _leaves(child, depth + 1)))
    return strings_of(value)


def _path_map(table: dict[str, Any]) -> dict[str, list[str]]:
    return _filled({pattern: _leaves(value) for pattern, value in table.items()})


def _filled(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value}
