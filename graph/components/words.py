"""Paths and identifiers as words, and words as names that a person would write."""

import re
from collections.abc import Iterable

from snapshot.paths import folder_of
from snapshot.redact.redactor import redact


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Folders that only hold code, and say nothing about it.
CONTAINERS = _set("src source sources lib libs pkg internal packages apps crates java kotlin scala")
# Files that stand for their folder, the most telling first.
FACADES = ("__init__", "doc", "package-info", "mod", "lib", "index")
# Names of code that everything uses and that belongs to no feature.
HELPERS = _set(
    "common compat constants consts defaults errors exceptions helpers shared typing util utilities utils version"
)

_ACRONYMS = _set(
    "abi acl ai amqp ansi api asgi ast aws cgi ci cli cpu crud css csv dag db dns dom dsl dto ffi ftp gcp gis gpu gui "
    "html http https id ide io ip ipc ir jit jni js json jsx jvm jwt llm lsp mcp ml nlp ocr orm os pdf png rpc "
    "rss sdk smtp sql ssa sse ssh ssl ssr svg tcp tls toml tui udp ui uri url utf uuid vcs vfs vm wasm wsgi xml yaml"
)
_SPELLINGS = {
    "cmd": "commands",
    "conf": "configuration",
    "db": "database",
    "dec": "decoder",
    "enc": "encoder",
    "fs": "file system",
    "github": "GitHub",
    "graphql": "GraphQL",
    "grpc": "gRPC",
    "i18n": "i18n",
    "include": "headers",
    "ios": "iOS",
    "javascript": "JavaScript",
    "macos": "macOS",
    "mysql": "MySQL",
    "oauth": "OAuth",
    "postgresql": "PostgreSQL",
    "sqlite": "SQLite",
    "typescript": "TypeScript",
    "util": "utilities",
    "utils": "utilities",
}
_WORD = re.compile(
    r"(?:(?:Java|Type)Script|GitHub)(?![a-z])|[A-Z]{2,}+s(?![a-z])|[A-Z]{1,12}(?![a-z])\d*+|[A-Z]?[^\W_A-Z]++"
)


def common_folder(paths: Iterable[str]) -> str:
    folders = {folder_of(path) + "/" for path in paths}
    first, last = min(folders).split("/"), max(folders).split("/")
    shared = next((n for n, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first) - 1)
    return "/".join(first[:shared])


def words_of(label: str) -> list[str]:
    return _WORD.findall(label)


def is_helper(label: str) -> bool:
    words = words_of(label.lower())
    return bool(words) and words[-1] in HELPERS and (len(words) == 1 or words[0] in HELPERS | {"internal"})


def spelled_out(label: str, identifiers: Iterable[str]) -> str:
    """A run-together label as the project's own identifiers divide it: `uimanager` beside `UIManagerModule`."""
    if not label.islower() or not label.isalpha():
        return label
    for identifier in identifiers:
        start = identifier.lower().find(label)
        found, after = identifier[start : start + len(label)], identifier[start + len(label) :][:1]
        if start >= 0 and found[0].isupper() and not after.islower() and len(words_of(found)) > 1:
            return found
    return label


def phrase(label: str) -> str:
    """`http_client` and `HttpClient` as `HTTP client`, fit for the middle of a name."""
    words = words_of(redact(label))  # once split into words, a credential could not be recognised
    if len(words) > 1 and words[0].isdigit():  # it only keeps folders in order
        words = words[1:]
    return " ".join(_spell(word, alone=len(words) == 1) for word in words) or label


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def _spell(word: str, alone: bool) -> str:
    lower = word.lower()
    if lower in _SPELLINGS and (alone or not _SPELLINGS[lower].islower()):
        return _SPELLINGS[lower]
    if lower.rstrip("0123456789") in _ACRONYMS or word.isupper():
        return word.upper()
    return lower[:-1].upper() + "s" if lower.endswith("s") and lower[:-1] in _ACRONYMS else lower
