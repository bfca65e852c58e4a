"""What an expression of a Go function stands for while its routes are read."""

from dataclasses import dataclass

from snapshot.frameworks.base import constant, in_braces
from snapshot.frameworks.chains import UNKNOWN, Tokens
from snapshot.patterns import lazy
from snapshot.system_facts import Ref, UrlPath

_ROUTER_TYPE = lazy(
    r"(?:net/http:ServeMux|/gin:Engine|/echo(?:/v\d+)?:Echo|/(?:mux|httprouter):Router|/chi(?:/v\d+)?:(?:Mux|Router)"
    r"|/fiber/v\d+:App|(/fiber/v\d+:Router|/gin:(?:RouterGroup|IRouter|IRoutes)|/echo(?:/v\d+)?:Group))$"
)
_NEW_ROUTER = lazy(
    r"(?:net/http:NewServeMux|/gin:(?:New|Default)|/(?:echo|fiber|httprouter)(?:/v\d+)?:New"
    r"|/(?:chi|mux)(?:/v\d+)?:New(?:Router|Mux))$"
)
_PLAIN_PATH = lazy(r"(?:[A-Z]+ +)?/[\w/{}:.*$-]*")


@dataclass(frozen=True, slots=True)
class Value:
    ref: Ref = ""  # a router, a handler, or the function or type that it came from
    is_router: bool = False
    guards: tuple[Ref, ...] = ()  # the middleware that has been wrapped around it
    stripped: UrlPath = ""  # what `http.StripPrefix` takes off before it
    text: str | None = None  # if it is a string
    is_handler: bool = False  # known to be one, so whatever is called with it is middleware
    middleware: Ref = ""  # its name, should it be used as middleware
    skips: tuple[UrlPath, ...] = ()  # the paths that middleware, or its configuration, may let pass unchecked
    is_root: bool = False  # a router that is known to have no prefix
    closure: Tokens = ()  # if it is a function written in place
    listed: tuple[Ref, ...] = ()  # the middleware in a slice

    @property
    def as_middleware(self) -> tuple[Ref, ...]:
        """The names of what is sure to run, should it be used as middleware."""
        return self.listed or ((self.middleware,) if self.middleware and not self.skips else ())


def is_router_type(ref: Ref) -> bool:
    return bool(_ROUTER_TYPE.search(ref))


def is_group_type(ref: Ref) -> bool:
    """A group has a prefix that only its maker knows."""
    found = _ROUTER_TYPE.search(ref)
    return bool(found and found[1])


def makes_router(ref: Ref) -> bool:
    return bool(_NEW_ROUTER.search(ref))


def is_plain_path(text: str) -> bool:
    return bool(_PLAIN_PATH.fullmatch(text))


def url_path(text: str) -> UrlPath:
    """A base that is only known at run time is where the app is deployed, and no part of its paths."""
    path = text.lstrip(UNKNOWN).replace("{$}", "").replace(UNKNOWN, constant("?"))
    return in_braces(f"{path[:-1]}{{path}}" if path.endswith("/*") else path)
