"""Spring MVC and WebFlux: mappings of controllers, and method security."""

import re
from collections.abc import Iterator

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile, constant, in_braces
from snapshot.frameworks.chains import Tokens, split, string_of
from snapshot.frameworks.jvm.classes import Annotation, Class, Member, list_items, parsed
from snapshot.languages.braces import Source
from snapshot.patterns import lazy
from snapshot.system_facts import (
    OPERATION_BASE,
    PATH_SEPARATOR,
    Alias,
    Constant,
    Handler,
    Mount,
    Route,
    Router,
    SystemFact,
    UrlPath,
)

CONTROLLERS = "@spring_controllers"  # the router that holds them all, below the context path

_MAPPINGS = {f"{method.title()}Mapping": method for method in HTTP_METHODS} | {"RequestMapping": "ANY"}
_GUARDS = (
    "PreAuthorize",
    "PostAuthorize",
    "Secured",
    "RolesAllowed",
    "RequiresAuthentication",
    "RequiresPermissions",
    "RequiresRoles",
)
_ONLY_DESCRIBES = ("Operation", "SecurityRequirement", "SecurityRequirements")
_LETS_ANYONE_IN = lazy(r"permitAll|isAnonymous")
_PLACEHOLDER = lazy(r"\\?\$\{(?P<property>[^}:]*)(?::(?P<default>[^}]*))?\}|\$(?P<constant>[A-Z_]+)")
_STATIC_IMPORT = lazy(r"import static ([\w.]+)\.([A-Z][A-Z\d_]*+);")
_WILDCARD = lazy(r"(?<![^/])\*+(?![^/])")
_PATH = lazy(r"/[\w/{}.*$-]*")


def path_of(source: Source, tokens: Tokens, owner: Class) -> UrlPath:
    def named(name: str) -> UrlPath:
        is_own = any(member.name == name for member in owner.members)
        return constant(f"{owner.name}.{name}" if is_own else name)

    def filled(found: re.Match[str]) -> UrlPath:
        return named(found["constant"]) if found["constant"] else constant(f"@{found['property']}", found["default"])

    def part(tokens: Tokens) -> UrlPath:
        if tokens[0].text == "(":
            tokens = source.inside(tokens[0]) or tokens
        if not tokens[0].is_string:
            return named("".join(token.text for token in tokens))
        return _PLACEHOLDER.sub(filled, string_of(source, tokens[0]))

    return in_braces("".join(map(part, split(tokens, "+"))))


def _read(file: SourceFile) -> Iterator[SystemFact]:
    source, classes = parsed(file)
    for owner in classes:
        for member in owner.members:
            listed = list_items(source, member.value) if member.name.isupper() and not member.is_method else []
            paths = [path_of(source, item, owner) for item in listed]
            if paths and all(map(_is_path, paths)):
                yield Constant(f"{owner.name}.{member.name}", PATH_SEPARATOR.join(paths))
        if "FeignClient" not in owner.annotations:
            yield from _controller(owner)
    for holder, name in _STATIC_IMPORT.findall(file.text):
        yield Alias(name, f"{holder}:{holder.rpartition('.')[2]}.{name}")


def _is_path(text: str) -> bool:
    return "/" in text and bool(_PATH.fullmatch(text if text[0] != "$" else f"/{text}"))


def _controller(owner: Class) -> Iterator[SystemFact]:
    """A controller also serves the mappings of its interfaces and base classes."""
    routes = list(_routes(owner))
    mapping = owner.annotations.get("RequestMapping")
    is_served = any(name.endswith("Controller") for name in owner.annotations) or (routes and not owner.is_abstract)
    is_delegate = any(base.endswith("ApiDelegate") for base in owner.bases) and not owner.is_abstract
    if is_delegate or (is_served and any(base.endswith("Api") for base in owner.bases)):
        is_served = True
        routes += _operations(owner, OPERATION_BASE if is_delegate else "")
    if not (is_served or routes):
        return
    yield from routes
    guards = _guards(owner.annotations)
    prefixes = _paths(mapping, owner) if mapping else [""]
    yield Router(owner.name, owner.line, "" if is_served else prefixes[0], needs_mount=not is_served)
    if is_served:
        yield from (Mount(CONTROLLERS, owner.name, owner.line, prefix) for prefix in prefixes)
    yield from (Mount(owner.name, base, owner.line, "", guards, bool(mapping)) for base in owner.bases)
    used = {*guards, *(guard for route in routes for guard in route.guards)}
    yield from (Handler(name, owner.line, demands_login=True) for name in _GUARDS if name in used)


def _routes(owner: Class) -> Iterator[Route]:
    for member in owner.members:
        for name in sorted(member.annotations.keys() & _MAPPINGS.keys()):
            mapping = member.annotations[name]
            methods = [item[-1].text for item in mapping.items("method")] or [_MAPPINGS[name]]
            handler, guards = f"{owner.name}.{member.name}", _member_guards(owner, member)
            for path in _paths(mapping, owner):
                yield from (Route(method, path, mapping.line, owner.name, handler, guards) for method in methods)


def _operations(owner: Class, path: UrlPath) -> Iterator[Route]:
    """OpenAPI Generator writes the interface at build time, with a method named after each operation."""
    for member in owner.members:
        overrides = "Override" in member.annotations or "override" in member.words
        if member.is_method and overrides and member.annotations.keys().isdisjoint(_MAPPINGS):
            handler, guards = f"{owner.name}.{member.name}", _member_guards(owner, member)
            yield Route("ANY", path, member.line, owner.name, handler, guards, operation=member.name)


def _member_guards(owner: Class, member: Member) -> tuple[str, ...]:
    overrides = member.annotations.keys() & {*_GUARDS, "PermitAll"}
    return (*(() if overrides else _guards(owner.annotations)), *_guards(member.annotations))


def _paths(mapping: Annotation, owner: Class) -> list[UrlPath]:
    paths = (path_of(mapping.source, item, owner) for item in mapping.items("value") or mapping.items("path"))
    return [_WILDCARD.sub("{path}", path) for path in paths] or [""]


def _guards(annotations: dict[str, Annotation]) -> tuple[str, ...]:
    return tuple(
        name
        for name, annotation in annotations.items()
        if name not in (*_MAPPINGS, *_ONLY_DESCRIBES) and not _LETS_ANYONE_IN.match(annotation.text("value"))
    )


SPRING = Framework("Spring", (".java", ".kt"), ("Mapping", "Controller", "ApiDelegate", '= "/', '/**"'), _read)
