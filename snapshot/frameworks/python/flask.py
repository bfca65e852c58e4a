"""Flask and Quart: blueprints, routes, view classes and the resources of Flask-RESTful, -RESTX and -Smorest."""

import ast
from collections.abc import Iterator

from snapshot.frameworks.python.exemptions import tested_exemptions
from snapshot.frameworks.python.handlers import (
    VERBS,
    decorators,
    guarding_decorators,
    made_with,
    own_methods,
    passed_routers,
    refuses_strangers,
    unwrapped,
)
from snapshot.frameworks.python.module import Module, python_framework
from snapshot.frameworks.python.syntax import argument, attributes, last_name, string
from snapshot.system_facts import Command, Handler, Middleware, Mount, Route, Router, SystemFact

_ROUTERS = ("Flask", "Quart", "Blueprint", "Api", "Namespace")


def _read(module: Module) -> Iterator[SystemFact]:
    if not module.imports("fastapi", "sanic"):
        yield from _routers(module)
        yield from _routes(module)
        yield from _handlers(module)
        yield from guarding_decorators(module)


def _routers(module: Module) -> Iterator[SystemFact]:
    routers = set()
    for scope, name, call in made_with(module, _ROUTERS):
        kind = last_name(call)
        prefix = module.url(argument(call, "url_prefix") or argument(call, "prefix") or argument(call, "path"), scope)
        if kind.endswith(("Api", "Namespace")) and not module.comes_from(call, "flask"):
            continue
        if kind == "Namespace":
            prefix = prefix or module.url(argument(call, "name", 0), scope)
        routers.add(name)
        guards = module.refs(argument(call, "decorators"), scope)
        yield Router(name, call.lineno, prefix, guards, needs_mount=kind.endswith(("Blueprint", "Namespace")))
        if kind == "Api" and call.args:
            yield Mount(module.ref(call.args[0], scope), name, call.lineno)
    for scope, name, call in made_with(module, (".namespace",)):
        path = module.url(argument(call, "path") or argument(call, "name", 0), scope)
        yield Mount(module.ref(call, scope).removesuffix(".namespace"), name, call.lineno, path)
    for scope, api, call in module.method_calls("init_app"):
        if api in routers and call.args:
            yield Mount(module.ref(call.args[0], scope), api, call.lineno)
    yield from passed_routers(module, routers)
    for scope, parent, call in module.method_calls("register_blueprint", "add_namespace"):
        given = argument(call, "url_prefix") or argument(call, "path", 1)
        for named in module.refs(argument(call, "blueprint", 0), scope):
            child, prefix = module.made_by(named), module.url(given, scope)
            yield Mount(parent, child, call.lineno, prefix, replaces_prefix=given is not None)


def _routes(module: Module) -> Iterator[SystemFact]:
    for scope, router, call, function in module.decorated("route", *VERBS):
        written = argument(call, "rule", 0)
        path, verb = module.url(written, scope), last_name(call)
        if not written or path[:1] not in ("", "/", "$"):
            continue
        # A decorator above the route wraps the function after it was registered, so it guards nothing.
        guards = decorators(module, function.decorator_list[function.decorator_list.index(call) + 1 :], scope)
        for method in module.methods(argument(call, "methods"), scope) or ["GET" if verb == "route" else verb.upper()]:
            yield Route(method, path, call.lineno, router, scope + function.name, guards)
    for scope, node in module.classes:
        for each in node.decorator_list:
            match each:
                case ast.Call(ast.Attribute(on, "route" | "resource"), urls):
                    router = module.ref(on, scope)
                    yield from (Route("ANY", module.url(url, scope), each.lineno, router, node.name) for url in urls)
    for scope, router, call in module.method_calls("add_resource"):
        resource = module.ref(argument(call, "resource", 0), scope)
        yield from (Route("ANY", module.url(url, scope), call.lineno, router, resource) for url in call.args[1:])
    yield from _added_rules(module)
    for _, owner, call, function in module.decorated("command"):
        if owner.endswith(".cli"):
            yield Command(string(argument(call, "name", 0)) or function.name.replace("_", "-"), call.lineno)


def _added_rules(module: Module) -> Iterator[Route]:
    for scope, router, call in module.method_calls("add_url_rule"):
        yield from _rule(module, scope, router, call, argument(call, "rule", 0))
    for scope, node, _ in module.statements:  # a project's own `add_view(blueprint, ["/a", "/b"], view_func=...)`
        match node:
            case ast.Expr(ast.Call(ast.Name(), [blueprint, *_]) as helper) if argument(helper, "view_func"):
                for rule in module.items(argument(helper, "routes", 1), scope):
                    yield from _rule(module, scope, module.ref(blueprint, scope), helper, rule)


def _rule(module: Module, scope: str, router: str, call: ast.Call, rule: ast.expr | None) -> Iterator[Route]:
    if (given := argument(call, "view_func", 2)) is None:  # only a name for building URLs
        return
    view, wrappers = unwrapped(module, given, scope)
    handler = module.ref(view, scope).removesuffix(".as_view")
    for method in module.methods(argument(call, "methods"), scope) or ["ANY" if isinstance(view, ast.Call) else "GET"]:
        yield Route(method, module.url(rule, scope), call.lineno, router, handler, wrappers)


def _handlers(module: Module) -> Iterator[SystemFact]:
    routed = {function for *_, function in module.decorated("route", *VERBS)}
    for scope, function in module.functions:
        name, guards = scope + function.name, decorators(module, function.decorator_list, scope)
        hook = next((ref for ref in guards if ref.endswith(".before_request")), None)
        if hook:
            others = tuple(ref for ref in guards if ref != hook)
            exempts = tested_exemptions(module, function, scope)
            yield Handler(name, function.lineno, demands_login=refuses_strangers(function), exempts=exempts)
            yield Middleware(hook.removesuffix(".before_request"), (*others, name), function.lineno)
        elif guards and function not in routed:
            yield Handler(name, function.lineno, guards)
    for scope, router, call in module.method_calls("before_request"):
        yield Middleware(router, module.refs(argument(call, "f", 0), scope), call.lineno)
    for scope, node in module.classes:
        own = attributes(node)
        listed = module.items(own.get("decorators") or own.get("method_decorators"), scope)
        methods = (*module.methods(own.get("methods"), scope), *own_methods(node))
        if listed or methods:
            guards, bases = decorators(module, listed, scope), tuple(module.ref(base, scope) for base in node.bases)
            yield Handler(scope + node.name, node.lineno, guards, bases=bases, methods=methods)


FLASK = python_framework(
    "Flask",
    ("flask", "quart", ".route(", "bp.", "_blueprint("),
    _read,
    r"(?m)^\s*(?:from|import) (?:api)?(?:flask|quart)|^\s*@(?:[\w.]+\.route|\w*bp\.\w+)\("
    r"|\.register_blueprint\(|\.add_url_rule\(",
)
