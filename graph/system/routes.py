"""Give each route its whole path and its guards, by following the mounts from its router up to the app."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from graph.system.guards import Guards
from graph.system.index import FactIndex, Name
from graph.system.model import Route, Unresolved
from graph.system.operations import declared_routes
from snapshot import system_facts as facts
from snapshot.frameworks.base import BASE_PATH, constant
from snapshot.system_facts import Middleware, Mount, Router

_MOST_MOUNTS = 12
_BASE_PATH = constant(BASE_PATH, "")


@dataclass(frozen=True, slots=True)
class _Partial:
    """A route on its way up. `file` and `line` are where it joins the router at hand."""

    method: str
    path: str
    file: str
    line: int
    guards: tuple[str, ...] = ()
    is_mounted: bool = True
    is_page: bool = False
    handler: str = ""


def join_routes(index: FactIndex) -> tuple[tuple[Route, ...], list[Unresolved]]:
    join = _Join(index)
    routes: dict[tuple[str, str, str], Route] = {}
    served: set[tuple[str, str]] = set()
    unresolved = []
    for path, fact in declared_routes(index):
        if fact.package and not _depends_on(index, path, fact.package):
            continue
        for route, is_whole in join.routes(path, fact):
            if fact.operation and (route.path, route.method) in served:
                continue  # the generated interface is in the project too
            if is_whole:
                routes.setdefault((route.path, route.method, path), route)
                served.add((route.path, route.method))
            else:
                unresolved.append(Unresolved("route", f"{route.method} {route.path}", path, fact.line))
    has_top = any(not mount.parent and not mount.package for _, mount in index.all(Mount))
    if not (routes or has_top) and all(router.needs_mount for _, router in index.all(Router)):
        return (), []  # a library, whose routers are for others to mount
    return tuple(routes[key] for key in sorted(routes)), list(dict.fromkeys(unresolved))


class _Join:
    def __init__(self, index: FactIndex) -> None:
        self._index = index
        self._guards = Guards(index)
        self._mounts: dict[Name, list[tuple[str, Mount]]] = defaultdict(list)
        self._middleware: dict[Name, list[tuple[str, Middleware]]] = defaultdict(list)
        self._with_routes = {
            index.resolve(path, route.router) for path, route in index.all(facts.Route) if route.router
        }
        for path, mount in sorted(index.all(Mount), key=lambda each: bool(each[1].package)):
            is_mounted = index.resolve(path, mount.child) in self._mounts
            if mount.package and (is_mounted or not _depends_on(index, path, mount.package)):
                continue
            self._mounts[index.resolve(path, mount.child)].append((path, mount))
        for path, middleware in index.all(Middleware):
            self._middleware[self._router(path, middleware.router)].append((path, middleware))

    def routes(self, path: str, fact: facts.Route) -> Iterator[tuple[Route, bool]]:
        """One for each method and each place where it is mounted, with whether its path is known to the end."""
        named = self._index.resolve(path, fact.handler) if fact.handler else Name("", "")
        if fact.method == "ANY" and named in self._with_routes and named != self._router(path, fact.router):
            return  # it only hands the request to another router, whose routes are listed
        for method, handler in self._methods(fact, named):
            own = self._guards.among(path, fact.guards, method) + self._guards.of_handler(handler, method)
            if fact.action and not any(each.replaces_guards for _, each in self._guards.lineage(handler)):
                own = self._guards.among(path, fact.guards, method) + self._member_guards(named, handler, method)
            is_public = fact.is_public or any(each.is_public for _, each in self._guards.lineage(handler))
            written = self._index.text(path, fact.path)
            start = _Partial(method, written, path, fact.line, is_page=fact.kind == "page", handler=handler.name)
            for whole in self._up(start, self._router(path, fact.router), ()):
                guards = tuple(dict.fromkeys((*(() if is_public else whole.guards), *own)))
                url = "/" + "/".join(filter(None, _with_names(whole.path, handler.name).split("/")))
                route = Route(method, url, path, fact.line, guards, fact.kind, handler.name, handler.file)
                yield route, whole.is_mounted and "${" not in url and facts.PATH_SEPARATOR not in url

    def _methods(self, fact: facts.Route, handler: Name) -> list[tuple[str, Name]]:
        lineage = list(self._guards.lineage(handler))
        if fact.action:
            members = (Name(name.file, f"{name.name}.{fact.action}") for name, _ in lineage)
            return [(fact.method, member) for member in members if self._index.definition(member, facts.Handler)][:1]
        methods = dict.fromkeys(method for _, each in lineage for method in each.methods)
        if fact.method != "ANY" or not methods or "ANY" in methods:
            return [(fact.method, handler)]
        members = (Name(handler.file, f"{handler.name}.{method.lower()}") for method in methods)
        return [
            (method, member if self._index.definition(member, facts.Handler) else handler)
            for method, member in zip(methods, members, strict=True)
        ]

    def _member_guards(self, owner: Name, member: Name, method: str) -> list[str]:
        """An inherited member is guarded by the class that is served, not by the one that defines it."""
        own = [ref for _, each in self._guards.lineage(member) for ref in each.guards]
        return self._guards.among(member.file, own, method) + self._guards.of_handler(owner, method)

    def _router(self, path: str, ref: str) -> Name:
        """The top of an app has no name."""
        return self._index.resolve(path, ref) if ref else Name(self._index.home(path), "")

    def _up(self, route: _Partial, name: Name, below: tuple[Name, ...]) -> Iterator[_Partial]:
        route = replace(route, guards=(*self._middleware_guards(route, name), *route.guards))
        if name == self._router(route.file, ""):
            yield replace(route, path=f"{self._index.text(route.file, _BASE_PATH)}/{route.path}")
            return
        router = self._index.definition(name, Router) or Router(name.name, 0)
        is_outside = router.unprefixed and _matches(router.unprefixed, route.path)
        prefix = "" if is_outside else self._index.text(name.file, router.prefix)
        guards = (*self._guards.among(name.file, router.guards, route.method), *route.guards)
        below = (*below, name)
        mounts = [(path, mount) for path, mount in self._mounts[name] if self._router(path, mount.parent) not in below]
        if not mounts or len(below) > _MOST_MOUNTS:
            top = replace(route, path=f"{prefix}/{route.path}", guards=guards, is_mounted=not router.needs_mount)
            yield from self._up(top, self._router(route.file, ""), below)
            return
        for path, mount in mounts:
            url = f"{self._index.text(path, mount.prefix)}/{'' if mount.replaces_prefix else prefix}/{route.path}"
            added = self._guards.among(path, mount.guards, route.method)
            mounted = _Partial(route.method, url, path, mount.line, (*added, *guards), handler=route.handler)
            yield from self._up(mounted, self._router(path, mount.parent), below)

    def _middleware_guards(self, route: _Partial, router: Name) -> Iterator[str]:
        decided = set()
        for path, middleware in self._middleware[router]:
            if (middleware.first_match and path in decided) or not _is_in_reach(route, path, middleware):
                continue
            texts = (self._index.text(path, listed) for listed in middleware.patterns)
            patterns = [pattern for text in texts for pattern in text.split(facts.PATH_SEPARATOR)]
            if _matches(patterns, route.path):
                if middleware.first_match:
                    decided.add(path)
                applied = (ref for ref in middleware.guards if not self._is_exempt(route, path, ref))
                yield from self._guards.among(path, applied, route.method)

    def _is_exempt(self, route: _Partial, path: str, middleware: facts.Ref) -> bool:
        found = self._index.definition(self._index.resolve(path, middleware), facts.Handler)
        own = route.handler.rpartition(".")[2]
        return any(
            _matches([each], route.path) if each.startswith("/") else each.rpartition(".")[2] == own
            for each in (found.exempts if found else ())
        )


def _with_names(path: str, handler: str) -> str:
    """Fills in ASP.NET's tokens, which a base class may have written."""
    owner, _, action = handler.rpartition(".")
    path = path.replace("[controller]", owner.removesuffix("Controller"))
    return path.replace("[action]", action.removesuffix("Async"))


