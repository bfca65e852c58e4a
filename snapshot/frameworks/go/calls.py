"""Requests that Go code sends, with net/http or through a client that wraps it."""

from collections.abc import Iterator, Mapping

from snapshot.frameworks.base import HTTP_METHODS, Framework, SourceFile
from snapshot.frameworks.chains import UNKNOWN, Link, Tokens, built_string, chain_at, chains_in
from snapshot.frameworks.go.file import GoFile, assignment, parsed
from snapshot.frameworks.go.values import is_router_type
from snapshot.languages.braces import Source
from snapshot.patterns import lazy
from snapshot.system_facts import HttpCall

_ANY_METHOD = "|".join(HTTP_METHODS)
_VERB = lazy(rf"(?i)(?:do|http)?({_ANY_METHOD})(?:json|form|file|request|context|withcontext)?")
_METHOD = lazy(rf'"({_ANY_METHOD})"|http\.Method({_ANY_METHOD.title()})')
_SENDS = lazy(rf"(?i)\b(?:do|http)?(?:{_ANY_METHOD})\w{{0,11}}\(|{_METHOD.pattern}")
_URL = lazy(rf"(?:https?://(?:[^/@]*@)?([^/:?]+)[^/?]*|{UNKNOWN}*)(/[^?#\s]*)?(?:[?#].*)?")
_SERVES = lazy(r"\.Handle(?:Func|rFunc)?\(|\.Group\(")
_ROUTERS = ("go-chi/chi", "gin-gonic/gin", "labstack/echo", "gofiber/fiber")
_BUILDS_URL = lazy(r"(?i)query|url|path|endpoint|parse|^string$")
_LOCAL_HOSTS = ("localhost", "127.0.0.1")


def _read(source: SourceFile) -> Iterator[HttpCall]:
    file = parsed(source)
    has_router = any(name in path for path in file.modules.values() for name in _ROUTERS)
    for function in file.functions:
        body = file.body_text(function)
        serves = _SERVES.search(body) or any(is_router_type(parameter.type) for parameter in function.parameters)
        if serves or not _SENDS.search(body):
            continue
        strings = dict(file.strings)
        for statement in file.statements(file.source.inside(function.body)):
            for links in chains_in(file.source, statement):
                if not has_router or links[0].name == "http":
                    yield from (call for link in links if (call := _call(file, link, strings)))
            target, value = assignment(statement)
            if len(target) == 1 and (text := _url(file.source, value, strings)) != UNKNOWN:
                strings[target[0].text] = text


def _call(file: GoFile, link: Link, strings: Mapping[str, str]) -> HttpCall | None:
    verb = _VERB.fullmatch(link.name)
    for argument in link.arguments[:3]:
        if not verb:
            verb = _METHOD.fullmatch(file.source.text, argument[0].start, argument[-1].end)
        elif (url := _URL.fullmatch(_url(file.source, argument, strings))) and (url[1] or url[2]):
            host = (url[1] or "").replace(UNKNOWN, "")
            # The path of another's service may hold its secret, as a webhook's does.
            path = "/" if host and host not in _LOCAL_HOSTS else (url[2] or "/").replace(UNKNOWN, "{value}")
            return HttpCall(verb[verb.lastindex or 0].upper(), path, file.source.line_at(link.token.start), host=host)
    return None


def _url(source: Source, tokens: Tokens, strings: Mapping[str, str]) -> str:
    """Looks through one helper, as in `withQuery("/items", filter)` and `url.JoinPath(base, "/items")`."""
    links, end = chain_at(source, tokens)
    if end == len(tokens) and links and links[-1].is_call and _BUILDS_URL.search(links[-1].name):
        parts = (built_string(source, argument, strings) for argument in links[-1].arguments)
        return next((part for part in parts if "/" in part), strings.get(links[0].name, UNKNOWN))
    return built_string(source, tokens, strings)


GO_CALLS = Framework("Go HTTP clients", (".go",), ('"net/http"', '"/', '"%s/'), _read)
