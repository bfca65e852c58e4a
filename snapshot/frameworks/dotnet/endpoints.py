"""ASP.NET minimal APIs with their groups, and the calls at start-up that guard controllers and pages."""

from collections.abc import Iterator, Sequence

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile
from snapshot.frameworks.chains import Link, Tokens, chain_at, chains_in, dotted, strings_in
from snapshot.frameworks.dotnet.classes import Class, attributes_in, first_string, parsed, path_of
from snapshot.frameworks.dotnet.controllers import CONTROLLERS, allows_anyone, guards_among
from snapshot.frameworks.dotnet.pages import PAGES
from snapshot.frameworks.matches import in_code
from snapshot.languages.braces import Source
from snapshot.patterns import lazy
from snapshot.system_facts import Alias, Middleware, Mount, Ref, Route, Router, SystemFact

_REQUIRED = "RequireAuthorization"
_METHODS = {f"Map{method.title()}": method for method in HTTP_METHODS} | {"MapHealthChecks": "GET", "MapHub": "ANY"}
_WHOLE_SETS = {"MapControllers": CONTROLLERS, "MapControllerRoute": CONTROLLERS, "MapRazorPages": PAGES}
_ASSIGNED = lazy(r"(\w++)\s*+=\s*+\Z")
_BUILDER = lazy(r"\(\s*+(this )?(IEndpointRouteBuilder|RouteGroupBuilder|WebApplication) (\w++)")
_FOR_ALL = lazy(r"(FallbackPolicy)(?:\s*+=(?!\s*+null)|\()|Add\(new (AuthorizeFilter)\b")


def _read(file: SourceFile) -> Iterator[SystemFact]:
    source, classes = parsed(file)
    for found, line in in_code(_FOR_ALL, file):
        yield Middleware("" if found[1] else CONTROLLERS, ("Authorize",), line)
    first_class = classes[0].declared.tokens[0].start if classes else None
    yield from _Scope(source, None, "").facts(source.tokens(0, first_class))
    for owner in classes:
        for member in owner.members:
            if member.kind not in ("method", "constructor") or not member.rest:
                continue
            scope = _Scope(source, owner, f"{owner.name}.{member.name.text}")
            if builder := _BUILDER.match(source.code, member.rest[0].start):
                name = scope.routers[builder[3]] = f"@{member.name.text}" if builder[1] else f"{scope.name}.0"
                yield Router(name, source.line_at(member.name.start), needs_mount=builder[2] == "RouteGroupBuilder")
                if builder[1]:
                    yield Alias(f"{scope.name}.0", name)
            yield from scope.facts([token for token in member.tokens if token.start > member.rest[0].start])


class _Scope:
    """One method, or a file's top-level statements."""

    def __init__(self, source: Source, owner: Class | None, name: str) -> None:
        self._source, self._owner, self.name = source, owner, name
        self.routers: dict[str, Ref] = {}  # by variable

    def facts(self, tokens: Tokens) -> Iterator[SystemFact]:
        for chain in chains_in(self._source, tokens):
            if len(chain) > 1:
                yield from self._chain(chain)

    def _chain(self, chain: list[Link]) -> Iterator[SystemFact]:
        source, router = self._source, self.routers.get(chain[0].name, "")
        for at, link in enumerate(chain[1:], 1):
            line, given = source.line_at(link.token.start), link.arguments
            if link.name == "MapGroup" and given:
                group = f"{self.name}.group{link.token.start}".lstrip(".")
                yield Router(group, line)
                yield Mount(router, group, line, path_of(source, given[0], self._owner))
                router = group
            elif (link.name in _METHODS or link.name == "MapMethods") and given:
                yield from self._routes(router, link, chain[at + 1 :])
                return
            elif link.name in _WHOLE_SETS:
                router = _WHOLE_SETS[link.name]
            elif link.name == _REQUIRED and router:
                yield Middleware(router, (_REQUIRED,), line)
            elif link.name in ("AuthorizePage", "AuthorizeFolder") and given:
                path = first_string(source, given[0])
                pattern = path.removesuffix("/Index") if link.name == "AuthorizePage" else f"{path}/**"
                yield Middleware(PAGES, (link.name,), line, (pattern,))
            elif router and link.name.startswith(("Map", "Add", "Register")) and link.is_call and not given:
                yield Mount(router, f"@{link.name}", line)
            elif given and len(given[0]) == 1 and given[0][0].text in self.routers:
                yield Mount(self.routers[given[0][0].text], f"{dotted(chain[: at + 1])}.0", line)
        start = chain[0].token.start
        if router and (assigned := _ASSIGNED.search(source.code, max(start - 80, 0), start)):
            self.routers[assigned[1]] = router

    def _routes(self, router: Ref, call: Link, after: Sequence[Link]) -> Iterator[Route]:
        source, (template, *rest) = self._source, call.arguments
        code = rest[-1] if rest else ()
        begins = next((at for at, token in enumerate(code) if token.text != "["), 0)
        marks, later = attributes_in(source, code[:begins]), {link.name for link in after}
        links, end = chain_at(source, code)
        handler = dotted(links) if end == len(code) else ""
        for member in self._owner.members if self._owner else ():
            if self._owner and member.name.text == handler:
                marks, handler = attributes_in(source, member.attributes), f"{self._owner.name}.{handler}"
        is_public = "AllowAnonymous" in later or allows_anyone(marks)
        guards = () if is_public else (*guards_among(marks), *sorted(later & {_REQUIRED}))
        listed = strings_in(source, rest[0]) if rest and call.name == "MapMethods" else []
        path, line = path_of(source, template, self._owner), source.line_at(call.token.start)
        for method in listed or [_METHODS.get(call.name, "ANY")]:
            yield Route(method.upper(), path, line, router, handler or self.name, guards, is_public=is_public)


_MARKS = (*_METHODS, *_WHOLE_SETS, "MapGroup", "MapMethods", "Conventions.Auth", "FallbackPolicy", "AuthorizeFilter")
ASPNET_ENDPOINTS = Framework("ASP.NET", (".cs",), _MARKS, _read)
