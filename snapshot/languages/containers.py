"""Dockerfiles, compose files and Procfiles: what they build and start. Commands and values are never kept."""

import re
from collections.abc import Iterator

from snapshot.facts import FileFacts
from snapshot.patterns import lazy

_START = lazy(r"^[ \t]*+(?:CMD|ENTRYPOINT)\b((?:.*\\\n)*+.*)", re.MULTILINE)
_PROCESS = lazy(r"^[\w-]++:(.*)", re.MULTILINE)
# A script, the module of `package.module:app`, or the module of `python -m package.module`.
_PROGRAM = lazy(
    r"""(?<![^\s"'\[])(?:([\w./-]+\.(?:py|[cm]?[jt]s))(?![\w.])|([a-z_][\w.]*+):(?:\w*app|application)\b"""
    r"""|python3?["',\s]++-m["',\s]++([a-z_][\w.]*+))"""
)
_YAML_ENTRY = lazy(r"""( *+)["']?([\w.-]++)["']?:(?:[ \t]++["']?([^#"']*+)|$)""")
_PLAIN_PATH = lazy(r"[\w./-]++")
_IMAGE = lazy(r"(?:\$\{[^}]*+\}/?)?([\w./-]++)")


def programs_in(command: str) -> list[str]:
    """The source files and modules that a command line starts."""
    return [next(filter(None, match.groups())).removeprefix("./") for match in _PROGRAM.finditer(command)]


def read_dockerfile(text: str) -> FileFacts:
    return _started(_START.findall(text))


def read_procfile(text: str) -> FileFacts:
    return _started(_PROCESS.findall(text))


def read_compose(text: str) -> FileFacts:
    """`services` gives each its `image` (with the `line`) or the `context` it is built from, and what it `needs`."""
    services: dict[str, dict[str, object]] = {}
    needs: dict[str, list[str]] = {}
    for keys, value, line in yaml_entries(text):
        if keys[0] != "services" or len(keys) < 2:
            continue
        service, field = services.setdefault(keys[1], {}), keys[2:]
        if field == ("image",) and (image := _IMAGE.match(value)):
            service |= {"image": image[1], "line": line}
        elif field in (("build",), ("build", "context")):
            service["context"] = value if _PLAIN_PATH.fullmatch(value) else "."
        elif field == ("build", "dockerfile") and _PLAIN_PATH.fullmatch(value):
            service["dockerfile"] = value
        elif field[:1] == ("depends_on",) and len(field) <= 2:
            service["needs"] = needs.setdefault(keys[1], [])
            needs[keys[1]] += field[1:] or _PLAIN_PATH.findall(value)
    return FileFacts(settings={"services": services} if services else {})


def _started(commands: list[str]) -> FileFacts:
    entries = list(dict.fromkeys(program for command in commands for program in programs_in(command)))
    return FileFacts(settings={"starts": True, "entries": entries} if commands else {})


def yaml_entries(text: str) -> Iterator[tuple[tuple[str, ...], str, int]]:
    """Each value or list item of block-style YAML, with the keys that lead to it and its line."""
    above: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if entry := _YAML_ENTRY.match(line):
            depth = len(entry[1])
            above = [*(each for each in above if each[0] < depth), (depth, entry[2])]
            yield tuple(key for _, key in above), (entry[3] or "").strip(), number
        elif above and line.lstrip().startswith("- "):
            yield tuple(key for _, key in above), line.partition("#")[0].strip(" -\"'"), number
