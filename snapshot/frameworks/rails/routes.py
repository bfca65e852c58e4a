"""The routes that `config/routes.rb` draws, each with its whole path and the action that serves it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile, in_braces
from snapshot.frameworks.rails.calls import UNKNOWN, Call, calls_in
from snapshot.frameworks.rails.names import action_ref
from snapshot.frameworks.table_names import plural, singular
from snapshot.patterns import lazy
from snapshot.system_facts import Mount, Route, Router

_ROUTES_FILE = lazy(r"(?:^|/)config/routes(?:/(.+))?\.rb$")
_OPTIONAL = lazy(r"\([^()]*+\)")
_PLAIN_PATH = lazy(r"/?[\w/-]++")
# The action, its method, whether it is for one member, and what follows in the path.
_ACTIONS = (
    ("index", "GET", False, ""),
    ("create", "POST", False, ""),
    ("new", "GET", False, "new"),
    ("edit", "GET", True, "edit"),
    ("show", "GET", True, ""),
    ("update", "PATCH", True, ""),
    ("update", "PUT", True, ""),
    ("destroy", "DELETE", True, ""),
)
_MOST_ROUTES = 20_000  # concerns that use one another multiply


@dataclass(frozen=True, slots=True)
class _Scope:
    router: str = ""
    path: str = ""
    module: str = ""
    controller: str = ""
    action: str = ""
    guards: tuple[str, ...] = ()
    collection: str = ""  # the paths of the resource around it
    member: str = ""
    shallow_path: str = ""  # the path without the resources around it
    is_shallow: bool = False
    concerns: tuple[str, ...] = ()  # those being drawn


def _read(source: SourceFile) -> Iterator[Route | Router | Mount]:
    if not (file := _ROUTES_FILE.search(source.path)):
        return
    router = f"@routes/{file[1]}" if file[1] else ""  # `draw :admin` mounts config/routes/admin.rb
    if router:
        yield Router(router, 1)
    yield from islice(_Drawing().block(calls_in(source), _Scope(router)), _MOST_ROUTES)


class _Drawing:
    def __init__(self) -> None:
        self._concerns: dict[str, list[Call]] = {}

    def block(self, calls: list[Call], scope: _Scope) -> Iterator[Route | Mount]:
        for call in calls:
            name, first = "" if call.receiver else call.name, next(iter(call.texts), "")
            if name in ("resources", "resource"):
                for resource in call.texts:
                    yield from self._resource(call, resource, scope)
            elif name.upper() in HTTP_METHODS or name in ("match", "root"):
                yield from _matched(call, scope)
            elif name == "mount":
                path = call.option("at") or next(iter(call.texts[1:]), "") or _mount_path(call)
                yield _route("ANY", f"{scope.path}/{path}", call, scope, "")
            elif name == "draw" and first:
                yield Mount(scope.router, f"@routes/{first}", call.line, _url(scope.path), scope.guards)
            elif name == "concern":
                self._concerns[first] = call.body
            elif name == "concerns":
                yield from self._use_concerns(call.texts, scope)
            else:
                yield from self.block(call.body, _inner(name, first, call, scope))

    def _use_concerns(self, names: list[str], scope: _Scope) -> Iterator[Route | Mount]:
        for name in names:
            if name not in scope.concerns:
                yield from self.block(self._concerns.get(name, []), replace(scope, concerns=(*scope.concerns, name)))

    def _resource(self, call: Call, name: str, scope: _Scope) -> Iterator[Route | Mount]:
        is_many, segment, key = call.name == "resources", call.option("path", name), call.option("param", "id")
        is_shallow = call.option("shallow", str(scope.is_shallow).lower()) == "true"
        collection = f"{scope.path}/{segment}"
        base = f"{scope.shallow_path}/{segment}" if is_shallow and is_many else collection
        inner = replace(
            scope,
            path=f"{base}/:{singular(call.option('as', name))}_{key}" if is_many else base,
            module=f"{scope.module}/{call.option('module')}",
            controller=call.option("controller", name if is_many else plural(name)),
            collection=collection,
            member=f"{base}/:{key}" if is_many else base,
            is_shallow=is_shallow,
        )
        yield from self.block(call.body, inner)
        yield from self._use_concerns(call.listed("concerns"), inner)
        for action, method, is_member, ending in _ACTIONS:
            is_wanted = action in call.listed("only") if "only" in call.options else action not in call.listed("except")
            if is_wanted and (is_many or action != "index"):
                path = f"{inner.member if is_member else collection}/{ending}"
                yield _route(method, path, call, scope, _handler(inner, inner.controller, action))


def _inner(name: str, first: str, call: Call, scope: _Scope) -> _Scope:
    """The scope inside a block."""
    if name in ("member", "collection", "new"):
        return replace(scope, path=_path_on(name, scope))
    if name in ("authenticate", "authenticated"):  # Devise
        return replace(scope, guards=(*scope.guards, name))
    if name == "controller":
        return replace(scope, controller=first)
    if name == "shallow":
        return replace(scope, is_shallow=True)
    if name not in ("namespace", "scope", "defaults", "with_options"):
        return scope
    path = call.option("path", first)
    return replace(
        scope,
        path=f"{scope.path}/{path}",
        shallow_path=f"{scope.shallow_path}/{call.option('shallow_path', path)}",
        module=f"{scope.module}/{call.option('module', first if name == 'namespace' else '')}",
        controller=call.option("controller", scope.controller),
        action=call.option("action", scope.action),
        is_shallow=scope.is_shallow or call.option("shallow") == "true",
    )


def _path_on(place: str, scope: _Scope) -> str:
    return {"member": scope.member, "collection": scope.collection, "new": f"{scope.collection}/new"}.get(
        place, scope.path
    )


def _matched(call: Call, scope: _Scope) -> Iterator[Route]:
    is_root, first = call.name == "root", next(iter(call.texts), "")
    path, target = "" if is_root else first, call.option("to", first if is_root else "")
    controller, action = call.option("controller", scope.controller), call.option("action", scope.action)
    plain = _required(path).strip("/").replace("-", "_")
    if "#" in target:
        named, _, action = target.partition("#")
        controller = named or controller
    elif target:
        action = target  # or a redirect or a Rack application, which is unknown
    elif not action and _PLAIN_PATH.fullmatch(plain):
        folder, _, action = plain.rpartition("/")
        controller = call.option("controller", folder or controller)
    if call.arguments and call.arguments[0] in (":index", ":create", ":show", ":update", ":destroy", ":new"):
        path = "" if scope.member and call.arguments[0] != ":new" else path
    whole = f"{_path_on(call.option('on'), scope)}/{call.option('path', path)}"
    for method in call.listed("via") or ["get" if is_root else call.name]:
        known = method.upper() if method.upper() in HTTP_METHODS else "ANY"
        yield _route(known, whole, call, scope, _handler(scope, controller, action))


def _mount_path(call: Call) -> str:
    """Of `mount Engine => "/path"`."""
    path = "".join(call.arguments[:1]).partition("=>")[2].strip()
    return path[1:-1] if path.startswith(("'", '"')) and "#{" not in path else UNKNOWN


def _handler(scope: _Scope, controller: str, action: str) -> str:
    whole = controller if controller.startswith("/") else f"{scope.module}/{controller}"
    return action_ref(whole, action) if controller and action and UNKNOWN not in whole + action else ""


def _route(method: str, path: str, call: Call, scope: _Scope, handler: str) -> Route:
    return Route(method, _url(path), call.line, scope.router, handler, scope.guards)


def _url(path: str) -> str:
    return in_braces(_required(path))


def _required(path: str) -> str:
    """Without its optional parts, which may nest."""
    return _OPTIONAL.sub("", _OPTIONAL.sub("", _OPTIONAL.sub("", path)))


RAILS_ROUTES = Framework("Rails", (".rb",), ("draw", "resource", "get ", "post ", "match ", "mount "), _read)
