"""Next.js, SvelteKit and Nuxt, where a file's path is its route."""

from collections.abc import Iterator
from itertools import islice

from snapshot.frameworks.base import BASE_PATH, HTTP_METHODS, SourceFile, in_braces
from snapshot.frameworks.node.logins import login_check, login_option
from snapshot.frameworks.node.script import Script, listed_names, script_of
from snapshot.frameworks.node.urls import texts
from snapshot.patterns import lazy
from snapshot.system_facts import ONLY_IF_KNOWN, Constant, Handler, Middleware, Ref, Route, SystemFact

_ANY_METHOD = "|".join(HTTP_METHODS)
_NEXT_APP = lazy(r"(?:(?:.*/)?src/|(?:.*?/)??)app/((?:[^_/][^/]*/)*)(page|route|layout)\.[jt]sx?")
_NEXT_PAGES = lazy(r"(?:.*?/)??pages/((?:[^/]+/)*(?!_)[^/]+?)(?<!\.d)\.[jt]sx?")
_SVELTE = lazy(r"(?:.*?/)??routes/(.*/)?\+(page|server|layout)(?:@[^.]*)?(\.server)?\.(svelte|[jt]s)")
_NUXT_SERVER = lazy(rf"(?:.*?/)??server/(?:routes/|(?=api/))(.+?)(?:\.({_ANY_METHOD.lower()}))?\.[jt]s")
_NUXT_PAGE = lazy(r"(?:.*?/)??pages/(.+)\.vue")
_EXPORTED = lazy(
    rf"\bexport\s++(?:(?:async\s++)?function\s++|const\s++)({_ANY_METHOD}|fallback)\b|\bexport\s*+(?:const\s*+)?(\{{[^{{}}]*+\}})"
)
_COMPARED_METHOD = lazy(rf"""(?:method\s*+[!=]==?|case)\s*+["']({_ANY_METHOD})["']""")
_ALLOWED_METHODS = lazy(r"""(?:[mM]ethods:|["']Allow["'],) \[([^\]]*+)\]""")
_ESCAPED = lazy(r"\[x\+([\da-f]{2})\]|%(5F)")
_ACTIONS = lazy(r"\bexport const actions\b")
_WRAPPER = lazy(rf"export (?:default|const (?:{_ANY_METHOD})(?:: \w++)? =) (?=(?!async|function)[\w.]++[(<])")
_HELPER = lazy(rf"(?:await|export default|const (?:{_ANY_METHOD}) =) (?!async)(\w++)\(")
_MOST_HELPERS = 3
_PAGE_MIDDLEWARE = lazy(r"(?<=\bmiddleware:)")
_BASE_PATH = lazy(r"(?<=\bbasePath:)|\bbasePath(?=\s*+[,}])")


def _url_of(folders: str) -> str:
    """A group, as in "(shop)", is no part of a URL."""
    kept = [each for each in folders.split("/") if each and (each[0], each[-1]) != ("(", ")")]
    url = _ESCAPED.sub(lambda found: chr(int(found[1] or found[2], 16)), "/".join(kept))
    return in_braces("/" + url.replace("[...]", "[path]"))


def read(source: SourceFile) -> Iterator[SystemFact]:
    path = source.path
    if "/+" in path and (found := _SVELTE.fullmatch(path)):
        yield from _svelte(source, found[1] or "", found[2], is_markup=found[4] == "svelte")
    elif "app/" in path and (found := _NEXT_APP.fullmatch(path)):
        yield from _needing("next", _next_app(source, found[1], found[2]))
    elif "pages/" in path and (found := _NEXT_PAGES.fullmatch(path)):
        yield from _needing("next", _next_page(source, _without_index(found[1])))
    elif "pages/" in path and (found := _NUXT_PAGE.fullmatch(path)):
        # An `index` folder holds the children of an index page. Nuxt 2 writes a parameter as `_id`.
        url = _url_of("".join(f"/{name}" for name in found[1].split("/") if name != "index").replace("/_", "/:"))
        yield Route("GET", url, 1, guards=_page_middleware(source), kind="page", package="nuxt")
    elif "server/" in path and "ventHandler" in source.text and (found := _NUXT_SERVER.fullmatch(path)):
        yield from _checked(script_of(source), Route((found[2] or "any").upper(), _without_index(found[1]), 1))


def read_next_config(source: SourceFile) -> Iterator[Constant]:
    """Only a base path that always holds counts. One in a rewrite or redirect is `false`."""
    script = script_of(source)
    for found in _BASE_PATH.finditer(script.code):
        choices = texts(script, script.expression_at(found.start()))
        if choices[-1].startswith("/") and "{" not in choices[-1] and "" not in choices:
            yield Constant(BASE_PATH, choices[-1])