def _depends_on(index: FactIndex, path: str, package: str) -> bool:
    manifest = index.snapshot.files.get(f"{index.home(path)}/package.json".lstrip("/"))
    return manifest is not None and package in manifest.facts.settings.get("dependencies", ())


def _is_in_reach(route: _Partial, path: str, middleware: Middleware) -> bool:
    if middleware.pages_in and not (route.is_page and route.file.startswith(middleware.pages_in)):
        return False
    if middleware.methods and route.method not in middleware.methods:
        return False
    if middleware.covers == "all" or path != route.file:
        return True
    return route.line >= middleware.line if middleware.covers == "later" else route.line <= middleware.line


def _matches(patterns: Sequence[str], path: str) -> bool:
    path = "".join(f"/{segment}" for segment in path.split("/") if segment)
    wanted = [pattern for pattern in patterns if not pattern.startswith("!")]
    if any(_compiled(pattern[1:]).fullmatch(path) for pattern in patterns if pattern.startswith("!")):
        return False
    return not wanted or any(_compiled(pattern).fullmatch(path) for pattern in wanted)


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> re.Pattern[str]:
    segments = filter(None, re.sub(r"\{[^}]*\}", "*", pattern).split("/"))
    return re.compile(
        "".join(
            "(?:/.*)?" if segment == "**" else "/" + "[^/]*".join(map(re.escape, re.split(r"\*+", segment)))
            for segment in segments
        )
    )
