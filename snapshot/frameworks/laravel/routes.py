"""Laravel's routes: groups, resources, and the files of routes that a provider or `bootstrap/app.php` loads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile, constant
from snapshot.frameworks.chains import MAX_DEPTH, Link, Tokens, split
from snapshot.frameworks.laravel.middleware import applies_to, guards_in, known_guards
from snapshot.frameworks.laravel.script import Script, argument, class_ref, named_arguments, script_of
from snapshot.frameworks.table_names import singular
from snapshot.languages.braces import text_at
from snapshot.languages.php_imports import path_at
from snapshot.patterns import lazy
from snapshot.system_facts import Mount, Ref, Route, SystemFact, Unresolved

_ROUTER = "routes"  # every file of routes is one router, of this name
_RECEIVERS = ("Route", "$router")
_REQUIRES = ("require", "require_once", "include", "include_once")
_METHODS = {method.lower(): method for method in HTTP_METHODS} | {"view": "GET", "inertia": "GET", "livewire": "GET"}
_METHODS |= dict.fromkeys(("any", "redirect", "permanentRedirect"), "ANY")
_PAGES = ("view", "inertia", "livewire")
_RESOURCES = ("resource", "apiResource", "singleton", "apiSingleton")
# Each action's methods, whether it is about one item, and how its path ends.
_ACTIONS = {
    "index": ("GET", False, ""),
    "create": ("GET", False, "create"),
    "store": ("POST", False, ""),
    "show": ("GET", True, ""),
    "edit": ("GET", True, "edit"),
    "update": ("PUT PATCH", True, ""),
    "destroy": ("DELETE", True, ""),
}
_PARAMETER = lazy(r"\{(\w++)[^{}]*+\}")


@dataclass(frozen=True, slots=True)
class _Group:
    prefix: str = ""
    guards: tuple[Ref, ...] = ()
    controller: str = ""
    namespace: str = "App.Http.Controllers"  # of controllers that are named in strings


def _read(file: SourceFile) -> Iterator[SystemFact]:
    script = script_of(file)
    for fact in _walk(script, script.tokens(), _Group(), 0):
        yield fact
        if isinstance(fact, Route | Mount):
            yield from known_guards(fact.guards)


def _walk(script: Script, tokens: Tokens, group: _Group, depth: int) -> Iterator[SystemFact]:
    done = 0
    for at, token in enumerate(tokens if depth < MAX_DEPTH else ()):
        if at < done:
            continue
        if token.text in _RECEIVERS and (links := script.chain_at(tokens, at)):
            done = at + 3 * len(links) + 1
            yield from _chain(script, links, group, depth)
        elif token.text in _REQUIRES:
            yield from _mount(script, tokens[at + 1 : at + 2], group)
        elif token.text == "withRouting" and text_at(tokens, at + 1) == "(":
            given = named_arguments(Link("", token, split(script.inside(tokens[at + 1]))))
            prefix = _path(script, given["apiPrefix"]) if "apiPrefix" in given else "api"
            for item in script.items(given.get("api", ())):
                yield from _mount(script, item, _Group(prefix))
        elif token.text in ("(", "{"):
            yield from _walk(script, script.inside(token), group, depth + 1)


def _chain(script: Script, links: Sequence[Link], outer: _Group, depth: int) -> Iterator[SystemFact]:
    group = _configured(script, outer, links)
    for link in links:
        if link.name == "group" and link.arguments:
            inner = _configured(script, group, script.options(link.arguments[0]))
            for body in script.items(link.arguments[-1]):
                yield from _mount(script, body, inner)
                yield from _walk(script, body, inner, depth + 1)
        elif link.name in _RESOURCES:
            options = [*links, *script.options(argument(link, 2))]
            yield from _resource(script, link, _configured(script, outer, options), options)
        elif link.name.removesuffix("s") in _RESOURCES:
            for each in script.options(argument(link, 0)):
                one = Link(link.name[:-1], each.token, [[each.token], *each.arguments])
                yield from _resource(script, one, group, script.options(argument(link, 1)))
        elif link.name == "match":
            methods = [(script.string(item) or "ANY").upper() for item in script.items(argument(link, 0))]
            yield from _routes(script, link._replace(arguments=link.arguments[1:]), methods, group)
        elif link.name in _METHODS:
            yield from _routes(script, link, [_METHODS[link.name]], group)


def _configured(script: Script, group: _Group, options: Sequence[Link]) -> _Group:
    for option in options:
        value = argument(option, 0)
        if option.name == "prefix":
            group = replace(group, prefix=f"{group.prefix}/{_path(script, value)}")
        elif option.name == "middleware":
            group = replace(group, guards=group.guards + guards_in(script, script.values(option)))
        elif option.name == "can":
            group = replace(group, guards=(*group.guards, "can"))
        elif option.name == "withoutMiddleware":
            dropped = guards_in(script, script.values(option))
            group = replace(group, guards=tuple(guard for guard in group.guards if guard not in dropped))
        elif option.name == "controller":
            group = replace(group, controller=_controller(script, value, group))
        elif option.name == "namespace":
            group = replace(group, namespace=_controller(script, value, group) or group.namespace)
    return group


def _mount(script: Script, tokens: Tokens, group: _Group) -> Iterator[Mount]:
    if tokens and (path := path_at(script.text, tokens[0].start)):
        yield Mount(_ROUTER, f"{path}:{_ROUTER}", script.line_at(tokens[0].start), group.prefix, group.guards)


def _routes(script: Script, link: Link, methods: Sequence[str], group: _Group) -> Iterator[Route]:
    if len(link.arguments) < 2:
        return
    path, action = f"{group.prefix}/{_path(script, link.arguments[0])}", link.arguments[1]
    options = script.options(action)
    action = next((option.arguments[0] for option in options if option.name == "uses"), action)
    has_handler = link.name not in ("view", "inertia", "redirect", "permanentRedirect")
    handler = _handler(script, action, group) if has_handler else ""
    guards = _configured(script, group, options).guards
    for method in methods:
        yield Route(
            method, path, script.line_of(link), _ROUTER, handler, guards, "page" if link.name in _PAGES else "api"
        )


def _resource(script: Script, link: Link, group: _Group, options: Sequence[Link]) -> Iterator[SystemFact]:
    name, line = script.string(argument(link, 0)), script.line_of(link)
    if not name:
        yield Unresolved("route", line, link.name)
        return
    folder, _, name = name.strip("/").rpartition("/")
    *parents, last = name.split(".")
    called = {option.name: option for option in options}
    renamed = script.options(argument(called["parameters"], 0)) if "parameters" in called else []
    parameters = {each.name: script.string(each.arguments[0]) for each in renamed}

    def item_of(resource: str) -> str:
        return f"{resource}/{{{parameters.get(resource) or singular(resource.replace('-', '_'))}}}"

    nested, is_single = "/".join(map(item_of, parents)), link.name.endswith("ingleton")
    left_out = {"create", "edit"} if link.name.startswith("api") else set()
    if is_single:
        left_out |= {"index"} if "creatable" in called else {"index", "create", "store", "destroy"}
    controller = _controller(script, argument(link, 1), group)
    for action, (methods, is_item, ending) in _ACTIONS.items():
        if action not in left_out and applies_to(script, action, options):
            above = "" if is_item and "shallow" in called else nested
            path = f"{group.prefix}/{folder}/{above}/{item_of(last) if is_item and not is_single else last}/{ending}"
            handler = class_ref(controller, action) if controller else ""
            yield from (Route(method, path, line, _ROUTER, handler, group.guards) for method in methods.split())


def _handler(script: Script, action: Tokens, group: _Group) -> Ref:
    items = script.items(action)
    if len(items) == 2 and (controller := script.class_in(items[0])):
        return class_ref(controller, script.string(items[1]) or "")
    if controller := script.class_in(items[0] if items else ()):
        return class_ref(controller, "__invoke")
    name, _, member = (script.string(action) or "").partition("@")
    if name and group.controller and not member:
        return class_ref(group.controller, name)
    return class_ref(_in_namespace(name, group), member or "__invoke") if name else ""


def _controller(script: Script, tokens: Tokens, group: _Group) -> str:
    name = script.string(tokens)
    return _in_namespace(name, group) if name else script.class_in(tokens)


def _in_namespace(name: str, group: _Group) -> str:
    dotted = ".".join(filter(None, name.split("\\")))
    return dotted if name.startswith(("\\", "App\\")) else f"{group.namespace}.{dotted}"


def _path(script: Script, tokens: Tokens) -> str:
    """A part that is known only when the program runs leaves the route unresolved."""
    parts = [script.string(part) for part in split(tokens, ".")]
    return "".join(constant("…") if part is None else _PARAMETER.sub(r"{\1}", part) for part in parts)


LARAVEL_ROUTES = Framework("Laravel", (".php",), ("Route::", "$router->", "withRouting("), _read)
