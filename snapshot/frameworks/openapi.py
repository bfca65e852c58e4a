"""The operations of an OpenAPI or Swagger file, and the libraries that serve such a file whole."""

import json
from collections.abc import Iterator
from typing import Any

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile
from snapshot.frameworks.matches import in_code
from snapshot.languages.shapes import string_of, table_at
from snapshot.patterns import lazy
from snapshot.system_facts import OPENAPI_GUARD, Handler, Operation, ServedOperations, UrlPath

# Most YAML and JSON files concern no framework, so only those with the usual names are opened.
_NAMES = ("api.yaml", "api.yml", "openapi.json", "swagger.yaml", "swagger.yml", "swagger.json", "spec.yaml", "spec.yml")

_SECTION = r"""(?m)^["']?{}["']?:(.*+(?:\n(?:[ #-].*+)?)*+)"""
_PATHS, _SERVERS, _SECURITY = (lazy(_SECTION.format(key)) for key in ("paths", "(?:servers|basePath)", "security"))
_KEY = lazy(
    rf"""(?m)^( ++)["']?(/[^\s"']*?|{"|".join(HTTP_METHODS).lower()}|operationId|security)["']?:(?: ++["']?(.*+))?$"""
)
_NAME = lazy(r"[\w. -]*+")
_URL = lazy(r"""(?:\A *+|\burl: *+)["']?((?:/|http)[^\s"']*+)""")
_BASE = lazy(r"(?:https?://[^/]*+)?([\w/.-]*+)")
_ASKS_FOR_NOTHING = lazy(r"\s*+\[\s*+\]|(?:\s*+- .*+)*?\s*+- \{\}")

_CONNEXION = lazy(r"""\.add_api\(\s*+(?:specification=)?([^\n]*+(?:\n[ \t]++\w++=.*+)*+)""")
_NODE = lazy(r"\bregister\(\s*+\w*?[gG]lue\w*+|\bnew OpenAPIBackend\(|\boperationHandlers:")
_FILE_NAME = lazy(r"""(?<=["'/])([\w.-]{1,80}\.ya?ml|(?:openapi|swagger)\.json)["']""")
_PREFIX = lazy(r"""\b(?:base_path=|(?:prefix|apiRoot): )["'](/[\w/-]*+)["']""")


def _read(source: SourceFile) -> Iterator[Operation | Handler]:
    for operation in _from_json(source.text) if source.path.endswith(".json") else _from_yaml(source.text):
        yield from (operation, Handler(OPENAPI_GUARD, 1, demands_login=True))


def _from_yaml(text: str) -> Iterator[Operation]:
    if not (paths := _PATHS.search(text)):
        return
    servers, security = _SERVERS.search(text), _SECURITY.search(text)
    url = _URL.search(servers[1]) if servers else None
    common = Operation(
        "", "", "", 0, _base(url[1] if url else ""), bool(security and not _ASKS_FOR_NOTHING.match(security[1]))
    )
    found: list[Operation] = []
    path, indent = "", 0
    line, counted = 1, 0
    for key in _KEY.finditer(text, paths.start(), paths.end()):
        depth, name = len(key[1]), key[2]
        line, counted = line + text.count("\n", counted, key.start()), key.start()
        if name.startswith("/") and depth == (indent or depth):
            path, indent = name, depth
        elif name.upper() in HTTP_METHODS and path and depth == 2 * indent:
            found.append(common._replace(method=name.upper(), path=path, line=line))
        elif found and depth == 3 * indent:  # deeper keys belong to schemas and links
            if name == "operationId":
                found[-1] = found[-1]._replace(name=_name(key[3] or ""))
            elif name == "security":
                found[-1] = found[-1]._replace(
                    is_secured=not _ASKS_FOR_NOTHING.match(text, text.index(":", key.end(2)) + 1)
                )
    yield from found


def _from_json(text: str) -> Iterator[Operation]:
    try:
        document = table_at(json.loads(text))
    except (ValueError, RecursionError):  # half-edited
        return
    servers = document.get("servers")
    first = table_at(servers[0]) if isinstance(servers, list) and servers else {}
    base = _base(string_of(first.get("url") or document.get("basePath")))
    line, counted = 1, 0
    for path in table_at(document, "paths"):
        start = max(text.find(f'"{path}"', counted), counted)
        line, counted = line + text.count("\n", counted, start), start
        for method in HTTP_METHODS if path.startswith("/") else ():
            if operation := table_at(document, "paths", path, method.lower()):
                is_secured = _demands_login(operation.get("security", document.get("security")))
                yield Operation(_name(string_of(operation.get("operationId"))), method, path, line, base, is_secured)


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
