"""Pages that a router in the browser shows: React Router, TanStack Router and Vue Router."""

from collections.abc import Iterator

from snapshot.frameworks.base import SourceFile, in_braces
from snapshot.frameworks.node.script import Expression, Script, script_of
from snapshot.frameworks.node.urls import route_paths
from snapshot.patterns import lazy
from snapshot.system_facts import Handler, Route, SystemFact

_FILE_ROUTE = lazy(r"\bcreate(?:Lazy)?FileRoute\(")
_ROUTE_LIST = lazy(r"\b(?:create(?:Browser|Hash)Router|useRoutes)\(|\broutes(?:: ?[\w<>\[\]]++ ?=| ?=|:)(?=\s*+\[)")
_ROUTE_TAG = lazy(r"</?Route(?=[\s>])")
_GUARD = lazy(
    r"<((?:Protected|Private|Authenticated|Admin)Route|Protected(?:Layout)?|Require(?:Auth|Admin|Role)|AuthGuard)\b"
)
_SHOWS = ("component", "components", "Component", "element", "lazy")
_DEEPEST = 8
_TOP = Route("GET", "/", 1, kind="page")


def read(source: SourceFile) -> Iterator[SystemFact]:
    if "FileRoute(" in source.text:
        script = script_of(source)
        for step, *_ in script.chains(_FILE_ROUTE):
            segments = (script.literal(step.argument(0)) or "_").split("/")
            if not segments[-1].startswith("_"):  # a layout without a path
                kept = (each.rstrip("_").replace("$", ":") for each in segments if not each.startswith(("_", "(")))
                yield _below(_TOP, in_braces("/".join(kept)), script.line(step.start))
    yield from (Handler(name, 1, demands_login=True) for name in _GUARD.findall(source.text))
    if "<Route" in source.text:
        yield from _tags(script_of(source))
    if "path:" in source.text:
        script = script_of(source)
        for found in _ROUTE_LIST.finditer(script.code):
            yield from _listed(script, script.expression_at(found.end()), _TOP, _DEEPEST)


def _below(parent: Route, path: str, line: int, shown: str = "") -> Route:
    """A page has the path and the guards of the routes around it. `shown` is the markup of its element."""
    whole = path if path.startswith("/") else f"{parent.path.rstrip('/')}/{path}".rstrip("/")
    guards = dict.fromkeys((*parent.guards, *_GUARD.findall(shown)))
    return parent._replace(path=whole or "/", line=line, guards=tuple(guards))


def _listed(script: Script, routes: Expression, parent: Route, depth: int) -> Iterator[Route]:
    for route in script.elements(routes) if depth else ():
        options = script.fields(route)
        shown = next((options[key] for key in _SHOWS if key in options), [])
        path = route_paths(script, options.get("path", []))[0]
        page = _below(parent, path, script.line(route[0].start), script.written(shown))
        if "children" in options:
            yield from _listed(script, options["children"], page, depth - 1)
        elif shown:
            yield page._replace(handler=script.ref(shown))


def _tags(script: Script) -> Iterator[Route]:
    parents = [_TOP]
    for found in _ROUTE_TAG.finditer(script.code):
        if found[0][1] == "/":
            parents = parents[:-1] or [_TOP]
            continue
        tokens: Expression = []
        for token in script.statements.between(found.end(), len(script.code)):
            if token.text == ">":
                break
            tokens.append(token)
        names = [token.text for token in tokens]
        given = tokens[names.index("path") + 2 :][:1] if "path" in names else []
        given = script.statements.tokens(given[0]) if given and given[0].text == "{" else given
        page = _below(parents[-1], route_paths(script, given)[0], script.line(found.start()), script.written(tokens))
        if (given or "index" in names) and "<Navigate" not in script.written(tokens):
            yield page
        if names[-1:] != ["/"]:
            parents.append(page)
