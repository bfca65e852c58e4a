"""Routes of net/http, gorilla/mux, httprouter, chi, gin, echo and Fiber, which differ in little but names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile
from snapshot.frameworks.chains import UNKNOWN, Link
from snapshot.frameworks.go.file import Function, GoFile, parsed
from snapshot.frameworks.go.logins import demands_login
from snapshot.frameworks.go.skippers import ANY_PATH
from snapshot.frameworks.go.values import Value, is_plain_path, is_router_type, url_path
from snapshot.frameworks.go.walk import Scope, Walk
from snapshot.patterns import lazy
from snapshot.system_facts import Alias, Constant, Handler, Middleware, Mount, Route, SystemFact

_LIBRARIES = (
    "gin-gonic/gin",
    "labstack/echo",
    "go-chi/chi",
    "gorilla/mux",
    "julienschmidt/httprouter",
    "gofiber/fiber",
)
_VERBS = {name: method for method in HTTP_METHODS for name in (method, method.title())} | {"Any": "ANY"}
_HANDLES = ("Handle", "HandleFunc", "Handler", "HandlerFunc", "Method", "MethodFunc", "Match", "Add")
_ROUTING = lazy(
    r"\.(?:Handle|HandleFunc|Group|Route|Mount|Use|PathPrefix|GET|POST|PUT|PATCH|DELETE|Any|NewServeMux|New\w*Router)\("
    r"|\b(?:gin|echo|chi|fiber|httprouter)\.(?:New|Default)|\.(?:Get|Post|Put|Patch|Delete|Handler\w*)\((?:\"/|http\.Method)"
    r"|(?i:rout(?:er|es)\b)"
)
_CONSTRUCTOR = lazy(r"\nfunc (New\w*)\([^()]*\) \(?\*([A-Z]\w*)[, ]")
# What a project's own wrapper of a router, or a less common library, calls the making of a group.
_MAKES_A_GROUP = lazy(r"\w+Group|Sub(?:[rR]outer?)?|(?:With)?Prefix|Party|Namespace")
_PATTERN = lazy(rf"(?s)(?:(?:([A-Z]+)|{UNKNOWN})\s+)?(?:[\w.-]+\.[a-z]+(?=/))?(.*)")  # a method, a host and a path


def _read(source: SourceFile) -> Iterator[SystemFact]:
    file = parsed(source)
    walk = _RouteWalk(file)
    walk.run([function for function in file.functions if _may_route(file, function)])
    yield from walk.facts
    yield from (Constant(name, url_path(text)) for name, text in file.strings.items() if is_plain_path(text))
    middleware = {
        function.name: Handler(function.name, file.source.line_at(function.body.start), demands_login=demands)
        for function in file.functions
        if (demands := demands_login(function.name, file.body_text(function))) is not None
    }
    yield from middleware.values()
    yield from (alias for alias in _types(file) if alias.name not in middleware)  # its type would hide what it does


def _read_constructors(source: SourceFile) -> Iterator[Alias]:
    """A handler's type is often made in a file that has nothing else to do with routing."""
    return (Alias(name, kind) for name, kind in _CONSTRUCTOR.findall(source.text))


def _may_route(file: GoFile, function: Function) -> bool:
    takes_router = any(is_router_type(parameter.type) for parameter in function.parameters)
    return takes_router or bool(_ROUTING.search(file.body_text(function)))


def _types(file: GoFile) -> Iterator[Alias]:
    """The types of results and fields, by which `NewUsers().Register` is found to be `Users.Register`."""
    typed = [(function.name, function.result) for function in file.functions]
    typed += [(f"{struct.name}.{field.name}", field.type) for struct in file.structs for field in struct.fields]
    for name, kind in typed:
        module, _, word = kind.rpartition(":")
        is_ours = "/" in module and not module.startswith("net/") if module else word not in ("", "error", "string")
        if is_ours and not is_router_type(kind) and not name.endswith(".") and not word.startswith(("int", "bool")):
            yield Alias(name, kind)


