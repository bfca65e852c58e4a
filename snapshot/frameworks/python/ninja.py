"""Django Ninja: its APIs and routers, their routes, and the `auth` that each level may set or lift."""

import ast
from collections.abc import Iterator

from snapshot.frameworks.python.handlers import VERBS, made_with
from snapshot.frameworks.python.module import Module, python_framework
from snapshot.frameworks.python.syntax import argument, last_name, string
from snapshot.system_facts import Handler, Mount, Ref, Route, Router, SystemFact

_GUARD = "auth"  # whatever is given as `auth` turns strangers away, so it goes by that name


def _read(module: Module) -> Iterator[SystemFact]:
    yield Handler(_GUARD, 1, demands_login=True)
    lifted = set()
    for scope, name, call in made_with(module, ("NinjaAPI", "NinjaExtraAPI", "Router")):
        yield Router(name, call.lineno, guards=_guards(call), needs_mount=True)
        if _lifts_guard(call) and not scope:
            lifted.add(name)
    for scope, parent, call in module.method_calls("add_router"):
        given = argument(call, "router", 1)
        child = ":".join((string(given) or "").rsplit(".", 1)) or module.ref(given, scope)
        yield Mount(parent, child, call.lineno, module.url(argument(call, "prefix", 0), scope), _guards(call))
    for scope, router, call, function in module.decorated(*VERBS):
        path, guards = module.url(argument(call, "path", 0), scope), _guards(call)
        is_public = _lifts_guard(call) or router in lifted
        method, handler = last_name(call).upper(), scope + function.name
        yield Route(method, path, call.lineno, router, handler, guards, is_public=is_public)


def _guards(call: ast.Call) -> tuple[Ref, ...]:
    return (_GUARD,) if argument(call, "auth") and not _lifts_guard(call) else ()


def _lifts_guard(call: ast.Call) -> bool:
    return isinstance(argument(call, "auth"), ast.Constant)


NINJA = python_framework("Django Ninja", ("from ninja",), _read)
