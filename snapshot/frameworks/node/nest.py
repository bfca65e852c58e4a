"""NestJS: controllers, the global prefix, versions, guards and middleware."""

from collections.abc import Iterator

from snapshot.frameworks.base import HTTP_METHODS, SourceFile
from snapshot.frameworks.node.decorators import Decorated, classes
from snapshot.frameworks.node.script import Expression, Script, Step, script_of
from snapshot.frameworks.node.urls import route_paths
from snapshot.patterns import lazy
from snapshot.system_facts import Middleware, Mount, Ref, Route, Router, SystemFact

_APP, _DEFAULT_VERSION = "@nest", "@nest_version"
_METHODS = {method.capitalize(): method for method in HTTP_METHODS} | {"All": "ANY", "Sse": "GET"}
_PUBLIC = lazy(r"(?:Is)?Public\w*|(?:Skip|No|Bypass)\w*Auth\w*|AllowAnon\w*|Unprotected|AllowUnauth\w*")
_SETUP = lazy(r"\b(?:setGlobalPrefix|enableVersioning|useGlobalGuards)\(|\bconsumer\s*+\.apply\(")
_PROVIDED_GUARD = lazy(
    r"APP_GUARD,\s*+use(?:Class|Existing): (\w++)|use(?:Class|Existing): (\w++),\s*+provide: APP_GUARD"
)


def read(source: SourceFile) -> Iterator[SystemFact]:
    script = script_of(source)
    for controller in classes(script) if "@Controller" in source.text else ():
        if "Controller" in controller.decorators:
            yield from _controller(script, controller)
    for found in _PROVIDED_GUARD.finditer(script.code):
        yield Middleware("", (script.ref_of([found[1] or found[2]]),), script.line(found.start()))
    for chain in script.chains(_SETUP):
        step, line = chain[0], script.line(chain[0].start)
        if step.name == "setGlobalPrefix":
            yield Router(_APP, line, route_paths(script, step.argument(0))[0])
        elif step.name == "useGlobalGuards":
            yield Middleware("", tuple(map(script.ref, step.arguments or ())), line)
        elif step.name == "consumer":
            yield from _middleware(script, {each.name: each.arguments or [] for each in chain}, line)
        elif "URI" in script.written((options := script.fields(step.argument(0))).get("type", [])):
            yield Router(_DEFAULT_VERSION, line, _version(script, options.get("defaultVersion", [])))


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
                        f"/{prefix}/{path}",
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