class _RouteWalk(Walk):
    def __init__(self, file: GoFile) -> None:
        super().__init__(file)
        self._library = next((name for name in _LIBRARIES for path in file.modules.values() if name in path), "")

    def router_call(self, on: Value, links: Sequence[Link], given: list[Value], scope: Scope) -> Value | None:
        name, line = links[0].name, self.line(links[0])
        text = given[0].text if given else None
        is_likely = on.is_router or (name in ("Use", "With") and bool(self._library))
        if name in ("Use", "Pre") and is_likely:
            in_order = on.ref.startswith(f"{self.function}.") and self._library != "gorilla/mux"
            sure = Middleware(on.ref, _names(given), line, covers="later" if in_order else "all")
            self.facts.append(sure)
            # A skipper's paths are whole ones, which cannot be compared with those below a group.
            for each in given if on.is_root else ():
                if each.middleware and each.skips not in ((), ANY_PATH):
                    patterns = ("/**", *(f"!{path}" for path in each.skips))
                    self.facts.append(sure._replace(guards=(each.middleware,), patterns=patterns))
            return on
        if name == "With" and on.is_router:
            return self._group(on, line, "", _names(given))
        has_prefix = (text or "").startswith("/") or (text == "" and on.is_router)
        if has_prefix and _MAKES_A_GROUP.fullmatch(name) and not on.ref.endswith(":"):
            return self._grouped(on, links, given, scope)
        if name in ("Subrouter", "NewRoute", "Methods", "Name", "Host", "StrictSlash") and on.is_router:
            return on
        if name in ("Group", "Route", "PathPrefix", "Path") and (on.is_router or (text or "").startswith("/")):
            return self._grouped(on, links, given, scope)
        if name == "Mount" and len(given) == 2:
            self._mount(on, given[1], url_path(text or ""), line)
            return on
        if name in _VERBS or name in _HANDLES:
            return self._route(on, links[0], given)
        return None

    def _grouped(self, on: Value, links: Sequence[Link], given: list[Value], scope: Scope) -> Value | None:
        link = links[0]
        prefix = url_path(given[0].text or "") if given else ""
        takes_function = link.name == "Route" or (link.name == "Group" and "chi" in self._library)
        if link.name == "PathPrefix" and links[1:] and links[1].name.startswith("Handler"):
            for handler in self.values(links[1].arguments, scope):
                self._mount(on, handler, handler.stripped, self.line(link))
            return Value()
        if takes_function and given:
            group = self._group(on, self.line(link), prefix if link.name == "Route" else "", ())
            self.call_with(link.arguments[-1], given[-1], group, scope)
            return group
        return self._group(on, self.line(link), prefix, _names(given[1:]))

    def _group(self, parent: Value, line: int, prefix: str, guards: tuple[str, ...]) -> Value:
        group = self.new_router()
        self.facts.append(Mount(parent.ref, group.ref, line, prefix, guards))
        return group

    def _mount(self, parent: Value, child: Value, prefix: str, line: int) -> None:
        if child.ref:
            self.facts.append(Mount(parent.ref, child.ref, line, prefix, child.guards))

    def _route(self, on: Value, link: Link, given: list[Value]) -> Value | None:
        line = self.line(link)
        starts_with_path = any("/" in (first.text or "").rpartition("}")[2] for first in given[:1])
        named = [] if starts_with_path else self.methods_in(link.arguments[:1])
        methods = [_VERBS[link.name]] if link.name in _VERBS else named
        if link.name not in _VERBS and methods:
            given = given[1:]
        elif link.name in ("Handler", "HandlerFunc") and on.is_router and len(given) == 1:
            given = [Value(text=""), *given]  # the path came before it, as in `Path("/x").HandlerFunc(h)`
        elif not (methods or link.name in ("Handle", "HandleFunc")):
            return None
        pattern = _PATTERN.fullmatch(given[0].text or "") if len(given) > 1 else None
        if not pattern or not self._is_routing(on, link, pattern[2]):
            return None
        if pattern[2] == UNKNOWN and self.function.rpartition(".")[2] in (*_VERBS, *_HANDLES):
            return Value()  # a wrapper of the router, whose callers give the paths
        bound = (each.arguments for each in self.chain if each.name == "Methods")
        methods = methods or [method for arguments in bound for method in self.methods_in(arguments)]
        handler, *others = given[1:] if "echo" in self._library else [given[-1], *given[1:-1]]
        path = url_path(pattern[2]) if pattern[2] != UNKNOWN else "${?}"
        router = on.ref if on.ref != "net/http:" else ""
        if link.name == "Handle" and not pattern[1] and path.endswith(("/", "{path}")):
            self._mount(replace(on, ref=router), handler, handler.stripped, line)
        if not handler.is_router and not handler.stripped:
            guards = (*_names(others), *handler.guards)
            for method in methods or [pattern[1] or "ANY"]:
                self.facts.append(Route(method, path, line, router, handler.ref, guards))
        return Value()

    def _is_routing(self, on: Value, link: Link, path: str) -> bool:
        """`Get` and `Post` are also the methods of clients and caches."""
        if on.is_router:
            return True
        if link.name in ("Handle", "HandleFunc") or link.name.isupper():
            return path.startswith(("/", "${"))
        return path.startswith("/") and "chi" in self._library and on.ref != "net/http:"


def _names(middleware: Sequence[Value]) -> tuple[str, ...]:
    return tuple(name for value in middleware for name in value.as_middleware)


GO_ROUTES = Framework("Go routers", (".go",), ('"net/http"', ".Group(", '= "/', *_LIBRARIES), _read)
GO_CONSTRUCTORS = Framework("Go constructors", (".go",), ("\nfunc New",), _read_constructors)
