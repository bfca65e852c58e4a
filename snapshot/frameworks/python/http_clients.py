"""HTTP calls through requests, httpx and aiohttp."""

import ast
from collections.abc import Iterator

from snapshot.frameworks.base import constant
from snapshot.frameworks.python.handlers import VERBS
from snapshot.frameworks.python.module import Module, python_framework
from snapshot.frameworks.python.syntax import argument, last_name, string
from snapshot.patterns import lazy
from snapshot.system_facts import HttpCall, UrlPath

_LIBRARIES = ("requests:", "httpx:", "aiohttp:")
_CLIENTS = ("Session", "session", "Client", "AsyncClient", "ClientSession")
_NAME = lazy(r"\$\{([^}]*)\}")
_ORIGIN = lazy(r"\w+://(?:[^/@]*@)?([^/:?]*)[^/?]*")


def _read(module: Module) -> Iterator[HttpCall]:
    clients = dict(_clients(module))
    for scope, statement, _ in module.statements:
        for call in _own_calls(statement):
            verb, owner = last_name(call), module.ref(call.func, scope).rpartition(".")[0]
            if verb not in (*VERBS, "request") or not (
                owner in clients or module.comes_from(call, "requests", "httpx")
            ):
                continue
            method = (string(argument(call, "method", 0)) or "ANY") if verb == "request" else verb
            url = module.text(argument(call, "url", int(verb == "request")), scope)
            if "://" not in url:
                url = clients.get(owner, "") + url
            origin = _ORIGIN.match(url)
            host = origin[1] if origin and "$" not in origin[1] else ""
            if host and "." in host and host != "127.0.0.1":
                yield HttpCall(method.upper(), "", call.lineno, host=host)  # its path may be a webhook's secret
            elif "/" in (path := url[origin.end() :] if origin else url):
                yield HttpCall(method.upper(), _with_parameters(path), call.lineno, host=host)


def _clients(module: Module) -> Iterator[tuple[str, UrlPath]]:
    """Each client or session, with its base URL."""
    made = list(module.assignments())
    for scope, node, _ in module.statements:
        for item in node.items if isinstance(node, ast.With | ast.AsyncWith) else ():
            made.append((scope, module.ref(item.optional_vars, scope), item.context_expr))
    for scope, name, call in made:
        if isinstance(call, ast.Call) and last_name(call) in _CLIENTS and module.ref(call).startswith(_LIBRARIES):
            yield name, module.text(argument(call, "base_url"), scope)


def _own_calls(statement: ast.stmt) -> Iterator[ast.Call]:
    """Without those of the statements inside it."""
    for child in ast.iter_child_nodes(statement):
        if isinstance(child, ast.expr | ast.withitem):
            yield from (node for node in ast.walk(child) if isinstance(node, ast.Call))


def _with_parameters(path: str) -> UrlPath:
    """A name at the start is the base URL, and any other is a parameter."""
    return _NAME.sub(lambda name: "{value}" if name.start() else constant(name[1], ""), path).partition("?")[0]


HTTP_CLIENTS = python_framework("Python HTTP clients", ("import requests", "import httpx", "import aiohttp"), _read)