def _needing(package: str, facts: Iterator[SystemFact]) -> Iterator[SystemFact]:
    return (fact._replace(package=package) if isinstance(fact, Route) else fact for fact in facts)


def _without_index(stem: str) -> str:
    return _url_of(f"/{stem}".removesuffix("/index"))


def _next_app(source: SourceFile, folders: str, kind: str) -> Iterator[SystemFact]:
    script = script_of(source)
    if kind == "route":
        yield from _endpoints(script, _url_of(folders))
    elif kind == "layout":
        yield from _for_folder(script, folders)
    elif "(." not in folders and "@" not in folders:  # those show another route's page in place
        yield from _checked(script, Route("GET", _url_of(folders), 1, kind="page"))


def _next_page(source: SourceFile, url: str) -> Iterator[SystemFact]:
    if "default" not in source.text:
        return
    if f"{url}/".startswith("/api/"):
        allowed = _ALLOWED_METHODS.search(source.text)
        listed = [method for method in HTTP_METHODS if allowed and method in allowed[1]]
        for method in dict.fromkeys((*_COMPARED_METHOD.findall(source.text), *listed)) or ["ANY"]:
            yield from _checked(script_of(source), Route(method, url, 1))
    else:
        yield from _checked(script_of(source), Route("GET", url, 1, kind="page"))


def _svelte(source: SourceFile, folders: str, kind: str, *, is_markup: bool) -> Iterator[SystemFact]:
    url = _url_of(folders)
    if is_markup:
        yield from [Route("GET", url, 1, kind="page")] if kind == "page" else ()
        return
    script = script_of(source)
    if kind == "server":
        yield from _endpoints(script, url)
    elif kind == "layout":
        yield from _for_folder(script, folders)
    else:
        actions = _ACTIONS.search(script.code)
        if check := login_check(script, 0, actions.start() if actions else len(script.code)):
            yield from (Handler(check, 1, demands_login=True), Middleware("", (check,), 1, (url,), ("GET",)))
        if actions:
            yield from _checked(script, Route("POST", url, script.line(actions.start())), actions.start())


def _for_folder(script: Script, folders: str) -> Iterator[SystemFact]:
    """A layout's check holds for the pages in its folder."""
    if check := login_check(script, 0, len(script.code)):
        yield Handler(check, 1, demands_login=True)
        yield Middleware("", (check,), 1, pages_in=script.source.path.rpartition("/")[0] + "/")


def _endpoints(script: Script, url: str) -> Iterator[SystemFact]:
    exports = list(_EXPORTED.finditer(script.code))
    for found, end in zip(exports, [*(each.start() for each in exports[1:]), len(script.code)], strict=False):
        listed = [(found[1], found[1])] if found[1] else listed_names(found[2])
        for handler, name in listed:
            if name in HTTP_METHODS or name == "fallback":
                route = Route(name.replace("fallback", "ANY"), url, script.line(found.start()), handler=handler)
                yield from _checked(script, route, found.start() if found[1] else 0, end)


def _checked(script: Script, route: Route, start: int = 0, end: int | None = None) -> Iterator[SystemFact]:
    """The route, guarded by its wrapper's options, by a login check in its own code, or by a helper that has one."""
    end = end or len(script.code)
    wrapped = _WRAPPER.search(script.code, start, end)
    wrappers = script.chain(script.expression_at(wrapped.end())) if wrapped else []
    option = next((each for step in wrappers if (each := login_option(script, step)) is not None), None)
    if option is False:  # the wrapper is told to let anyone in
        yield route
    elif check := (wrappers[0].name if option else login_check(script, start, end)):
        yield from (route._replace(guards=(check,)), Handler(check, route.line, demands_login=True))
    else:
        yield route._replace(guards=_helpers(script, start, end))


def _helpers(script: Script, start: int, end: int) -> tuple[Ref, ...]:
    """The wrapper and the first functions that are awaited, where a check would stand."""
    names = dict.fromkeys(_HELPER.findall(script.code, start, end))
    return tuple(script.ref_of([name]) + ONLY_IF_KNOWN for name in islice(names, _MOST_HELPERS))


def _page_middleware(source: SourceFile) -> tuple[str, ...]:
    if "definePageMeta" not in source.text:
        return ()
    script = script_of(source)
    listed = (script.elements(script.expression_at(found.end())) for found in _PAGE_MIDDLEWARE.finditer(script.code))
    return tuple(name for each in listed for name in map(script.literal, each) if name)
