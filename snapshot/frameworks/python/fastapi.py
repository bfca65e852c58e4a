"""FastAPI: routers, their routes, and the dependencies that guard them."""

import ast
from collections.abc import Iterable, Iterator

from snapshot.frameworks.python.exemptions import given_exemptions, tested_exemptions
from snapshot.frameworks.python.handlers import VERBS, decorators, made_with, passed_routers, refuses_strangers
from snapshot.frameworks.python.module import Function, Module, python_framework
from snapshot.frameworks.python.syntax import argument, is_false, last_name, string
from snapshot.system_facts import ONLY_IF_KNOWN, Alias, Handler, Middleware, Mount, Ref, Route, Router, SystemFact

_SCHEMES = (
    *("OAuth2", "OAuth2PasswordBearer", "OAuth2AuthorizationCodeBearer", "OpenIdConnect", "HTTPBearer", "HTTPBasic"),
    *("HTTPDigest", "APIKeyHeader", "APIKeyQuery", "APIKeyCookie"),
)
_METHODS = {verb: verb.upper() for verb in VERBS} | {"websocket": "GET", "api_route": "GET"}


def _read(module: Module) -> Iterator[SystemFact]:
    routers = set()
    for scope, name, call in made_with(module, ("FastAPI", "APIRouter")):
        routers.add(name)
        prefix = module.url(argument(call, "prefix"), scope)
        guards = _listed(module, call, scope)
        if not module.comes_from(call, "fastapi"):  # a subclass may bring dependencies of its own
            guards += (module.ref(call) + ONLY_IF_KNOWN,)
        yield Router(name, call.lineno, prefix, guards, needs_mount=not module.ref(call).endswith("FastAPI"))
    yield from passed_routers(module, routers)
    for scope, parent, call in module.method_calls("include_router"):
        prefix = module.url(argument(call, "prefix"), scope)
        for child in module.refs(argument(call, "router", 0), scope):
            yield Mount(parent, module.made_by(child), call.lineno, prefix, _listed(module, call, scope))
    for scope, parent, call in module.method_calls("mount"):
        if child := module.ref(argument(call, "app", 1), scope):
            yield Mount(parent, child, call.lineno, module.url(argument(call, "path", 0), scope))
    for scope, router, call in module.method_calls("add_middleware"):
        # Starlette's own only says who the visitor is, and lets everyone through.
        if call.args and not module.comes_from(call.args[0], "starlette", "fastapi"):
            patterns = tuple(f"!{path}" for path in given_exemptions(module, call, scope))
            yield Middleware(router, module.refs(call.args[0], scope), call.lineno, patterns)
    yield from _given_to_factories(module)
    if not module.imports("flask", "quart", "ninja", "sanic"):
        yield from _routes(module)
    yield from _classes(module)
    yield from _dependencies(module)


def _given_to_factories(module: Module) -> Iterator[Mount]:
    """In `app = create_app(router)`, the router is served by the app that the factory returns."""
    for scope, name, call in module.assignments():
        if name in ("app", "application") and isinstance(call, ast.Call):
            for given in (*call.args, *(keyword.value for keyword in call.keywords)):
                if last_name(given).endswith("router"):
                    yield Mount(module.ref(call, scope), module.ref(given, scope), call.lineno)


def _routes(module: Module) -> Iterator[Route]:
    declared = [(scope, on, call, scope + function.name) for scope, on, call, function in module.decorated(*_METHODS)]
    for scope, router, call in module.method_calls("add_api_route", "add_api_websocket_route", "add_websocket_route"):
        declared.append((scope, router, call, module.ref(argument(call, "endpoint", 1), scope)))
    yield from _wrapped_routes(module)
    for scope, router, call, handler in declared:
        written = argument(call, "path", 0)
        path = module.url(written, scope)
        if written and path[:1] in ("", "/", "$"):
            for method in module.methods(argument(call, "methods"), scope) or [_METHODS.get(last_name(call), "GET")]:
                yield Route(method, path, call.lineno, router, handler, _listed(module, call, scope))


def _wrapped_routes(module: Module) -> Iterator[Route]:
    """A project's own decorator that is handed the router's, as in `@guarded(router.get, "/items")`."""
    for scope, function in module.functions:
        for call in function.decorator_list:
            match call:
                case ast.Call(wrapper, [ast.Attribute(on, verb), written, *_]) if verb in _METHODS:
                    if (path := module.url(written, scope))[:1] in ("", "/", "$"):
                        guards = (module.ref(wrapper, scope), *_listed(module, call, scope))
                        router, handler = module.ref(on, scope), scope + function.name
                        yield Route(_METHODS[verb], path, call.lineno, router, handler, guards)


