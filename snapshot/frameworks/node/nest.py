"""NestJS: controllers, the global prefix, versions, guards and middleware."""

import re
from collections.abc import Iterator

from snapshot.frameworks.base import HTTP_METHODS, SourceFile, constant
from snapshot.frameworks.node.decorators import Decorated, classes
from snapshot.frameworks.node.script import Expression, Script, Step, script_of
from snapshot.frameworks.node.urls import route_paths, texts
from snapshot.patterns import lazy
from snapshot.system_facts import Constant, Middleware, Mount, Ref, Route, Router, SystemFact

_APP, _DEFAULT_VERSION = "@nest", "@nest_version"
_METHODS = {method.capitalize(): method for method in HTTP_METHODS} | {"All": "ANY", "Sse": "GET"}
_PUBLIC = lazy(r"(?:Is)?Public\w*|(?:Skip|No|Bypass)\w*Auth\w*|AllowAnon\w*|Unprotected|AllowUnauth\w*")
_SETUP = lazy(r"\b(?:setGlobalPrefix|enableVersioning|useGlobalGuards)\(|\bconsumer\s*+\.apply\(")
_PROVIDED_GUARD = lazy(
    r"APP_GUARD,\s*+use(?:Class|Existing): (\w++)|use(?:Class|Existing): (\w++),\s*+provide: APP_GUARD"
)
_CONTROLLERS = lazy(r"(?<=\bcontrollers:)")
_CLASS = lazy(r"\bclass (\w++)")
_ROUTER_MODULE = lazy(r"(?<=\bRouterModule\.)(?:register|forRoutes)\(")
_PREFIX_SETTING = lazy(r"\b((?:api|global|url|route)_?prefix|prefix):", re.IGNORECASE)
_PREFIX = lazy(r"/?[a-z][a-z\d/-]{0,30}")
_MOST_NESTING = 8


def read(source: SourceFile) -> Iterator[SystemFact]:
    script = script_of(source)
    for controller in classes(script) if "@Controller" in source.text else ():
        if "Controller" in controller.decorators:
            yield from _controller(script, controller)
    for found in _CONTROLLERS.finditer(script.code):
        if module := _CLASS.search(script.code, found.start()):
            for listed in script.elements(script.expression_at(found.start())):
                yield Constant(_module_path(listed[-1].text), constant(_module_path(module[1]), ""))
    for step, *_ in script.chains(_ROUTER_MODULE):
        yield from _module_paths(script, step.argument(0), "", _MOST_NESTING)
    for found in _PROVIDED_GUARD.finditer(script.code):
        yield Middleware("", (script.ref_of([found[1] or found[2]]),), script.line(found.start()))
    for chain in script.chains(_SETUP):
        step, line = chain[0], script.line(chain[0].start)
        if step.name == "setGlobalPrefix":
            excluded = script.elements(script.fields(step.argument(1)).get("exclude", []))
            unprefixed = tuple(_pattern(script, each) for each in excluded)
            yield Router(_APP, line, _global_prefix(script, step.argument(0)), unprefixed=unprefixed)
        elif step.name == "useGlobalGuards":
            yield Middleware("", tuple(map(script.ref, step.arguments or ())), line)
        elif step.name == "consumer":
            yield from _middleware(script, {each.name: each.arguments or [] for each in chain}, line)
        elif "URI" in script.written((options := script.fields(step.argument(0))).get("type", [])):
            yield Router(_DEFAULT_VERSION, line, _version(script, options.get("defaultVersion", [])))


def read_prefixes(source: SourceFile) -> Iterator[Constant]:
    """The defaults that a configuration file gives for a prefix, as in `apiPrefix: process.env.PREFIX || "api"`."""
    if "config" in source.path.lower():
        script = script_of(source)
        for found in _PREFIX_SETTING.finditer(script.code):
            if _PREFIX.fullmatch(default := texts(script, script.expression_at(found.end()))[-1]):
                yield Constant(f"@nest_setting_{found[1]}", default)


def _global_prefix(script: Script, given: Expression) -> str:
    written = route_paths(script, given)[0]
    asked = next((step for step in script.chain(script.value(given))[-1:] if step.name.startswith("get")), None)
    if "${" in written and asked and (key := script.literal(asked.argument(0))):
        return constant(f"@nest_setting_{key.rpartition('.')[2]}", script.literal(asked.argument(1)))
    return written


def _module_path(name: str) -> Ref:
    """The constant that holds the path which `RouterModule` gives to a module, and so to each of its controllers."""
    return f"@nest_path_{name}"


def _module_paths(script: Script, routes: Expression, above: str, depth: int) -> Iterator[Constant]:
    for route in script.elements(routes) if depth else ():
        options = script.fields(route)
        path = f"{above}/{route_paths(script, options.get('path', []))[0]}"
        if module := options.get("module") if options else route:
            yield Constant(_module_path(module[-1].text), path)
        yield from _module_paths(script, options.get("children", []), path, depth - 1)


def _controller(script: Script, controller: Decorated) -> Iterator[SystemFact]:
    given = controller.decorators["Controller"].argument(0)
    options = script.fields(given)
    yield Mount(_APP, _DEFAULT_VERSION, 0)
    for member in controller.members:
        own = member.decorators.get("Version")
        version = own.argument(0) if own else options.get("version", [])
        router = f"{controller.name}.{member.name}" if own else controller.name
        is_public = any(map(_PUBLIC.fullmatch, controller.decorators | member.decorators))
        guards = _guards(script, controller.decorators) + _guards(script, member.decorators)
        for step in (step for step in member.decorators.values() if step.name in _METHODS):
            parent = _APP if version else _DEFAULT_VERSION
            yield Mount(parent, router, controller.line, _version(script, version))
            for prefix in route_paths(script, options.get("path", []) if options else given):
                for path in route_paths(script, step.argument(0)):
                    yield Route(
                        _METHODS[step.name],
                        f"{constant(_module_path(controller.name), '')}/{prefix}/{path}",
                        script.line(step.start),
                        router,
                        f"{controller.name}.{member.name}",
                        () if is_public else guards,
                        is_public=is_public,
                    )


def _version(script: Script, given: Expression) -> str:
    version = next(filter(None, map(script.literal, script.elements(given))), "")
    return f"/v{version}" if version else ""


def _guards(script: Script, decorators: dict[str, Step]) -> tuple[Ref, ...]:
    """Swagger's decorators, such as `ApiBearerAuth`, only describe a route."""
    used = decorators["UseGuards"].arguments or [] if "UseGuards" in decorators else []
    return (*map(script.ref, used), *(script.ref_of([name]) for name in decorators if not name.startswith("Api")))


def _middleware(script: Script, given: dict[str, list[Expression]], line: int) -> Iterator[Middleware]:
    guards = tuple(map(script.ref, given["apply"]))
    excluded = tuple(f"!{_pattern(script, each)}" for each in given.get("exclude", ()))
    for target in given.get("forRoutes", ()):
        options = script.fields(target)
        method = script.written(options.get("method", [])).rpartition(".")[2]
        if options or script.literal(target) is not None:
            patterns = (_pattern(script, target) + ("" if options else "/**"), *excluded)
            yield Middleware(_DEFAULT_VERSION, guards, line, patterns, (method,) if method in HTTP_METHODS else ())
        else:
            yield Middleware(script.ref(target), guards, line, ("/**", *excluded))


def _pattern(script: Script, target: Expression) -> str:
    path = route_paths(script, script.fields(target).get("path", target))[0]
    return "/" + path.replace("(.{path})", "**").replace("{path}", "**").lstrip("/")
