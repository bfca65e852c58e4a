"""The operations of an OpenAPI or Swagger file, and the libraries that serve such a file whole."""

import json
from collections.abc import Iterator
from typing import Any

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile
from snapshot.frameworks.matches import in_code
from snapshot.languages.lexer import LineIndex
from snapshot.languages.shapes import string_of, table_at
from snapshot.patterns import lazy
from snapshot.system_facts import OPENAPI_GUARD, Handler, Operation, ServedOperations, UrlPath
from snapshot.text import well_formed

# Most YAML and JSON files concern no framework, so only those with the usual names are opened.
_NAMES = ("api.yaml", "api.yml", "openapi.json", "swagger.yaml", "swagger.yml", "swagger.json", "spec.yaml", "spec.yml")

_SECTION = r"""(?m)^["']?{}["']?:(.*+(?:\n(?:[ #-].*+)?)*+)"""
_PATHS, _SERVERS, _SECURITY = (lazy(_SECTION.format(key)) for key in ("paths", "(?:servers|basePath)", "security"))
_KEY = lazy(r"""(?m)^(?P<indent> ++)["']?(?P<name>/[^\s"']*?|[\w-]++)["']?:(?: ++["']?(?P<value>.*+))?$""")
_JSON_PATH = lazy(r'"(\\?/[^"\n]*+)"\s*+:')
_NAME = lazy(r"[\w. -]*+")
_URL = lazy(r"""(?:\A *+|\burl: *+)["']?((?:/|http)[^\s"']*+)""")
_BASE = lazy(r"(?:https?://[^/]*+)?([\w/.-]*+)")
_ASKS_FOR_NOTHING = lazy(r"\s*+\[\s*+\]|(?:\s*+- .*+)*?\s*+- \{\}")

_CONNEXION = lazy(r"""\.add_api\(\s*+(?:specification=)?([^\n]*+(?:\n[ \t]++\w++=.*+)*+)""")
_NODE = lazy(r"\bregister\(\s*+\w*?[gG]lue\w*+|\bnew OpenAPIBackend\(|\boperationHandlers:")
_FILE_NAME = lazy(r"""(?<=["'/])([\w.-]{1,80}\.ya?ml|(?:openapi|swagger)\.json)["']""")
_PREFIX = lazy(r"""\b(?:base_path=|(?:prefix|apiRoot): )["'](/[\w/-]*+)["']""")


def _read(source: SourceFile) -> Iterator[Operation | Handler]:
    read = _from_json if source.path.endswith(".json") else _from_yaml
    if operations := list(read(source.text)):
        yield from operations
        yield Handler(OPENAPI_GUARD, 1, demands_login=True)


def _from_yaml(text: str) -> list[Operation]:
    """A path, its methods and their fields are told apart by their indents, of one, two and three steps."""
    if not (paths := _PATHS.search(text)):
        return []
    servers, security = _SERVERS.search(text), _SECURITY.search(text)
    url = _URL.search(servers[1]) if servers else None
    base, is_secured = _base(url[1] if url else ""), bool(security and not _ASKS_FOR_NOTHING.match(security[1]))
    found: list[Operation] = []
    path, step, in_operation, lines = "", 0, False, LineIndex(text)
    for key in _KEY.finditer(text, paths.start(), paths.end()):
        indent, name = len(key["indent"]), key["name"]
        if name.startswith("/") and step in (0, indent):
            path, step, in_operation = name, indent, False
        elif indent == 2 * step:
            if in_operation := name.upper() in HTTP_METHODS:
                found.append(Operation("", name.upper(), path, lines.line_at(key.start()), base, is_secured))
        elif in_operation and indent == 3 * step:
            if name == "operationId":
                found[-1] = found[-1]._replace(name=_name(key["value"] or ""))
            elif name == "security":
                is_open = _ASKS_FOR_NOTHING.match(text, text.index(":", key.end("name")) + 1)
                found[-1] = found[-1]._replace(is_secured=not is_open)
    return found


def _from_json(text: str) -> Iterator[Operation]:
    try:
        document = table_at(json.loads(text))
    except (ValueError, RecursionError):  # half-edited
        return
    servers = document.get("servers")
    first = table_at(servers[0]) if isinstance(servers, list) and servers else {}
    base = _base(string_of(first.get("url") or document.get("basePath")))
    lines = LineIndex(text)
    line_of = {key[1].replace("\\/", "/"): lines.line_at(key.start()) for key in _JSON_PATH.finditer(text)}
    for path in table_at(document, "paths"):
        for method in HTTP_METHODS if path.startswith("/") else ():
            if operation := table_at(document, "paths", path, method.lower()):
                name = _name(string_of(operation.get("operationId")))
                is_secured = _demands_login(operation.get("security", document.get("security")))
                yield Operation(name, method, well_formed(path), line_of.get(path, 1), base, is_secured)


def _demands_login(security: Any) -> bool:
    """Any one of the listed requirements will do, and an empty one asks for nothing."""
    return isinstance(security, list) and bool(security) and all(security)


def _name(written: str) -> str:
    return "".join(_NAME.findall(written)[:1]).strip()


def _base(url: str) -> UrlPath:
    found = _BASE.fullmatch(url)
    return found[1] if found else ""


def _read_connexion(source: SourceFile) -> Iterator[ServedOperations]:
    return (_served(call[1], line) for call, line in in_code(_CONNEXION, source))


def _read_node(source: SourceFile) -> Iterator[ServedOperations]:
    return (_served(source.text, line) for _, line in in_code(_NODE, source))


def _served(options: str, line: int) -> ServedOperations:
    name, prefix = _FILE_NAME.search(options), _PREFIX.search(options)
    return ServedOperations(name[1] if name else "", line, prefix[1] if prefix else None)


OPENAPI = (
    Framework("OpenAPI", _NAMES, ("openapi", "swagger"), _read),
    Framework("Connexion", (".py",), (".add_api(",), _read_connexion),
    Framework("OpenAPI servers", (".js", ".mjs", ".cjs", ".ts"), ("openapi-",), _read_node),
)