def _classes(module: Module) -> Iterator[Handler]:
    """What the attributes or the constructor of a class depend on holds for a view, router or dependency made of it."""
    views = {scope for scope, *_ in module.decorated(*_METHODS)}
    for scope, node in module.classes:
        own = [each for each in node.body if not isinstance(each, Function) or each.name == "__init__"]
        guards, name = tuple(_depended_on(module, own, scope)), scope + node.name
        if guards or f"{name}." in views or name.endswith("Controller"):
            yield Handler(name, node.lineno, guards, bases=tuple(module.ref(base, scope) for base in node.bases))


def _dependencies(module: Module) -> Iterator[Handler | Alias]:
    for _, name, call in made_with(module, _SCHEMES):
        yield Handler(name, call.lineno, demands_login=not is_false(argument(call, "auto_error")))
    for scope, name, value in module.assignments():
        if not scope and last_name(value) in ("Annotated", "Depends", "Security"):
            yield Handler(name, value.lineno, tuple(_depended_on(module, [value], scope)))
    routed = {function for *_, function in module.decorated(*_METHODS)}
    wrapped = {route.handler for route in _wrapped_routes(module)}
    routed |= {function for scope, function in module.functions if scope + function.name in wrapped}
    outer = {function.name for _, function in module.functions}
    classes = {scope[:-1] for scope, function in module.functions if function.name == "__call__"}
    for scope, function in module.functions:
        guards = (*decorators(module, function.decorator_list, scope), *_parameters(module, function, scope))
        refuses = function not in routed and refuses_strangers(function)
        if guards or refuses:
            # A dependency may be an object that is called, or a function that a factory returns.
            is_inner = function.name in ("__call__", "dispatch") or (scope[:-1] in outer and function not in routed)
            name = scope[:-1] if is_inner else scope + function.name
            exempts = tested_exemptions(module, function, scope) if refuses and is_inner else ()
            yield Handler(name, function.lineno, guards, refuses or None, exempts=exempts)
    for scope, name, value in module.assignments():
        if not scope and isinstance(value, ast.Call) and last_name(value) in classes:
            yield Alias(name, last_name(value))


def _parameters(module: Module, function: Function, scope: str) -> Iterator[Ref]:
    positional = function.args.args
    defaults = [None] * (len(positional) - len(function.args.defaults)) + function.args.defaults
    for parameter, default in zip(
        [*positional, *function.args.kwonlyargs], [*defaults, *function.args.kw_defaults], strict=False
    ):
        annotation = ast.Name(quoted) if (quoted := string(parameter.annotation)) else parameter.annotation
        if found := list(_depended_on(module, [annotation, default], scope)):
            yield from found
            continue
        # A type or default guards only if it is an alias of a dependency: `AuthRequest` is just a body.
        if isinstance(annotation, ast.Name | ast.Attribute) and last_name(annotation)[:1].isupper():
            yield module.ref(annotation, scope) + ONLY_IF_KNOWN
        if isinstance(default, ast.Name | ast.Attribute):
            yield module.ref(default, scope) + ONLY_IF_KNOWN


def _listed(module: Module, call: ast.Call, scope: str) -> tuple[Ref, ...]:
    items = module.items(argument(call, "dependencies"), scope)
    named = (module.ref(item, scope) for item in items if not isinstance(item, ast.Call))
    return (*_depended_on(module, items, scope), *filter(None, named))


def _depended_on(module: Module, nodes: Iterable[ast.AST | None], scope: str) -> Iterator[Ref]:
    for node in (inner for outer in nodes if outer for inner in ast.walk(outer)):
        if isinstance(node, ast.Call) and last_name(node) in ("Depends", "Security"):
            yield from decorators(module, module.items(argument(node, "dependency", 0), scope), scope)


FASTAPI = python_framework(
    "FastAPI",
    ("fastapi", "router", "@app."),
    _read,
    r"(?m)^\s*(?:from|import) fastapi|\.include_router\(|^app\w* = \w+\([^)]*router"
    r"|^ *@\w+(?:\(\s*\w+)?\.(?:get|post|put|patch|delete)[(,]",
)
